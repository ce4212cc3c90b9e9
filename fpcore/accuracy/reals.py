"""Real arithmetic: exact while the fractions stay short, and with a known doubt after that.

A real number is four integers, `(top, bottom, scale, noise)`, and stands for

    top / bottom × 2 ** scale

The noise is 0 while that is exact. When a fraction has to be cut short, it is given a random noise
some billions of times larger than what was cut off. Every operation then also works out what it
would have given for `top + noise`. So the noise of a result shows how far the cuts can have
moved it, with a wide margin.

Upper and lower bounds would be a proof, but they do not know that errors can cancel. In Kahan's
sum they double with each term, and soon say nothing.
"""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any, TypeAlias

from ..formats import Value
from ..printing import twos_in
from ..rounding import round_quotient

Real: TypeAlias = tuple[int, int, int, int]
# A float is an infinity, or a NaN for "no real value". None is a value that is not known.
Truth: TypeAlias = Real | float | None

TOP, BOTTOM, SCALE, NOISE = 0, 1, 2, 3  # a named tuple would be too slow to make
REACH = 1_000_000  # no fraction is written out beyond 2 ** ±REACH
ZERO: Real = (0, 1, 0, 0)
ONE: Real = (1, 1, 0, 0)
HALF: Real = (1, 1, -1, 0)

_DECIMAL_REACH = 20_000  # beyond this, rounding to decimal places takes too long
_NOISE_BITS = 32
_LOGARITHMS = ("log", "log2", "log10")
_LEVEL_OFF = ("tanh", "expm1", "erf", "erfc")  # these come closer to a limit than any width shows


def from_ratio(top: int, bottom: int = 1) -> Real:
    if not top:
        return ZERO
    above, below = twos_in(top), twos_in(bottom)
    return top >> above, bottom >> below, above - below, 0


def from_value(x: Value, radix: int) -> Real | float:
    """What a format's number is worth."""
    if x.special:
        return math.nan if x.is_nan else -math.inf if x.negative else math.inf
    top = -x.significand if x.negative else x.significand
    if radix == 2:
        return top, 1, x.scale, 0
    return (top, radix**-x.scale, 0, 0) if x.scale < 0 else (top * radix**x.scale, 1, 0, 0)


def magnitude(x: Real) -> int:
    """About the logarithm to base 2 of its size, or of its noise if that is larger."""
    top, bottom, scale, noise = x
    return (abs(top) + abs(noise)).bit_length() - bottom.bit_length() + scale


def noise_of(x: Real) -> Real:
    return abs(x[NOISE]), x[BOTTOM], x[SCALE], 0


def is_clear(x: Real) -> bool:
    """Does it stand out from its noise, so that it is surely not zero?"""
    return abs(x[TOP]) > abs(x[NOISE])


def ratio(x: Real) -> tuple[int, int]:
    top, bottom, scale, _ = x
    if not top:
        return 0, 1
    return (top << scale, bottom) if scale >= 0 else (top, bottom << -scale)


def fraction(x: Real) -> Fraction:
    """The number, less the decimal places that are noise. So sqrt(2)^2 is 2, and not 1.999…"""
    if not is_clear(x):
        return Fraction(0)
    if not x[NOISE] or abs(magnitude(x)) > _DECIMAL_REACH:
        return Fraction(*ratio(x))
    places = -math.ceil(magnitude(noise_of(x)) * math.log10(2))
    top, bottom = ratio(x)
    if places < 0:
        return Fraction(round_quotient(top, bottom * 10**-places) * 10**-places)
    return Fraction(round_quotient(top * 10**places, bottom), 10**places)


def negate(x: Any) -> Truth:
    if type(x) is tuple:
        return -x[TOP], x[BOTTOM], x[SCALE], -x[NOISE]
    return None if x is None else float(-x)


def has_no_value(x: Truth) -> bool:
    return isinstance(x, float) and math.isnan(x)


class Reals:
    """The operations, keeping `width` bits of whatever cannot be kept whole.

    Two numbers that differ only by noise are taken to be equal, and `tied` then says so. That may
    be false if `swamped` says that something was too small to leave any trace in a sum.
    """

    def __init__(self, width: int) -> None:
        self.width, self.longest = width, width * 3 // 2
        self.tied = self.swamped = False
        self._seed = width

    def calculate(self, name: str, *operands: Any) -> Truth:
        """Any operation, by the name of its method or of its function, on any operands."""
        for x in operands:
            if type(x) is not tuple:
                return self._special(name, operands)
        method = getattr(self, name, None)
        return method(*operands) if method else self._function(name, operands)

    def add(self, x: Real, y: Real) -> Real:
        if x[SCALE] < y[SCALE]:
            x, y = y, x
        top, bottom, scale, noise = x
        other_top, other_bottom, other_scale, other_noise = y
        shift = scale - other_scale
        if shift > self.width and (lopsided := self._add_lopsided(x, y)):
            return lopsided
        if bottom == other_bottom:
            top, noise = (top << shift) + other_top, (noise << shift) + other_noise
        else:
            top = (top * other_bottom << shift) + other_top * bottom
            noise = (noise * other_bottom << shift) + other_noise * bottom
            bottom *= other_bottom
        if top.bit_length() > self.longest or bottom.bit_length() > self.longest:
            return self._shorten(top, bottom, other_scale, noise)
        return top, bottom, other_scale, noise

    def _add_lopsided(self, x: Real, y: Real) -> Real | None:
        """The sum, if one term is so much the smaller that lining them up would be a waste."""
        for term, other in (x, y), (y, x):
            if not other[TOP] and not other[NOISE]:
                return term
        small, large = sorted((x, y), key=magnitude)
        if magnitude(large) - magnitude(small) < self.longest + 2 * _NOISE_BITS:
            return None
        self.swamped |= is_clear(small)
        return self._cut(*large)

    def subtract(self, x: Real, y: Real) -> Real:
        return self.add(x, (-y[TOP], y[BOTTOM], y[SCALE], -y[NOISE]))

    def multiply(self, x: Real, y: Real) -> Real:
        top, bottom, scale, noise = x
        other_top, other_bottom, other_scale, other_noise = y
        if noise or other_noise:
            noise = noise * (other_top + other_noise) + top * other_noise
        top *= other_top
        bottom *= other_bottom
        if (top or noise).bit_length() > self.longest or bottom.bit_length() > self.longest:
            return self._shorten(top, bottom, scale + other_scale, noise)
        return top, bottom, scale + other_scale, noise

    def divide(self, x: Real, y: Real) -> Truth:
        top, bottom, scale, noise = y
        if top < 0:
            top, bottom, noise = -top, -bottom, -noise
        if top <= abs(noise) << _NOISE_BITS:
            return math.nan if not is_clear(y) and self.compare(y, ZERO) == 0 else None
        if not noise:
            return self.multiply(x, (bottom, top, -scale, 0))
        # The reciprocal has as much noise for its size, but the other way.
        places = self.longest + top.bit_length()
        reciprocal = (bottom << places) // top
        return self.multiply(x, (reciprocal, 1, -scale - places, -(reciprocal * noise // top)))

    def fma(self, x: Real, y: Real, z: Real) -> Real:
        return self.add(self.multiply(x, y), z)

    def fsum(self, *terms: Real) -> Real:
        return reduce(self.add, terms, ZERO)

    def mean(self, *terms: Real) -> Truth:
        return self.divide(self.fsum(*terms), from_ratio(len(terms)))

    negate = staticmethod(negate)

    def abs(self, x: Real) -> Truth:
        return negate(x) if x[TOP] < 0 else x

    def max(self, x: Real, y: Real) -> Real:
        return y if self._difference(x, y)[TOP] < 0 else x

    def min(self, x: Real, y: Real) -> Real:
        return y if self._difference(x, y)[TOP] > 0 else x

    def sqrt(self, x: Real) -> Truth:
        if not is_clear(x) or x[TOP] < 0:
            order = self.compare(x, ZERO)
            return None if order is None else math.nan if order else ZERO
        # The root of top / bottom is the root of top × bottom, over bottom.
        top, bottom, scale, noise = x
        square = top * bottom << (scale % 2)
        root = 0 if noise else math.isqrt(square)
        if root * root == square:
            return root, bottom, scale // 2, 0
        places = max(self.width - square.bit_length() // 2, 0)
        root = math.isqrt(square << 2 * places)
        return self._cut(root, bottom, scale // 2 - places, root * noise // (2 * top))

    def pow(self, x: Real, y: Real) -> Truth:
        whole = self._whole(y) if magnitude(y) < 64 else None
        if whole is None and x[TOP] < 0 and is_clear(x):
            return self._power_of_negative(x, y)
        if whole is None:
            return self._function("pow", (x, y))
        self.tied |= y[NOISE] != 0 and x[TOP] < 0  # a negative number has only whole powers
        power = ONE
        for bit in f"{abs(whole):b}":
            power = self.multiply(power, power)
            if bit == "1":
                power = self.multiply(power, x)
        return self.divide(ONE, power) if whole < 0 else power

    def _power_of_negative(self, x: Real, y: Real) -> Truth:
        """Only a whole power has a real value, and one this far on would have to be huge."""
        if magnitude(y) < 64:
            return math.nan
        if y[NOISE] or magnitude(y) > REACH:
            return None
        exponent = fraction(y)
        size = self._function("pow", ((-x[TOP], x[BOTTOM], x[SCALE], -x[NOISE]), y))
        return math.nan if exponent % 1 else negate(size) if exponent % 2 else size

    def exp2(self, x: Real) -> Truth:
        return self.pow((1, 1, 1, 0), x)

    def compare(self, x: Any, y: Any) -> float | None:
        """The sign of x - y. It is NaN if either has no value, and None if it cannot be told."""
        if type(x) is not tuple or type(y) is not tuple:
            if x is None or y is None:
                return None
            x, y = _nearest_float(x), _nearest_float(y)
            return 0 if x == y else 1 if x > y else -1 if x < y else math.nan
        difference = self._difference(x, y)
        if is_clear(difference):
            return 1 if difference[TOP] > 0 else -1
        if difference[NOISE]:
            size = max(magnitude(x), magnitude(y), 0)
            if magnitude(difference) > size - self.width // 2:
                return None
            self.tied = True
        return 0

    def floor(self, x: Truth) -> int | float | None:
        if not isinstance(x, tuple):
            return x
        if magnitude(x) > REACH:
            return None
        nearest = _nearest(x)
        order = self.compare(x, (nearest, 1, 0, 0))
        if order is None or (x[NOISE] and magnitude(noise_of(x)) > -_NOISE_BITS):
            return None
        return nearest - 1 if order < 0 else nearest

    def ceil(self, x: Truth) -> int | float | None:
        below = self.floor(negate(x))
        return None if below is None else -below

    def trunc(self, x: Truth) -> int | float | None:
        return self.ceil(x) if isinstance(x, tuple) and x[TOP] < 0 else self.floor(x)

    def round(self, x: Truth) -> int | float | None:
        """To the nearest whole number. The two ways of breaking a tie differ only in a tie."""
        up = self.floor(self.calculate("add", x, HALF))
        down = self.ceil(self.calculate("subtract", x, HALF))
        return None if up is None or down is None else down if up % 2 else up

    def _difference(self, x: Real, y: Real) -> Real:
        swamped, difference = self.swamped, self.subtract(x, y)
        self.swamped = swamped  # only the sign is wanted, and that survives
        return difference

    def _whole(self, x: Real) -> int | None:
        """The whole number that x is, to within its noise, if there is one."""
        if not -self.width // 2 < (size := magnitude(x)) < self.width // 2:
            return 0 if not is_clear(x) and (size < 0 or not x[NOISE]) else None
        top, bottom, scale, noise = x
        if scale > 0:
            top, noise = top << scale, noise << scale
        else:
            bottom <<= -scale
        nearest, rest = divmod(top + abs(noise), bottom)
        if rest > 2 * abs(noise) or abs(noise) << self.width // 4 > bottom:
            return None
        return nearest

    def _shorten(self, top: int, bottom: int, scale: int, noise: int) -> Real:
        if not noise:
            common = math.gcd(top, bottom)
            top, bottom, twos, _ = from_ratio(top // common, bottom // common)
            scale += twos
            if max(top.bit_length(), bottom.bit_length()) <= self.longest:
                return top, bottom, scale, 0
        return self._cut(top, bottom, scale, noise)

    def _cut(self, top: int, bottom: int, scale: int, noise: int) -> Real:
        """Keep `width` bits, and add fresh noise."""
        size = top.bit_length() if abs(top) > abs(noise) else noise.bit_length()
        dropped = size - bottom.bit_length() - self.width
        if dropped < 0:
            top, noise = top << -dropped, noise << -dropped
        else:
            top, noise = top >> dropped, noise >> dropped
        if bottom != 1:
            top, noise = top // bottom, noise // bottom
        # A linear congruential generator, with Knuth's constants: an audit can be repeated.
        self._seed = (self._seed * 6364136223846793005 + 1442695040888963407) % 2**64
        fresh = (self._seed >> (63 - _NOISE_BITS)) - 2**_NOISE_BITS
        return top, 1, scale + dropped, (noise + fresh) or 1

    def _function(self, name: str, operands: Sequence[Real]) -> Truth:
        """A function such as exp, with the noise that its operands pass on to it."""
        result, x = self._evaluate(name, operands), operands[-1]
        if result is not None and (x[NOISE] or operands[0][NOISE]):
            if type(result) is tuple and (slope := self._slope(name, x, result)):
                change = self.multiply(slope, (x[NOISE], x[BOTTOM], x[SCALE], 0))
            else:
                points = [(top + noise, bottom, scale, 0) for top, bottom, scale, noise in operands]
                moved = self._evaluate(name, points)
                at_a_pole = name in _LOGARITHMS and not is_clear(x)
                if type(result) is not tuple or type(moved) is not tuple or at_a_pole:
                    is_outside = has_no_value(result) and has_no_value(moved)
                    return self._at_an_edge(name, operands, is_outside)
                change = self._difference(moved, result)
            result = self.add(result, (0, change[BOTTOM], change[SCALE], change[TOP]))
        # A function can swamp what it is given, as in cos(1e-999), or level off, as tanh does.
        may_swamp = name in _LEVEL_OFF or (magnitude(x) < -self.width // 4 and is_clear(x))
        if may_swamp and type(result) is tuple and result[NOISE]:
            self.swamped |= self._whole(result) is not None
        return result

    def _slope(self, name: str, x: Real, result: Real) -> Real | None:
        """For the commonest functions, a small noise can be passed on with less work."""
        if name not in ("exp", "sin", "cos") or magnitude(x) > 16 or magnitude(noise_of(x)) > -64:
            return None
        if name == "exp":
            return *result[:3], 0
        slope = math.cos(_nearest_float(x)) if name == "sin" else -math.sin(_nearest_float(x))
        return from_ratio(*slope.as_integer_ratio())

    def _at_an_edge(self, name: str, operands: Sequence[Real], is_outside: bool) -> Truth:
        """Every function's domain ends at a whole number, and noise must not carry x across it."""
        wholes = [self._whole(x) if x[NOISE] else None for x in operands]
        if all(whole is None for whole in wholes):
            return math.nan if is_outside and all(map(is_clear, operands)) else None
        self.tied = True
        pairs = zip(operands, wholes, strict=True)
        return self._function(
            name, [x if whole is None else from_ratio(whole) for x, whole in pairs]
        )

    def _evaluate(self, name: str, points: Sequence[Real]) -> Truth:
        value, is_exact = _functions().evaluate(name, points, self.width)
        return self._cut(*value) if type(value) is tuple and not is_exact else value

    def _special(self, name: str, operands: tuple[Truth, ...]) -> Truth:
        """An operand is infinite, has no value or is unknown. Floats know the rules for that."""
        if None in operands:
            return None
        if any(map(has_no_value, operands)):
            return math.nan
        floats = [_nearest_float(x) for x in operands]
        if name in ("max", "min"):
            return operands[floats.index(max(floats) if name == "max" else min(floats))]
        try:
            result = (_WITH_FLOATS.get(name) or getattr(math, name))(*floats)
        except (ValueError, ZeroDivisionError):
            return math.nan
        if not math.isfinite(result):
            return float(result)
        if name in ("atan", "atan2"):  # a multiple of π/4, which a float only comes near
            x, y = (round(part(result)) for part in (math.cos, math.sin))
            return self.calculate("atan2", from_ratio(y), from_ratio(x))
        return from_ratio(int(result))


@cache
def _functions() -> Any:
    from . import functions  # mpmath takes longer to load than all the rest

    return functions


_WITH_FLOATS: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negate": operator.neg,
    "abs": abs,
    "fma": lambda x, y, z: x * y + z,
    "fsum": lambda *terms: sum(terms),
    "mean": lambda *terms: sum(terms) / len(terms),
}


def _nearest(x: Real) -> int:
    if magnitude(x) < -2:
        return 0
    top, bottom = ratio(x)
    return (2 * top + bottom) // (2 * bottom)


def _nearest_float(x: Any) -> float:
    """The nearest float, except that only an infinity is infinite, and only zero is zero."""
    if type(x) is not tuple:
        return float(x)
    size = magnitude(x)
    if x[TOP] and abs(size) > 1_020:
        return (1 if x[TOP] > 0 else -1) * 2.0 ** (1_020 if size > 0 else -1_020)
    return operator.truediv(*ratio(x))  # type: ignore[no-any-return]
