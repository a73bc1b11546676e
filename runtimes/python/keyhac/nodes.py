"""Other apps' controls. Deskhand reads and works them."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._link import CommandFailed, FillFailed, Json, StaleElement, command
from .log import getLogger
from .waiting import pause, wait_for

_CRITERIA = ("role", "name", "value", "identifier", "text")


@functools.lru_cache(maxsize=32)
def explain_once(reason: str) -> None:
    getLogger("UI").warning(reason)


@dataclass(frozen=True)
class Element:
    """A live control, in AT-SPI's terms. With nothing after the `@` it is a whole window."""

    _handle: str

    @property
    def _window(self) -> int:
        return int(self._handle.partition("@")[0])

    def _run(self, id: str, **args: object) -> Any:
        place: Json = {"window": self._window} if self._handle.endswith("@") else {"element": self._handle}
        return command(id, **place, **args)

    def get_attribute_names(self) -> list[str]:
        return list(self._run("ui.describe")["attributes"])

    def get_attribute_value(self, name: str) -> Any:
        return self._run("ui.describe")["attributes"].get(name)

    def get_action_names(self) -> list[str]:
        return list(self._run("ui.describe")["actions"])

    def perform_action(self, name: str) -> bool:
        return bool(name and self._run("ui.press", action=name))

    def parent(self) -> Element | None:
        handle = self._run("ui.describe")["parent"]
        return Element(handle) if handle else None


@dataclass(repr=False)
class UINode:
    """A control as it was when it was read."""

    role: str | None = None
    name: str | None = None
    name_source: str | None = None
    value: str | float | None = None
    identifier: str | None = None
    rect: tuple[int, ...] | None = None
    depth: int = 0
    element: Element = Element("0@")
    children: list[UINode] = field(default_factory=list)
    truncated: bool = False
    _matches: bool = field(default=False, compare=False)

    @classmethod
    def _of(cls, told: Json, depth: int = 0) -> UINode:
        children = [cls._of(it, depth + 1) for it in told.get("children", ())]
        facts = [told[it] for it in ("role", "name", "name_source", "value", "identifier")]
        role, name, source, value, identifier = facts
        rect, element = told["rect"] and tuple(told["rect"]), Element(told["element"])
        return cls(
            role,
            name,
            source,
            value,
            identifier,
            rect,
            depth,
            element,
            children,
            told["truncated"],
            "matches" in told,
        )

    def __repr__(self) -> str:
        return f"UINode({self._caption()})"

    def _caption(self) -> str:
        parts = (self.role or "?", self.identifier and f"#{self.identifier}", self.name and repr(self.name))
        return " ".join(it for it in parts if it)

    def _words(self) -> list[str]:
        return [str(it) for it in (self.name, self.value) if it not in (None, "")]

    @property
    def text(self) -> str:
        return " ".join(self._words())

    @property
    def all_text(self) -> str:
        def words(node: UINode, above: list[str]) -> Iterator[str]:
            yield from (it for it in node._words() if it not in above)
            for child in node.children:
                yield from words(child, node._words() or above)

        found = list(words(self, []))
        return " ".join(it for at, it in enumerate(found) if at == 0 or it != found[at - 1])

    def walk(self) -> Iterator[UINode]:
        yield self
        for child in self.children:
            yield from child.walk()

    def dump(self, max_value: int = 60) -> str:
        def line(node: UINode) -> str:
            value = "" if node.value is None else str(node.value)
            shown = f" = {value[:max_value] + '…' * (len(value) > max_value)!r}" if value else ""
            return (
                "  " * (node.depth - self.depth) + node._caption() + shown + " … (truncated)" * node.truncated
            )

        return "\n".join(map(line, self.walk()))

    def _read(self, **args: object) -> UINode:
        try:
            return self._of(self.element._run("ui.tree", **args))
        except CommandFailed as error:
            if error.kind != "undescribed":
                raise
            explain_once(str(error))
            return UINode(self.role, self.name, element=self.element)

    def reread(
        self,
        max_depth: int = 14,
        max_nodes: int = 1000,
        roles: str | None = None,
        prune: Callable[[UINode], object] | None = None,
    ) -> UINode:
        tree = self._read(max_depth=max_depth, max_nodes=max_nodes, roles=roles)
        for node in tree.walk():
            if prune is not None and prune(node):
                node.children = []
        return tree

    def find_all(self, max_depth: int = 14, max_nodes: int = 1000, **criteria: Any) -> list[UINode]:
        predicate = criteria.pop("predicate", None) or (lambda _: True)
        if unknown := set(criteria) - set(_CRITERIA):
            raise TypeError(f"{min(unknown)!r} is no criterion. Use one of {(*_CRITERIA, 'predicate')}")
        # A blank between two bars is the empty text.
        globs = {name: str(it) or "|" for name, it in criteria.items() if it is not None}
        tree = self._read(max_depth=max_depth, max_nodes=max_nodes, **globs)
        return [it for it in tree.walk() if (it._matches or not globs) and predicate(it)]

    def find(self, max_depth: int = 14, max_nodes: int = 1000, **criteria: Any) -> UINode | None:
        return next(iter(self.find_all(max_depth, max_nodes, **criteria)), None)

    def wait_for(
        self,
        timeout: float = 10.0,
        message: str | None = None,
        max_depth: int = 14,
        max_nodes: int = 1000,
        **criteria: Any,
    ) -> UINode:
        return wait_for(lambda: self.find(max_depth, max_nodes, **criteria), timeout, message or criteria)

    def wait_until_gone(
        self,
        timeout: float = 10.0,
        message: str | None = None,
        max_depth: int = 14,
        max_nodes: int = 1000,
        **criteria: Any,
    ) -> None:
        def is_gone() -> bool:
            try:
                return self.find(max_depth, max_nodes, **criteria) is None
            except StaleElement:
                return True

        wait_for(is_gone, timeout, message or f"{criteria} to go")

    def wait_until_stable(self, quiet: float = 0.3, timeout: float = 10.0, **bounds: Any) -> None:
        last, since = None, 0.0

        def is_stable() -> bool:
            nonlocal last, since
            if (now := self.reread(**bounds)) != last:
                last, since = now, time.monotonic()
            return time.monotonic() - since >= quiet

        wait_for(is_stable, timeout, f"{self} to stay as it is for {quiet} s")

    def _text(self, part: str) -> str | None:
        text: str | None = self.element._run("ui.text")[part]
        return text

    def read_text(self) -> str | None:
        return self._text("text")

    def line_at_caret(self) -> str | None:
        return self._text("line_at_caret")

    def selection(self) -> str | None:
        return self._text("selection")

    def has_focus(self) -> bool:
        return bool(self.element._run("ui.describe")["has_focus"])

    def contains_focus(self) -> bool:
        return bool(self.element._run("ui.describe")["contains_focus"])

    def _act(self, id: str, **args: object) -> Any:
        pause(0)
        return self.element._run(id, **args)

    def focus(self, timeout: float | None = None) -> bool:
        return bool(self._act("ui.focus", timeout=timeout))

    def press(self) -> None:
        self._act("ui.press")

    def _click(self) -> None:
        """A field's own action is Enter, where a click would only go there."""
        if self.role in ("Entry", "Text", "PasswordText", "SpinButton"):
            if not self.focus():
                raise FillFailed(f"{self} does not take the focus. Close any dialog over it")
        else:
            self.press()

    def set_checked(self, checked: bool) -> bool:
        return bool(self._act("ui.check", checked=bool(checked)))

    def set_text(
        self,
        text: str,
        methods: Sequence[str] = ("paste", "keys"),
        clear: bool = True,
        verify: bool = True,
        timeout: float = 2.0,
    ) -> str:
        names = methods if isinstance(methods, str) else ",".join(methods)
        return str(
            self._act(
                "ui.fill",
                text=str(text),
                methods=names,
                clear=bool(clear),
                verify=bool(verify),
                timeout=timeout,
            )
        )
