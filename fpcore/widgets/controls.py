"""The four controls that an explorer can have.

Each keeps the rules that ipywidgets has for its value, but is shown as a panel with one blank.
ipywidgets' own views hold a change back on a slow line, so that a later click can overtake it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import ipywidgets

from .panel import Panel


@dataclass(frozen=True)
class _Label:
    content: str  # HTML

    def _repr_html_(self) -> str:
        return f"<label>{self.content}</label>"


class _Control(Panel):
    def __init__(self, label: str, width: str = "auto", **traits: Any) -> None:
        # The picture below speaks for the whole explorer when the kernel stops.
        super().__init__(description=label, layout={"width": width}, when_stopped="", **traits)
        self.add_class("fp-control")
        self.observe(lambda _: self._draw(), ["options", "min", "max", "description"])
        self.observe(lambda _: self._show_value(), "value")
        self._draw()

    def _draw(self) -> None:
        with self.hold_sync():
            self.show([_Label(self._content(f"<span>{escape(self.description)}</span>"))])
            self._show_value()

    def _show_value(self) -> None:
        self.texts = [self._text()]

    def _content(self, label: str) -> str:
        raise NotImplementedError

    def _text(self) -> str:
        return str(self.value)


class _Menu(_Control, ipywidgets.Dropdown):  # type: ignore[misc]
    def _content(self, label: str) -> str:
        options = "".join(
            f'<option value="{escape(words)}">{escape(words)}</option>' for words, _ in self.options
        )
        name = escape(self.description)  # or it would be read out with all its options
        return f'{label}<select data-blank="0" aria-label="{name}">{options}</select>'

    def _text(self) -> str:
        return str(self.label)

    def enter(self, blank: int, text: str) -> None:
        if text in dict(self.options):  # they may have changed while the choice was on its way
            self.label = text


class _Switch(_Control, ipywidgets.Checkbox):  # type: ignore[misc]
    def _content(self, label: str) -> str:
        return f'<input type="checkbox" data-blank="0" value="True">{label}'

    def enter(self, blank: int, text: str) -> None:
        self.value = bool(text)


class _Slider(_Control, ipywidgets.IntSlider):  # type: ignore[misc]
    def _content(self, label: str) -> str:
        handle = f'<input type="range" data-blank="0" min="{self.min}" max="{self.max}">'
        return f'{label}{handle}<span class="fp-readout" aria-hidden="true"></span>'

    def enter(self, blank: int, text: str) -> None:
        self.value = int(text)


class _Box(_Control, ipywidgets.Text):  # type: ignore[misc]
    def __init__(self, label: str, width: str, example: str, **traits: Any) -> None:
        self.example = example
        super().__init__(label, width, **traits)

    def _content(self, label: str) -> str:
        plain = 'autocomplete="off" spellcheck="false"'
        example = f' placeholder="{escape(self.example)}"' if self.example else ""
        return f'{label}<input type="text" data-blank="0" {plain}{example}>'

    def enter(self, blank: int, text: str) -> None:
        self.value = text


def menu(label: str, options: Iterable[object] | Mapping[str, object], value: object = None) -> Any:
    """A choice among values, shown by their text or by their keys in a mapping."""
    if not isinstance(options, Mapping):
        options = {str(option).replace("_", " "): option for option in options}
    chosen: dict[str, Any] = {} if value is None else {"value": value}
    return _Menu(label, options=list(options.items()), **chosen)


def switch(label: str, value: bool = False) -> Any:
    return _Switch(label, value=value)


def slider(label: str, low: int, high: int, value: int) -> Any:
    return _Slider(label, "320px", value=value, min=low, max=high)


def box(label: str, value: object, width: int = 170, example: str = "") -> Any:
    """A box of text. A number to start with is written out. Empty, it shows the example."""
    return _Box(label, f"{width}px", example, value=str(value))
