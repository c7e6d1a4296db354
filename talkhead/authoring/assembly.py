"""Making a whole face of a portrait and its mouths: the eyes, the frame and the cut-outs."""

import numpy as np
from PIL import Image

from talkhead.authoring.eyes.blink import ShutEyes, blink_stages
from talkhead.authoring.eyes.eyeballs import find_eyeball, parted
from talkhead.authoring.eyes.movements import eye_movements
from talkhead.data import load_table
from talkhead.face.source import FaceSource, IrisSource, MouthShape
from talkhead.vision import framing, paint, warp
from talkhead.vision import landmarks as marks
from talkhead.vision.paint import Floats
from talkhead.vision.portrait import BEHIND_CUT_OUTS, Portrait


def assemble(
    portrait: Portrait,
    shapes: dict[str, MouthShape],
    bite: float,
    feather: float,
    shut: ShutEyes | None = None,
) -> FaceSource:
    """A face with this portrait as its base. Without `shut` eyes, a blink is painted."""
    eyeballs = [find_eyeball(portrait, eye) for eye in marks.EYES]
    blank, irises = parted(portrait, eyeballs)
    layers = eye_movements(portrait, eyeballs, blank)
    layers["lids"] = blink_stages(portrait, eyeballs, blank, shut)
    eyes = {f"{name}-{n}": each for name in layers for n, each in enumerate(layers[name], 1)}
    eyes["whites"] = blank

    pictures = {"base": paint.to_image(portrait.pixels)}
    pictures |= {f"mouth/{name}": shape.picture for name, shape in shapes.items()}
    pictures |= {f"eyes/{name}": paint.to_image(pixels[..., :3]) for name, pixels in eyes.items()}
    cutouts = _cutouts(portrait, pictures, shapes)
    if not portrait.has_scenery:
        pictures, cutouts = pictures | cutouts, {}
    reach = np.multiply(load_table("authoring/eyes.yaml")["reach"], portrait.unit)
    face = FaceSource(
        picture=pictures["base"],
        eye_midpoint=tuple(marks.eye_midpoint(portrait.landmarks)),
        nose_base=tuple(portrait.landmarks[marks.NOSE_BASE, :2]),
        mouth_box=portrait.mouth_box,
        shapes={
            name: MouthShape(pictures[f"mouth/{name}"], shapes[name].points) for name in shapes
        },
        bite=bite,
        feather=feather,
        eye_box=portrait.eye_box,
        eye_layers={
            name: [pictures[f"eyes/{name}-{n + 1}"] for n in range(len(stages))]
            for name, stages in layers.items()
        },
        background=f"#{bytes(BEHIND_CUT_OUTS).hex()}",
        frame=framing.frame_of(portrait.cutting[..., 3] / 255, portrait.landmarks),
        irises=IrisSource(
            paint.to_image(irises),
            pictures["eyes/whites"],
            tuple(reach),
            {name: paint.to_image(pixels[..., 3]) for name, pixels in eyes.items()},
        ),
        cutouts=cutouts,
    )
    if shut is None and any(eyeball.spills for eyeball in eyeballs):
        face.faults.append(
            "The blink may not close, since the eyes' edges could not be found. Use a picture with "
            "nothing near the eyes or, for a drawing, 'face from-images' with a blink.png."
        )
    return face


def _cutouts(
    portrait: Portrait, pictures: dict[str, Image.Image], shapes: dict[str, MouthShape]
) -> dict[str, Image.Image]:
    """Those of the pictures that show any scenery, without it. The jaw takes its matte along."""
    cutting, rest, cutouts = portrait.cutting, shapes["sil"].points, {}
    for name, picture in pictures.items():
        kind, _, shape = name.partition("/")
        if kind == "mouth":
            cut: Floats = warp.reshaped(portrait, cutting, rest, shapes[shape].points)
        else:
            cut = cutting[portrait.eye_box.slices] if kind == "eyes" else cutting
        if cut[..., 3].min() < 250:
            cutouts[name] = paint.to_image(
                np.dstack([np.asarray(picture) + cut[..., :3], cut[..., 3]])
            )
    return cutouts
