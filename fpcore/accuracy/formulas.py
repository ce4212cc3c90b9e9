"""Runs a formula, and keeps each of its steps for chapter 12's tables and plots."""

import math
import operator
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, partial, reduce
from typing import Any, NamedTuple

from ..environment import DEFAULT, INEXACT, OVERFLOW
from ..formats import Format, binary64
from ..number import Number, Source, round_source
from ..reading import quote
from ..words.formula import COMPARISONS, Node, constant_named, parse, walk
from .errors import Error, MeasurementError, ulps
from .findings import findings
from .messages import Finding
from .reals import NOISE
from .run import ShadowRun
from .search import Span, exactly
from .shadow import Shadow, nan_first
from .tape import Site
from .trial import AuditProgram, AuditTrial, Ending, exact_of

# With the parser's limit on operations, these bound the work that any text can ask for.
MAX_CHARACTERS = 500
MAX_SWEEP_STEPS = 300  # a longer formula is sampled at fewer points

_OPERATORS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
_RELATIONS = dict(
    zip(
        COMPARISONS,
        (operator.eq, operator.ne, operator.le, operator.ge, operator.lt, operator.gt),
        strict=True,
    )
)
_TO_WHOLE = {"floor": "floor", "ceil": "ceil", "int": "trunc", "round": "round"}
_OF_THE_FORMAT = ("ulp", "next_up", "next_down")  # these mean nothing in real arithmetic


class Formula:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise MeasurementError(f"a formula may have {MAX_CHARACTERS} characters at most")
        try:
            self.tree = parse(text)
        except ValueError as error:
            raise MeasurementError(str(error)) from None
        self.text = self.tree.text
        self.nodes: list[Node] = []  # in the order of the work
        walk(self.tree, self.nodes.append, lambda node, _: self.nodes.append(node))
        self.names = [node.text for node in self.nodes if node.operation == "name"]
        self._sites = [self._site(node.text) for node in self.nodes]
        for node in self.nodes:
            if node.operation in _OF_THE_FORMAT:
                raise MeasurementError(
                    f"{quote(node.operation)} gives no real number to measure against"
                )
            if node.operation == "number":
                exactly(node.text)

    def _site(self, text: str) -> Site:
        """The x^2 on the way to x^3 is written nowhere, so nothing is marked for it."""
        found = re.search(rf"(?<![\w.]){re.escape(text)}(?![\w.])", self.text)
        start, end = found.span() if found else (0, 0)
        return "", start, end, text

    def program(self, variables: Mapping[str, Any]) -> AuditProgram:
        constants = {name: constant_named(name) for name in self.names if name not in variables}
        if missing := [name for name, constant in constants.items() if not constant]:
            known = f"may use only {', '.join(variables)}" if variables else "it was given no value"
            raise MeasurementError(f"the formula uses {quote(missing[0])}, and {known}")

        def program(ending: Ending) -> None:
            run, done = ending.run, ending.steps
            run.sources[""] = self.text
            for node, run.site in zip(self.nodes, self._sites, strict=True):
                if node.operands:
                    done[node.text] = _operate(run, node, [done[x.text] for x in node.operands])
                elif constant := constants.get(node.text):
                    done[node.text] = run.lift(getattr(math, constant))  # as in a function
                elif node.operation == "name":
                    done[node.text] = run.store(variables[node.text])
                else:
                    done[node.text] = run.store(node.text)
            ending.result = done[self.nodes[-1].text]
            ending.leaves = {"": ending.result}

        return program


def _operate(run: ShadowRun, node: Node, operands: list[Shadow]) -> Shadow | bool:
    name, x = node.operation, operands[0]
    if name in _OPERATORS:
        return run.basic(_OPERATORS[name], x, operands[1])
    if name in _RELATIONS:
        return run.compare(_RELATIONS[name], x, operands[1])
    if name in ("min", "max"):
        return reduce(partial(run.choose, name), nan_first(operands))
    if name == "round" and operands[1:]:
        places = operands[1].number
        if not places.is_finite or places.exact % 1:
            raise MeasurementError("round takes a whole number of places")
        return run.to_places(x, int(places.exact))
    return run.integral(_TO_WHOLE[name], x) if name in _TO_WHOLE else run.apply(name, *operands)


@lru_cache(maxsize=64)  # a sweep meets the same formula at every point
def read_formula(text: str) -> Formula:
    return Formula(text)


class TrueValue(NamedTuple):
    """If it is not exact, as with a root, it is far closer than a millionth of an ulp."""

    value: Fraction
    is_exact: bool

    def is_close(self, other: "TrueValue") -> bool:
        """Might the two be equal, as far as they are known?"""
        slack = 0 if self.is_exact and other.is_exact else abs(self.value) / 10**20
        return abs(self.value - other.value) <= slack


class MeasuredStep(NamedTuple):
    """`exact` is None where there is no real value, as for 1 / 0."""

    text: str
    computed: Number
    exact: TrueValue | None
    rounded: bool  # did this step itself have to round?
    is_constant: bool

    @property
    def error(self) -> Error:
        """In ulps of the exact value."""
        return ulps(self.computed, self.exact.value) if self.exact else None


class Measured:
    """A formula that has been worked out, with the `text`, values and `error` of its last step."""

    def __init__(self, formula: Formula, trial: AuditTrial) -> None:
        self._formula, self._trial = formula, trial
        last = self._step(formula.nodes[-1])
        self.text, self.computed, self.exact, self.rounded = last[:4]
        self.error = last.error

    def _step(self, node: Node) -> MeasuredStep:
        machine = self._trial.machine
        x, true = machine.steps[node.text], self._trial.real.steps[node.text]
        value = exact_of(true)
        exact = None if value is None else TrueValue(value, not true.true[NOISE])
        is_new = x.run.tape[x.place].site[3] == node.text  # max may only hand an operand on
        rounded = is_new and bool(machine.run.tape[x.place].flags & INEXACT)
        return MeasuredStep(node.text, x.number, exact, rounded, node.operation == "number")

    def steps(self) -> list[MeasuredStep]:
        """Every step, in the order of the work. A repeated part comes once."""
        return list(self._steps)

    @cached_property
    def _steps(self) -> list[MeasuredStep]:
        return [self._step(node) for node in self._formula.nodes]

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self._trial)


def measure(formula: str, fmt: Format = binary64, /, **variables: Source) -> Measured:
    """Work a formula out in a format, rounding to nearest, beside its exact value.

    A variable means exactly what is given. So the text "0.1" brings an error with it, and the
    number `fmt("0.1")` does not.

    >>> from fpcore import dec4
    >>> result = measure("sqrt(x + 1) - sqrt(x)", dec4, x=1000)
    >>> result.computed, round(result.error), result.rounded
    (dec4('0.02'), 419, False)
    """
    read = read_formula(formula)
    if read.tree.operation in COMPARISONS:
        raise MeasurementError("a comparison gives no real number to measure against")
    given = {name: binary64(x) if isinstance(x, float) else x for name, x in variables.items()}
    for x in given.values():
        exactly(x)
    trial = AuditTrial(read.program(given), fmt, DEFAULT)
    if not trial.is_known:
        raise MeasurementError(
            f"the exact value is too large to write, or {trial.width:,} bits cannot pin it down"
        )
    return Measured(read, trial)


def as_stored(x: Source, fmt: Format) -> Source:
    """The format's number for x. But if x overflows it stays as it is, so that it is blamed."""
    value, flags = round_source(x, fmt, DEFAULT)
    return x if flags & OVERFLOW else Number(fmt, value)


def sweep(
    formula: str, fmt: Format, span: Span, stored: bool = True
) -> Iterator[tuple[float, Error]]:
    """The error of a formula in x, at places from 0 to 1 along a span. None marks a gap."""
    read = read_formula(formula)
    # An even count, because steps such as 1/32 would give inputs too short to need rounding.
    count = 2 * min(max(MAX_SWEEP_STEPS // len(read.nodes) // 2, 2), 24)
    for index, x in enumerate(_points(span, count)):
        try:
            error = measure(formula, fmt, x=as_stored(x, fmt) if stored else x).error
        except MeasurementError:  # one point that cannot be measured leaves the others standing
            error = None
        yield index / (count - 1), error


@lru_cache(maxsize=16)
def _points(span: Span, count: int) -> list[Fraction]:
    return [span.at(Fraction(index, count - 1)) for index in range(count)]
