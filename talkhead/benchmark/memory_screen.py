"""A framebuffer in ordinary memory, so that the whole way to a screen can be timed without one."""

import numpy as np

from talkhead.outputs.displays.display import Display
from talkhead.outputs.displays.framebuffer import REPAIR_FRAMES
from talkhead.outputs.displays.screen import Screen
from talkhead.render.scene import BGRX, RGB565


class MemoryFramebuffer(Display):
    """`size` is the device's own, and `bits` is 16 or 32."""

    def __init__(
        self, size: tuple[int, int], bits: int, rotate: int = 0, threads: int | None = 1
    ) -> None:
        super().__init__()
        memory = np.zeros((size[1], size[0], bits // 8), np.uint8)
        self.screen = Screen(
            memory, rotate, RGB565 if bits == 16 else BGRX, repair=REPAIR_FRAMES, threads=threads
        )
