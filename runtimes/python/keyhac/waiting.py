"""Waiting for something, until the time is up or the user presses Esc."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from ._link import Unresponsive, is_main_thread

T = TypeVar("T")

# `cancelled` is the event of the action that the thread runs.
action_thread = threading.local()


class ActionCancelled(BaseException):
    """It is no `Exception`, so that `except Exception` does not keep an action going."""


class WaitTimeout(TimeoutError):
    pass


def pause(seconds: float) -> None:
    cancelled: threading.Event = getattr(action_thread, "cancelled", None) or threading.Event()
    if cancelled.wait(seconds):
        raise ActionCancelled("The action was cancelled")


def refuse_on_main_thread() -> None:
    if is_main_thread():
        raise RuntimeError("Waiting would hold up every other key's function. Do it in ThreadedAction.run()")


def wait_for(probe: Callable[[], T | None], timeout: float, what: object, interval: float | None = None) -> T:
    refuse_on_main_thread()
    deadline, step = time.monotonic() + timeout, interval or 0.02
    pause(0)
    while True:
        hindrance = ""
        try:
            if found := probe():
                return found
        except Unresponsive:
            hindrance = ", and the app does not answer"
        left = deadline - time.monotonic()
        if left <= 0:
            raise WaitTimeout(f"Gave up after {timeout:g} s of waiting for {what}{hindrance}")
        pause(min(step, left))
        step = interval or min(step * 1.5, 0.25)
