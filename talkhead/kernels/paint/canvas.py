"""A canvas's rows: the face's still ones, and a head's own copy of those that it draws on."""

from talkhead.kernels.common import Box
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.fields import clear
from talkhead.kernels.lanes import BYTES_16, BYTES_48, load, offset, shuffler, store
from talkhead.kernels.paint.layout import BLOCKS, MATTE, Scene, View

_reds, _greens, _blues = (shuffler(range(first, 48, 3)) for first in range(3))


@kernel
def row_of(scene: Scene, view: View, y: int) -> Pointer:
    """Where a row's first plane starts."""
    pitch, drawn = scene.planes * scene.canvas_width, y - scene.drawn_top
    if 0 <= drawn < scene.drawn_rows:
        return offset(view.drawn, drawn * pitch)
    return offset(scene.canvas, y * pitch)


@kernel
def start_canvas(scene: Scene, view: View) -> None:
    """Fill in a new view's parts."""
    pitch = scene.planes * scene.canvas_width
    still, drawn = offset(scene.canvas, scene.drawn_top * pitch), view.drawn
    for byte in range(0, scene.drawn_rows * pitch, 16):
        store(drawn, byte, load(BYTES_16, still, byte))
    for row in range(scene.node_rows):
        clear(view.covered[row])
    for drop in range(scene.node_pitch * scene.knot_pitch):
        view.drops[drop] = 0
    for row in range(scene.tiles_down):
        view.row_stamps[row] = 0
    for block in range(scene.tiles_down * scene.tiles_across * BLOCKS * BLOCKS):
        view.stamps[block] = 0


@stage
def lay_on_canvas(
    scene: Scene, view: View, box: Box, pixels: Pointer, stride: int, plane: int
) -> None:
    """Part packed RGB into the planes of a box that is 16 wide or more. A matte takes the red."""
    width, gap = box.right - box.left, scene.canvas_width
    for row in range(box.bottom - box.top):
        line = offset(pixels, row * stride)
        out = offset(row_of(scene, view, box.top + row), plane * gap + box.left)
        for first in range(0, width, 16):
            x = min(first, width - 16)
            sixteen = load(BYTES_48, line, 3 * x)
            store(out, x, _reds(sixteen))
            if plane != MATTE:
                store(out, gap + x, _greens(sixteen))
                store(out, 2 * gap + x, _blues(sixteen))
