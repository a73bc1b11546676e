"""What `configure` is given."""

from __future__ import annotations

import itertools
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any

from . import actions
from ._link import Json, attempt, command, link, request
from .choosers import ChooserAction
from .clipboard import Clipboard, ClipboardHistory
from .conditions import Focus, FocusCondition
from .keys import InputContext, KeyTable, key_name, users_line
from .log import getLogger
from .ui import UI
from .windows import Frame, Window, frame_of, frames

logger = getLogger("Keymap")


class ReplayBuffer:
    """Deskhand's keyboard macro."""

    max_seq = 1000

    @property
    def recording(self) -> bool:
        status = attempt("keys.status")
        return isinstance(status, dict) and bool(status["recording"])

    def start_recording(self) -> None:
        command("keys.macro.start")

    def stop_recording(self) -> None:
        command("keys.macro.stop")

    def toggle_recording(self) -> None:
        command("keys.macro.toggle")

    def clear(self) -> None:
        command("keys.macro.clear")

    def playback(self) -> None:
        command("keys.macro.play")


class Keymap:
    _instance: Keymap
    os = "linux"

    def __init__(self, config_path: str, platform: str) -> None:
        self.config_path, self.platform = config_path, platform
        self.extensions_dir = os.path.join(os.path.dirname(config_path), "extensions")
        self.editor: str | Callable[[str], object] | None = None
        self.ui, self.replay_buffer = UI(), ReplayBuffer()
        self.clipboard, self.clipboard_history = Clipboard(), ClipboardHistory()
        self._tables: list[tuple[KeyTable, FocusCondition, int | None]] = []
        self._replacements: dict[str, tuple[str, int | None]] = {}
        self._modifiers: dict[str, tuple[str, int | None]] = {}
        # By their numbers. Those of the tables before are kept, since a key may be on its way.
        self._functions: dict[int, Callable[[], object]] = {}
        self._earlier_functions: dict[int, Callable[[], object]] = {}
        self._numbers = itertools.count()
        self._at_press = threading.local()
        self._is_loaded = self._is_edited = False
        Keymap._instance = self
        KeyTable._edited = self._edited

    @staticmethod
    def get_instance() -> Keymap:
        return Keymap._instance

    def define_keytable(
        self,
        name: str | None = None,
        focus_path_pattern: str | None = None,
        custom_condition_func: Callable[[Focus], object] | None = None,
        app: str | None = None,
        title: str | None = None,
        class_name: str | None = None,
    ) -> KeyTable:
        """With no condition, it applies only after a key that is bound to it."""
        table, condition = (
            KeyTable(name),
            FocusCondition(focus_path_pattern, custom_condition_func, app, title, class_name),
        )
        if condition._written() or custom_condition_func is not None:
            self._tables.append((table, condition, users_line()))
        return table

    def replace_key(self, src: str | int, dst: str | int) -> None:
        self._replacements[key_name(src)] = key_name(dst), users_line()
        self._edited()

    def define_modifier(self, key: str | int, mod: str) -> None:
        self._modifiers[key_name(key)] = str(mod), users_line()
        self._edited()

    def configure(self) -> bool:
        """Loads the file into a new Python, which replaces this one if that succeeds."""
        return self._is_loaded and attempt("script.reload") is not None

    def reload_config(self) -> None:
        if not self.configure():
            command(
                "ui.balloon", name="reload", text="config.py has not loaded. Show Console says why", timeout=4
            )

    def edit_config(self) -> None:
        if callable(self.editor):
            self.editor(self.config_path)
        else:
            command("apps.launch", name=self.editor or "xdg-open", open=self.config_path)

    def run_command(self, id: str, /, **args: object) -> Any:
        return command(id, **args)

    def call_on_main_thread(self, callback: Callable[[], object]) -> None:
        link.jobs.put(callback)

    def get_input_context(self, replay: bool = False) -> InputContext:
        return InputContext(self, replay)

    def get_ime_status(self) -> bool | None:
        status: bool | None = request("ime", on=None)
        return status

    def set_ime_status(self, on: bool) -> bool:
        return bool(request("ime", on=bool(on)))

    def pop_balloon(
        self,
        name: str,
        text: str,
        timeout: float | None = None,
        near: Sequence[float] | None = None,
        over: Sequence[float] | None = None,
        anchor: str = "caret",
    ) -> None:
        """It goes under `near`, or on `over`. Both are rectangles."""
        at = (near[0], near[1] + near[3]) if near else (over[0], over[1]) if over else ()
        point = dict(zip("xy", map(round, at)))
        command("ui.balloon", name=f"script {name}", text=str(text), timeout=timeout, anchor=anchor, **point)

    def close_balloon(self, name: str | None = None) -> None:
        command("ui.balloon", name=name and f"script {name}")

    @property
    def focus(self) -> Focus | None:
        """In a key's function, it is that of the press."""
        at_press: Focus | None = getattr(self._at_press, "focus", None)
        return at_press or Focus._of(request("focus"))

    def list_windows(self) -> list[Window]:
        return Window._find()

    def get_active_window(self) -> Window | None:
        return next((it for it in Window._find() if it._listed["focused"]), None)

    def find_window(
        self, app: str | None = None, title: str | None = None, class_name: str | None = None
    ) -> Window | None:
        return next(iter(Window._find(app=app, title=title, **{"class": class_name})), None)

    def screen_frames(self) -> list[Frame]:
        return [frame_of(it["frame"]) for it in frames("screens")]

    def screen_work_frames(self) -> list[Frame]:
        return [frame_of(it["work_area"]) for it in frames("screens")]

    def window_frames(self) -> list[Frame]:
        return [frame_of(it["frame"]) for it in frames("windows") if it["in_view"]]

    def _edited(self) -> None:
        was_edited, self._is_edited = self._is_edited, True
        if self._is_loaded and not was_edited:
            link.jobs.put(self._send_edits)

    def _send_edits(self) -> None:
        if not self._is_edited:
            return
        self._is_edited = False
        numbers = {id(function): number for number, function in self._functions.items()}
        self._earlier_functions, self._functions = self._functions, {}
        conditions = {table: (condition, line) for table, condition, line in self._tables}
        tables, written = list(conditions), []
        for table in tables:
            bindings = []
            for key, value in list(table.table.items()):
                binding: Json = {"keys": str(key), "summary": _summary(value), "line": table._lines.get(key)}
                if isinstance(value, KeyTable):
                    binding["table"] = value._id
                    tables += [] if value in tables else [value]
                else:
                    binding["steps"] = self._steps(value, numbers)
                bindings.append(binding)
            condition, line = conditions.get(table, (None, None))
            has_function = condition is not None and condition.custom_condition_func is not None
            when = condition and condition._written()
            written.append(
                {
                    "id": table._id,
                    "when": when,
                    "has_function": has_function,
                    "line": line,
                    "bindings": bindings,
                }
            )
        replace, modifiers = (
            [(key, *it) for key, it in pairs.items()] for pairs in (self._replacements, self._modifiers)
        )
        link.tell("tables", replace=replace, modifiers=modifiers, tables=written)

    def _steps(self, value: Any, numbers: dict[int, int]) -> list[Json]:
        if isinstance(value, (list, tuple)):
            return [step for it in value for step in self._steps(it, numbers)]
        if not callable(value):
            return [] if value is None else [{"key": key_name(value)}]
        if isinstance(value, actions.Native) and type(value).__module__ == actions.__name__:
            return value._steps
        number = numbers[id(value)] = numbers.get(id(value)) or next(self._numbers) + 1
        self._functions[number] = value
        # Deskhand opens it, so that the keys which follow are the palette's.
        if isinstance(value, ChooserAction) and type(value).__call__ is ChooserAction.__call__:
            return [{"command": ["script.choose", value._opening(), False]}]
        return [{"call": number}]


def _summary(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return ", ".join(map(_summary, value)) or "nothing"
    if isinstance(value, KeyTable):
        return str(value.name or "more keys")
    return (f"{value.__name__}()" if hasattr(value, "__name__") else str(value))[:120]
