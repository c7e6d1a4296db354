"""Making a luma device from a description such as st7789:240x240:dc=25,reset=27."""

import re
from typing import Any

from talkhead.errors import DeviceError
from talkhead.extras import require
from talkhead.playback.sound_cards import has_i2s_card

DRIVERS = {
    "st7789": "240x240",
    "st7735": "160x128",
    "ili9341": "320x240",
    "ili9486": "320x480",
    "ili9488": "480x320",
}
"""Each with its usual size."""
SETTINGS: dict[str, int | None] = {
    **{"port": 0, "cs": 0, "mhz": 32, "mode": 0},
    **{"dc": 24, "reset": 25, "backlight": 18, "active_low": 0},
    **{"x": 0, "y": 0, "bgr": 0, "invert": None},
}
"""Each with its default. Pins have their BCM numbers. `invert` is the driver's own unless given."""
_OPTIONAL_PINS = ("reset", "backlight")
_INVERSION_OFF, _INVERSION_ON = 0x20, 0x21
# luma takes no other speeds, and checks them with a bare assertion.
_SPEEDS = (1, 2, 4, 8, 16, 20, 24, 28, 32, 36, 40, 44, 48, 50, 52)
_MAX_SIDE = 480
_RESET_HOLD, _RESET_RECOVERY = 0.01, 0.15


def open_device(description: str) -> Any:
    """Make the luma device that DRIVER[:WxH][:NAME=NUMBER,...] describes."""
    driver, (width, height), settings = _parse(description)
    drivers = require("luma.lcd.device", "spi", "An SPI panel")
    for module in ("spidev", "RPi.GPIO"):
        try:
            require(module, "spi", "An SPI panel")
        except RuntimeError as cause:
            raise DeviceError(f"This computer's GPIO pins cannot be used: {cause}") from cause
        except OSError as cause:
            raise DeviceError(
                f"The GPIO library cannot start ({cause}). It makes a pipe in the working folder, "
                "so start talkhead in one that you can write to, such as /dev/shm."
            ) from cause
    from luma.core.framebuffer import full_frame
    from luma.core.interface.serial import spi

    options = {"gpio_LIGHT": settings["backlight"], "active_low": bool(settings["active_low"])}
    if settings["backlight"] is None:
        options["backlight"] = lambda _is_on: None
    kind = getattr(drivers, driver)
    if driver == "st7789":
        kind = _with_offset(kind, settings["x"], settings["y"])
    else:
        options |= {"h_offset": settings["x"], "v_offset": settings["y"], "bgr": settings["bgr"]}
        # luma's default divides the panel into a grid, which not every size allows.
        options["framebuffer"] = full_frame()
    try:
        bus = spi(
            port=settings["port"],
            device=settings["cs"],
            bus_speed_hz=settings["mhz"] * 1_000_000,
            spi_mode=settings["mode"],
            gpio_DC=settings["dc"],
            gpio_RST=settings["reset"],
            reset_hold_time=_RESET_HOLD,
            reset_release_time=_RESET_RECOVERY,
        )
        device = kind(bus, width=width, height=height, **options)
        if settings["invert"] is not None:
            # Only two of luma's drivers have an option for it, but every panel has the command.
            device.command(_INVERSION_ON if settings["invert"] else _INVERSION_OFF)
        return device
    # luma, spidev and each GPIO library raise errors of their own, with no common root.
    except Exception as cause:
        raise DeviceError(
            f"The {driver} panel cannot be opened: {cause}. Check its size and pins, that SPI is "
            "on (raspi-config), and that you are in the groups 'spi' and 'gpio'."
        ) from cause


def _with_offset(st7789: Any, x: int, y: int) -> Any:
    """luma's driver has none, though small glass sits in the middle of the chip's memory."""

    def set_window(device: Any, left: int, top: int, right: int, bottom: int) -> None:
        st7789.set_window(device, left + x, top + y, right + x, bottom + y)

    return type("st7789", (st7789,), {"set_window": set_window})


def _parse(description: str) -> tuple[str, tuple[int, int], dict[str, Any]]:
    driver, *parts = re.split("[:,]", description.lower())
    if driver not in DRIVERS:
        raise DeviceError(f"There is no SPI driver {driver!r}. Choose from: {' '.join(DRIVERS)}.")
    size, settings = DRIVERS[driver], dict(SETTINGS)
    if has_i2s_card():
        # The usual backlight pin is the sound's clock, which stays silent once it is taken.
        settings["backlight"] = None
    for part in parts:
        name, _, number = part.partition("=")
        if re.fullmatch(r"[1-9]\d{0,4}x[1-9]\d{0,4}", part):
            size = part
        elif name in SETTINGS and re.fullmatch(r"\d{1,3}", number):
            settings[name] = int(number)
        elif name in _OPTIONAL_PINS and number == "none":
            settings[name] = None
        else:
            raise DeviceError(
                f"{part!r} is neither a panel's size, such as 240x240, nor a setting, such as "
                f"dc=25. The settings are: {' '.join(SETTINGS)}."
            )
    width, height = map(int, size.split("x"))
    if max(width, height) > _MAX_SIDE:
        raise DeviceError(f"These panels have at most {_MAX_SIDE} pixels a side, not {size}.")
    if settings["mhz"] not in _SPEEDS:
        raise DeviceError(f"mhz must be one of: {' '.join(map(str, _SPEEDS))}.")
    if driver == "st7789" and settings["bgr"]:
        raise DeviceError("luma's st7789 driver has no bgr setting.")
    return driver, (width, height), settings
