"""Small SPI panels, through luma's drivers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image

from talkhead.errors import DeviceError
from talkhead.outputs.changes import differences, enclosing
from talkhead.outputs.displays.display import Display
from talkhead.outputs.displays.screen import Screen, turned
from talkhead.rect import Rect

_VISIBLE_BITS = np.uint8(0xFC)
"""luma sends a byte for each channel, of which a panel keeps the top six bits."""
_WINDOW_COST = 200
"""Opening a window takes five transfers: an estimated 150 microseconds, or this many pixels."""


class Panel(Display):
    """A luma device that the caller made, such as `luma.lcd.device.st7789(...)`.

    `rotate` is in degrees, clockwise, on top of the device's own. Closing blanks the panel and
    leaves the device to the caller.
    """

    is_slow = True

    def __init__(self, device: Any, *, rotate: int = 0) -> None:
        super().__init__()
        if not all(hasattr(device, name) for name in ("size", "mode", "rotate", "display")):
            raise DeviceError(f"Panel takes a luma device, not a {type(device).__name__}.")
        self._device = device
        self.screen = Screen(np.zeros((*device.size[::-1], 3), np.uint8), rotate)
        self._sent = np.empty_like(self.screen.memory)
        self._is_known = False
        self.undo.callback(self._blank)

    def _blank(self) -> None:
        # A bus that has failed must not hide the error that ended the program.
        with suppress(OSError):
            self._device.clear()

    def send(self) -> None:
        """Send only the pixels that the panel would show differently."""
        box = enclosing(self.screen.changed())
        assert box
        visible, rects = self.screen.memory[box.slices] & _VISIBLE_BITS, [box]
        if self._is_known:
            found = differences(self._sent[box.slices], visible, _WINDOW_COST)
            rects = [rect.moved(*box[:2]) for rect in found]
        self._sent[box.slices], self._is_known = visible, False
        if rects:
            self._write(rects)
        self._is_known = True

    def _write(self, rects: list[Rect]) -> None:
        device = self._device
        windows = [turned(rect, device.size, 90 * device.rotate) for rect in rects]
        if hasattr(device, "set_window"):
            # The ST7789 driver's own `display` sends whole frames.
            for rect, window in zip(rects, windows, strict=True):
                device.set_window(*window)
                device.data(np.rot90(self._sent[rect.slices], -device.rotate).tobytes())
        elif device.mode == "RGB" and hasattr(device, "framebuffer"):
            self._display_only(windows)
        else:
            device.display(Image.fromarray(self._sent).convert(device.mode))

    def _display_only(self, rects: list[Rect]) -> None:
        # The driver knows its offsets and commands, and asks its `framebuffer` what to send.
        own = self._device.framebuffer
        self._device.framebuffer = _Redraw(rects)
        try:
            self._device.display(Image.fromarray(self._sent))
        finally:
            # What luma remembers of the panel is now out of date.
            own.prev_image = None
            self._device.framebuffer = own


class _Redraw:
    """A luma framebuffer that already knows what has changed."""

    def __init__(self, rects: list[Rect]) -> None:
        self._rects = rects

    def redraw(self, image: Image.Image) -> Iterator[tuple[Image.Image, Rect]]:
        return ((image.crop(rect), rect) for rect in self._rects)
