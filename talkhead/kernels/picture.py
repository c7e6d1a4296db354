"""Bringing a head's canvas to its pose: redrawing what has changed, and noting where that shows."""

from talkhead.kernels import layout as at
from talkhead.kernels.common import Pose
from talkhead.kernels.dialect import Pointer, kernel, stage
from talkhead.kernels.draw.drawn import choose_drawings
from talkhead.kernels.draw.eyes import draw_eyes, find_change, missing_layer
from talkhead.kernels.draw.mouth import box_of, choose_pictures, draw_mouth, missing_picture
from talkhead.kernels.draw.mouth_layout import Mouth
from talkhead.kernels.fields import clear, copy
from talkhead.kernels.lanes import divide, offset
from talkhead.kernels.layout import Face, Head
from talkhead.kernels.paint.canvas import lay_on_canvas, start_canvas
from talkhead.kernels.paint.layout import MATTE, PAINTER_SIZE
from talkhead.kernels.paint.maps import move_head
from talkhead.kernels.paint.marks import mark, mark_canvas, mark_moved_rows, next_version
from talkhead.pose_layout import HEAD_COUNT, LAYER_COUNT, POSE_EYES


@kernel
def count_painters(face: Face, size: int) -> int:
    """How many have room in a head of `size` bytes."""
    return min(divide(size - face.head_size, PAINTER_SIZE), at.MOST_PAINTERS)


@kernel
def _differ(first: Pointer, second: Pointer, count: int) -> bool:
    differ = False
    for number in range(count):
        differ |= first[number] != second[number]
    return differ


@kernel
def _pose_to_show(head: Head) -> Pose:
    if not head.face.is_drawn:
        return head.pose
    chosen = head.picture.chosen
    clear(chosen)
    choose_drawings(chosen, head.pose, head.face.drawings)
    for part in range(HEAD_COUNT):
        chosen.head[part] = head.pose.head[part]
    return chosen


@kernel
def _redraw_eyes(head: Head, pose: Pose, is_first: bool) -> None:
    face, view, easel = head.face, head.picture, head.easel
    eyes, box = face.eyes[0], easel.box
    find_change(eyes, view.pose.eyes, pose.eyes, is_first, box)
    if box.top < box.bottom:
        draw_eyes(eyes, box, pose.eyes, face.eye_pictures, easel.surface, easel.blended)
        stride, left, top = 3 * eyes.rest.width, face.eye_box.left, face.eye_box.top
        pixels = offset(easel.surface, box.top * stride + 3 * box.left)
        box.left = box.left + left
        box.right = box.right + left
        box.top = box.top + top
        box.bottom = box.bottom + top
        lay_on_canvas(face.scene, view, box, pixels, stride, 0)
        mark_canvas(face.scene, view, box)


@kernel
def _redraw_mouth(head: Head, pose: Pose, mouth: Mouth, plane: int) -> None:
    easel = head.easel
    surface = box_of(mouth, easel.surface)
    draw_mouth(mouth, pose, easel.work[0], easel.blended, surface)
    lay_on_canvas(head.face.scene, head.picture, mouth.box, surface.pixels, surface.stride, plane)


@stage
def draw_pose(head: Head) -> int:
    """Gives DRAWN, or else what must be loaded first."""
    face, scene, view, pose = head.face, head.face.scene, head.picture, _pose_to_show(head)
    is_first, has_eyes, has_mouth = not view.version, face.eye_box.right > 0, face.mouth.width > 0
    new_eyes = has_eyes and (is_first or _differ(pose.eyes, view.pose.eyes, LAYER_COUNT))
    new_mouth = has_mouth and (is_first or _differ(pose.weights, view.pose.weights, POSE_EYES))
    layer = missing_layer(face.eyes[0], pose.eyes) if new_eyes else -1
    if layer >= 0:
        return at.NEEDS_LAYER + layer
    if new_mouth:
        choose_pictures(face.mouth, pose, head.easel.work[0])
        picture = missing_picture(face.mouth, head.easel.work[0])
        if picture >= 0:
            return at.NEEDS_SHAPE + picture

    if is_first:
        start_canvas(scene, view)
    next_version(scene, view)
    if is_first or _differ(pose.head, view.pose.head, HEAD_COUNT):
        move_head(scene, view, pose)
        mark_moved_rows(scene, view)
    if new_mouth:
        _redraw_mouth(head, pose, face.mouth, 0)
        if face.matte_mouth.width:
            _redraw_mouth(head, pose, face.matte_mouth, MATTE)
        mark_canvas(scene, view, face.mouth.box)
    if new_eyes:
        _redraw_eyes(head, pose, is_first)
    mark(scene, view, view.stale)
    clear(view.stale)
    copy(view.pose, pose)
    return at.DRAWN
