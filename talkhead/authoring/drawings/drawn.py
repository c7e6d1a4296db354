"""A face from pictures that line up: its mouth and eyes are simply where they differ."""

from math import dist

import numpy as np
from PIL import Image

from talkhead.authoring.drawings.artwork import Artwork
from talkhead.authoring.drawings.ink import Mask, border_colour, bounds, differs, plain_surroundings
from talkhead.authoring.drawings.outline import anchors_from_ink, guides_from_anchors
from talkhead.authoring.drawings.sheets import Sheets
from talkhead.authoring.teeth import find_bite
from talkhead.errors import FaceError
from talkhead.face import points as guide
from talkhead.face.bending import ROOM
from talkhead.face.geometry import MOST_BEND
from talkhead.face.manifest import MIN_BOX_SIDE
from talkhead.face.pictures import parse_colour
from talkhead.face.points import Points
from talkhead.face.source import FaceSource, MouthShape
from talkhead.pose_layout import EXPRESSIONS
from talkhead.rect import Rect

# Of the way from the eyes to the mouth.
_NOSE_BASE = 0.7
# In pixels. A patch fades at its edge, and the lips must keep clear of that.
_LEAST_ROOM = 6


def face_from_drawings(art: Artwork) -> FaceSource:
    """Cut each mouth and each pair of eyes out of the face as it looks with them."""
    sheets = Sheets(art)
    rest = sheets.face()
    mouths = {name: sheets.face(name) for name in art.mouths if name not in EXPRESSIONS}
    spoken = bounds(np.any([differs(rest, mouth) for mouth in mouths.values()], axis=0))
    if spoken is None:
        raise FaceError(f"{art.source}: all the mouths look the same. Draw an open one.")
    # An expression's picture is both: its mouth is used below the mouth box's top, its eyes above.
    for name in set(art.mouths) - set(mouths):
        if sheets.covers(name, spoken):
            mouths[name] = sheets.face(name)
    eyes = {name: sheets.face(eyes=name) for name in art.eyes}
    changes = {name: differs(rest, picture) for name, picture in eyes.items()}

    eye_midpoint, nose_base = _eyes_and_nose(art, sheets, spoken, changes)
    room = round(ROOM * MOST_BEND * dist(eye_midpoint, nose_base)) + MIN_BOX_SIDE
    # A chin or a nose would wobble as the mouth is bent, so the box stops short of them.
    box = spoken.grown(_LEAST_ROOM, _LEAST_ROOM).overlap(sheets.whole) or spoken
    box = _beside_eyes(plain_surroundings(rest, box, room), spoken.top, changes, sheets.whole)
    guides = _guides(art, sheets, mouths, box)
    if art.points or art.morphs:
        everywhere = np.concatenate([*guides.values()])
        given = np.rint([*everywhere.min(axis=0), *everywhere.max(axis=0)]).astype(int).tolist()
        box = box.union(Rect(*given).grown(MIN_BOX_SIDE, room).overlap(sheets.whole) or box)
    shapes = {
        name: MouthShape(mouths[name].crop(box), guides[name])
        for name in art.mouths
        if name in mouths
    }

    eyes = {name: eyes[name] for name in eyes if changes[name][: box.top].any()}
    eye_box = _eye_box([changes[name] for name in eyes], box.top)
    for name in set(art.eyes) - set(mouths):
        if not (eye_box and name in eyes):
            art.left_out[art.labels[name]] = "it changes nothing above the mouths"
    return FaceSource(
        picture=rest,
        eye_midpoint=tuple(eye_midpoint),
        nose_base=tuple(nose_base),
        mouth_box=box,
        shapes=shapes,
        bite=find_bite(shapes, box) if art.morphs else 0,
        feather=max(1, spoken.size[0] / 80),
        eye_box=eye_box,
        eye_layers={name: [shown.crop(eye_box)] for name, shown in eyes.items() if eye_box},
        background="#{:02x}{:02x}{:02x}".format(*parse_colour(art.background or sheets.paper)),
        drawn=not art.morphs,
    )


def _eyes_and_nose(
    art: Artwork, sheets: Sheets, spoken: Rect, changes: dict[str, Mask]
) -> tuple[Points, Points]:
    """As given. Otherwise the eyes are what blinks, or lie a mouth's width above the nose."""
    places = {key: sheets.points(place) for key, place in art.places.items()}
    lips = np.array([(spoken.left + spoken.right) / 2, spoken.top])
    eyes = lips - (0, spoken.size[0] / _NOSE_BASE)
    if "lids" in changes and (blink := bounds(changes["lids"][: max(spoken.top - 4, 0)])):
        eyes = np.reshape(blink, (2, 2)).mean(axis=0)
    eyes = places.get("eye_midpoint", eyes)
    nose = places.get("nose_base", eyes + _NOSE_BASE * (lips - eyes))
    if nose[1] - eyes[1] < 2:
        raise FaceError(f"{art.notes}: eye_midpoint must lie above nose_base.")
    return eyes, nose


def _beside_eyes(box: Rect, lips: int, eyes: dict[str, Mask], whole: Rect) -> Rect:
    """Lower a mouth box's top toward the lips to clear the eyes, and take in any smile."""
    crossings = sum((mask[box.top : lips + 1].sum(axis=1) for mask in eyes.values()), start=[0])
    box = box._replace(top=box.top + int(np.argmin(crossings)))
    for name in eyes.keys() & set(EXPRESSIONS):
        if smile := bounds(eyes[name][box.top :]):
            wider = smile.moved(0, box.top).grown(MIN_BOX_SIDE, MIN_BOX_SIDE)
            box = box.union(wider._replace(top=box.top)).overlap(whole) or box
    return box


def _eye_box(changes: list[Mask], bottom: int) -> Rect | None:
    changed = bounds(np.any(changes, axis=0)[:bottom]) if changes else None
    if changed is None:
        return None
    # A patch fades at its edge, and must have nothing there to fade.
    margin = MIN_BOX_SIDE + min(changed.size) // 10
    box = changed.grown(margin, margin).overlap(Rect(0, 0, changes[0].shape[1], bottom))
    return box if box and min(box.size) >= MIN_BOX_SIDE else None


def _guides(
    art: Artwork, sheets: Sheets, mouths: dict[str, Image.Image], box: Rect
) -> dict[str, Points]:
    given = _given(art, sheets, list(mouths)) if art.points else _found(art, sheets, mouths, box)
    rest = given["sil"][guide.ANCHOR_POINTS] if len(given["sil"]) > 5 else given["sil"]
    return {
        name: points if len(points) == guide.POINT_COUNT else guides_from_anchors(points, rest)
        for name, points in given.items()
    }


def _found(
    art: Artwork, sheets: Sheets, mouths: dict[str, Image.Image], box: Rect
) -> dict[str, Points]:
    """A mouth's ink is what differs from the base, or else from the colour round about."""
    crops = {name: picture.crop(box) for name, picture in mouths.items()}
    skin = Image.new("RGBA", box.size, border_colour(crops["sil"]))
    under = sheets.face(None).crop(box) if sheets.has_base else skin
    moves = bounds(np.any([differs(crops["sil"], crop) for crop in crops.values()], axis=0))
    within = np.zeros(box.size[::-1], bool)
    # The lips must keep clear of the box's edge.
    within[moves.slices if moves else ...] = True
    within[:3] = within[-3:] = within[:, :4] = within[:, -4:] = False
    inks = {name: differs(crop, under) & within for name, crop in crops.items()}
    if not any(ink.any() for ink in inks.values()):
        raise FaceError(f"{art.source}: no mouth was found. Draw it clear of the picture's edges.")
    return {name: points + box[:2] for name, points in anchors_from_ink(inks).items()}


def _given(art: Artwork, sheets: Sheets, names: list[str]) -> dict[str, Points]:
    if lacking := [art.labels[name] for name in names if art.labels[name] not in art.points]:
        raise FaceError(f"{art.notes}: gives no points for {', '.join(lacking)}. Add them.")
    given = {name: sheets.points(art.points[art.labels[name]], name) for name in names}
    for name, points in given.items():
        anchors = points[guide.ANCHOR_POINTS] if len(points) == guide.POINT_COUNT else points
        upper, lower, left, right, chin = anchors
        inside = (anchors > 0).all() and (anchors + 1 < sheets.whole.size).all()
        between = left[0] + 1 < min(upper[0], lower[0]) <= max(upper[0], lower[0]) < right[0] - 1
        if not (inside and between and upper[1] - 2 <= lower[1] < chin[1]):
            raise FaceError(
                f"{art.notes}: the points of {art.labels[name]} must lie on the picture, "
                "in the order upper, lower, left, right, chin, with y counted from the top."
            )
    return given
