"""The two places where a sine can go wrong: the reduction, and the polynomial."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from fractions import Fraction
from functools import cache
from itertools import cycle, groupby
from typing import SupportsFloat

from ..accuracy import ulps
from ..accuracy.wording import ulps_text
from ..algorithms.functions import pi_to, reduce_by, right_bits, sine_series, true_value
from ..environment import DEFAULT, environment
from ..formats import Format
from ..number import Number
from ..words.positional import exponent_of
from .figure import Colour, Figure

_WIDTH = 304  # fits a phone
_COLUMNS, _COLUMN, _MARGIN, _ROW = 32, 8.5, 28, 15
_POINTS = 60


def cancelling_bits(x: Number, pi: Fraction) -> Figure:
    """The subtraction x - kπ in columns, folded like text. x must be over π/2."""
    k, r = reduce_by(x.exact, pi)
    # The true remainder settles the columns, so that they keep still while π changes.
    true_first = exponent_of(reduce_by(x.exact, pi_to()).r)
    first = exponent_of(r) if r else true_first
    right, first_spoilt = right_bits(x, pi), exponent_of(k * (pi - pi_to()))
    places = range(exponent_of(x.exact + 2), true_first - x.format.precision, -1)
    folds = [places[start : start + _COLUMNS] for start in range(0, len(places), _COLUMNS)]

    def in_x(_place: int) -> Colour:
        return "ink"

    def in_multiple(place: int) -> Colour:
        return "ink" if place > first_spoilt else "red"

    def in_remainder(place: int) -> Colour:
        if place > first:
            return "grey"
        return "blue" if place > first - right else "red"

    rows = [
        ("x", x.exact, in_x),
        ("kπ", k * pi, in_multiple),
        ("−r" if r < 0 else "r", abs(r), in_remainder),
    ]
    alt = f"The bits of x, of kπ and of their difference r, in which {right} bits are right."
    figure = Figure(_WIDTH, 48 + len(folds) * (3 * _ROW + 16), alt)
    figure.text(4, 16, "Reduce: r = x − kπ", anchor="start", bold=True)
    figure.text(4, 35, "cancelled", "grey", "start", 12)
    figure.box(72, 23, 70, 16, "blue", 0.12, 0)
    figure.text(107, 35, "right bits", "blue", size=12)
    figure.text(152, 35, "spoilt by the short π", "red", "start", 12)
    for index, fold in enumerate(folds):
        top = 46 + index * (3 * _ROW + 16)
        rule = top + 2 * _ROW + 4
        figure.line(_MARGIN, rule, _MARGIN + len(fold) * _COLUMN, rule, "grey")
        for baseline, (name, value, colour_of) in zip(
            (top + _ROW, top + 2 * _ROW, rule + _ROW), rows, strict=True
        ):
            figure.text(_MARGIN - 6, baseline, name, anchor="end")
            for colour, group in groupby(fold, colour_of):
                run = list(group)
                left = _MARGIN + fold.index(run[0]) * _COLUMN
                if colour == "blue":  # so that the colour is not the only sign
                    figure.box(left, baseline - 12, len(run) * _COLUMN, 16, colour, 0.12, 0)
                units = value // (Fraction(2) ** run[-1])  # of the run's last place
                bits = units % (2 ** len(run))
                figure.digits(left, baseline, f"{bits:0{len(run)}b}", _COLUMN, colour)
            if 0 in fold:
                figure.dot(_MARGIN + (fold.index(0) + 1) * _COLUMN, baseline + 1, 0.9)
    return figure


@cache
def _true_sines(fmt: Format) -> list[tuple[Number, Fraction]]:
    points = (fmt(pi_to(53) / 2 * step / _POINTS) for step in range(1, _POINTS + 1))
    return [(r, true_value("sin", r.exact)) for r in points]


@cache
def error_curve(fmt: Format, terms: int) -> list[tuple[float, float]]:
    """Each r with the series' error there, in ulps. Floats are good enough to draw, and quicker."""
    with environment(**asdict(DEFAULT)):  # it is remembered, so the caller's settings have no say
        sines = _true_sines(fmt)
        return [(float(r), float(ulps(sine_series(r, terms), true))) for r, true in sines]


def series_errors(fmt: Format, counts: Sequence[int], marked: Fraction | None = None) -> Figure:
    """The error of the sine's series from 0 to π/2, for each count of terms. One r is marked."""
    left, wide, top, high = 44, 228, 50, 170
    bottom, decades = top + high, math.ceil(fmt.precision * math.log10(2))
    worst = {n: Fraction(max(error for _, error in error_curve(fmt, n))) for n in counts}
    alt = f"The error of the sine's series in {fmt}, for r from 0 to π/2. The worst found is "
    alt += ", ".join(f"{ulps_text(worst[terms])} with {terms_text(terms)}" for terms in counts)
    figure = Figure(_WIDTH, bottom + 26, f"{alt}.")

    def across(r: SupportsFloat) -> float:
        return left + wide * float(r) / (math.pi / 2)

    def up(power: float) -> float:
        return bottom - high * (max(power, -1) + 1) / (decades + 1)

    figure.text(4, 16, "Approximate: the series for sin r", anchor="start", bold=True)
    figure.text(4, 35, f"its error in {fmt}, by number of terms", "grey", "start", 12)
    figure.box(left, up(0), wide, bottom - up(0), "green", 0.12, 0)
    for power in range(0, decades + 1, math.ceil(decades / 4)):
        figure.line(left, up(power), left + wide, up(power), "faint")
        figure.text(left - 6, up(power) + 4, f"10^{power}" if power else "1 ulp", "grey", "end", 12)
    figure.box(left, top, wide, high, "grey")
    for share, label in enumerate(["r = 0", "π/4", "π/2"]):
        figure.text(left + wide * share / 2, bottom + 17, label, size=12)
    colours: tuple[Colour, ...] = ("orange", "purple", "blue")
    for terms, colour in zip(counts, cycle(colours)):
        curve = [
            (across(r), up(math.log10(error) if error else -1))
            for r, error in error_curve(fmt, terms)
        ]
        figure.curve(curve, colour, 1.8)
        figure.text(left + wide + 8, curve[-1][1] + 4, str(terms), colour, "start", bold=True)
    if marked is not None:
        figure.line(across(marked), top, across(marked), bottom, "ink", 1.5, dashed=True)
    return figure


def terms_text(terms: int) -> str:
    return "1 term" if terms == 1 else f"{terms} terms"
