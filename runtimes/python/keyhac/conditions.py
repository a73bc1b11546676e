"""What has the keyboard, and which tables apply there."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from ._link import Json, attempt, notation
from .log import getLogger, traceback_of
from .nodes import Element
from .windows import Window

logger = getLogger("Focus")


class Focus:
    """What needs a call to an app is read when it is first looked at."""

    def __init__(
        self,
        app_name: str | None = None,
        pid: int | None = None,
        window_title: str | None = None,
        class_name: str | None = None,
        path: str | None = None,
    ) -> None:
        self.app_name, self.window_title, self.class_name = app_name, window_title, class_name
        self._pid, self._path = pid, path
        self._window: int | None = None
        self._has_controls = self._was_entered = False

    @classmethod
    def _of(cls, told: Json | None) -> Focus | None:
        if told is None:
            return None
        focus = cls(told["app"], None, told["title"], told["app"], told["path"])
        focus._window, focus._has_controls = told["window"], told["has_controls"]
        return focus

    def __repr__(self) -> str:
        return f"Focus({self._path})"

    @cached_property
    def native(self) -> Window | None:
        return None if self._window is None else next(iter(Window._find(window=self._window)), None)

    @property
    def pid(self) -> int | None:
        return self._pid or (self.native.pid if self.native else None)

    @cached_property
    def _control(self) -> Json:
        found = None if self._window is None else attempt("ui.focused")
        is_here = isinstance(found, dict) and Element(found["element"])._window == self._window
        return found if is_here and found else {}

    @property
    def path(self) -> str | None:
        self._was_entered = True
        return self._path if self._has_controls else self._control.get("path", self._path)

    @property
    def element(self) -> Element | None:
        self._was_entered = True
        return Element(self._control["element"]) if self._control else None


class FocusCondition:
    def __init__(
        self,
        focus_path_pattern: str | None = None,
        custom_condition_func: Callable[[Focus], object] | None = None,
        app: str | None = None,
        title: str | None = None,
        class_name: str | None = None,
    ) -> None:
        self.focus_path_pattern, self.custom_condition_func = focus_path_pattern, custom_condition_func
        self.app, self.title, self.class_name = app, title, class_name
        self._has_failed = False

    def _written(self) -> Json:
        globs = {
            "app": self.app,
            "title": self.title,
            "class_name": self.class_name,
            "path": self.focus_path_pattern,
        }
        return {name: str(glob) for name, glob in globs.items() if glob}

    def _judge(self, focus: Focus | None) -> bool:
        if self.custom_condition_func is None:
            return True
        try:
            return focus is not None and bool(self.custom_condition_func(focus))
        except Exception as error:
            if not self._has_failed:
                logger.error(f"A table's condition has failed, and counts as false\n{traceback_of(error)}")
            self._has_failed = True
            return False

    def check(self, focus: Focus | None) -> bool:
        if focus is None:
            return not self._written() and self._judge(focus)
        path = focus.path if self.focus_path_pattern else ""
        facts = [it or "" for it in (focus.app_name, focus.window_title, path)]
        return bool(notation("holds", [self._written(), *facts])) and self._judge(focus)
