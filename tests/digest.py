"""Print the kernel in use and a checksum of many frames. It runs under any Python with talkhead."""

import sys
import zlib
from pathlib import Path

import talkhead as th
from talkhead.benchmark.memory_screen import MemoryFramebuffer
from talkhead.benchmark.trial import sample_speech
from talkhead.kernels import loader

if sys.argv[1:]:
    loader.runnable_variants = lambda: sys.argv[1:]

checksum = 0
screen = MemoryFramebuffer((170, 230), 16, rotate=90)
for name, size, look, options in (
    ("default", (120, 150), {"background": "transparent"}, {"motion": "keyframe", "idle": 2}),
    ("toon", screen.size, {"zoom": "mouth"}, {"expression": "happy"}),
    ("default", (301, 377), {}, {"clear": 2, "sway": 2}),
    (Path(__file__).parent / "released/format-1/photo", (120, 150), {}, {"sway": 0}),
):
    for frame in th.animate(sample_speech(), th.Face.load(name, size, **look), 12, **options):
        if size == screen.size:
            screen.show(frame)
        checksum = zlib.crc32(screen.screen.memory, zlib.crc32(frame.pixels, checksum))
print(loader.kernel_in_use(), checksum, "numba" in sys.modules or "scipy" in sys.modules)
