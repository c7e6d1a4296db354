"""The Linux framebuffer. The structures and numbers are those of <linux/fb.h> and <linux/kd.h>."""

import ctypes
import mmap
import os
import sys
import zlib
from ctypes import c_char, c_uint16, c_uint32, c_ulong
from pathlib import Path

import numpy as np

from talkhead.errors import DeviceError
from talkhead.files import to_path
from talkhead.outputs.displays.display import Display
from talkhead.outputs.displays.screen import Screen
from talkhead.render.scene import PixelFormat

DEFAULT_DEVICE = "/dev/fb0"
FBIOGET_VSCREENINFO = 0x4600
FBIOGET_FSCREENINFO = 0x4602
KDSETMODE, KDGETMODE, _KD_GRAPHICS = 0x4B3A, 0x4B3B, 1
_PACKED_PIXELS = 0
_TRUE_COLOUR = 2
REPAIR_FRAMES = 60
"""Whatever the console writes over the face is gone after so many frames."""
_BAND_ROWS = 32


class _Channel(ctypes.Structure):
    _fields_ = [(name, c_uint32) for name in ("offset", "length", "msb_right")]


class VariableInfo(ctypes.Structure):
    """struct fb_var_screeninfo."""

    _fields_ = [
        *((name, c_uint32) for name in ("xres", "yres", "xres_virtual", "yres_virtual")),
        *((name, c_uint32) for name in ("xoffset", "yoffset", "bits_per_pixel", "grayscale")),
        *((name, _Channel) for name in ("red", "green", "blue", "transp")),
        ("timings", c_uint32 * 20),
    ]


class FixedInfo(ctypes.Structure):
    """struct fb_fix_screeninfo. Its two addresses are shorter on a 32-bit system."""

    _fields_ = [
        ("id", c_char * 16),
        ("smem_start", c_ulong),
        *((name, c_uint32) for name in ("smem_len", "type", "type_aux", "visual")),
        ("pan_steps", c_uint16 * 3),
        ("line_length", c_uint32),
        ("mmio_start", c_ulong),
        *((name, c_uint32) for name in ("mmio_len", "accel")),
        ("capabilities", c_uint16 * 3),
    ]


class Framebuffer(Display):
    """A screen with no desktop on it, at 16, 24 or 32 bits a pixel. Its mode is never changed.

    `rotate` is in degrees, clockwise. So many `threads` paint it: by default, all that repay it.
    """

    def __init__(
        self,
        device: str | os.PathLike[str] = DEFAULT_DEVICE,
        *,
        rotate: int = 0,
        threads: int | None = None,
    ) -> None:
        super().__init__()
        if sys.platform != "linux":
            raise DeviceError("Only Linux has a framebuffer. Use a window.")
        try:
            self._open(to_path(device, DeviceError), rotate, threads)
        except FileNotFoundError as cause:
            raise DeviceError(f"{device}: no such framebuffer. Is a screen attached?") from cause
        except PermissionError as cause:
            raise DeviceError(f"{device}: permission denied. Join the group 'video'.") from cause
        except (OSError, ValueError) as cause:
            raise DeviceError(f"{device}: not a usable framebuffer: {cause}.") from cause
        self._silence_console()

    def _silence_console(self) -> None:
        """Keep the console's text and cursor off the screen, if this process is allowed to."""
        import fcntl

        try:
            # Only one's own console: over SSH, this would lock out whoever sits at the board.
            console = os.open("/dev/tty", os.O_WRONLY)
            self.undo.callback(os.close, console)
            mode = fcntl.ioctl(console, KDGETMODE, bytes(4))
            fcntl.ioctl(console, KDSETMODE, _KD_GRAPHICS)
        except OSError:
            return
        self.undo.callback(fcntl.ioctl, console, KDSETMODE, int.from_bytes(mode, sys.byteorder))

    def _open(self, device: Path, rotate: int, threads: int | None) -> None:
        import fcntl

        mode, fixed = VariableInfo(), FixedInfo()
        with device.open("r+b", buffering=0) as file:
            fcntl.ioctl(file, FBIOGET_VSCREENINFO, mode)
            fcntl.ioctl(file, FBIOGET_FSCREENINFO, fixed)
            _check_format(mode, fixed)
            # The mapping starts on a page boundary, which the screen's memory may not.
            lead = fixed.smem_start % mmap.PAGESIZE
            memory = mmap.mmap(file.fileno(), lead + fixed.smem_len)
        depth = mode.bits_per_pixel // 8
        pitch = fixed.line_length or mode.xres_virtual * depth
        start = lead + mode.yoffset * pitch + mode.xoffset * depth
        shape = (mode.yres, mode.xres, depth)
        pixels = np.ndarray(shape, np.uint8, memory, start, (pitch, depth, 1))
        opaque = ((1 << mode.transp.length) - 1) << mode.transp.offset
        red, green, blue = ((one.offset, one.length) for one in (mode.red, mode.green, mode.blue))
        self.screen = Screen(
            pixels,
            rotate,
            PixelFormat(red, green, blue, opaque),
            repair=REPAIR_FRAMES,
            threads=threads,
        )
        # A console's picture packs to almost nothing, and a whole copy would take megabytes.
        tops = range(0, mode.yres, _BAND_ROWS)
        found = {top: zlib.compress(pixels[top : top + _BAND_ROWS].tobytes(), 1) for top in tops}
        self.undo.callback(self._restore, found)

    def _restore(self, found: dict[int, bytes]) -> None:
        for top, packed in found.items():
            band = self.screen.memory[top : top + _BAND_ROWS]
            band[:] = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(band.shape)
        # The mapping ends with its last view.
        self.screen = Screen(np.empty((*self.screen.size[::-1], 0), np.uint8))


def _check_format(mode: VariableInfo, fixed: FixedInfo) -> None:
    is_rgb = fixed.type == _PACKED_PIXELS and fixed.visual == _TRUE_COLOUR
    if not is_rgb or mode.grayscale or mode.bits_per_pixel not in (16, 24, 32):
        raise ValueError(
            f"its {mode.bits_per_pixel}-bit mode is not RGB at 16, 24 or 32 bits (see fbset -depth)"
        )
    end = (mode.yoffset + mode.yres - 1) * fixed.line_length
    end += (mode.xoffset + mode.xres) * mode.bits_per_pixel // 8
    if not mode.xres or not mode.yres or end > fixed.smem_len:
        raise ValueError(f"its memory does not hold a {mode.xres}x{mode.yres} picture")
