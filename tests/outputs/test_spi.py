"""Panels from a description, with luma's real drivers over fakes of spidev and RPi.GPIO."""

import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest

from talkhead.errors import DeviceError
from talkhead.outputs.displays import spi as spi_module
from talkhead.outputs.displays.fake_bus import FakeBus
from talkhead.outputs.displays.panel import Panel
from talkhead.outputs.displays.spi import DRIVERS, open_device


@pytest.fixture
def board(monkeypatch):
    """Fakes of spidev and RPi.GPIO, wired to a bus with D/C on pin 22."""
    bus, pins, spi = FakeBus(), {}, MagicMock()
    spi.writebytes = lambda data: bus.data(data) if pins[22] else bus.command(*data)
    gpio = MagicMock(LOW=0, HIGH=1, output=pins.__setitem__)
    monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: spi))
    monkeypatch.setitem(sys.modules, "RPi", SimpleNamespace(GPIO=gpio))
    monkeypatch.setitem(sys.modules, "RPi.GPIO", gpio)
    for name in ("lcd.device.sleep", "core.interface.serial.sleep", "core.device.atexit"):
        monkeypatch.setattr(f"luma.{name}", MagicMock())
    return SimpleNamespace(gpio=gpio, bus=bus, pins=pins, spi=spi)


@pytest.mark.parametrize("driver", DRIVERS)
def test_a_description_sets_up_the_bus(board, scribbles, driver):
    with Panel(open_device(f"{driver.upper()}:dc=22,backlight=13,cs=1,mhz=40,mode=3")) as panel:
        assert "{}x{}".format(*panel.size) == DRIVERS[driver]
        for frame in scribbles(panel.size, 2):
            panel.show(frame)
        width, height = panel.size
        assert np.array_equal(board.bus.pixels[:height, :width], frame.pixels & 0xFC)
    board.spi.open.assert_called_once_with(0, 1)
    assert (board.spi.max_speed_hz, board.spi.mode, board.pins[13]) == (40_000_000, 3, 1)


def test_small_glass_is_drawn_at_its_offset(board, scribbles):
    with Panel(open_device("st7789:240x135:dc=22,x=40,y=53")) as panel:
        for frame in scribbles(panel.size, 2):
            panel.show(frame)
        assert np.array_equal(board.bus.pixels[53:188, 40:280], frame.pixels & 0xFC)
        assert not board.bus.pixels[:53].any() and not board.bus.pixels[:, :40].any()


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("", "Choose from"),
        ("st7789:0x0", "neither"),
        ("st7789:9999x9999", "at most 480"),
        ("st7789:dc=none", "neither"),
        ("st7789:speed=3", "settings are"),
        ("st7789:mhz=33", "mhz must be"),
        ("st7789:bgr=1", "has no bgr"),
        ("ili9341:100x100:dc=22", "Unsupported display mode"),
    ],
)
def test_a_bad_description_is_explained(board, description, message):
    with pytest.raises(DeviceError, match=message):
        open_device(description)


def test_spi_turned_off_is_explained(board):
    board.spi.open.side_effect = FileNotFoundError(2, "No such file")
    with pytest.raises(DeviceError, match="raspi-config"):
        open_device("st7789")


@pytest.mark.parametrize(
    ("has_i2s", "settings", "pins"),
    [
        (False, "", {18, 25}),
        (True, "", {25}),
        (True, ",backlight=13", {13, 25}),
        (True, ",backlight=18", {18, 25}),
        (False, ",backlight=none,reset=none", set()),
    ],
)
def test_pin_18_is_left_alone_where_i2s_has_it(board, monkeypatch, has_i2s, settings, pins):
    monkeypatch.setattr(spi_module, "has_i2s_card", lambda: has_i2s)
    device = open_device(f"st7789:dc=22{settings}")
    assert {call.args[0] for call in board.gpio.setup.call_args_list} == {22, *pins}
    assert all(board.pins[pin] == 1 for pin in pins)
    device.cleanup()


@pytest.mark.parametrize("driver", DRIVERS)
def test_inversion_is_the_drivers_own_unless_given(board, driver):
    def is_inverted(settings):
        board.bus.command = MagicMock(wraps=board.bus.command)
        open_device(f"{driver}:dc=22{settings}")
        sent = [call.args[0] for call in board.bus.command.call_args_list]
        return [0x20, *(code for code in sent if code in (0x20, 0x21))][-1] == 0x21

    assert is_inverted("") == (driver in ("st7789", "ili9486"))
    assert (is_inverted(",invert=0"), is_inverted(",invert=1")) == (False, True)


def test_a_working_folder_that_lgpio_cannot_write_to_is_explained(board, tmp_path, monkeypatch):
    (tmp_path / "RPi").mkdir()
    (tmp_path / "RPi/GPIO.py").write_text("open('.lgd-nfy-3', 'rb')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "RPi")
    monkeypatch.delitem(sys.modules, "RPi.GPIO")
    with pytest.raises(DeviceError, match="working folder"):
        open_device("st7789")
