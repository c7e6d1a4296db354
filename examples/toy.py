"""A toy: a 240 x 240 ST7789 panel lit by GPIO 13, and a button from GPIO 17 to ground.

A press makes it speak, or hushes it. Needs the extra `spi` and gpiozero, but no voice.
"""

import time
from pathlib import Path

from gpiozero import Button
from luma.core.interface.serial import spi
from luma.lcd.device import st7789

import talkhead as th

GREETING = Path(__file__).with_name("hello.lab")


def run(head: th.Head, panel: th.Panel, button: Button) -> None:
    """Show the face until the panel is closed."""
    greeting = th.Speech.read(GREETING)

    def on_press() -> None:
        # gpiozero calls this on a thread of its own.
        if head.interrupt() is None:
            head.say(greeting)

    button.when_pressed = on_press
    while not panel.closed:
        panel.show(head.frame(copy=False, holding=True))
        time.sleep(1 / 30)


if __name__ == "__main__":
    bus = spi(gpio_DC=24, gpio_RST=25, bus_speed_hz=32_000_000)
    # luma's own choice for the backlight is GPIO 18, which an I2S amplifier needs.
    device = st7789(bus, width=240, height=240, gpio_LIGHT=13)
    # A frame reaches the glass a little after it is drawn, so it is drawn that much early.
    with th.Panel(device) as screen, th.Speaker(offset=-0.03, required=False) as speaker:
        face = th.Face.load(size=screen.size, zoom="face")
        run(th.Head(face, speaker, fps=25), screen, Button(17, bounce_time=0.05))
