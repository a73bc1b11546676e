"""Running config.py, and importing the modules in `extensions`."""

from __future__ import annotations

import importlib
import os
import sys
import types
from importlib import machinery

from .keymap import Keymap
from .threaded import ThreadedAction

_LARGEST = 16 << 20

# Of each module, the source that it was made from.
_sources: dict[str, bytes] = {}


class _FreshLoader(machinery.SourceFileLoader):
    """Python's cache would miss an edit that keeps the size and the second."""

    def get_code(self, fullname: str) -> types.CodeType:
        _sources[self.path] = self.get_data(self.path)
        return compile(_sources[self.path], self.path, "exec", dont_inherit=True)


def extend_path(keymap: Keymap) -> None:
    def find_in(path: str) -> machinery.FileFinder:
        if not (path + os.sep).startswith(keymap.extensions_dir + os.sep):
            raise ImportError
        compiled = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
        return machinery.FileFinder(path, compiled, (_FreshLoader, machinery.SOURCE_SUFFIXES))

    sys.path_hooks.insert(0, find_in)
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    # Last, so that a module of the user's hides none of Python's.
    sys.path += [
        keymap.extensions_dir,
        os.path.join(os.path.dirname(keymap.config_path), "site-packages", version),
    ]


def run_config(keymap: Keymap) -> None:
    if not os.path.isfile(keymap.config_path) or os.path.getsize(keymap.config_path) > _LARGEST:
        raise OSError("config.py must be a file of at most 16 MB")
    with open(keymap.config_path, "rb") as file:
        source = file.read()
    if b"\0" in source:
        raise ValueError("config.py is not UTF-8 text. Save it as UTF-8")
    module = sys.modules["keyhac_config"] = types.ModuleType("keyhac_config")
    module.__file__ = keymap.config_path
    exec(compile(source, keymap.config_path, "exec", dont_inherit=True), vars(module))
    if not callable(configure := vars(module).get("configure")):
        raise NameError("config.py has no `def configure(keymap):`")
    configure(keymap)


def make_action(keymap: Keymap, name: str, arguments: dict[str, object]) -> ThreadedAction:
    """`name` is `module.Class`. Whatever has changed since it was imported is imported again."""
    module, _, kind = name.rpartition(".")
    file = os.path.join(keymap.extensions_dir, *module.split("."))
    if not all(it.isidentifier() for it in name.split(".")) or not (
        module and os.path.isfile(file + ".py") or os.path.isdir(file)
    ):
        raise LookupError(
            f"{name!r} is not a class in a module of {keymap.extensions_dir}. Write it as module.Class"
        )
    own = {
        name: it.__file__
        for name, it in list(sys.modules.items())
        if getattr(it, "__file__", None) in _sources
    }
    if any(_has_changed(str(it)) for it in own.values()):
        # One that has not changed may hold on to one that has.
        for stale in own:
            del sys.modules[stale]
    importlib.invalidate_caches()
    found = getattr(importlib.import_module(module), kind, None)
    if not (isinstance(found, type) and issubclass(found, ThreadedAction)):
        raise LookupError(f"{name!r} is no subclass of ThreadedAction")
    return found(**arguments)


def _has_changed(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read() != _sources[path]
    except OSError:
        return True
