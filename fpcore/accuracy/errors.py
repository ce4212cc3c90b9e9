"""Errors in ulps, and how many are too many."""

import math
from fractions import Fraction

from ..arithmetic import ulp
from ..environment import Environment
from ..formats import Format
from ..number import Number
from ..rounding import round_ratio

Error = Fraction | float | None  # infinite for an infinity or a NaN; None with nothing to go by

_CHOP = Environment(rounding="toward_zero")


class MeasurementError(ValueError):
    """What was given cannot be measured, and this says why. Any other exception is a fault."""


def ulp_at(exact: Fraction, fmt: Format) -> Fraction:
    """The gap between the format's numbers around a real number."""
    chopped, _ = round_ratio(False, abs(exact.numerator), exact.denominator, fmt, _CHOP, None)
    return ulp(chopped, fmt)


def ulps(computed: Number, exact: Fraction) -> Fraction | float:
    """How many ulps a number is from an exact value. An infinity or a NaN is infinitely far."""
    if not computed.is_finite:
        return math.inf
    # This is |computed - exact| / ulp, with one fraction to put in lowest terms instead of four.
    fmt, x = computed.format, computed.value
    top, bottom = x.ratio(fmt.radix)
    gap = ulp_at(exact, fmt)
    distance = abs((-top if x.negative else top) * exact.denominator - exact.numerator * bottom)
    return Fraction(distance * gap.denominator, bottom * exact.denominator * gap.numerator)


def tolerance(fmt: Format) -> int:
    """An error of up to so many ulps needs no explaining. A long format can spare a few more.

    >>> from fpcore import binary32, dec4, toy8
    >>> [tolerance(fmt) for fmt in (toy8, dec4, binary32)]
    [2, 4, 16]
    """
    an_eighth = max(fmt.powers[fmt.precision] // 8, 1)
    return min(max(2 * fmt.precision // 3, 4), an_eighth)


def relative_tolerance(fmt: Format) -> Fraction:
    return Fraction(tolerance(fmt), fmt.powers[fmt.precision - 1])


def bits_of(fmt: Format) -> int:
    """The precision, in bits."""
    return math.ceil(fmt.precision * math.log2(fmt.radix))
