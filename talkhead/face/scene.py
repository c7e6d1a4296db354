"""Laying out a face's canvas in its block, and the memory that a head needs to show it."""

from ctypes import sizeof

import numpy as np

from talkhead.face.relief import Relief
from talkhead.kernels import layout
from talkhead.kernels.blocks import Block, seal
from talkhead.kernels.common import Box
from talkhead.kernels.paint.layout import BASES, BLOCK, BLOCKS, PAINTER_SIZE, TILE
from talkhead.rect import Rect, round_up

_INT = 4


def add_scene(
    block: Block[layout.Face],
    size: tuple[int, int],
    canvas: Rect,
    enlargement: float,
    relief: Relief,
    drawn: Rect,
    has_matte: bool,
) -> slice:
    """Describe a frame of `size`, whose top left corner is where `canvas` and `drawn` count from.

    Gives where the canvas's rows will lie.
    """
    scene = block.header.scene
    (scene.width, scene.height), (scene.canvas_width, scene.canvas_height) = size, canvas.size
    scene.planes, scene.step = 3 + has_matte, max(round(65536 / enlargement), 1)
    scene.drawn_top, scene.drawn_rows = drawn.top - canvas.top, drawn.size[1]
    scene.start_x, scene.start_y = (round(256 * (0.5 / enlargement - 0.5 - n)) for n in canvas[:2])
    scene.node_shift, (scene.node_rows, scene.node_columns) = relief.shift, relief.bases.shape[2:]
    scene.node_pitch = round_up(scene.node_rows, 8)
    scene.knot_shift = relief.shift + (enlargement >= 1.45)
    scene.knot_columns, scene.knot_rows = (
        _steps(round_up(side, BLOCK), 1 << scene.knot_shift) + 1 for side in size
    )
    scene.knot_pitch = round_up(scene.knot_columns, 8)
    scene.tiles_across, scene.tiles_down = (_steps(side, TILE) for side in size)
    bases = np.zeros((BASES, 2, scene.node_pitch, scene.node_columns), np.int16)
    bases[:, :, : scene.node_rows] = relief.bases
    by_eights = bases.reshape(BASES, 2, -1, 8, scene.node_columns)
    block.add(scene, "bases", by_eights.transpose(2, 4, 1, 0, 3))
    block.add(scene, "moving", relief.moving)
    return block.add(scene, "canvas", scene.planes * scene.canvas_width * scene.canvas_height)


def lay_out_head(face: layout.Face, mouth_work: int, surface: int) -> None:
    """Say where a head's parts lie. Drawing needs so many bytes to work in, and to draw on."""
    block, scene = Block(layout.Head), face.scene
    picture, easel = block.header.picture, block.header.easel
    blocks = scene.tiles_across * scene.tiles_down * BLOCKS**2
    sizes = {
        "moves": _INT * (scene.node_columns * 2 * scene.node_pitch + 8),
        "moved_at": _INT * scene.node_pitch,
        "across": _INT * scene.knot_columns * scene.node_pitch,
        "drops": _INT * scene.node_pitch * scene.knot_pitch,
        "down": _INT * scene.knot_rows * scene.knot_pitch,
        "covered": sizeof(Box) * scene.node_rows,
        "stamps": _INT * (blocks + 8),
        "row_stamps": _INT * scene.tiles_down,
        "drawn": scene.drawn_rows * scene.planes * scene.canvas_width,
    }
    for part, size in sizes.items():
        block.add(picture, part, size)
    scratch = block.size
    for part, size in ("work", mouth_work), ("blended", surface), ("surface", surface + 64):
        block.add(easel, part, size)
    # Drawing is over before painting begins, so the first painter takes the same memory.
    face.head_size = block.size = max(block.size - PAINTER_SIZE, scratch)
    block.add(picture, "painters", 0)
    face.picture, face.easel = picture, easel


def finish(block: Block[layout.Face]) -> None:
    """Allocate a face and seal its header. Its pictures may come later, and cost nothing so far."""
    block.allocate(sparse=True)
    seal(block.memory, layout.FACE, sizeof(layout.Face))


def _steps(length: int, step: int) -> int:
    return -(-length // step)
