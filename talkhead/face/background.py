"""What lies behind a face: a colour, a picture or nothing."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from talkhead.errors import FaceError, printable
from talkhead.face.pictures import BAND_ROWS, BLACK, Colour, Rgb, colour_of, flattened, parse_colour

BackgroundName = Colour | os.PathLike[str]

_FORMATS = ("JPEG", "PNG", "WEBP")
_MAX_MEGAPIXELS = 64
# A JPEG may be decoded this much smaller than the frame: a backdrop need not be sharp.
_DRAFT = 0.7


class Background(NamedTuple):
    """Unless it is a colour, the face is drawn on black and laid over it by a matte."""

    colour: Rgb = BLACK
    backdrop: Callable[[NDArray[np.uint8]], None] | None = None
    """Writes a picture into the frame's rows, each of which is a row of red, green and blue."""
    transparent: bool = False

    @property
    def needs_matte(self) -> bool:
        """Whether it is more than a colour."""
        return self.transparent or self.backdrop is not None


def read_background(name: BackgroundName, own: Rgb) -> Background:
    """Take a colour, "transparent", or a picture's path. A picture lies over `own`."""
    if isinstance(name, str) and name.strip().lower() == "transparent":
        return Background(transparent=True)
    if isinstance(name, str | os.PathLike) and colour_of(name) is None:
        if isinstance(name, os.PathLike) or "." in name or os.path.lexists(name):
            return Background(backdrop=partial(_backdrop, Path(name), own))
        raise FaceError(
            f"'{printable(name, 40)}' is not a colour. Give a name, '#rrggbb', a picture's file "
            "or 'transparent'."
        )
    if (colour_of(name) or ())[3:] == (0,):
        return Background(transparent=True)
    return Background(parse_colour(name))


def _backdrop(path: Path, under: Rgb, rows: NDArray[np.uint8]) -> None:
    from PIL import ImageOps

    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        with Image.open(path, formats=_FORMATS) as picture:
            if picture.width * picture.height > _MAX_MEGAPIXELS * 1e6:
                raise ValueError(f"it has over {_MAX_MEGAPIXELS} million pixels")
            picture.draft("RGB", (round(_DRAFT * rows.shape[2]), round(_DRAFT * len(rows))))
            ImageOps.exif_transpose(picture, in_place=True)
            _fill(flattened(picture, under), rows)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise FaceError(
            f"{printable(path, 300)}: not a usable background: {error}. Give a JPEG, PNG or WebP."
        ) from error


def _fill(picture: Image.Image, rows: NDArray[np.uint8]) -> None:
    """Crop and scale it about its middle, in bands, so that it is never held twice."""
    height, _, width = rows.shape
    step = min(picture.width / width, picture.height / height)
    left, top = (picture.width - step * width) / 2, (picture.height - step * height) / 2
    for row in range(0, height, BAND_ROWS):
        end = min(row + BAND_ROWS, height)
        box = np.clip(
            (left, top + step * row, left + step * width, top + step * end), 0, picture.size * 2
        )
        band = picture.resize((width, end - row), Image.Resampling.BICUBIC, box.tolist())
        rows[row:end] = np.asarray(band).transpose(0, 2, 1)
