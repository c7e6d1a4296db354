"""Rectangles of pixels."""

from typing import NamedTuple


def round_up(length: int, step: int) -> int:
    """To a multiple of the step."""
    return length + -length % step


class Rect(NamedTuple):
    """A rectangle of pixels. `right` and `bottom` lie just outside it, as in Pillow."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.right - self.left, self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        """An index that cuts this rectangle out of an array of pixels."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def moved(self, x: int, y: int) -> "Rect":
        """The same rectangle, `x` further right and `y` further down."""
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def within(self, outer: "Rect") -> "Rect":
        """The same rectangle, counted from the top left of `outer`."""
        return self.moved(-outer.left, -outer.top)

    def grown(self, before: int, after: int) -> "Rect":
        """With a margin on the left and top, and another on the right and bottom."""
        return Rect(self.left - before, self.top - before, self.right + after, self.bottom + after)

    def rounded_up(self, column_step: int, row_step: int = 1) -> "Rect":
        """Grown to the right and down, until its width and height are multiples of the steps."""
        (width, height), (left, top) = self.size, self[:2]
        return Rect(
            left, top, left + round_up(width, column_step), top + round_up(height, row_step)
        )

    def union(self, other: "Rect") -> "Rect":
        """The least rectangle that holds both."""
        return Rect(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def overlap(self, other: "Rect") -> "Rect | None":
        """What both cover, if anything."""
        shared = Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return shared if min(shared.size) > 0 else None
