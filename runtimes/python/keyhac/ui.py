"""`keymap.ui`: finding windows, and verbs that act until something holds."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Union

from ._link import (
    CommandFailed,
    FillFailed,
    Json,
    StaleElement,
    Unresponsive,
    attempt,
    command,
    is_main_thread,
    link,
    request,
)
from .keys import InputContext
from .nodes import Element, UINode, explain_once
from .waiting import WaitTimeout, refuse_on_main_thread, wait_for
from .windows import Window


@dataclass(frozen=True)
class Locator:
    role: str | None = None
    name: str | None = None
    value: object = None
    identifier: str | None = None
    text: str | None = None
    predicate: Callable[[UINode], object] | None = None
    max_depth: int | None = None
    max_nodes: int | None = None

    def criteria(self) -> Json:
        return {name: it for name, it in vars(self).items() if it is not None}


class Condition:
    def check(self, ui: UI) -> Any:
        raise NotImplementedError

    def wait(self, ui: UI, timeout: float, message: str | None = None, interval: float | None = None) -> Any:
        return wait_for(lambda: self.check(ui), timeout, message or self, interval)


@dataclass(frozen=True)
class Appears(Condition):
    locator: Locator | None = None
    within: UINode | None = None
    app: str | None = None
    title: str | None = None

    def check(self, ui: UI) -> UINode | None:
        is_named = self.app is not None or self.title is not None
        roots = (
            [self.within] if self.within else ui.windows(self.app, self.title) if is_named else [ui.window()]
        )
        criteria = self.locator.criteria() if self.locator else {}
        for root in filter(None, roots):
            try:
                if found := root.find(**criteria) if criteria else root:
                    return found
            except StaleElement:
                if self.within:
                    raise
        return None


@dataclass(frozen=True)
class Gone(Condition):
    target: Locator | Appears | UINode | None = None
    within: UINode | None = None

    def check(self, ui: UI) -> bool:
        target = Appears(self.target, self.within) if isinstance(self.target, Locator) else self.target
        try:
            if isinstance(target, UINode):
                return not Window._find(window=target.element._window) or not target.reread(max_depth=0)
            return target is None or not target.check(ui)
        except StaleElement:
            return True


@dataclass(frozen=True)
class Front(Condition):
    app: str | None = None
    title: str | None = None
    node: UINode | None = None

    def _windows(self) -> list[Window]:
        return (
            Window._find(window=self.node.element._window)
            if self.node
            else Window._find(app=self.app, title=self.title)
        )

    def check(self, ui: UI) -> UINode | None:
        return next((_node_of(it) for it in self._windows() if it._listed["focused"]), None)


@dataclass(frozen=True)
class Reads(Condition):
    target: UINode | None = None
    role: str | None = None
    name: str | None = None
    value: object = None

    def check(self, ui: UI) -> UINode | None:
        with contextlib.suppress(StaleElement):
            return self.target and self.target.find(
                max_depth=0, role=self.role, name=self.name, value=self.value
            )
        return None


@dataclass(frozen=True)
class Stable(Condition):
    within: UINode | None = None
    quiet: float = 0.3
    max_depth: int | None = None
    max_nodes: int | None = None

    def wait(self, ui: UI, timeout: float, message: str | None = None, interval: float | None = None) -> Any:
        if root := self.within or ui.window():
            root.wait_until_stable(
                self.quiet, timeout, **Locator(max_depth=self.max_depth, max_nodes=self.max_nodes).criteria()
            )
        return root


Test = Union[Condition, Callable[[], Any], None]


def _node_of(window: Window) -> UINode | None:
    """One whose app describes nothing is still a window."""
    try:
        return UINode("Frame", window.title, element=window.element).reread(max_depth=0)
    except CommandFailed:
        return (
            UINode("Frame", window.title, element=window.element)
            if Window._find(window=window.native)
            else None
        )


def _told(id: str, **args: object) -> UINode | None:
    try:
        told = command(id, **args)
    except CommandFailed as error:
        if error.kind == "unresponsive":
            raise
        explain_once(str(error))
        return None
    return UINode._of(told) if told else None


_Locator = Locator


class UI:
    Locator, Appears, Gone, Front, Reads, Stable = Locator, Appears, Gone, Front, Reads, Stable

    def focused(self) -> UINode | None:
        return _told("ui.focused")

    def at_point(self, x: float, y: float) -> UINode | None:
        return _told("ui.at", x=round(x), y=round(y))

    def window(
        self, app: str | None = None, title: str | None = None, class_name: str | None = None
    ) -> UINode | None:
        found = Window._find(app=app, title=title, **{"class": class_name})
        if app is title is class_name is None:
            found = [it for it in found if it._listed["focused"]]
        return _node_of(found[0]) if found else None

    def windows(self, app: str | None = None, title: str | None = None) -> list[UINode]:
        return list(filter(None, map(_node_of, Window._find(app=app, title=title))))

    def node(self, element: Element | UINode | None) -> UINode | None:
        return UINode(element=element).reread(max_depth=0) if isinstance(element, Element) else element

    def on_main_thread(self, func: Callable[[], Any]) -> Any:
        if is_main_thread():
            return func()
        outcome: Future[Any] = Future()

        def run() -> None:
            try:
                outcome.set_result(func())
            except BaseException as error:
                outcome.set_exception(error)

        link.jobs.put(run)
        return outcome.result()

    def wait(
        self,
        condition: Test,
        timeout: float = 10.0,
        message: str | None = None,
        interval: float | None = None,
    ) -> Any:
        if isinstance(condition, Condition):
            return condition.wait(self, timeout, message, interval)
        if condition is None:
            return None
        what = message or getattr(condition, "__name__", repr(condition))
        return wait_for(condition, timeout, str(what), interval)

    def click(
        self,
        locator: _Locator | None = None,
        within: UINode | None = None,
        node: UINode | None = None,
        given: Test = None,
        until: Test = None,
        timeout: float = 10.0,
        retry_interval: float = 2.0,
    ) -> Any:
        target = self._target(locator, within, node, timeout)
        return (
            self._act(
                self._guarded(target._click, target, locator, within), given, until, timeout, retry_interval
            )
            or target
        )

    def fill(
        self,
        text: str,
        locator: _Locator | None = None,
        within: UINode | None = None,
        node: UINode | None = None,
        given: Test = None,
        until: Test = None,
        timeout: float = 10.0,
        retry_interval: float = 2.0,
    ) -> Any:
        target = self._target(locator, within, node, timeout)
        write = self._guarded(lambda: target.set_text(text), target, locator, within)
        return self._act(write, given, until, timeout, retry_interval) or target

    def scroll(
        self,
        locator: _Locator | None = None,
        within: UINode | None = None,
        node: UINode | None = None,
        by: str = "down",
        amount: float = 3.0,
        given: Test = None,
        until: Test = None,
        timeout: float = 10.0,
        retry_interval: float = 0.4,
    ) -> Any:
        if by not in ("up", "down"):
            raise ValueError(f"`by` is {by!r}. Use 'up' or 'down'")
        view = self._target(locator, within, node or (None if locator else within or self.window()), timeout)
        notches = abs(amount) if by == "up" else -abs(amount)
        return (
            self._act(lambda: view._act("ui.scroll", notches=notches), given, until, timeout, retry_interval)
            or view
        )

    def menu(
        self,
        *path: str,
        given: Test = None,
        until: Test = None,
        timeout: float = 10.0,
        retry_interval: float = 2.0,
    ) -> Any:
        if not path:
            raise ValueError("menu() needs the names that lead to an item")

        def choose() -> bool:
            try:
                command("menu.choose", path=path)
            except Unresponsive as error:
                # It may have been chosen, so this is not waited out.
                raise CommandFailed(str(error)) from None
            except CommandFailed as error:
                if error.kind != "absent" or is_main_thread():
                    raise
                return False
            return True

        act = (
            choose
            if is_main_thread()
            else lambda: wait_for(choose, timeout, f"the menu item {' > '.join(path)}")
        )
        return self._act(act, given, until, timeout, retry_interval) or UINode("MenuItem", path[-1])

    def send_key(
        self,
        keys: str,
        given: Test = None,
        until: Test = None,
        timeout: float = 10.0,
        retry_interval: float = 2.0,
    ) -> Any:
        def send() -> None:
            with InputContext() as context:
                context.send_key(keys)

        return self._act(send, given, until, timeout, retry_interval)

    def activate(
        self,
        app: str | None = None,
        title: str | None = None,
        timeout: float = 10.0,
        retry_interval: float = 2.0,
        node: UINode | None = None,
    ) -> Any:
        front = Front(app, title, node)
        window = wait_for(front._windows, timeout, front)[0]
        return self._act(window.activate, None, front, timeout, retry_interval)

    @contextlib.contextmanager
    def preserve_clipboard(self) -> Iterator[None]:
        request("save-clipboard")
        try:
            yield
        finally:
            request("restore-clipboard")

    def enable_content_access(self, target: UINode | None = None, enable: bool = True) -> bool:
        """It is one switch for all apps."""
        return attempt("ui.access", on=bool(enable)) is not None

    @contextlib.contextmanager
    def content_access(self, target: UINode | None = None) -> Iterator[bool]:
        was_on = attempt("ui.access", on=True)
        try:
            yield was_on is not None
        finally:
            if was_on is False:
                attempt("ui.access", on=False)

    def _target(
        self, locator: _Locator | None, within: UINode | None, node: UINode | None, timeout: float
    ) -> UINode:
        if node is not None and locator is None:
            return node
        if node is not None or locator is None:
            raise ValueError("Give either a locator or a node")

        found = self._locate(locator, within) if is_main_thread() else None
        return found or wait_for(lambda: self._locate(locator, within), timeout, locator.criteria())

    def _locate(self, locator: _Locator, within: UINode | None) -> UINode | None:
        root = within or self.window()
        found = root.find_all(**locator.criteria()) if root else []
        # A label has its field's name, and a closed menu an item for each button.
        return min(found, key=lambda it: (it.role in ("Label", "Static"), it.rect is None), default=None)

    def _guarded(
        self, act: Callable[[], object], target: UINode, locator: _Locator | None, within: UINode | None
    ) -> Callable[[], object]:
        """A control can be pressed behind a dialog, so it is tried again only while nothing has come between."""

        tries = itertools.count()

        def guarded() -> object:
            if next(tries) > 0:
                found = self._locate(locator, within) if locator else target
                in_front = [it for it in Window._find() if it._listed["focused"]]
                own = Window._find(window=target.element._window)
                is_behind_dialog = in_front != own and {it.pid for it in in_front} == {it.pid for it in own}
                if found is None or found.element != target.element or is_behind_dialog:
                    raise StaleElement(f"{target} has gone or is behind a dialog, so it was not tried again")
            return act()

        return guarded

    def _act(
        self, act: Callable[[], object], given: Test, until: Test, timeout: float, retry_interval: float
    ) -> Any:
        if isinstance(until, Stable):
            raise ValueError(
                "Stable holds before the act too, so it cannot tell that it worked. Use it as `given`"
            )
        if given is not None or until is not None:
            refuse_on_main_thread()
        deadline, tries = time.monotonic() + timeout, 0

        def left() -> float:
            return max(deadline - time.monotonic(), 0)

        while True:
            self.wait(given, left())
            try:
                act()
            except (StaleElement, FillFailed) as error:
                # An earlier try may have worked, and taken the control away or disabled it.
                if tries == 0 or isinstance(error, FillFailed) and error.attempted:
                    raise
                with contextlib.suppress(WaitTimeout):
                    return self.wait(until, left())
                raise
            if until is None:
                return None
            tries += 1
            with contextlib.suppress(WaitTimeout):
                return self.wait(until, min(retry_interval, left()))
            if left() == 0:
                raise WaitTimeout(f"After {tries} tries in {timeout:g} s, this does not hold: {until}")
