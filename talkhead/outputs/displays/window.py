"""A window, or the full screen, through SDL."""

import ctypes
import os
from typing import Any

import numpy as np

from talkhead.errors import DeviceError, check_range
from talkhead.extras import require
from talkhead.outputs.displays.display import Display
from talkhead.outputs.displays.screen import Screen, fitted_size, turned_size
from talkhead.render.frame import Frame
from talkhead.render.scene import PixelFormat

MAX_SIDE = 8192
_TITLE_BAR = 40
# With no screen, SDL falls back on these without a word.
_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")


class Window(Display):
    """A desktop window, or the full screen (X11, Wayland or KMS). Needs the extra `window`.

    With no `size`, it opens at the first frame's, or less on a small desktop. `rotate` is in
    degrees, clockwise. Escape, Q and the close button set `closed`. A program has one window,
    used from its main thread.
    """

    def __init__(
        self,
        size: tuple[int, int] | None = None,
        *,
        fullscreen: bool = False,
        rotate: int = 0,
        title: str = "talkhead",
    ) -> None:
        super().__init__()
        self.events: list[Any] = []
        """The pygame events that the last `show` collected, such as keys and touches."""
        self._rotate = rotate
        self.screen = Screen(np.zeros((1, 1, 3), np.uint8), rotate)
        self._memory: tuple[int, tuple[int, int]] | None = None
        self._surface: Any = None
        for side in size or ():
            check_range("A window's side", side, 1, MAX_SIDE)
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        self._pygame = pygame = require("pygame", "window", "A window")
        if pygame.display.get_surface():
            raise DeviceError("A window is already open, and a program can have only one.")
        try:
            pygame.display.init()
            self.undo.callback(pygame.display.quit)
            if pygame.display.get_driver() in _UNSEEN_DRIVERS and not os.getenv("SDL_VIDEODRIVER"):
                raise pygame.error("there is no desktop or screen")
            if pygame.display.get_driver() == "x11":
                # Otherwise SDL uploads every frame through OpenGL, at ten times the cost.
                os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
            pygame.display.set_caption(title)
            # Without a desktop, SDL would change the screen's mode to suit a window.
            if fullscreen or pygame.display.get_driver().lower() == "kmsdrm":
                self._open((0, 0), pygame.FULLSCREEN)
                pygame.mouse.set_visible(False)
            elif size:
                self._open(size, pygame.RESIZABLE)
        except pygame.error as cause:
            self.close()
            raise DeviceError(f"A window cannot be opened: {cause}.") from cause

    @property
    def size(self) -> tuple[int, int] | None:
        """Width and height after rotation, or None while it waits to take a frame's."""
        return None if self._surface is None else self.screen.size

    def show(self, frame: Frame) -> None:
        """Show a frame, and collect the window's events. Once closed, do nothing."""
        try:
            super().show(frame)
        except self._pygame.error as cause:
            raise DeviceError(f"The window cannot be drawn: {cause}.") from cause

    def _open(self, size: tuple[int, int], flags: int) -> None:
        self._surface = self._pygame.display.set_mode(turned_size(size, self._rotate), flags)
        self._follow_surface()

    def _follow_surface(self) -> None:
        """Frames are painted in SDL's own memory, which it moves when the window is resized."""
        self._surface = surface = self._pygame.display.get_surface()
        (width, height), address = surface.get_size(), surface._pixels_address
        if (address, (width, height)) != self._memory:
            pitch, depth = surface.get_pitch(), surface.get_bytesize()
            memory = (ctypes.c_ubyte * (pitch * height)).from_address(address)
            pixels = np.ndarray((height, width, depth), np.uint8, memory, 0, (pitch, depth, 1))
            *masks, opaque = (mask & 0xFFFFFFFF for mask in surface.get_masks())
            red, green, blue = zip(surface.get_shifts(), map(int.bit_count, masks), strict=False)
            layout = PixelFormat(red, green, blue, opaque)
            self.screen = Screen(
                pixels, self._rotate, layout, enlarge=self._memory is not None, threads=None
            )
            self._memory = address, (width, height)

    def prepare(self, frame: Frame) -> None:
        pygame = self._pygame
        if self._surface is None:
            size = frame.pixels.shape[1], frame.pixels.shape[0]
            width, height = pygame.display.get_desktop_sizes()[0]
            room = turned_size((width, height - _TITLE_BAR), self._rotate)
            self._open(min(size, fitted_size(size, room)), pygame.RESIZABLE)
        self.events = pygame.event.get()
        for event in self.events:
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key in (pygame.K_ESCAPE, pygame.K_q):
                self.close()
                return
            if event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                self.screen.forget()
        self._follow_surface()

    def send(self) -> None:
        """Have SDL show what was painted."""
        self._pygame.display.update([(*rect[:2], *rect.size) for rect in self.screen.changed()])
