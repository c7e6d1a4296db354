"""A museum kiosk. A touch or the space bar tells the next story, or stops the one being told.

Needs the extra `window` and espeak-ng. Escape quits.
"""

import threading
import time
from itertools import cycle

import pygame

import talkhead as th

VOICE = "espeak:pt-br"
STORIES = (
    "Bem-vindo ao museu! Este mapa mostra o porto como era há duzentos anos.",
    "Veja o barco à sua esquerda. Ele levava café pelo mar, sem motor.",
)


def is_request(event: pygame.Event) -> bool:
    """Whether the visitor asked for something. SDL reports a touch as a click too."""
    is_space = event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE
    return is_space or event.type == pygame.MOUSEBUTTONDOWN


def run(head: th.Head, window: th.Window) -> None:
    """Show the face until the window closes."""
    stories = cycle(STORIES)
    while not window.closed:
        window.show(head.frame(copy=False, holding=window.holding))
        if any(is_request(event) for event in window.events) and head.interrupt() is None:
            # The voice works on a thread, so that the face keeps moving. The reply begins here,
            # so that the very next touch can cancel it.
            chunks = th.speak(next(stories), VOICE)
            threading.Thread(target=head.begin(clear=1).say, args=[chunks], daemon=True).start()
        for event in head.events():
            if event.kind in ("start", "end", "interrupted"):
                head.express("happy" if event.kind == "start" else "neutral")
            elif event.kind != "word":
                print(event.kind, event.text)
        time.sleep(1 / 30)


if __name__ == "__main__":
    with th.Window(fullscreen=True) as screen, th.Speaker(required=False) as speaker:
        run(th.Head(th.Face.load(size=screen.size), speaker), screen)
