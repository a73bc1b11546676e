"""Lists to choose from. The palette shows and filters them."""

from __future__ import annotations

import itertools
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ._link import Json, command, link
from .log import report

# How long a source keeps the main thread, and its rows, at a time.
_SLICE = 0.02


@dataclass(frozen=True)
class Candidate:
    display: str
    payload: Any = None
    match_text: str | None = None
    identity: str | None = None
    icon: str = ""
    rect: tuple[float, ...] | None = None
    provenance: str | None = None
    action: Callable[[int], object] | None = None
    extras: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.match_text is None:
            object.__setattr__(self, "match_text", self.display)

    @property
    def label(self) -> str:
        return f"{self.icon} {self.display}".strip()

    @staticmethod
    def from_item(item: Any) -> Candidate:
        if isinstance(item, str):
            return Candidate(item, item)
        return item if isinstance(item, Candidate) else Candidate(item[1], item, icon=item[0])


@dataclass(frozen=True)
class CandidatePreview:
    title: str | None = None
    image: Any = None
    text: str | None = None
    fields: tuple[tuple[str, object], ...] = ()

    def __str__(self) -> str:
        facts = "\n".join(f"{name}: {value}" for name, value in self.fields)
        return "\n\n".join(str(it) for it in (self.title, self.text, facts) if it)


class CandidateSource:
    name = ""
    # Whether `candidates` runs on a thread of its own.
    background = False

    def candidates(self) -> Iterable[Any]:
        return []

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        pass

    def badge(self, candidate: Candidate) -> str:
        return ""

    def preview(self, candidate: Candidate) -> CandidatePreview | None:
        return None

    def remove(self, candidate: Candidate) -> bool:
        return False

    def choose(self, candidate: Candidate, modifier_flags: int) -> None:
        if candidate.action is None:
            self.on_chosen(candidate, modifier_flags)
        else:
            candidate.action(modifier_flags)

    def _has_own(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(CandidateSource, method)


OnChosen = Callable[[Candidate, int], object]


class CallableSource(CandidateSource):
    def __init__(
        self,
        produce: Callable[[], Iterable[Any]],
        name: str = "",
        on_chosen: OnChosen | None = None,
        background: bool = False,
    ) -> None:
        self._produce, self.name, self._on_chosen, self.background = produce, name, on_chosen, background

    def candidates(self) -> Iterable[Any]:
        return self._produce()

    def on_chosen(self, candidate: Candidate, modifier_flags: int) -> None:
        if self._on_chosen is not None:
            self._on_chosen(candidate, modifier_flags)


def _listed(one_or_more: Any) -> list[Any]:
    return list(one_or_more) if isinstance(one_or_more, (list, tuple)) else [one_or_more]


def _sources(given: Any, on_chosen: OnChosen | None = None) -> list[CandidateSource]:
    return [
        it if isinstance(it, CandidateSource) else CallableSource(it, on_chosen=on_chosen)
        for it in _listed(given)
    ]


class ChooserPage:
    def __init__(self, name: str, sources: Any) -> None:
        self.name, self.sources = name, _sources(sources)


_choosers: weakref.WeakValueDictionary[int, ChooserAction] = weakref.WeakValueDictionary()


class ChooserAction:
    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def list_items(self) -> Iterable[Any]:
        return []

    def on_chosen(self, item: Any, modifier_flags: int) -> None:
        pass

    def _pages(self) -> list[ChooserPage]:
        return [ChooserPage("", self.sources())]

    def sources(self) -> list[CandidateSource]:
        def chosen(candidate: Candidate, flags: int) -> None:
            self.on_chosen(
                candidate.payload if isinstance(candidate.payload, (tuple, list)) else candidate, flags
            )

        return [CallableSource(self.list_items, on_chosen=chosen)]

    def _opening(self) -> Json:
        _choosers[id(self)] = self
        pages = [
            {"name": str(page.name), "has_previews": any(it._has_own("preview") for it in page.sources)}
            for page in self._pages()
        ]
        return {"chooser": id(self), "pages": pages}

    def __call__(self) -> None:
        global _last_called
        _last_called = self
        command("script.choose", **self._opening())


# One that is made only to be called has to outlive the call.
_last_called: ChooserAction | None = None


class ShowCandidates(ChooserAction):
    """The palette matches and places itself, so `matcher`, `activates` and `anchor` change nothing."""

    def __init__(
        self,
        sources: Any,
        on_chosen: OnChosen | None = None,
        matcher: object = None,
        activates: object = None,
        anchor: object = None,
    ) -> None:
        self._on_chosen, listed = on_chosen, _listed(sources)
        is_paged = listed and all(isinstance(it, ChooserPage) for it in listed)
        self._own_pages: list[ChooserPage] = (
            listed if is_paged else [ChooserPage("", _sources(listed, self.on_chosen))]
        )

    def _pages(self) -> list[ChooserPage]:
        return self._own_pages

    def on_chosen(self, item: Any, modifier_flags: int) -> None:
        if self._on_chosen is not None:
            self._on_chosen(item, modifier_flags)


class Visit:
    """One opening of a chooser, until the palette lets go of it."""

    all: dict[int, Visit] = {}

    def __init__(self, id: int) -> None:
        self.id = id
        self.rows: dict[int, tuple[CandidateSource, Candidate]] = {}
        self._numbers = itertools.count()

    @classmethod
    def hear(cls, event: Json) -> None:
        visit = cls.all.setdefault(event["visit"], cls(event["visit"]))
        if event["is"] == "closed":
            del cls.all[visit.id]
        elif event["is"] == "page":
            chooser = _choosers.get(event["chooser"])
            visit._fill(event["page"], chooser._pages()[event["page"]].sources if chooser else [])
        elif event["row"] in visit.rows:
            source, candidate = visit.rows[event["row"]]
            if event["is"] == "chosen":
                source.choose(candidate, event["flags"])
            elif event["is"] == "preview":
                link.tell(
                    "preview",
                    visit=visit.id,
                    row=event["row"],
                    text=str(source.preview(candidate) or "")[:100_000],
                )
            elif source.remove(candidate):
                link.tell("removed", visit=visit.id, row=event["row"])

    def _fill(self, page: int, sources: list[CandidateSource]) -> None:
        ended = itertools.count(1)

        def slices(source: CandidateSource | None) -> Iterator[bool]:
            rows, due = [], time.monotonic() + _SLICE
            try:
                for item in source.candidates() if source else ():
                    if source is None or self.id not in self.all:
                        break
                    rows.append(self._row(source, Candidate.from_item(item), len(sources) > 1))
                    if time.monotonic() >= due:
                        link.tell("rows", visit=self.id, page=page, rows=rows, is_last=False)
                        yield True
                        rows, due = [], time.monotonic() + _SLICE
            except Exception as error:
                report(error)
            link.tell("rows", visit=self.id, page=page, rows=rows, is_last=next(ended) >= len(sources))

        def go_on(work: Iterator[bool]) -> None:
            if next(work, False):
                link.jobs.put(lambda: go_on(work))

        if not sources:
            go_on(slices(None))
        for source in sources:
            if source.background:
                threading.Thread(target=list, args=(slices(source),), daemon=True).start()
            else:
                go_on(slices(source))

    def _row(self, source: CandidateSource, candidate: Candidate, is_among_others: bool) -> Json:
        number = next(self._numbers)
        self.rows[number] = source, candidate
        return {
            "id": number,
            "icon": str(candidate.icon or "")[:16],
            "title": str(candidate.display)[:500],
            "text": None if candidate.match_text == candidate.display else str(candidate.match_text)[:500],
            "badge": str(source.name if is_among_others else source.badge(candidate) or ""),
            "source": str(source.name),
            "can_remove": source._has_own("remove"),
        }
