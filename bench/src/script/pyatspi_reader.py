"""Reads with pyatspi what `ui.tree` gives, and prints the seconds that it took and the count."""

import sys
import time

import pyatspi


def read(node):
    states, interfaces = node.getState(), node.get_interfaces()
    facts = {"role": node.getRoleName(), "name": node.name, "identifier": node.get_accessible_id()}
    if states.contains(pyatspi.STATE_SHOWING):
        facts["rect"] = node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
    if "Value" in interfaces:
        facts["value"] = node.queryValue().currentValue
    elif "Text" in interfaces:
        facts["value"] = node.queryText().getText(0, -1)
    if not facts["name"] and states.contains(pyatspi.STATE_FOCUSABLE):
        facts["label"] = node.getRelationSet()
    return 1 + sum(read(child) for child in node)


start = time.perf_counter()
windows = (window for app in pyatspi.Registry.getDesktop(0) for window in app)
count = read(next(it for it in windows if sys.argv[1] in it.name))
print(time.perf_counter() - start, count)
