"""Actions that Deskhand carries out alone when they are bound. A subclass of one runs in Python."""

from __future__ import annotations

from ._link import Json, attempt, command, request
from .keys import button_steps, move_step
from .log import getLogger
from .threaded import ThreadedAction

logger = getLogger("Action")


class Native:
    def __init__(self, *steps: Json, summary: str = "") -> None:
        self._steps, self._summary = list(steps), summary

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._summary})"

    def __call__(self) -> None:
        request("keys", steps=self._steps, replay=False)


class Command(Native):
    """Any command of Deskhand's, as `deskhand commands` lists them."""

    _repeats = False

    def __init__(self, id: str, /, **args: object) -> None:
        self._id, self._args = id, {name: it for name, it in args.items() if it is not None}
        summary = ", ".join(f"{name}={it!r}" for name, it in self._args.items())
        super().__init__({"command": [str(id), self._args, self._repeats]}, summary=summary)

    def __repr__(self) -> str:
        return self._id if type(self) is Command else super().__repr__()

    def __call__(self) -> None:
        command(self._id, **self._args)


class _ThreadedCommand(Command, ThreadedAction):
    """Keyhac has these as threaded actions, so a subclass may have its own steps."""

    def run(self) -> None:
        Command.__call__(self)

    def __call__(self) -> None:
        (Command if type(self).__module__ == __name__ else ThreadedAction).__call__(self)


class InputText(Native):
    def __init__(self, text: str) -> None:
        self.text = text
        super().__init__({"text": str(text)}, summary=repr(text))


class MouseMove(Native):
    def __init__(self, dx: float, dy: float) -> None:
        super().__init__(move_step(dx, dy), summary=f"{dx}, {dy}")


class MouseButtonDown(Native):
    def __init__(self, button: str = "left") -> None:
        super().__init__(*button_steps(button, True), summary=button)


class MouseButtonUp(Native):
    def __init__(self, button: str = "left") -> None:
        super().__init__(*button_steps(button, False), summary=button)


class MouseButtonClick(Native):
    def __init__(self, button: str = "left") -> None:
        super().__init__(*button_steps(button, None), summary=button)


class MouseWheel(Native):
    def __init__(self, wheel: float) -> None:
        super().__init__({"scroll": [0, float(wheel)]}, summary=str(wheel))


class MouseHorizontalWheel(Native):
    def __init__(self, wheel: float) -> None:
        super().__init__({"scroll": [float(wheel), 0]}, summary=str(wheel))


class StartRecordingKeys(Command):
    def __init__(self) -> None:
        super().__init__("keys.macro.start")


class StopRecordingKeys(Command):
    def __init__(self) -> None:
        super().__init__("keys.macro.stop")


class ToggleRecordingKeys(Command):
    def __init__(self) -> None:
        super().__init__("keys.macro.toggle")


class PlaybackRecordedKeys(Command):
    def __init__(self) -> None:
        super().__init__("keys.macro.play")


class ShowClipboardHistory(Command):
    def __init__(self) -> None:
        super().__init__("clipboard.history")


class LaunchApplication(_ThreadedCommand):
    def __init__(self, app_name: str) -> None:
        self.app_name = app_name
        super().__init__("apps.launch", name=app_name)


class ActivateApplication(_ThreadedCommand):
    def __init__(
        self, app: str, launch: str | None = None, cycle: bool = True, reverse: bool = False
    ) -> None:
        self.app = app
        super().__init__("apps.activate", app=app, launch=launch, cycle=bool(cycle), reverse=bool(reverse))


class ActivateWindow(_ThreadedCommand):
    def __init__(self, app: str) -> None:
        self.app = app
        super().__init__("apps.activate", app=app, cycle=False)


class MoveWindow(_ThreadedCommand):
    _repeats = True

    def __init__(
        self,
        x: int | None = None,
        y: int | None = None,
        direction: str = "",
        distance: float = 10,
        window_edge: bool = False,
        screen_edge: bool = True,
    ) -> None:
        if x:
            direction, distance = "right" if x > 0 else "left", abs(x)
        elif y:
            direction, distance = "down" if y > 0 else "up", abs(y)
        edges = {"window_edge": bool(window_edge), "screen_edge": bool(screen_edge)}
        super().__init__("window.push", direction=direction, distance=round(distance), **edges)


class SnapWindow(Command):
    POSITIONS = ("left", "right", "top", "bottom", "full")

    def __init__(self, position: str, ratio: float = 0.5) -> None:
        if position not in self.POSITIONS:
            raise ValueError(f"A window cannot snap to {position!r}. Use one of {self.POSITIONS}")
        if not 0.1 <= ratio <= 1:
            raise ValueError(f"The ratio is {ratio}. Use one from 0.1 to 1")
        super().__init__("window.snap", position=position, ratio=ratio)


class ReportCaretAnchor:
    """Shows where a balloon would open."""

    def __repr__(self) -> str:
        return "ReportCaretAnchor()"

    def __call__(self) -> None:
        focused = attempt("ui.focused")
        text = attempt("ui.text", element=focused["element"]) if isinstance(focused, dict) else None
        found = (
            f"The caret is at {tuple(text['caret'])}"
            if text and text["caret"]
            else "The app tells of no caret"
        )
        logger.info(found)
        command("ui.balloon", name="caret", text=found, timeout=3)
