"""Chapter 15's explorer."""

from functools import lru_cache, partial

from ..environment import ROUNDINGS
from ..quiz.hidden import ADDERS, DEPTHS, PRECISIONS, Specification
from ..views.blocks import Beside, Block
from ..views.shaders import (
    Pixels,
    precision_figure,
    precision_shader,
    underflow_figure,
    underflow_shader,
)
from .arguments import as_text
from .controls import box, menu, slider, switch
from .explorer import Explorer

_LOWEST_EMIN, _HIGHEST_EMIN = -PRECISIONS[-1] - DEPTHS[-1], -PRECISIONS[0] - DEPTHS[0]
BARS = range(10, 43)  # wide enough for every hidden machine's underflow


def pictures(machine: Specification) -> dict[str, Pixels]:
    fmt, env = machine.format, machine.environment
    return {"precision": precision_shader(fmt, env), "underflow": underflow_shader(fmt, env, BARS)}


class Lookalike(Explorer):
    """Both shaders on a hidden machine, beside a model that the reader adjusts until they match."""

    title = "match a hidden machine"

    def __init__(self, name: str | int = "lynx") -> None:
        super().__init__(
            name=box("hidden machine", as_text("name", name), 250),
            shader=menu("shader", ["precision", "underflow"]),
            precision=slider("precision", PRECISIONS[0], PRECISIONS[-1], 12),
            emin=slider("emin", _LOWEST_EMIN, _HIGHEST_EMIN, -20),
            rounding=menu("rounding", ROUNDINGS),
            extra_bits=menu("adder", {name: count for count, name in enumerate(ADDERS)}, 3),
            flushes=switch("flush to zero"),
        )

    def draw(self) -> list[Block]:
        # Neither shader can see emax, so any that is large enough will do.
        settings = {name: self[name] for name in Specification._fields if name != "emax"}
        machines = Specification.named(self["name"]), Specification(emax=30, **settings)
        titles = "The hidden machine", "Your model"
        figures = map(partial(_figure, self["shader"]), machines, titles)
        hidden, model = map(pictures, machines)
        verdicts = (_verdict(name, hidden[name], model[name]) for name in hidden)
        return [Beside(*figures), "\n\n".join(verdicts)]


@lru_cache(maxsize=8)  # a control changes only one of the two machines
def _figure(shader: str, machine: Specification, title: str) -> Block:
    pixels = pictures(machine)[shader]
    if shader == "precision":
        return precision_figure(pixels, title)
    return underflow_figure(pixels, title, BARS)


def _verdict(shader: str, hidden: Pixels, model: Pixels) -> str:
    if differing := int((hidden != model).any(axis=(1, 2)).sum()):
        return f"✗ The {shader} pictures differ in {differing} of {len(hidden)} bars."
    return f"✓ The {shader} pictures match."
