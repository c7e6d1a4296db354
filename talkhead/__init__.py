"""A talking head for small computers: timed phones in, a speaking face out."""

import lazy_loader

__version__ = "0.3.0"

# Names load on first use, so that a program pays only for the parts that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
