"""Ranges of numbers, and the search of them for the arguments that do worst."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Context
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import NamedTuple

from ..environment import DEFAULT, Environment
from ..formats import Format, Value
from ..number import Number, Source, quantity_of
from ..rounding import round_ratio
from .errors import MeasurementError
from .trial import AuditTrial
from .wording import rounded_text

MAX_BITS = 6_000  # in the numerator or the denominator of a number that is typed

_MOST_TRIALS, _FEWEST_TRIALS = 1_000, 12
_MOST_OPERATIONS = 100_000  # a long calculation is tried at fewer points
_LEADERS = 4  # the worst points so far, around which the search goes on


class Span(NamedTuple):
    """A range of x. A wide one that stays clear of zero is spaced by ratios, not by differences."""

    low: Fraction
    high: Fraction

    @property
    def by_ratios(self) -> bool:
        return self.low * self.high > 0 and not Fraction(1, 100) < self.high / self.low < 100

    @property
    def shared_digits(self) -> int:
        """About how many leading decimal digits the two ends have in common."""
        return max(0, int(log10(max(-self.low, self.high) / (self.high - self.low))))

    def at(self, along: Fraction) -> Fraction:
        if not self.by_ratios:
            return self.low + along * (self.high - self.low)
        # Decimal's powers are the same on every machine, and those of floats are not.
        context = Context(prec=18)
        ratio, power = (
            context.divide(*each.as_integer_ratio()) for each in (self.high / self.low, along)
        )
        return self.low * Fraction(context.power(ratio, power))

    def along(self, x: Fraction) -> float | None:
        """Where x lies, from 0 to 1, or None if it is outside."""
        if not self.low <= x <= self.high:
            return None
        if self.by_ratios:
            return log10(x / self.low) / log10(self.high / self.low)
        return float((x - self.low) / (self.high - self.low))


def log10(x: Fraction) -> float:
    """The logarithm of a fraction that may be beyond the range of a float."""
    return math.log10(x.numerator) - math.log10(x.denominator)


def exactly(source: Source) -> Fraction | None:
    """What a number means, or None for an infinity or a NaN. One that is too long is refused."""
    try:
        quantity = quantity_of(source)
    except ValueError as error:
        raise MeasurementError(str(error)) from None
    if quantity.special:
        return None
    if size := quantity.ratio(MAX_BITS):
        exact = Fraction(-size[0] if quantity.negative else size[0], size[1])
        if not max(abs(exact.numerator), exact.denominator) >> MAX_BITS:
            return exact
    raise MeasurementError(f"an exact value there would need more than {MAX_BITS:,} bits")


def between(low: Source, high: Source) -> Span:
    """A range for `audit` to search. It tries the format's own numbers, ends included."""
    ends = [exactly(repr(float(end)) if isinstance(end, float) else end) for end in (low, high)]
    if ends[0] is None or ends[1] is None:
        raise MeasurementError("the ends of a range must be finite")
    if ends[0] > ends[1]:
        raise MeasurementError(f"a range runs from low to high, not from {low} to {high}")
    return Span(ends[0], ends[1])


def _rounded(x: Fraction, fmt: Format, env: Environment) -> Value:
    return round_ratio(x.numerator < 0, abs(x.numerator), x.denominator, fmt, env, None)[0]


class _Axis:
    """The numbers of a format that lie in a span."""

    def __init__(self, span: Span, fmt: Format) -> None:
        self.format = fmt
        inward = (span.low, "toward_positive"), (span.high, "toward_negative")
        low, high = (
            self._stored(end, Environment(rounding=way, saturate=True)) for end, way in inward
        )
        if not span.low <= low <= high <= span.high:
            ends = " to ".join(rounded_text(end, 17) for end in span)
            raise MeasurementError(f"{fmt} has no number from {ends}")
        self.low, self.high = low, high

    def _stored(self, x: Fraction, env: Environment = DEFAULT) -> Fraction:
        return _rounded(x, self.format, env).exact(self.format.radix)

    def nearest(self, x: Fraction) -> Fraction:
        return self._stored(min(max(x, self.low), self.high))

    def landmarks(self) -> list[Fraction]:
        return [self.low, self.high, *(Fraction(x) for x in (0, 1, -1) if self.low < x < self.high)]

    def anywhere(self, dice: Random) -> Fraction:
        """Evenly by value, evenly by exponent, or a number with few digits, as people choose."""
        x, way = self.low + Fraction(dice.random()) * (self.high - self.low), dice.randrange(3)
        if way == 1 and x:
            far = self.high if x > 0 else -self.low
            near = max(self.low, -self.high, self.format.least_subnormal.exact)
            tens, rest = divmod(dice.uniform(log10(near), log10(far)), 1)
            x = (1 if x > 0 else -1) * Fraction(10) ** int(tens) * Fraction(10**rest)
        return self.nearest(Fraction(rounded_text(x, dice.randint(2, 4))) if way == 2 else x)

    def near(self, x: Fraction, dice: Random) -> Fraction:
        """A step of any size, from the whole of x down to its last place."""
        size = min(abs(x), self.high - self.low) or self.high - self.low
        places = dice.randrange(self.format.precision)
        return self.nearest(x + size * Fraction(dice.uniform(-1, 1)) / self.format.powers[places])


def _badness(trial: AuditTrial) -> tuple[int, Fraction | float]:
    """A wrong result is worse than one that could not be checked, and that than an accurate one."""
    if trial.is_accurate:
        return 0, trial.error or 0
    errors = [each.error for each in trial.outputs if each.is_wrong and each.error is not None]
    if errors:
        return 2, max(errors)
    return (2, math.inf) if trial.is_checked and trial.machine.run.forks else (1, 0)


def search(
    spans: Sequence[Span], fmt: Format, attempt: Callable[[list[Number]], AuditTrial]
) -> tuple[list[Number], AuditTrial, int]:
    """The worst point found, its trial, and how many were tried. The same every time.

    Half the effort is spread over the ranges. The rest goes to the neighbours of the worst so far.
    """
    axes, dice = [_Axis(span, fmt) for span in spans], Random(0)
    leaders: list[tuple[tuple[int, Fraction | float], tuple[Fraction, ...], AuditTrial]] = []
    tried: set[tuple[Fraction, ...]] = set()
    operations = 0

    def numbers(point: tuple[Fraction, ...]) -> list[Number]:
        return [Number(fmt, _rounded(x, fmt, DEFAULT)) for x in point]

    def points() -> Iterator[tuple[Fraction, ...]]:
        yield from islice(product(*(axis.landmarks() for axis in axes)), _MOST_TRIALS // 20)
        for count in range(_MOST_TRIALS):
            if count < _MOST_TRIALS // 2 and operations < _MOST_OPERATIONS // 2:
                yield tuple(axis.anywhere(dice) for axis in axes)
                continue
            point, moved = list(dice.choice(leaders)[1]), dice.randrange(len(axes))
            point[moved] = axes[moved].near(point[moved], dice)
            yield tuple(point)

    for point in points():
        if point not in tried:
            tried.add(point)
            trial = attempt(numbers(point))
            operations += trial.operations
            leaders.append((_badness(trial), point, trial))
            leaders.sort(key=lambda leader: leader[0], reverse=True)
            del leaders[_LEADERS:]
        if operations > _MOST_OPERATIONS and len(tried) >= _FEWEST_TRIALS:
            break
    _, point, trial = leaders[0]
    return numbers(point), trial, len(tried)
