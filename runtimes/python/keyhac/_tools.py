"""Questions about Python source, answered without running it."""

from __future__ import annotations

import ast
from pathlib import Path

from ._link import Json


def answer(question: Json) -> object:
    return _mistake_in(question["check"]) if "check" in question else _actions_in(Path(question["actions"]))


def _mistake_in(source: str) -> str | None:
    try:
        compile(source.encode(), "source", "exec", dont_inherit=True)
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or "it is nested too deeply"
    return None


def _actions_in(folder: Path) -> list[Json]:
    classes = []
    for file in sorted(it for it in folder.glob("*.py") if it.stem.isidentifier() and it.is_file()):
        try:
            classes += [
                (file.stem, it) for it in ast.parse(file.read_bytes()).body if isinstance(it, ast.ClassDef)
            ]
        except (OSError, SyntaxError, ValueError):
            continue
    # A class of one file may be built on one of another.
    names: set[str] = set()
    more = {"ThreadedAction"}
    while more - names:
        names |= more
        more = {it.name for _, it in classes if _bases(it) & names}
    return [
        _describe(module, it) for module, it in classes if _bases(it) & names and not it.name.startswith("_")
    ]


def _bases(kind: ast.ClassDef) -> set[str]:
    return {ast.unparse(it).rpartition(".")[2] for it in kind.bases}


def _describe(module: str, kind: ast.ClassDef) -> Json:
    made = next(
        (it.args for it in kind.body if isinstance(it, ast.FunctionDef) and it.name == "__init__"), None
    )
    plain = [it.arg for it in made.args[1:]] if made else []
    named = list(zip(made.kwonlyargs, made.kw_defaults)) if made else []
    required = plain[: len(plain) - len(made.defaults)] if made else []
    return {
        "name": f"{module}.{kind.name}",
        "summary": (ast.get_docstring(kind) or "").partition("\n")[0],
        "arguments": plain + [it.arg for it, _ in named],
        "required": required + [it.arg for it, default in named if default is None],
    }
