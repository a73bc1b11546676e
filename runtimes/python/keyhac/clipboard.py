"""The clipboard and Deskhand's history of it. A marked password reads as nothing."""

from __future__ import annotations

from ._link import Json, attempt, request

SHIFT = 4


class Clipboard:
    def get_text(self) -> str | None:
        text: str | None = request("clipboard", text=None)
        return text

    def set_text(self, s: str) -> None:
        request("clipboard", text=str(s))


def paste(text: object, modifier_flags: int) -> None:
    """With Shift it only copies."""
    if text is not None:
        request("clipboard" if modifier_flags & SHIFT else "paste", text=str(text))


class ClipboardHistory:
    """The limits narrow what the script sees. What is kept is up to config.toml."""

    def __init__(self) -> None:
        self.max_items = 1000
        self.max_label_length = 4096
        self.max_data_size = self.max_persist_data_size = self.max_session_data_size = 10 << 20
        self.persist = True

    def _entries(self, query: str | None = None) -> list[Json]:
        found = attempt("clipboard.list", limit=self.max_items, query=query)
        texts = (
            [it for it in found if it["kind"] not in ("image", "skipped")] if isinstance(found, list) else []
        )
        return [it for it in texts if len(it["text"].encode(errors="replace")) <= self.max_data_size]

    def _label(self, text: str) -> str:
        return " ".join(text[: 2 * self.max_label_length].split())[: self.max_label_length]

    def items(self) -> list[tuple[str, str]]:
        """Each text and its label, the newest first."""
        return [(it["text"], self._label(it["text"])) for it in self._entries()]

    def get_current(self) -> str | None:
        return Clipboard().get_text()

    def set_current(self, s: str) -> None:
        Clipboard().set_text(s)

    def add_item(self, s: str) -> None:
        attempt("clipboard.add", text=s)

    def remove_item(self, s: str) -> bool:
        return any([attempt("clipboard.remove", id=it["id"]) for it in self._entries() if it["text"] == s])
