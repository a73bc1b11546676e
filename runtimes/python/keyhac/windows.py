"""Other programs' windows. What the desktop cannot do gives False or None."""

from __future__ import annotations

from ._link import Json, attempt
from .nodes import Element

Frame = tuple[int, int, int, int]


def frames(part: str) -> list[Json]:
    found = attempt("window.frames")
    return list(found[part]) if isinstance(found, dict) else []


def frame_of(numbers: list[int]) -> Frame:
    x, y, width, height = numbers
    return x, y, width, height


class Window:
    def __init__(self, listed: Json) -> None:
        self._listed = listed
        self.native: int = listed["id"]
        self.app_name: str = listed["app"]
        self.class_name: str = listed["app"]
        self.title: str = listed["title"]
        self.pid: int | None = listed["pid"]

    @classmethod
    def _find(cls, **query: object) -> list[Window]:
        found = attempt("window.list", **query)
        return [cls(it) for it in found] if isinstance(found, list) else []

    def __repr__(self) -> str:
        return f"Window({self.app_name!r}, {self.title!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Window) and self.native == other.native

    def __hash__(self) -> int:
        return self.native

    @property
    def element(self) -> Element:
        return Element(f"{self.native}@")

    def _placed(self) -> Json:
        return next((it for it in frames("windows") if it["id"] == self.native), {})

    def _do(self, id: str, **args: object) -> bool:
        return bool(attempt(id, window=self.native, **args))

    def get_frame(self) -> Frame | None:
        placed = self._placed()
        return frame_of(placed["frame"]) if placed else None

    def set_frame(self, x: float, y: float, w: float | None = None, h: float | None = None) -> bool:
        given = {"x": x, "y": y, "width": w, "height": h}
        return self._do(
            "window.set-frame", **{name: round(it) for name, it in given.items() if it is not None}
        )

    def activate(self) -> bool:
        return self._do("window.focus")

    def minimize(self) -> bool:
        return self._do("window.minimize")

    def maximize(self) -> bool:
        return self._do("window.set-state", state="maximized")

    def enter_full_screen(self) -> bool:
        return self._do("window.set-state", state="fullscreen")

    def restore(self) -> bool:
        return self._do("window.set-state", state="normal")

    def is_minimized(self) -> bool:
        return any(it._listed["minimized"] for it in self._find(window=self.native))

    def is_maximized(self) -> bool:
        return bool(self._placed().get("maximized"))

    def is_full_screen(self) -> bool:
        return bool(self._placed().get("fullscreen"))
