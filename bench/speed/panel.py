"""SPI bytes for each frame of speech, against whole frames, through luma's real drivers."""

import time

import numpy as np
from luma.lcd import device as drivers

from bench.speed.outputs import EXAMPLE
from talkhead.animation import animate
from talkhead.face.face import Face
from talkhead.outputs.displays.fake_bus import FakeBus
from talkhead.outputs.displays.panel import Panel
from talkhead.speech.speech import Speech

PANELS = (("st7735", 160, 128), ("st7789", 240, 240), ("ili9341", 320, 240), ("ili9488", 480, 320))
BUS_HZ = 32e6


def measure(driver: str, width: int, height: int, zoom: str | None) -> str:
    """Play the example at 30 fps. The first frame, which is always whole, is left out."""
    bus = FakeBus()
    device = getattr(drivers, driver)(bus, width=width, height=height, backlight=lambda _: None)
    face = Face.load("default", size=(width, height), zoom=zoom)
    totals, times = [], []
    with Panel(device) as panel:
        for frame in animate(Speech.read(EXAMPLE), face, copy=False, holding=True):
            start = time.process_time()
            panel.show(frame)
            times.append(time.process_time() - start)
            totals.append(bus.sent)
            if not np.array_equal(bus.pixels[:height, :width], frame.pixels & 0xFC):
                raise SystemExit(f"{driver}: the bytes do not rebuild the frame at {frame.time} s")
    sent, whole = np.diff(totals), 3 * width * height
    mean, show_ms = sent.mean(), 1000 * np.mean(times[1:])
    return (
        f"{driver:8} {width}x{height} {zoom or 'none':6}{mean:9.0f}{mean / whole:8.1%}"
        f"{sent.max() / whole:8.1%}{8000 * mean / BUS_HZ:8.1f}{show_ms:8.2f}"
    )


def main() -> None:
    """Print one line for each panel and zoom."""
    print("driver   size    zoom      bytes    mean   worst  bus ms  CPU ms")
    for panel in PANELS:
        for zoom in None, "face", "mouth":
            print(measure(*panel, zoom), flush=True)


if __name__ == "__main__":
    main()
