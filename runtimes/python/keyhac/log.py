"""The way to Deskhand's console."""

from __future__ import annotations

import contextlib
import io
import logging
import os
import threading
import traceback
from collections import deque
from collections.abc import Iterator

from ._link import link

_LONGEST = 100_000
_PACKAGE = os.path.dirname(__file__)

# `run` names the action that the thread is working for.
_thread = threading.local()


class Console:
    _instance: Console | None = None

    def __init__(self) -> None:
        self._lines: deque[tuple[str, int]] = deque(maxlen=1000)
        self._texts: dict[str, str] = {}

    @classmethod
    def get_instance(cls) -> Console:
        cls._instance = cls._instance or cls()
        return cls._instance

    def write(self, s: str, log_level: int = logging.INFO) -> None:
        text = s.rstrip("\n")[:_LONGEST]
        self._lines.append((text, log_level))
        # Keyhac gives printed lines a level above all others.
        level = max(log_level, 0) if log_level <= logging.CRITICAL else logging.INFO
        link.tell("log", level=level, text=text, run=getattr(_thread, "run", None))

    def lines(self) -> list[tuple[str, int]]:
        return list(self._lines)

    def set_text(self, name: str, text: str) -> None:
        self._texts[name] = text

    def get_text(self, name: str) -> str:
        return self._texts.get(name, "")


class ConsoleStream(io.TextIOBase):
    """Keeps the lines of each thread whole."""

    encoding = "utf-8"

    def __init__(self, level: int) -> None:
        self._level = level
        self._unfinished = threading.local()

    def writable(self) -> bool:
        return True

    def write(self, s: str) -> int:
        lines, _, self._unfinished.text = (getattr(self._unfinished, "text", "") + s).rpartition("\n")
        if lines:
            Console.get_instance().write(lines, self._level)
        if len(self._unfinished.text) > _LONGEST:
            self.flush()
        return len(s)

    def flush(self) -> None:
        if getattr(self._unfinished, "text", ""):
            text, self._unfinished.text = self._unfinished.text, ""
            Console.get_instance().write(text, self._level)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        name = record.name.removeprefix("keyhac.")
        Console.get_instance().write(f"{name}: {self.format(record)}", record.levelno)


_root = logging.getLogger("keyhac")
_root.addHandler(_Handler())
_root.setLevel(logging.DEBUG)
_root.propagate = False


def getLogger(name: str) -> logging.Logger:
    return _root.getChild(name)


@contextlib.contextmanager
def kept_for(run: str) -> Iterator[None]:
    before, _thread.run = getattr(_thread, "run", None), run
    try:
        yield
    finally:
        _thread.run = before


def is_ours(file: str) -> bool:
    return file.startswith((_PACKAGE, "<"))


def traceback_of(error: BaseException) -> str:
    """Without the frames that lead to the user's code."""
    frames = error.__traceback__
    while frames is not None and is_ours(frames.tb_frame.f_code.co_filename):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


def report(error: BaseException) -> None:
    Console.get_instance().write(traceback_of(error), logging.ERROR)
