"""luma's real drivers, over a bus that obeys their bytes as a panel would."""

from itertools import islice
from unittest.mock import MagicMock

import numpy as np
import pytest
from luma.lcd import device as drivers

from talkhead.animation import animate
from talkhead.errors import DeviceError
from talkhead.face.face import Face
from talkhead.outputs.displays.fake_bus import FakeBus
from talkhead.outputs.displays.panel import Panel
from talkhead.outputs.displays.spi import DRIVERS
from talkhead.speech.speech import Speech


@pytest.fixture(autouse=True)
def no_waits_or_exit_hooks(monkeypatch):
    monkeypatch.setattr("luma.lcd.device.sleep", lambda _: None)
    monkeypatch.setattr("luma.core.interface.serial.sleep", lambda _: None)
    monkeypatch.setattr("luma.core.device.atexit", MagicMock())


def make(driver, **options):
    bus = FakeBus()
    return bus, getattr(drivers, driver)(bus, backlight=lambda _: None, **options)


@pytest.mark.parametrize(("own_turns", "rotate"), [(0, 0), (0, 90), (1, 0), (3, 180), (1, 270)])
@pytest.mark.parametrize("driver", DRIVERS)
def test_the_bytes_rebuild_each_frame(scribbles, laid_out, driver, own_turns, rotate):
    width, height = (320, 240) if driver == "st7789" else map(int, DRIVERS[driver].split("x"))
    bus, device = make(driver, width=width, height=height, rotate=own_turns)
    with Panel(device, rotate=rotate) as panel:
        for number, frame in enumerate(scribbles((panel.size[0] - 10, panel.size[1] - 4))):
            before = bus.sent
            panel.show(frame)
            expected = laid_out(frame.pixels, (width, height), (rotate + 90 * own_turns) % 360)
            assert np.array_equal(bus.pixels[:height, :width], expected & 0xFC)
            assert number == 0 or bus.sent - before < 8000
        before = bus.sent
        panel.show(frame)
        assert bus.sent == before
    assert panel.closed
    assert not bus.pixels.any()


@pytest.mark.parametrize("shown_every", [1, 7])
def test_speech_takes_under_a_third_of_whole_frames(shown_every):
    bus, device = make("st7789")
    speech = Speech.from_phones(
        [(0.4, 0.6, "AA"), (0.6, 0.7, "P"), (0.7, 0.9, "UW"), (0.9, 2, "sil")]
    )
    totals = []
    with Panel(device) as panel:
        face = Face.load("default", size=panel.size)
        frames = animate(speech, face, copy=False, holding=panel.holding)
        for frame in islice(frames, 0, None, shown_every):
            panel.show(frame)
            totals.append(bus.sent)
            assert np.array_equal(bus.pixels[:240, :240], frame.pixels & 0xFC)
    assert 0 < np.diff(totals).mean() < 240 * 240 * 3 / 3


def test_a_drivers_offsets_hold(scribbles):
    bus, device = make("st7735", width=160, height=80, h_offset=1, v_offset=26)
    with Panel(device) as panel:
        for frame in scribbles(panel.size):
            panel.show(frame)
            assert np.array_equal(bus.pixels[26:106, 1:161], frame.pixels & 0xFC)


def test_a_failed_transfer_is_reported_and_made_good(scribbles, monkeypatch):
    bus, device = make("st7789")
    first, second = scribbles((240, 240), 2)
    with Panel(device) as panel:
        panel.show(first)
        with monkeypatch.context() as patch:
            patch.setattr(bus, "data", MagicMock(side_effect=OSError("timed out")))
            with pytest.raises(DeviceError, match="timed out"):
                panel.show(second)
        panel.show(second)
        assert np.array_equal(bus.pixels[:240, :240], second.pixels & 0xFC)


@pytest.mark.filterwarnings("ignore:Image.Image.getdata")
def test_a_one_bit_panel_gets_a_dithered_picture(scribbles):
    from luma.core.device import dummy

    device, frame = dummy(84, 48, mode="1"), next(scribbles((84, 48)))
    frame.pixels[:] = 64
    with Panel(device) as panel:
        panel.show(frame)
        assert np.mean(device.image) == pytest.approx(0.25, abs=0.02)
