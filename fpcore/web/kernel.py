"""What a page of the website can ask of Python. Each request is a method of `Kernel`."""

import ast
import builtins
import json
import linecache
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from io import StringIO
from itertools import count
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from ..course import store
from ..course.task_cells import split_task_cell
from .outputs import CELL_FILE, Node, Output
from .packages import NotFetched
from .shell import display, no_input, shell
from .statements import Statement, affected_by, needed_by
from .store import Records

_EARLIER = "An earlier cell, which this one needs, went wrong:"
_versions = count(1)


@dataclass
class Cell:
    is_folded: bool
    source: str = ""
    statements: list[Statement] = field(default_factory=list)
    ending: list[Output] = field(default_factory=list)  # what stopped it
    has_plot: bool = False  # which cannot be drawn, as a browser has no matplotlib
    sent: list[Node] | None = None

    @property
    def shows_a_value(self) -> bool:
        """As in Jupyter, a semicolon after the last expression hides it."""
        if not self.statements:
            return False
        node, lines = self.statements[-1].node, linecache.getlines(self.statements[-1].filename)
        after = lines[(node.end_lineno or 0) - 1].encode()[node.end_col_offset :]
        return not after.strip().startswith(b";")

    @property
    def outputs(self) -> list[Output]:
        outputs: list[Output] = []
        for output in (each for statement in self.statements for each in statement.outputs):
            if output.is_printed and outputs and outputs[-1].is_printed:
                text = outputs.pop().data["text/plain"] + output.data["text/plain"]
                output = Output({"text/plain": text}, is_printed=True)
            outputs.append(output)
        return outputs + self.ending

    def nodes(self) -> list[Node]:
        plots = [{"kind": "plot"}] if self.has_plot else []
        return [*(output.node() for output in self.outputs), *plots]


class Kernel:
    def __init__(self, book: Path) -> None:
        self.records = Records(book)
        self.cells: dict[str, Cell] = {}
        self.buffers: Sequence[Any] = ()  # the bytes that came with this request
        self._awake: set[str] = set()  # the cells whose outputs the page is showing
        self._names: dict[str, Any] = {}
        self._set_up: Cell | None = None
        store.make_store = self.records.open
        vars(builtins).update(display=display, input=no_input, __magics__=shell.magics)

    def handle(self, request: str, buffers: Sequence[Any] = ()) -> bytes:
        """The reply holds the result, and each output and record that has changed.

        It is bytes, because Pyodide hands text to JavaScript one character at a time.
        """
        name, *arguments = json.loads(request)
        reply: dict[str, Any] = {}
        self.buffers = buffers
        try:
            reply["result"] = getattr(self, name)(*arguments)
        except NotFetched as missing:
            return json.dumps({"needs": missing.package}).encode()
        except Exception as error:
            reply["error"] = str(error) if isinstance(error, ValueError) else repr(error)
        reply["records"], self.records.unsent = self.records.unsent, {}
        reply["outputs"] = {}
        for id in self._awake:
            cell = self.cells[id]
            if (nodes := cell.nodes()) != cell.sent:
                reply["outputs"][id] = cell.sent = nodes
        return json.dumps(reply).encode()

    def open(self, folder: str, cells: list[dict[str, Any]]) -> None:
        """Take the page's cells. None of them runs until it is wanted."""
        (self.records.book / folder).mkdir(parents=True, exist_ok=True)
        os.chdir(self.records.book / folder)
        self.cells, self._awake, self._set_up = {}, set(), None
        sys.modules["__main__"] = ModuleType("__main__")
        self._names = vars(sys.modules["__main__"])
        for each in cells:
            self.cells[each["id"]] = cell = Cell(each["isFolded"])
            self._read(cell, each["source"])

    def take(self, records: dict[str, str], can_store: bool) -> None:
        """Take answers that the browser holds, from an earlier visit or from another tab."""
        self.records.can_store = can_store
        for page, text in records.items():
            self.records.take(page, text)
        for each in self.records.stores.values():
            each.tell()

    def wake(self, id: str, events: Sequence[tuple[list[int], Any]] = ()) -> None:
        """Run a cell if it has not run, and then do to its explorer what the reader had done."""
        if id not in self._awake:
            self._run(self.cells[id])
            for place, message in events:
                self._deliver(id, place, message)
            self._awake.add(id)

    def run(self, id: str, source: str) -> list[str]:
        """Returns the later cells whose outputs are now out of date."""
        cell = self.cells[id]
        before = cell.source, cell.statements
        self._awake.discard(id)
        self._read(cell, source)
        try:
            self.wake(id)
        except NotFetched:
            cell.source, cell.statements = before
            raise
        if source == before[0]:
            return []
        names = {name for each in before[1] + cell.statements for name in each.binds}
        imported = {name for each in cell.statements if each.is_import for name in each.binds}
        later = list(self.cells)[list(self.cells).index(id) + 1 :]
        owners = {each: other for other in later for each in self.cells[other].statements}
        affected = list(affected_by(names - imported, list(owners)))
        for statement in affected:
            statement.values = None
        return list(dict.fromkeys(owners[each] for each in affected))

    def act(self, id: str, place: list[int], message: Any, earlier: Sequence[Any]) -> None:
        """Pass on what the reader did to the widget at this place among a cell's outputs."""
        self.wake(id, earlier)
        try:
            self._deliver(id, place, message)
        except NotFetched:  # it stopped halfway, so it is made afresh
            self._awake.discard(id)
            self._read(self.cells[id], self.cells[id].source)
            raise

    def call(self, function: str, *arguments: Any) -> Any:
        """Call `module:function` with this kernel, for what only some pages do."""
        return resolve_name(function)(self, *arguments)

    def _deliver(self, id: str, place: list[int], message: Any) -> None:
        try:
            widget = self.cells[id].outputs[place[0]].widget
            for index in place[1:]:
                widget = widget.children[index]
            receive = widget.receive
        except (IndexError, AttributeError):
            return  # it has gone since the reader saw it
        receive(message, self.buffers)

    def _read(self, cell: Cell, source: str) -> None:
        filename = f"{CELL_FILE}{next(_versions)}>"
        cell.source, cell.statements, cell.ending = source, [], []
        cell.has_plot, cell.sent = False, None
        if task := split_task_cell(source):
            source = f"__magics__['task']{task!r}"
        # With no time of change, it stays in the cache, where tracebacks and audits look for it.
        linecache.cache[filename] = len(source), None, StringIO(source).readlines(), filename
        try:
            body = ast.parse(source, filename).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cell.ending = [Output.of_error(error)]
            return
        cell.statements = [Statement(node, filename) for node in body]
        if cell.is_folded and self._set_up is None:
            self._set_up = cell
        # Cards, tasks and scores follow the page's answers by themselves, in any order.
        for statement in cell.statements if task or cell.is_folded else []:
            statement.as_made = {name for each in self._setting_up() for name in each.binds}

    def _setting_up(self) -> list[Statement]:
        """What the first folded cell does, which any cell may depend on without naming it."""
        return [each for each in self._set_up.statements if each.makes_data] if self._set_up else []

    def _run(self, cell: Cell) -> None:
        if not cell.statements:
            return
        page = [statement for each in self.cells.values() for statement in each.statements]
        needed = needed_by([*self._setting_up(), *cell.statements], page)
        earlier_errors: list[Output] = []
        last = {each.statements[-1] for each in self.cells.values() if each.shows_a_value}
        cell.ending, cell.has_plot = [], False
        for statement in page[: page.index(cell.statements[-1]) + 1]:
            # Names go back to what they were at this point of the page.
            self._names |= statement.values or {}
            if statement not in needed:
                continue
            error = self._execute(statement, is_shown=statement in last)
            is_plot = isinstance(error, ImportError) and "matplotlib" in str(error.name)
            if error and statement in cell.statements:
                cell.has_plot = is_plot
                cell.ending = [] if is_plot else [*earlier_errors[:2], Output.of_error(error)]
                return
            if error and not is_plot:
                earlier_errors += [Output({"text/plain": _EARLIER}), Output.of_error(error)]

    def _execute(self, statement: Statement, is_shown: bool) -> BaseException | None:
        statement.outputs = []
        try:
            shell.collect(statement.outputs, partial(self._evaluate, statement, is_shown))
        except NotFetched:
            raise
        except BaseException as error:
            return error
        bound = self._names if "*" in statement.binds else statement.binds & self._names.keys()
        statement.values = {name: self._names[name] for name in bound}
        return None

    def _evaluate(self, statement: Statement, is_shown: bool) -> None:
        node, filename = statement.node, statement.filename
        if is_shown and isinstance(node, ast.Expr):
            value = eval(compile(ast.Expression(node.value), filename, "eval"), self._names)
            if value is not None:
                display(value)
        else:
            exec(compile(ast.Module([node], []), filename, "exec"), self._names)
