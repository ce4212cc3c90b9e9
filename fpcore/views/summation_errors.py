"""How the error of a sum grows with its length, by four methods. This module loads NumPy."""

import math
import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .. import arrays
from ..arrays.inputs import Floats
from ..environment import environment
from ..formats import Format
from ..rounding import round_quotient
from .figure import Colour, Figure

LENGTHS = sorted([2 << k for k in range(12)] + [3 << k for k in range(11)])  # 2, 3, 4, 6, 8, …

# Each gives term k, counted from 1, with the help of a random number from 0 to 1.
TERMS: dict[str, Callable[[int, float], float]] = {
    "random, 0 to 1": lambda _, chance: chance,
    "all 0.1": lambda *_: 0.1,
    "1, 1/2, 1/3, …": lambda k, _: 1 / k,
    "random, −1 to 1": lambda _, chance: 2 * chance - 1,
}


class RunningSums(NamedTuple):
    """For each length, the exact sum of that many terms, and each method's total and error."""

    exact: Sequence[float]
    totals: dict[str, list[float]]
    errors: dict[str, list[float]]  # relative, as multiples of u


@cache
def stored_terms(name: str, fmt: Format) -> Floats:
    chances = random.Random(13)
    terms = np.array([TERMS[name](k, chances.random()) for k in range(1, LENGTHS[-1] + 1)])
    with environment(rounding="nearest_even"):  # every rounding is given the same terms to add
        return arrays.round(terms, fmt)


def _pairwise(terms: Floats, fmt: Format) -> list[float]:
    """After k rounds, the first sum has 2^k terms in it, and the first three have 3 × 2^k."""
    totals, sums = {}, terms
    while len(sums) > 1:
        size, paired = len(terms) // len(sums), arrays.add(sums[::2], sums[1::2], fmt)
        totals[2 * size] = float(paired[0])
        if len(sums) > 2:
            totals[3 * size] = float(arrays.add(paired[0], sums[2], fmt))
        sums = paired
    return [totals[n] for n in LENGTHS]


def _smallest_first(terms: Floats, fmt: Format) -> float:
    return float(arrays.sum(terms[np.argsort(abs(terms), kind="stable")], fmt))


def _kahan(terms: Floats, fmt: Format, rounding: str) -> list[float]:
    """Each step waits for the last, so arrays cannot help, and Numbers would make a menu lag.

    So count in the finest ulp among the terms, which makes every value an integer.
    """
    precision, unit = fmt.precision, float(fmt(float(abs(terms).min())).ulp)

    def stored(exact: int) -> int:
        drop = exact.bit_length() - precision
        if drop <= 0 or not exact % (1 << drop):
            return exact
        return round_quotient(exact, 1 << drop, rounding) << drop

    total, lost, totals = 0, 0, []
    for term in map(int, (terms / unit).tolist()):
        corrected = stored(term + lost)
        before, total = total, stored(total + corrected)
        lost = stored(corrected - stored(total - before))
        totals.append(total)
    return [totals[n - 1] * unit for n in LENGTHS]


@cache
def run(name: str, fmt: Format, rounding: str) -> RunningSums:
    terms = stored_terms(name, fmt)
    with environment(rounding=rounding):
        running = arrays.cumsum(terms, fmt)
        totals = {
            "loop": [float(running[n - 1]) for n in LENGTHS],
            "smallest first": [_smallest_first(terms[:n], fmt) for n in LENGTHS],
            "pairwise": _pairwise(terms, fmt),
            "Kahan": _kahan(terms, fmt, rounding),
        }
    floats = terms.tolist()
    exact, u = [math.fsum(floats[:n]) for n in LENGTHS], 2.0**-fmt.precision
    errors = {
        method: [abs(total / right - 1) / u for total, right in zip(found, exact, strict=True)]
        for method, found in totals.items()
    }
    return RunningSums(exact, totals, errors)


_LEFT, _RIGHT, _TOP, _BOTTOM = 84, 600, 26, 286
_LEAST, _MOST = -1, 4  # the powers of ten that the error axis covers
_COLOURS: tuple[Colour, ...] = ("red", "orange", "blue", "green")
_SHAPES = (  # a square, a triangle, a diamond and a cross, each drawn from its centre
    "m-3 -3h6v6h-6z",
    "m0 -4.5l4 7.5h-8z",
    "m0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z",
    "m-1 -4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
)


@cache
def _x(length: int) -> float:
    return _LEFT + (_RIGHT - _LEFT) * math.log(length / LENGTHS[0], LENGTHS[-1] / LENGTHS[0])


def _y(error: float) -> float:
    decades = min(math.log10(max(error, 10.0**_LEAST)), _MOST) - _LEAST
    return _BOTTOM - (_BOTTOM - _TOP) * decades / (_MOST - _LEAST)


def nearest_length(along: float) -> int:
    """Which of LENGTHS is nearest to a place on the axis, given from 0 to 1."""
    return min(LENGTHS, key=lambda n: abs(_x(n) - _LEFT - along * (_RIGHT - _LEFT)))


def worst_so_far(errors: Sequence[float]) -> list[float]:
    """A single sum can be lucky, so the lines show the worst of the lengths up to each."""
    return list(accumulate(errors, max))


def error_plot(found: RunningSums, chosen: int) -> Figure:
    worst = {method: worst_so_far(errors) for method, errors in found.errors.items()}
    ends = ", ".join(f"{method} {errors[-1]:,.1f}" for method, errors in worst.items())
    figure = Figure(750, 330, f"Error against length. The worst errors, in units of u: {ends}")
    _axes(figure)
    figure.line(_x(chosen), _TOP, _x(chosen), _BOTTOM, "ink", dashed=True)
    figure.text(min(_x(chosen), _RIGHT - 24), _TOP - 8, f"n = {chosen:,}", bold=True)

    # The names keep the order of the lines' ends, and are pushed apart where those are close.
    guides = {"n × u": list(map(float, LENGTHS)), "√n × u": list(map(math.sqrt, LENGTHS))}
    lines, label_y, labels = worst | guides, float(_BOTTOM + 16), {}
    for name in sorted(lines, key=lambda each: lines[each][-1]):
        labels[name] = label_y = min(_y(lines[name][-1]), label_y - 16)
    for name, errors in guides.items():
        figure.line(_LEFT, _y(errors[0]), _RIGHT, _y(errors[-1]), "grey", dashed=True)
        figure.text(_RIGHT + 18, labels[name] + 4, name, "grey", "start")
    for (method, errors), colour, shape in zip(worst.items(), _COLOURS, _SHAPES, strict=True):
        points = [(_x(n), _y(error)) for n, error in zip(LENGTHS, errors, strict=True)]
        figure.curve(points, colour, 1.8)
        marks = [*points[::2], (_RIGHT + 22, labels[method])]
        figure.path("".join(f"M{x:.1f} {y:.1f}{shape}" for x, y in marks), colour, 0, fill=1)
        figure.text(_RIGHT + 32, labels[method] + 4, method, colour, "start", bold=True)
    figure.pad(_LEFT, _TOP, _RIGHT - _LEFT, _BOTTOM - _TOP, "length", "Number of terms")
    return figure


def _axes(figure: Figure) -> None:
    for decade in range(_LEAST, _MOST + 1):
        y = _y(10.0**decade)
        figure.line(_LEFT, y, _RIGHT, y, "faint")
        beyond = {_LEAST: "≤ ", _MOST: "≥ "}.get(decade, "")
        figure.text(_LEFT - 8, y + 4, f"{beyond}{10**decade:,} u", "grey", "end")
    for length in LENGTHS[2::4]:
        figure.line(_x(length), _BOTTOM, _x(length), _BOTTOM + 4, "grey")
        figure.text(_x(length), _BOTTOM + 19, f"{length:,}", "grey")
    figure.text((_LEFT + _RIGHT) / 2, _BOTTOM + 38, "number of terms, n", "grey")
    figure.text(_LEFT + 6, _TOP + 18, "worst relative error so far", "grey", "start")
