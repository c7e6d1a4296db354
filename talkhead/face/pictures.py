"""Decoding a face's pictures, and naming colours."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from PIL import Image, ImageChops, ImageColor

from talkhead.errors import FaceError, printable
from talkhead.face.manifest import MAX_SIDE, matte_of

Rgb = tuple[int, int, int]
Colour = str | Rgb
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
BAND_ROWS = 64
"""A large picture is worked on so many rows at a time, so that it is never held twice."""

# Only these decoders see a stranger's files. Some of Pillow's others start outside programs.
_FORMATS = {".webp": "WebP", ".png": "Png", ".jpg": "Jpeg", ".jpeg": "Jpeg"}
_MAX_FILE_BYTES = 64 << 20


def colour_of(colour: object) -> tuple[int, ...] | None:
    """Red, green, blue and perhaps alpha, from themselves, "#rrggbb" or a CSS name."""
    try:
        if isinstance(colour, Sequence) and len(colour) in (3, 4) and not isinstance(colour, str):
            colour = f"{'rgba'[: len(colour)]}({','.join(map(str, colour))})"
        channels = ImageColor.getrgb(colour) if isinstance(colour, str) else None
    except ValueError:
        return None
    return channels if channels and max(channels) <= 255 else None


def parse_colour(colour: object) -> Rgb:
    """An opaque colour's red, green and blue."""
    match colour_of(colour):
        case (red, green, blue) | (red, green, blue, 255):
            return red, green, blue
        case None:
            problem = "is not a colour"
        case _:
            problem = "is partly transparent"
    raise FaceError(f"'{printable(colour, 40)}' {problem}. Give a name, or '#rrggbb'.")


def open_picture(
    path: Path, background: Rgb, painted_on: Rgb | None = None, scale: float = 1
) -> Image.Image:
    """Decode a picture, on `background`. One with a matte was `painted_on` another colour.

    A JPEG may come smaller, though by no more than `scale`, which saves time and memory.
    """
    with _opened(path) as picture:
        picture.draft("RGB", (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
        picture.load()
        flat = flattened(picture, background)
        if picture.has_transparency_data:
            return flat
    if painted_on in (None, background) or not matte_of(path).exists():
        return flat
    behind = ImageChops.invert(open_grey(matte_of(path)).resize(flat.size))
    changes = [new - old for old, new in zip(painted_on or background, background, strict=True)]
    gains, losses = (
        [round(max(sign * change, 0) * share / 255) for change in changes for share in range(256)]
        for sign in (1, -1)
    )
    # A band at a time, to spare memory.
    for top in range(0, flat.height, BAND_ROWS):
        band = 0, top, flat.width, top + BAND_ROWS
        shares = behind.crop(band).convert("RGB")
        lighter = ImageChops.add(flat.crop(band), shares.point(gains))
        flat.paste(ImageChops.subtract(lighter, shares.point(losses)), band[:2])
    return flat


def flattened(picture: Image.Image, background: Colour) -> Image.Image:
    """An RGB picture, with `background` behind whatever shows through."""
    picture = in_eight_bits(picture)
    if not picture.has_transparency_data:
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    flat, clear = Image.new("RGB", picture.size, background), picture.convert("RGBA")
    flat.paste(clear, mask=clear)
    return flat


def in_eight_bits(picture: Image.Image) -> Image.Image:
    """Scale 16-bit grey down, which Pillow's own conversion would clip to white."""
    if not picture.mode.startswith("I"):
        return picture
    return picture.convert("I").point(lambda level: level / 256).convert("L")


def open_grey(path: Path) -> Image.Image:
    """Decode a mask."""
    with _opened(path) as picture:
        return in_eight_bits(picture).convert("L")


def open_matte(path: Path, _scale: float = 1) -> Image.Image:
    """How much of the background shows through a picture, as RGB."""
    with _opened(matte_of(path) if matte_of(path).exists() else path) as picture:
        if picture.has_transparency_data:
            return ImageChops.invert(picture.convert("RGBA").getchannel("A")).convert("RGB")
        if matte_of(path).exists():
            matte = in_eight_bits(picture).convert("L").resize(picture_size(path))
            return ImageChops.invert(matte).convert("RGB")
        return Image.new("RGB", picture.size)


def has_matte(path: Path) -> bool:
    """Whether any background can show through a picture."""
    with _opened(path) as picture:
        return picture.has_transparency_data or matte_of(path).exists()


def picture_size(path: Path) -> tuple[int, int]:
    """A picture's width and height, without decoding it."""
    with _opened(path) as picture:
        return picture.size


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    plugin = _FORMATS.get(path.suffix.lower())
    if plugin is None:
        raise FaceError(f"{path}: a face's pictures end in {', '.join(_FORMATS)}.")
    decoder = getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{plugin}ImageFile")
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {_MAX_FILE_BYTES >> 20} MB")
        with decoder(path) as picture:
            if max(picture.size) > MAX_SIDE:
                raise ValueError(f"a side is longer than {MAX_SIDE} pixels")
            yield picture
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise FaceError(f"{path}: not a usable {plugin.upper()} picture: {error}.") from error
