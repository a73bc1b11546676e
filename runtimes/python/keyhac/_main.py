"""The process: it loads the script, and then does on its main thread what Deskhand tells of."""

from __future__ import annotations

import atexit
import json
import logging
import os
import signal
import sys
import threading
import traceback

from . import _loading, threaded
from ._link import INTERRUPT, Json, link
from .choosers import Visit
from .conditions import Focus
from .keymap import Keymap
from .log import Console, ConsoleStream, getLogger, is_ours, kept_for, report, traceback_of
from .waiting import ActionCancelled

logger = getLogger("Keymap")


class Process:
    def __init__(self, keymap: Keymap) -> None:
        self.keymap = keymap
        self.latest_focus = 0
        self.is_overdue = False

    def hear(self, event: Json) -> None:
        """On the link's thread."""
        kind = event["is"]
        if kind in ("cancel", "retire"):
            threaded.cancel(event.get("name"))
            if self.is_overdue and event.get("name") is None:
                signal.pthread_kill(threading.main_thread().ident or 0, INTERRUPT)
            if kind == "retire":
                threaded.after_all(lambda: link.jobs.put(end))
        elif kind == "overdue":
            self.is_overdue = True
            stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
            where = "".join(traceback.format_list([it for it in stack if not is_ours(it.filename)]))
            advice = "Esc interrupts it" if self.keymap._is_loaded else "It is given up"
            Console.get_instance().write(
                f"The script does not return from here. {advice}\n{where}", logging.WARNING
            )
        elif kind == "start":
            run = threaded.Run(event["name"])
            link.jobs.put(lambda: self.start(run, event["arguments"] or {}))
        else:
            self.latest_focus = event.get("serial", self.latest_focus)
            handle = {"call": self.call, "judge": self.judge}.get(kind, Visit.hear)
            link.jobs.put(lambda: handle(event))

    def interrupt(self, *_: object) -> None:
        if self.is_overdue:
            self.is_overdue = False
            raise ActionCancelled("The function was interrupted")

    def call(self, event: Json) -> None:
        keymap, number, raised = self.keymap, event["function"], False
        keymap._at_press.focus = Focus._of(event["focus"])
        try:
            try:
                (keymap._functions.get(number) or keymap._earlier_functions[number])()
            finally:
                self.is_overdue = False
        except ActionCancelled:
            logger.info("The function was interrupted")
        except BaseException as error:
            raised = True
            report(error)
        keymap._at_press.focus = None
        try:
            sys.stdout.flush()
            keymap._send_edits()
        finally:
            link.tell("done", raised=raised)

    def judge(self, event: Json) -> None:
        if event["serial"] == self.latest_focus:
            focus, asked = Focus._of(event["focus"]), event["tables"]
            hold = [
                table._id
                for table, it, _ in list(self.keymap._tables)
                if table._id in asked and it._judge(focus)
            ]
            link.tell(
                "verdicts",
                serial=event["serial"],
                hold=hold,
                reads_controls=bool(focus and focus._was_entered),
            )

    def start(self, run: threaded.Run, arguments: Json) -> None:
        with kept_for(run.name):
            try:
                run.start(_loading.make_action(self.keymap, run.name, arguments))
            except BaseException as error:
                run.fail(error)

    def serve(self) -> None:
        while True:
            try:
                link.jobs.get()()
                sys.stdout.flush()
            except BaseException as error:
                report(error)


def end() -> None:
    """Without waiting for the user's threads."""
    atexit._run_exitfuncs()
    os._exit(0)


def main(written_job: str) -> None:
    job = json.loads(written_job)
    if job["is"] == "tool":
        from . import _tools

        json.dump(_tools.answer(json.load(sys.stdin.buffer)), sys.stdout)
        return
    keymap = Keymap(job["file"], job["platform"])
    process = Process(keymap)
    signal.signal(INTERRUPT, process.interrupt)
    link.open(process.hear)
    sys.argv = [job["file"]]
    sys.stdout, sys.stderr = ConsoleStream(logging.INFO), ConsoleStream(logging.ERROR)
    _loading.extend_path(keymap)
    try:
        if job["loads"]:
            _loading.run_config(keymap)
        sys.stdout.flush()
        keymap._is_loaded = keymap._is_edited = True
        keymap._send_edits()
    except BaseException as error:
        link.tell("failed", traceback=traceback_of(error))
        end()
    process.serve()
