import asyncio
import io
import struct
from math import inf
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from talkhead.rect import Rect
from talkhead.server.picture_feed import PictureFeed

WHOLE = Rect(0, 0, 70, 150)
corners = st.tuples(st.integers(0, 69), st.integers(0, 149))
rects = st.builds(
    lambda at, n: Rect(0, 0, n, n).moved(*at).overlap(WHOLE), corners, st.integers(1, 90)
)


def feed_of(pixels, changes):
    """A feed whose next frame is dirty wherever `changes` then says."""

    def draw():
        frame = SimpleNamespace(pixels=pixels, dirty=tuple(changes))
        changes.clear()
        return frame

    return PictureFeed(SimpleNamespace(size=WHOLE.size, mouth_reach=WHOLE), draw, inf)


def jpeg_of(feed):
    return asyncio.run(feed.after(0, as_patches=False))[1]


def apply(canvas, message):
    file = io.BytesIO(message)
    while header := file.read(12):
        left, top, length, matte_length = struct.unpack("<HHII", header)
        patch = Image.open(io.BytesIO(file.read(length)))
        if matte := file.read(matte_length):
            patch.putalpha(Image.open(io.BytesIO(matte)).convert("RGBA").getchannel("A"))
        canvas.paste(patch, (left, top))


@given(st.lists(st.tuples(rects, st.sets(st.sampled_from([0, 1]))), min_size=1, max_size=8))
def test_viewers_that_skip_frames_still_get_the_whole_picture(steps):
    pixels, changes = np.zeros((150, 70, 3), np.uint8), [WHOLE]
    feed = feed_of(pixels, changes)
    canvases, seen = [Image.new("RGB", WHOLE.size) for _ in range(2)], [0, 0]
    for number, (rect, viewers) in enumerate(steps):
        pixels[rect.slices] = 255 - 30 * number
        changes.append(rect)
        for viewer in viewers:
            seen[viewer], patches = asyncio.run(feed.after(seen[viewer], as_patches=True))
            apply(canvases[viewer], patches)
            assert np.array_equal(canvases[viewer], Image.open(io.BytesIO(jpeg_of(feed))))
            assert np.abs(np.asarray(canvases[viewer], int) - pixels).max() < 30


def test_a_page_gets_transparency_and_a_jpeg_gets_white():
    pixels = np.zeros((150, 70, 4), np.uint8)
    pixels[80:] = (0, 0, 0, 255)
    feed = feed_of(pixels, [WHOLE])
    canvas = Image.new("RGBA", WHOLE.size, "red")
    apply(canvas, asyncio.run(feed.after(0, as_patches=True))[1])
    assert np.array_equal(np.asarray(canvas)[..., 3], pixels[..., 3])
    flat = Image.open(io.BytesIO(jpeg_of(feed)))
    assert (flat.getpixel((9, 9)), flat.getpixel((9, 140))) == ((255, 255, 255), (0, 0, 0))
    assert jpeg_of(feed) is jpeg_of(feed)
