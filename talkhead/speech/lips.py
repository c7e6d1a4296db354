"""Lips as they are heard in sound: how open and how wide, a hundred times a second."""

from typing import NamedTuple


class HeardLips(NamedTuple):
    """An unbroken stretch of frames."""

    start: float
    """In seconds."""
    frames: bytes
    """Each is a HeardFrame of kernels/listen/layout.py."""
