"""Chapter 17's picture of a reduction, and the instruction that it imitates."""

import math
import re
from collections import defaultdict
from fractions import Fraction

import gmpy2
import pytest
from model_functions import pi_to

import fpcore as fp
from fpcore.algorithms.functions import sine
from fpcore.views.functions import cancelling_bits, error_curve
from fpcore.widgets.functions import SineMachine


def rows_of(figure):
    """For x, kπ and r, each bit with its colour."""
    lines = defaultdict(list)
    run = r'class="(\w+) mono" x="[^"]+" y="([^"]+)"[^>]*><tspan[^>]*>(\d+)'
    for colour, y, bits in re.findall(run, figure.live_html()):
        lines[y] += [(bit, colour) for bit in bits]
    return [[each for line in list(lines.values())[row::3] for each in line] for row in range(3)]


@pytest.mark.parametrize(("x", "bits"), [(1e22, 100), (355, 53), (math.pi, 66), (2, 8), (63.9, 20)])
def test_the_rows_spell_the_subtraction_and_the_blue_bits_are_right(x, bits):
    pi, exact = pi_to(bits), Fraction(x)
    k = round(exact / pi)
    rows = rows_of(cancelling_bits(fp.binary64(x), pi))
    first, multiple, remainder = (int("".join(bit for bit, _ in row), 2) for row in rows)
    unit = exact / first
    assert (multiple, remainder) == (k * pi // unit, abs(exact - k * pi) // unit)

    colours = [colour for _, colour in rows[2]]
    assert colours == sorted(colours, key=["grey", "blue", "red"].index)
    assert len(colours) - colours.count("grey") == remainder.bit_length()
    last_blue = unit * 2 ** colours.count("red")
    assert last_blue / 2 <= abs(k * (pi - pi_to(400))) < last_blue


@pytest.mark.parametrize(
    ("x", "fsin"), [(math.pi, 1.2246063538223773e-16), (3.14159265358, 9.793177716248963e-12)]
)
def test_sixty_six_bits_give_what_an_x87_gives(x, fsin):
    assert pi_to(66) == Fraction(0xC90FDAA22168C234C, 2**66)
    assert sine(fp.binary64(x), pi_to(66), 11) == fsin


def test_the_remembered_curves_are_rounded_to_nearest_wherever_the_explorer_was_made():
    error_curve.cache_clear()
    with fp.environment(rounding="toward_zero"):
        SineMachine()
    for r, error in error_curve(fp.binary64, 12):
        total = 0.0
        for n in reversed(range(12)):
            total = total * (r * r) + (-1) ** n / math.factorial(2 * n + 1)
        with gmpy2.context(precision=200):
            expected = abs(total * r - gmpy2.sin(r)) / math.ulp(math.sin(min(r, 1.57)))
        assert error == pytest.approx(float(expected))
