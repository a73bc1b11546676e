"""The sources that come with the module, and the choosers that are made of one."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from ._link import attempt, command
from .choosers import Candidate, CandidatePreview, CandidateSource, ShowCandidates
from .clipboard import Clipboard, paste
from .keymap import Keymap
from .keys import InputContext

# Full-width forms lie this far from their ASCII signs.
_WIDE = 0xFEE0
_TO_FULL_WIDTH = {0x20: 0x3000, **{it: it + _WIDE for it in range(0x21, 0x7F)}}


class _Named(CandidateSource):
    def __init__(self, name: str | None = None) -> None:
        if name is not None:
            self.name = name


class ClipboardHistorySource(_Named):
    name = "Clipboard"

    def candidates(self) -> Iterable[Candidate]:
        return [
            Candidate(label, text, icon="📋")
            for text, label in Keymap.get_instance().clipboard_history.items()
        ]

    def preview(self, candidate: Candidate) -> CandidatePreview:
        return CandidatePreview(text=candidate.payload)

    def remove(self, candidate: Candidate) -> bool:
        return Keymap.get_instance().clipboard_history.remove_item(candidate.payload)

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        paste(candidate.payload, modifier_flags)


class SnippetsSource(_Named):
    name = "Snippet"

    def __init__(self, snippets: Iterable[Sequence[Any]], name: str | None = None) -> None:
        super().__init__(name)
        self.snippets = list(snippets)

    def candidates(self) -> Iterable[Candidate]:
        return [Candidate(it[1], it[-1], icon=it[0]) for it in self.snippets]

    def preview(self, candidate: Candidate) -> CandidatePreview | None:
        # A function of the user's may do more than give a text.
        text = candidate.payload() if isinstance(candidate.payload, DateTimeSnippet) else candidate.payload
        return None if callable(text) else CandidatePreview(text=text)

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        paste(candidate.payload() if callable(candidate.payload) else candidate.payload, modifier_flags)


class ClipboardToolsSource(_Named):
    name = "Tool"

    def __init__(self, tools: Iterable[Sequence[Any]], name: str | None = None) -> None:
        super().__init__(name)
        self.tools = list(tools)

    def candidates(self) -> Iterable[Candidate]:
        return [Candidate(label, tool, icon=icon) for icon, label, tool in self.tools]

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        if (text := Clipboard().get_text()) is not None:
            paste(candidate.payload(text), modifier_flags)


class KeyBindingsSource(_Named):
    name = "Key"

    def candidates(self) -> Iterator[Candidate]:
        for table in command("keys.list"):
            for it in table["bindings"] if table["active"] and "layer" not in table["when"] else ():
                if not it["shadowed"] and not re.search(r"(^| )(U|Double)-|.\+.", it["keys"]):
                    yield Candidate(f"{it['keys']}  {it['action']}", it["keys"], icon="⌨️")

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        with InputContext(replay=True) as keys:
            keys.send_key(re.sub(r"(^| )O-", r"\1", candidate.payload))


class ActionsSource(_Named):
    name = "Action"
    background = True

    def candidates(self) -> Iterable[Candidate]:
        actions = [it for it in command("script.actions") if not it["required"]]
        return [
            Candidate(it["name"], it["name"], f"{it['name']} {it['summary']}", icon="▶️") for it in actions
        ]

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        command("script.start", name=candidate.payload)


class MenuItemsSource(_Named):
    name = "Menu"
    background = True

    def candidates(self) -> Iterable[Candidate]:
        items = attempt("menu.list")
        paths = [it["path"] for it in items] if isinstance(items, list) else []
        return [Candidate(" > ".join(path), path, icon="📑") for path in paths]

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        command("menu.choose", path=[re.sub(r"[][*|]", "?", label) for label in candidate.payload])


class WindowControlsSource(_Named):
    name = "Control"
    background = True

    def candidates(self) -> Iterable[Candidate]:
        window, roles = (
            Keymap.get_instance().ui.window(),
            "*Button|CheckBox|ComboBox|Link|PageTab|Edit|TreeItem",
        )
        nodes = window.find_all(max_depth=60, max_nodes=5000, role=roles) if window else []
        return [Candidate(it.name, it, icon="👆", rect=it.rect) for it in nodes if it.name and it.rect]

    def badge(self, candidate: Candidate) -> str:
        return str(candidate.payload.role)

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        candidate.payload._click()


class DateTimeSnippet:
    def __init__(self, fmt: str) -> None:
        self.fmt = fmt

    def __call__(self) -> str:
        return datetime.now().astimezone().strftime(self.fmt)


class ShowClipboardSnippets(ShowCandidates):
    def __init__(self, snippets: Iterable[Sequence[Any]]) -> None:
        source = SnippetsSource(snippets)
        self.snippets = source.snippets
        super().__init__(source)


class ShowClipboardTools(ShowCandidates):
    quote_mark = "> "

    def __init__(self, tools: Iterable[Sequence[Any]]) -> None:
        source = ClipboardToolsSource(tools)
        self.tools = source.tools
        super().__init__(source)

    @staticmethod
    def quote(s: str) -> str:
        return textwrap.indent(
            s.replace("\r\n", "\n").removesuffix("\n"), ShowClipboardTools.quote_mark, lambda _: True
        )

    @staticmethod
    def unindent(s: str) -> str:
        return textwrap.dedent(s)

    @staticmethod
    def to_plain(s: str) -> str:
        return s

    @staticmethod
    def to_half_width(s: str) -> str:
        return s.translate({wide: narrow for narrow, wide in _TO_FULL_WIDTH.items()})

    @staticmethod
    def to_full_width(s: str) -> str:
        return s.translate(_TO_FULL_WIDTH)
