"""Key expressions, the tables that bind them, and sending keys."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from ._link import Json, notation, request
from .log import getLogger, is_ours
from .waiting import pause

logger = getLogger("Key")

_BUTTONS = ("left", "right", "middle")


@functools.lru_cache(maxsize=1024)
def _read_trigger(text: str) -> Json:
    described: Json = notation("trigger", text)
    return described


@functools.lru_cache(maxsize=1024)
def key_step(text: str) -> Json:
    notation("output", text)
    return {"key": text}


def key_name(key: str | int) -> str:
    return f"({key})" if isinstance(key, int) else str(key)


def button_steps(button: str, down: bool | None) -> list[Json]:
    if button not in _BUTTONS:
        raise ValueError(f"{button!r} is not a mouse button. Use one of {_BUTTONS}")
    return [{"button": [button, it]} for it in ((True, False) if down is None else (bool(down),))]


def move_step(dx: float, dy: float) -> Json:
    return {"move": [max(-32000, min(32000, round(it))) for it in (dx, dy)]}


def users_line() -> int | None:
    """The line of config.py that has led here."""
    frame = sys._getframe()
    while frame.f_back is not None and is_ours(frame.f_code.co_filename):
        frame = frame.f_back
    return frame.f_lineno if frame.f_globals.get("__name__") == "keyhac_config" else None


@dataclass(frozen=True)
class KeyEvent:
    vk: int
    down: bool
    kind: str = "real"


class KeyCondition:
    """`vk` is Windows' code for the key, and `mod` has Keyhac's bits."""

    def __init__(self, vk: int, mod: int = 0, down: bool = True, oneshot: bool = False) -> None:
        self.vk, self.mod, self.down, self.oneshot = vk, mod, down, oneshot
        self._text: str | None = None

    @staticmethod
    def from_str(s: str) -> KeyCondition:
        read = _read_trigger(key_name(s))
        condition = KeyCondition(read["vk"], read["mod"], read["down"], read["oneshot"])
        condition._text = read["text"]
        return condition

    def __str__(self) -> str:
        if self._text is None:
            self._text = notation("numbers", [self.vk, self.mod, self.down, self.oneshot])
        return self._text

    def __repr__(self) -> str:
        return f"KeyCondition({self})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, KeyCondition) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


class KeyTable:
    _ids = itertools.count()
    # The keymap puts its own here.
    _edited: ClassVar[Callable[[], None]] = lambda: None

    def __init__(self, name: str | None = None) -> None:
        self.name = name
        self.table: dict[KeyCondition, Any] = {}
        self._id = next(self._ids)
        self._lines: dict[KeyCondition, int | None] = {}

    def __repr__(self) -> str:
        return f"KeyTable({self.name})"

    @staticmethod
    def _read(expression: str) -> KeyCondition | None:
        try:
            return KeyCondition.from_str(expression)
        except ValueError as mistake:
            line = users_line()
            logger.error(f"{expression!r}{f' on line {line}' if line else ''} is left out: {mistake}")
            return None

    def __setitem__(self, expression: str, value: Any) -> None:
        if (key := self._read(expression)) is not None:
            if key in self.table and self.table[key] == value:
                return
            # The last to be set wins over one that overlaps it.
            self.table.pop(key, None)
            self.table[key], self._lines[key] = value, users_line()
            KeyTable._edited()

    def __getitem__(self, expression: str) -> Any:
        key = self._read(expression)
        return None if key is None else self.table[key]

    def __delitem__(self, expression: str) -> None:
        if (key := self._read(expression)) is not None:
            del self.table[key]
            KeyTable._edited()

    def __contains__(self, expression: str) -> bool:
        return self._read(expression) in self.table


class InputContext:
    """Gathers keys, and sends them as one batch when the block ends."""

    def __init__(self, keymap: object = None, replay: bool = False) -> None:
        self._replay = bool(replay)
        self._steps: list[Json] | None = None

    def __enter__(self) -> InputContext:
        # A cancelled action types no more, except while it tidies up.
        if sys.exc_info()[0] is None:
            pause(0)
        self._steps = []
        return self

    def __exit__(self, *_: object) -> None:
        steps, self._steps = self._steps, None
        if steps:
            request("keys", steps=steps, replay=self._replay)

    def _add(self, *steps: Json) -> None:
        if self._steps is None:
            raise ValueError("Keys can be sent only inside `with keymap.get_input_context() as ctx`")
        self._steps += steps

    def send_key(self, s: str) -> None:
        self._add(key_step(key_name(s)))

    def send_key_by_vk(self, vk: int, down: bool = True) -> None:
        self.send_key(f"{'D' if down else 'U'}-({vk})")

    def send_text(self, s: str) -> None:
        self._add({"text": str(s)})

    def send_mouse_move(self, dx: float, dy: float) -> None:
        self._add(move_step(dx, dy))

    def send_mouse_button(self, button: str = "left", down: bool | None = None) -> None:
        self._add(*button_steps(button, down))

    def send_mouse_wheel(self, notches: float) -> None:
        self._add({"scroll": [0, float(notches)]})

    def send_mouse_horizontal_wheel(self, notches: float) -> None:
        self._add({"scroll": [float(notches), 0]})
