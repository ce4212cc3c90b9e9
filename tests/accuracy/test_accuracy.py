import math
import random
import time
from contextlib import suppress
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest

import fpcore as fp
from fpcore.accuracy import MeasurementError, Span, measure, sweep, ulps


def random_formula(dice, depth):
    """A formula's text, and the same formula as a function of x and of a square root."""
    if not depth:
        k = dice.randint(1, 9)
        return dice.choice([("x", lambda x, _: x), (str(k), lambda x, _: type(x)(k))])
    (a, f), (b, g) = random_formula(dice, depth - 1), random_formula(dice, dice.randrange(depth))
    return dice.choice(
        [
            (f"({a} + {b})", lambda *x: f(*x) + g(*x)),
            (f"({a} - {b})", lambda *x: f(*x) - g(*x)),
            (f"({a} * {b})", lambda *x: f(*x) * g(*x)),
            (f"({a} / (1 + abs({b})))", lambda *x: f(*x) / (1 + abs(g(*x)))),
            (f"sqrt(1 + abs({a}))", lambda *x: x[1](1 + abs(f(*x)))),
            (f"(-({a})^3)", lambda *x: -(f(*x) * f(*x) * f(*x))),
        ]
    )


def test_floats_give_the_computed_value_and_decimal_the_exact_one():
    dice = random.Random(12)
    for _ in range(300):
        (text, function), x = random_formula(dice, 3), dice.uniform(-50, 50)
        result = measure(text, x=x)
        assert result.computed == function(x, math.sqrt), text
        with localcontext(prec=1_500):
            true = Fraction(function(Decimal(x), Decimal.sqrt))
        assert abs(result.exact.value - true) <= abs(true) / 10**28 + Fraction(1, 10**330), text


def test_ulps_are_counted_in_the_gap_around_the_exact_value():
    dice = random.Random(5)
    for _ in range(300):
        near = math.ldexp(dice.uniform(-1, 1), dice.choice([-1060, -40, 0, 90]))
        computed, gap = near * dice.choice([1, -1, 0, 1 + 2**-50]), Fraction(math.ulp(near))
        exact = Fraction(near) + gap * Fraction(dice.randrange(7), 7 if near > 0 else -7)
        assert ulps(fp.binary64(computed), exact) == abs(Fraction(computed) - exact) / gap
    assert ulps(fp.dec4("-1200"), Fraction(-3601, 3)) == Fraction(1, 3)


@pytest.mark.parametrize("true", ["3", "-3", "7e-120", "-7e120"])
def test_the_noise_of_a_root_is_rounded_away(true):
    assert measure("x * sqrt(2) * sqrt(2) / 2", x=true).exact.value == Fraction(true)


def test_only_a_root_that_is_no_fraction_is_inexact():
    assert measure("sqrt(4 / 9) + fma(0.1, 3, 1)").exact == (Fraction(59, 30), True)
    assert not measure("sqrt(2)").exact.is_exact


def test_more_bits_are_used_when_everything_cancels():
    result = measure("sqrt(x + 1) - sqrt(x)", x=2.0**1000)
    assert float(result.exact.value) == 2.0**-501
    assert measure("sqrt(2)^2 - 2").exact.value == 0


def test_text_brings_its_rounding_error_and_a_stored_number_does_not():
    assert measure("x - 1", fp.dec4, x="1.0003").error == 3000
    assert measure("x - 1", fp.dec4, x=fp.dec4("1.0013")).error == 0


def test_the_blame_is_where_the_error_jumps_and_only_if_it_reaches_the_result():
    assert measure("3 * (x * x - 1)", x=1.00000001).findings[0].text == "x * x - 1"
    assert measure("3 + (x * x - 1)", x=1.00000001).findings == []
    assert measure("1 / sqrt(x * x)", x=1e200).findings[0].text == "x * x"


@pytest.mark.parametrize(
    "formula",
    ["1 / (x - 2)", "sqrt(1 - x)", "inf - x", "sqrt(1 - sqrt(x))", "1 / (sqrt(x)^2 - 2)"],
)
def test_what_has_no_real_value_has_no_error(formula):
    assert measure(formula, x=2).error is None


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("y", "may use only x"),
        ("x < 1", "no real number"),
        ("ulp(x)", "no real number"),
        ("1e999999999", "6,000 bits"),
        ("exp(exp(100 * x))", "too large to write"),
        ("floor(1 - exp(-1e5))", "cannot pin it down"),
        ("1 +", "needs a number"),
        ("9" * 501, "500 characters"),
    ],
)
def test_a_refusal_gives_its_reason(formula, reason):
    with pytest.raises(MeasurementError, match=reason):
        measure(formula, x=1.1)


@pytest.mark.parametrize(
    "formula",
    [
        "sqrt(x)^2 - x + " + "sqrt(" * 38 + "x" + ")" * 38,
        "sqrt(x)^2 - x + " + "fma(sqrt(x),sqrt(3)," * 20 + "x" + ")" * 20,
        "sqrt(x)^2 - x + sqrt(x + 1)" + "/sqrt(3)" * 45,
        "x/1.7^16/1e-1500" + "*x/x" * 40,
        "+".join(f"1/(x+{k})" for k in range(32)),
        "+".join(f"floor(sin(x+{k})^2+cos(x+{k})^2)" for k in range(9)),
    ],
    ids=range(6),
)
def test_the_heaviest_formulas_take_under_a_second(formula):
    start = time.process_time()
    with suppress(MeasurementError):
        measure(formula, x=1e-300)
    points = dict(sweep(formula, fp.binary64, Span(Fraction(1, 10**300), Fraction(10**300))))
    assert (min(points), max(points)) == (0, 1)
    assert time.process_time() - start < 1
