"""Opening a user's picture."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from talkhead.errors import FaceError
from talkhead.extras import require
from talkhead.face.pictures import in_eight_bits

PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".gif"),
    *(".avif", ".heic", ".heif"),
)
# Room for a phone's 108 megapixels, while a small file cannot claim all memory.
MAX_MEGAPIXELS = 120
# What a HEIC file holds after its first four bytes. Phones sometimes name one .jpg.
_HEIC = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")


def read_picture(path: Path) -> Image.Image:
    """Read a picture as it is meant to be seen: upright, in sRGB, and RGBA if any shows through."""
    too_large = FaceError(f"{path}: larger than {MAX_MEGAPIXELS} megapixels. Scale it down.")
    if not path.is_file():
        raise FaceError(f"{path}: not a file. Give the path of a picture.")
    try:
        with path.open("rb") as file:
            if file.read(12)[4:].startswith(_HEIC):
                require("pi_heif", "author", f"{path}: reading HEIC").register_heif_opener()
        known = Image.registered_extensions()
        formats = [known[suffix] for suffix in PICTURE_SUFFIXES if suffix in known]
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=formats) as stored:
            if stored.width * stored.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            ImageOps.exif_transpose(stored, in_place=True)
            return in_srgb(in_eight_bits(stored))
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise FaceError(
            f"{path}: not a picture that can be read. Save it as JPEG or PNG."
        ) from None
    except (OSError, ValueError, SyntaxError, RuntimeError, EOFError) as cause:
        raise FaceError(f"{path}: cannot be read ({cause}). Save or copy it again.") from cause


def in_srgb(picture: Image.Image) -> Image.Image:
    """In RGB, or in RGBA if anything shows through."""
    opaque = (
        not picture.has_transparency_data
        or np.asarray(picture.convert("RGBA"))[..., 3].min() == 255
    )
    mode = "RGB" if opaque else "RGBA"
    profile = picture.info.get("icc_profile")
    if profile and picture.mode in ("RGB", "RGBA", "CMYK"):
        # Phones shoot in Display P3, which looks washed out if taken for sRGB.
        try:
            target = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                picture, io.BytesIO(profile), target, outputMode=mode
            )
        except ImageCms.PyCMSError:
            converted = None
        picture = converted or picture
    return picture.convert(mode)
