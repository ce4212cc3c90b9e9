"""Chapter 17's explorer."""

from itertools import product

from ..accuracy import ulps
from ..accuracy.wording import ulps_text
from ..algorithms.functions import pi_to, reduce_by, right_bits, sine, sine_series, true_value
from ..formats import binary32, binary64
from ..number import Source
from ..printing import brief_text, telling_digits
from ..views.blocks import Beside, Block
from ..views.functions import cancelling_bits, error_curve, series_errors, terms_text
from .arguments import Refusal, as_text
from .controls import box, menu, slider
from .explorer import Explorer

_FORMATS = binary32, binary64
_MOST_TERMS = 12


class SineMachine(Explorer):
    """A sine whose π and whose polynomial are as long as the reader cares to make them."""

    title = "a sine with two dials"

    def __init__(self, x: Source = "1e22") -> None:
        super().__init__(
            x=box("x", as_text("x", x), 230),
            format=menu("format", _FORMATS, binary64),
            pi_bits=slider("bits of π", 8, 180, 53),
            terms=slider("terms", 1, _MOST_TERMS, 11),
        )
        # A curve takes a browser longer than a frame, so the first drag of the dial would stutter.
        for fmt, terms in product(_FORMATS, range(1, _MOST_TERMS + 1)):
            error_curve(fmt, terms)

    def draw(self) -> list[Block]:
        fmt, pi, terms = self["format"], pi_to(self["pi_bits"]), self["terms"]
        typed = self.typed("x")
        # A smaller x needs no reduction, and a larger one more bits than there is room to draw.
        if isinstance(typed, str) or not 2 <= typed <= 10**30:
            raise Refusal("x must be from 2 to 1e30")
        x = self.store("x", typed, fmt)
        k, r = reduce_by(x.exact, pi)
        own_error = ulps(sine_series(fmt(r), terms), true_value("sin", fmt(r).exact))
        result, true = sine(x, pi, terms), true_value("sin", x.exact)
        digits = telling_digits(fmt)
        return [
            Beside(cancelling_bits(x, pi), series_errors(fmt, [terms], abs(r))),
            f"Reduce: k is {k:,}, and r is {brief_text(r, 6)}, with {right_bits(x, pi)} of its "
            f"{fmt.precision} bits right.\n\n"
            f"Approximate: at that r, the error of {terms_text(terms)} is {ulps_text(own_error)}."
            f"\n\nRebuild: k is {'odd, so the sign turns over' if k % 2 == 1 else 'even'}. The "
            f"result is {brief_text(result.exact, digits)}, and the true sine is "
            f"{brief_text(true, digits)}, so the error is {ulps_text(ulps(result, true))}.",
        ]
