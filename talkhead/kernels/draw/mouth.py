"""The morph: blend the shapes' textures, warp the blend once, then draw the inner mouth."""

from talkhead.kernels.common import Pose
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.draw import mouth_layout as layout
from talkhead.kernels.draw.inner_mouth import draw_inside
from talkhead.kernels.draw.mouth_layout import Mouth, MouthWork
from talkhead.kernels.draw.skin import Surface, warp
from talkhead.kernels.lanes import (
    BYTES_64,
    INTS_8,
    INTS_16,
    USHORTS_64,
    Vector,
    convert,
    load,
    offset,
    store,
)
from talkhead.pose_layout import COORDINATE_COUNT, LOWER_Y, ONE, SHAPE_COUNT


@kernel
def box_of(mouth: Mouth, texture: Pointer) -> Surface:
    """A texture, less its margin."""
    return Surface(offset(texture, layout.MARGIN_BEFORE * (mouth.stride + 3)), mouth.stride)


@kernel
def choose_pictures(mouth: Mouth, pose: Pose, work: MouthWork) -> None:
    """List the pictures that a pose needs, and after them the widest."""
    count = total = given = 0
    # Backwards, so that rest comes last and takes up any shortfall.
    for shape in range(SHAPE_COUNT - 1, -1, -1):
        total = min(total + max(pose.weights[shape], 0), ONE) if shape else ONE
        weight = ((total + 128) >> 8) - given
        if weight > 0:
            given += weight
            n = 0
            while n < count and work.pictures[n] != mouth.pictures[shape]:
                n += 1
            if n == count:
                work.pictures[n], work.weights[n] = mouth.pictures[shape], 0
                count += 1
            work.weights[n] += weight
    work.pictures[count], work.weights[count], work.count = mouth.widest, 256, count


@kernel
def missing_picture(mouth: Mouth, work: MouthWork) -> int:
    """The first of those that is not yet loaded, or -1."""
    for n in range(work.count + 1):
        if not mouth.shapes[work.pictures[n]].is_ready:
            return work.pictures[n]
    return -1


@kernel
def _displacement(mouth: Mouth, pose: Pose, work: MouthWork, coordinate: int) -> int:
    """How far one coordinate of the anchors lies from the blend's, in 256ths of a pixel."""
    blend = 128
    for n in range(work.count):
        blend += work.weights[n] * mouth.shapes[work.pictures[n]].anchors[coordinate]
    distance = min(max(pose.anchors[coordinate] - (blend >> 8), -ONE), ONE)
    # A pose's y runs up, and a picture's down.
    return ((-distance if coordinate & 1 else distance) * mouth.unit + ONE // 2) >> 16


@kernel
def _blend_mesh(mouth: Mouth, pose: Pose, work: MouthWork) -> None:
    count = work.count
    for at in range(0, layout.MESH_SIZE, 16):
        total = convert(INTS_16, 128)
        for n in range(count):
            total = total + load(INTS_16, mouth.shapes[work.pictures[n]].mesh, at) * work.weights[n]
        store(work.mesh, at, total >> 8)
    for coordinate in range(COORDINATE_COUNT):
        distance = _displacement(mouth, pose, work, coordinate)
        if distance != 0:
            riders = offset(mouth.riders, coordinate * layout.VERTICES)
            axis = offset(work.mesh, (coordinate & 1) * layout.VERTICES)
            for at in range(0, layout.VERTICES, 8):
                shift = (load(INTS_8, riders, at) * distance + 2048) >> 12
                store(axis, at, load(INTS_8, axis, at) + shift)


@kernel
def _texture(mouth: Mouth, work: MouthWork, n: int) -> tuple[Pointer, int]:
    return offset(mouth.textures, work.pictures[n] * mouth.texture_size), work.weights[n] & 255


@kernel
def _times(texture: Pointer, at: int, weight: int) -> Vector:
    return convert(USHORTS_64, load(BYTES_64, texture, at)) * weight


@stage
def _blend_textures(mouth: Mouth, work: MouthWork, blended: Pointer) -> None:
    # Every blend has two textures, and most have no more, so those stay out of the inner loop.
    first, first_weight = _texture(mouth, work, 0)
    second, second_weight = _texture(mouth, work, 1)
    count = work.count
    for at in range(0, mouth.texture_size, layout.BLEND_CHUNK):
        total = _times(first, at, first_weight) + _times(second, at, second_weight) + 128
        for n in range(2, count):
            texture, weight = _texture(mouth, work, n)
            total = total + _times(texture, at, weight)
        store(blended, at, convert(BYTES_64, total >> 8))


@kernel
def _tooth_gap(mouth: Mouth, pose: Pose, work: MouthWork) -> int:
    """Under exaggeration the lower teeth follow the lip. Following the chin would streak them."""
    gap = 128
    for n in range(work.count):
        gap += work.weights[n] * mouth.shapes[work.pictures[n]].tooth_gap
    return max((gap >> 8) + _displacement(mouth, pose, work, LOWER_Y), layout.LEAST_TOOTH_GAP)


@stage
def draw_mouth(mouth: Mouth, pose: Pose, work: MouthWork, blended: Pointer, out: Surface) -> None:
    """Draw the whole of the mouth's box, from the pictures that were chosen."""
    _blend_mesh(mouth, pose, work)
    texture = _texture(mouth, work, 0)[0]
    if work.count > 1:
        texture = blended
        _blend_textures(mouth, work, blended)
    warp(mouth, work.mesh, mouth.canonical, box_of(mouth, texture), out, work.positions)
    draw_inside(mouth, work, _tooth_gap(mouth, pose, work), out)
