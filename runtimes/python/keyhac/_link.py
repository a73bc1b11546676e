"""The connection to Deskhand, and the queue of the script's main thread."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import signal
import socket
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any

Json = dict[str, Any]

# Ends a function that keeps the main thread.
INTERRUPT = signal.SIGUSR1


class CommandFailed(RuntimeError):
    """Deskhand could not do it. The text says why."""

    kind: str | None = None


class StaleElement(CommandFailed):
    """The control or its window is gone."""


class Unresponsive(CommandFailed):
    """The app has not answered for a second."""


class FillFailed(CommandFailed):
    """A field has not taken a text, or a control a press."""

    def __init__(self, message: str, attempted: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.attempted = tuple(attempted)


def _raised(error: Json) -> CommandFailed:
    data = error["data"] if isinstance(error["data"], dict) else {}
    kinds = {"stale": StaleElement, "unresponsive": Unresponsive}
    if data.get("kind") == "fill":
        return FillFailed(error["message"], data.get("attempted", ()))
    raised = kinds.get(data.get("kind", ""), CommandFailed)(error["message"])
    raised.kind = data.get("kind")
    return raised


class Link:
    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._sending = threading.RLock()
        self._numbers = itertools.count()
        self._waiting: dict[int, SimpleQueue[Json]] = {}
        self.jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()

    def open(self, hear: Callable[[Json], None]) -> None:
        """Deskhand's socket comes as the standard input. `hear` runs on a thread that must never wait."""
        self._socket = socket.socket(fileno=os.dup(0))
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nothing, stream)
        own = self._socket.fileno()

        def leave() -> None:
            """A forked child would talk over us, and hide our end."""
            os.dup2(nothing, own)
            self._socket = None

        os.register_at_fork(after_in_child=leave)
        threading.Thread(target=self._read, args=(self._socket, hear), name="link", daemon=True).start()

    def _read(self, source: socket.socket, hear: Callable[[Json], None]) -> None:
        try:
            for line in source.makefile("rb"):
                event = json.loads(line)
                if event["is"] != "answer":
                    hear(event)
                elif (waiting := self._waiting.pop(event["n"], None)) is not None:
                    waiting.put(event)
        finally:
            os._exit(0)

    def tell(self, what: str, **fields: object) -> None:
        line = json.dumps({"is": what, **fields}, ensure_ascii=False, allow_nan=False, default=str) + "\n"
        if self._socket is None:
            return
        # Half a line would be the end of the connection.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [INTERRUPT])
        try:
            with self._sending:
                self._socket.sendall(line.encode(errors="replace"))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def ask(self, what: str, **fields: object) -> Any:
        if self._socket is None:
            raise CommandFailed("This works only in the Python that Deskhand has started")
        number = next(self._numbers)
        waiting = self._waiting[number] = SimpleQueue()
        self.tell(what, n=number, **fields)
        answer = waiting.get()
        if answer["error"] is not None:
            raise _raised(answer["error"])
        return answer["result"]


link = Link()


def request(what: str, **fields: object) -> Any:
    return link.ask("request", request={"is": what, **fields})


def command(id: str, /, **args: object) -> Any:
    return request("command", id=id, args={name: it for name, it in args.items() if it is not None})


def attempt(id: str, /, **args: object) -> Any:
    """None where Deskhand cannot do it, and True for a command with no result."""
    with contextlib.suppress(CommandFailed):
        result = command(id, **args)
        return True if result is None else result
    return None


def notation(what: str, value: object) -> Any:
    try:
        return link.ask("notation", question={what: value})
    except CommandFailed as error:
        raise ValueError(str(error)) from None


def is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
