"""The record of a run: one entry for each operation, saying where its operands came from."""

import marshal
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

from ..environment import DIVIDE_BY_ZERO, INVALID, OVERFLOW
from ..formats import Value
from ..rounding import Result
from .reals import Truth

# Where an expression is: its file, where in that it starts and ends, and its text. It is a plain
# tuple, so that it can be a constant in compiled code.
Site: TypeAlias = tuple[str, int, int, str]

MAX_OPERATIONS = 3_000_000  # and as many turns of loops
_PAGE = 2**16  # entries
_OPEN_PAGES = 4
_BREAKS = OVERFLOW | DIVIDE_BY_ZERO | INVALID


class Stopped(BaseException):
    """The run went on too long. The reader's `except Exception` must not catch this."""


class TapeEntry(NamedTuple):
    """An entry with no operands is a number that was given, and then stored in the format."""

    operation: str
    site: Site
    flags: int
    negative: bool
    significand: int
    scale: int
    special: str | None
    true: Truth
    operands: tuple[int, ...]  # their places on the tape

    @property
    def value(self) -> Value:
        return Value(self.negative, self.significand, self.scale, self.special)


class Tape:
    """Entries are written as plain tuples, for speed. A full page is packed into far less room."""

    def __init__(self) -> None:
        self.page: list[tuple[Any, ...]] = []
        self.length = 0
        self.first_break: int | None = None  # the place of the first to make an infinity or a NaN
        self._packed: list[bytes] = []

    @cached_property
    def _unpacked(self) -> Callable[[bytes], Any]:
        return lru_cache(_OPEN_PAGES)(marshal.loads)

    def write(
        self, name: str, site: Site, result: Result, true: Truth, operands: tuple[int, ...]
    ) -> int:
        place = self.length
        self.length += 1
        x, flags = result
        entry = name, site, flags, x.negative, x.significand, x.scale, x.special, true, operands
        self.page.append(entry)
        if flags & _BREAKS and self.first_break is None:
            self.first_break = place
        if not self.length % _PAGE:
            self._packed.append(marshal.dumps(self.page))
            self.page = []
            if self.length > MAX_OPERATIONS:
                raise Stopped
        return place

    def __getitem__(self, place: int) -> TapeEntry:
        number, line = divmod(place, _PAGE)
        page = self.page if number == len(self._packed) else self._unpacked(self._packed[number])
        return tuple.__new__(TapeEntry, page[line])
