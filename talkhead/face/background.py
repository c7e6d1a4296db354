"""What lies behind a face: a colour, a picture or nothing."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from talkhead.errors import FaceError, printable
from talkhead.face.pictures import BLACK, Colour, Rgb, colour_of, flattened, parse_colour
from talkhead.memory import release_freed_memory

BackgroundName = Colour | os.PathLike[str]

_FORMATS = ("JPEG", "PNG", "WEBP")
_MAX_MEGAPIXELS = 64
# A JPEG may be decoded this much smaller than the frame: a backdrop need not be sharp.
_DRAFT = 0.7
# The painter reads whole vectors past a row's end.
_SLACK = 256
_BAND_ROWS = 64


class Background(NamedTuple):
    """Unless it is a colour, the face is drawn on black and laid over it by a matte."""

    colour: Rgb = BLACK
    backdrop: NDArray[np.uint8] | None = None
    """The frame's rows of RGB, end to end."""
    transparent: bool = False

    @property
    def needs_matte(self) -> bool:
        """Whether it is more than a colour."""
        return self.transparent or self.backdrop is not None


def read_background(name: BackgroundName, size: tuple[int, int], own: Rgb) -> Background:
    """Take a colour, "transparent", or a picture's path. A picture fills `size`, over `own`."""
    if isinstance(name, str) and name.strip().lower() == "transparent":
        return Background(transparent=True)
    if isinstance(name, str | os.PathLike) and colour_of(name) is None:
        if isinstance(name, os.PathLike) or "." in name or os.path.lexists(name):
            backdrop = _backdrop(Path(name), size, own)
            release_freed_memory()
            return Background(backdrop=backdrop)
        raise FaceError(
            f"'{printable(name, 40)}' is not a colour. Give a name, '#rrggbb', a picture's file "
            "or 'transparent'."
        )
    if (colour_of(name) or ())[3:] == (0,):
        return Background(transparent=True)
    return Background(parse_colour(name))


def _backdrop(path: Path, size: tuple[int, int], under: Rgb) -> NDArray[np.uint8]:
    from PIL import ImageOps

    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        with Image.open(path, formats=_FORMATS) as picture:
            if picture.width * picture.height > _MAX_MEGAPIXELS * 1e6:
                raise ValueError(f"it has over {_MAX_MEGAPIXELS} million pixels")
            picture.draft("RGB", (round(_DRAFT * size[0]), round(_DRAFT * size[1])))
            ImageOps.exif_transpose(picture, in_place=True)
            return _fill(flattened(picture, under), size)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise FaceError(
            f"{printable(path, 300)}: not a usable background: {error}. Give a JPEG, PNG or WebP."
        ) from error


def _fill(picture: Image.Image, size: tuple[int, int]) -> NDArray[np.uint8]:
    """Crop and scale it about its middle, in bands, so that it is never held twice."""
    width, height = size
    step = min(picture.width / width, picture.height / height)
    left, top = (picture.width - step * width) / 2, (picture.height - step * height) / 2
    pixels = np.zeros(3 * width * height + _SLACK, np.uint8)
    for row in range(0, height, _BAND_ROWS):
        end = min(row + _BAND_ROWS, height)
        box = np.clip(
            (left, top + step * row, left + step * width, top + step * end), 0, picture.size * 2
        )
        band = picture.resize((width, end - row), Image.Resampling.BICUBIC, box.tolist())
        pixels[3 * width * row : 3 * width * end] = np.asarray(band).ravel()
    return pixels
