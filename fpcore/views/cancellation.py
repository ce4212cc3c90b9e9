"""Where a formula loses its accuracy: step by step for one x, and plotted over many."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ..accuracy import Measured, Span, measure, sweep
from ..accuracy.errors import Error
from ..accuracy.search import log10
from ..accuracy.wording import clip, computed_text, digits_for, error_text, rounded_text, ulps_text
from ..formats import Format
from ..number import Number, Source
from ..printing import brief_text
from ..words.prose import code
from .blocks import Beside, Stack, Table
from .figure import Colour, Figure
from .line import NumberLine


def step_table(result: Measured) -> Table:
    """Each step beside its exact value. Constants that are stored exactly are left out."""
    fmt = result.computed.format
    worst = result.findings[0] if result.findings and result.exact else None
    marked = (worst.jump or worst.site)[3] if worst else None
    rows = []
    for step in result.steps():
        if not step.is_constant or step.rounded or step.text == result.text:
            exact = step.exact
            about = "≈ " if exact and not exact.is_exact else ""
            rows.append(
                (
                    code(clip(step.text)),
                    computed_text(step.computed.value, fmt),
                    about + brief_text(exact.value, digits_for(fmt)) if exact else "no real value",
                    "yes" if step.rounded else "no",
                    error_text(step.error) + (" ◀" if step.text == marked else ""),
                )
            )
    return Table(("Step", "Computed", "Exact", "Rounds?", "Error in ulps"), rows)


def verdict(result: Measured) -> str:
    """Which step lost the accuracy, in words."""
    if result.error is None:
        return f"The formula has no real value there. The machine gives {result.computed}."
    if not result.findings:
        return f"The result is accurate: its error is {ulps_text(result.error)}."
    return result.findings[0].message


def audit(formula: str, fmt: Format, /, **variables: Source) -> Stack:
    """A formula's steps, each beside its exact value, and where the accuracy went."""
    result = measure(formula, fmt, **variables)
    return Stack(step_table(result), verdict(result))


class _Series(NamedTuple):
    """One formula's errors. A place runs from 0 to 1 along the span."""

    points: list[tuple[float, float]]  # each a place, and the power of ten of the error there
    gaps: list[float]  # the places with nothing to measure against
    worst: Error


def _power(error: Fraction | float) -> float:
    if isinstance(error, float):  # it is infinite
        return error
    return log10(error) if error else -math.inf


def _worst(errors: Iterable[Error]) -> Error:
    return max((error for error in errors if error is not None), default=None)


@lru_cache(maxsize=16)  # choosing another x redraws the plot, but changes none of its points
def _series(formula: str, fmt: Format, span: Span, as_stored: bool) -> _Series:
    errors = dict(sweep(formula, fmt, span, as_stored))
    return _Series(
        [(along, _power(error)) for along, error in errors.items() if error is not None],
        [along for along, error in errors.items() if error is None],
        _worst(errors.values()),
    )


@lru_cache(maxsize=16)
def _labels(span: Span) -> list[str]:
    """For evenly spaced ticks along the axis, ends included."""
    digits = 3 + span.shared_digits
    parts = 4 if digits < 12 else 1
    ticks = (span.at(Fraction(part, parts)) for part in range(parts + 1))
    return [rounded_text(tick, min(digits, 20)) for tick in ticks]


def error_plot(
    formulas: Sequence[str],
    fmt: Format,
    span: Span,
    as_stored: bool = True,
    chosen: tuple[Fraction, Error] | None = None,
) -> Figure:
    """The errors of one formula or two. `chosen` is an x to mark, with the error there.

    In a widget, a pad named "pick" covers the plot.
    """
    series = [_series(formula, fmt, span, as_stored) for formula in formulas]
    worst = [each.worst for each in series]
    place = span.along(chosen[0]) if chosen else None
    if chosen and place is not None:
        worst[0] = _worst([worst[0], chosen[1]])  # that point is on the plot too
    alt = f"Error in {fmt} for x from {brief_text(span.low, 6)} to {brief_text(span.high, 6)}. "
    alt += " ".join(
        f"The worst found for {formula} is {ulps_text(error)}."
        for formula, error in zip(formulas, worst, strict=True)
    )
    # Choosing an x can leave the second formula out, and the plot must not move when it does.
    names = 2 if chosen else len(formulas)
    left, wide, top, high = 100, 612, 16 + 20 * names, 190
    figure = Figure(740, top + high + 46, alt)
    bottom, hopeless = top + high, fmt.fraction_bits * math.log10(fmt.radix)
    decades = math.ceil(hopeless) + 1

    def y(power: float) -> float:
        return bottom - high * (min(max(power, -1), decades) + 1) / (decades + 1)

    figure.box(left, y(0), wide, bottom - y(0), "green", 0.12, 0)
    figure.box(left, top, wide, y(hopeless) - top, "red", 0.1, 0)
    for power in range(0, decades, math.ceil(decades / 6)):
        figure.line(left, y(power), left + wide, y(power), "faint")
        label = f"10^{power} ulps" if power > 1 else ("1 ulp", "10 ulps")[power]
        figure.text(left - 8, y(power) + 4, label, "grey", "end", 12)
    figure.text(left - 8, top + 8, "all wrong", "red", "end", 12)
    figure.box(left, top, wide, high, "grey")
    parts = len(_labels(span)) - 1
    for part, words in enumerate(_labels(span)):
        x = left + wide * part / parts
        figure.line(x, bottom, x, bottom + 5, "grey")
        if part < parts:
            figure.text(x, bottom + 19, words, size=12)
        else:  # if it were centred, a long number would run off the picture
            figure.text(x + 20, bottom + 19, words, anchor="end", size=12)
    caption = "x, on a logarithmic scale" if span.by_ratios else "x"
    if any(each.gaps for each in series):
        caption += " (a cross marks a point with no exact value to measure against)"
    figure.text(left + wide / 2, bottom + 39, caption, "grey", size=12)

    colours: tuple[Colour, ...] = ("orange", "blue")
    for index, (formula, each) in enumerate(zip(formulas, series, strict=True)):
        colour, hollow = colours[index], index == 1
        figure.dot(left + 5, 14 + 20 * index, 3.5, colour, hollow)
        figure.text(left + 16, 18 + 20 * index, clip(formula), colour, "start", mono=True)
        summary = f"worst found: {ulps_text(worst[index])}"
        figure.text(left + wide, 18 + 20 * index, summary, colour, "end")
        measured = [(left + wide * along, y(power)) for along, power in each.points]
        figure.dots(measured, 2.5 + hollow / 2, colour, hollow)
        for along in each.gaps:
            figure.text(left + wide * along, bottom + 4, "×", colour)
    if chosen and place is not None:
        figure.line(left + wide * place, top, left + wide * place, bottom, "ink", 1.5, dashed=True)
        if chosen[1] is not None:
            figure.dot(left + wide * place, y(_power(chosen[1])), 5)
    figure.pad(left, top, wide, high, "pick", "The plot. Arrow keys choose x.")
    return figure


def inputs_to_outputs(fmt: Format, stored: Mapping[str, str]) -> Beside:
    """For each formula and its x: what rounds to that x, and the true results of all of that.

    A formula must only rise, or only fall, across so short an interval.
    """
    return Beside(*(_fan(formula, fmt(x)) for formula, x in stored.items()))


def _fan(formula: str, x: Number) -> Figure:
    def true_result(value: Fraction) -> Fraction:
        exact = measure(formula, x.format, x=value).exact
        if exact is None:
            raise ValueError(f"{formula} has no real value at {brief_text(value)}")
        return exact.value

    inputs = [(x.exact + neighbour.exact) / 2 for neighbour in (x.next_down(), x.next_up())]
    outputs, middle = sorted(map(true_result, inputs)), true_result(x.exact)
    computed = measure(formula, x.format, x=x).computed
    above = "inputs: {} to {}".format(*(brief_text(end, 6) for end in inputs))
    below = "true outputs: {} to {}".format(*(rounded_text(end, 5) for end in outputs))
    machine = f"{x.format} gives {computed}"
    figure = Figure(350, 200, f"{formula}, {above}, {below}. {machine}")
    figure.text(175, 18, formula, bold=True, mono=True)
    figure.text(175, 44, above, "blue")

    reach = Fraction(3, 10)  # each line runs this share of its middle value to either side
    top, bottom = (NumberLine(figure, y, 1 - reach, 1 + reach, 24) for y in (58, 128))
    left, right = (top.x(end / x.exact) for end in inputs)
    low, high = (bottom.x(end / middle) for end in outputs)
    corners = f"M{left:.1f} {top.y}H{right:.1f}L{high:.1f} {bottom.y}H{low:.1f}Z"
    figure.path(corners, "blue", 1.5, fill=0.2)
    for percent in -20, 0, 20:
        share = 1 + Fraction(percent, 100)
        bottom.ticks([share], "grey", 4)
        figure.text(bottom.x(share), 147, f"{percent:+}%" if percent else "0", "grey", size=12)
    figure.dot(bottom.x(computed.exact / middle), bottom.y, 5, "orange")
    figure.text(175, 170, below, "blue")
    figure.text(175, 190, f"● {machine}", "orange")
    return figure
