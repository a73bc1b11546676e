"""Actions that take a while."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from ._link import link
from .log import getLogger, kept_for, report
from .waiting import ActionCancelled, action_thread

if TYPE_CHECKING:
    from .keymap import Keymap
    from .ui import UI

logger = getLogger("Action")

_pool = ThreadPoolExecutor(32, "action")
_runs: list[Run] = []


class ThreadedAction:
    """`run` has a thread to itself. `starting` and `finished` are on the main one."""

    @property
    def keymap(self) -> Keymap:
        from .keymap import Keymap

        return Keymap.get_instance()

    @property
    def ui(self) -> UI:
        return self.keymap.ui

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __call__(self) -> None:
        kind = type(self)
        run = Run(
            kind.__name__ if kind.__module__ == "keyhac_config" else f"{kind.__module__}.{kind.__name__}"
        )
        link.tell("run", name=run.name, state="running")
        try:
            run.start(self)
        except BaseException:
            run.end("failed")
            raise

    def starting(self) -> None:
        pass

    def run(self) -> Any:
        pass

    def finished(self, result: Any) -> None:
        pass

    def cancelled(self) -> bool:
        own: threading.Event | None = getattr(action_thread, "cancelled", None)
        return (
            own.is_set() if own else any(it.action is self and it.cancelled.is_set() for it in _runs.copy())
        )

    def check_cancelled(self) -> None:
        if self.cancelled():
            raise ActionCancelled("The action was cancelled")


class Run:
    def __init__(self, name: str) -> None:
        self.name, self.cancelled = name, threading.Event()
        self.action: ThreadedAction | None = None
        _runs.append(self)

    def start(self, action: ThreadedAction) -> None:
        self.action = action
        with kept_for(self.name):
            action.starting()
        _pool.submit(self._work, action)

    def _work(self, action: ThreadedAction) -> None:
        action_thread.cancelled = self.cancelled
        with kept_for(self.name):
            try:
                result = action.run()
                action.check_cancelled()
            except BaseException as error:
                self.fail(error)
            else:
                sys.stdout.flush()
                link.jobs.put(lambda: self._finish(action, result))

    def _finish(self, action: ThreadedAction, result: object) -> None:
        with kept_for(self.name):
            try:
                action.check_cancelled()
                action.finished(result)
            except BaseException as error:
                self.fail(error)
            else:
                self.end("finished")

    def fail(self, error: BaseException) -> None:
        if isinstance(error, ActionCancelled):
            logger.info(f"{self.name} was cancelled")
        else:
            report(error)
        self.end("cancelled" if isinstance(error, ActionCancelled) else "failed")

    def end(self, state: str) -> None:
        sys.stdout.flush()
        _runs.remove(self)
        link.tell("run", name=self.name, state=state)


def cancel(name: str | None) -> None:
    for run in _runs.copy():
        if name in (None, run.name):
            run.cancelled.set()


def after_all(then: Callable[[], object]) -> None:
    """So that the actions which were cancelled can tidy up."""

    def wait() -> None:
        _pool.shutdown()
        then()

    threading.Thread(target=wait, daemon=True).start()
