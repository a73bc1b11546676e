"""Keyhac's API, served by Deskhand."""

from ._link import CommandFailed, FillFailed, StaleElement, Unresponsive
from .actions import (
    ActivateApplication,
    ActivateWindow,
    Command,
    InputText,
    LaunchApplication,
    MouseButtonClick,
    MouseButtonDown,
    MouseButtonUp,
    MouseHorizontalWheel,
    MouseMove,
    MouseWheel,
    MoveWindow,
    PlaybackRecordedKeys,
    ReportCaretAnchor,
    ShowClipboardHistory,
    SnapWindow,
    StartRecordingKeys,
    StopRecordingKeys,
    ToggleRecordingKeys,
)
from .choosers import (
    CallableSource,
    Candidate,
    CandidatePreview,
    CandidateSource,
    ChooserAction,
    ChooserPage,
    ShowCandidates,
)
from .clipboard import ClipboardHistory
from .conditions import Focus, FocusCondition
from .keymap import Keymap
from .keys import InputContext, KeyCondition, KeyEvent, KeyTable
from .log import Console, getLogger
from .nodes import UINode
from .sources import (
    ActionsSource,
    ClipboardHistorySource,
    ClipboardToolsSource,
    DateTimeSnippet,
    KeyBindingsSource,
    MenuItemsSource,
    ShowClipboardSnippets,
    ShowClipboardTools,
    SnippetsSource,
    WindowControlsSource,
)
from .threaded import ThreadedAction
from .waiting import ActionCancelled, WaitTimeout

# The release of Keyhac whose API this is.
__version__ = "2.7.0"

__all__ = [
    "ActionCancelled", "ActionsSource", "ActivateApplication", "ActivateWindow", "CallableSource", "Candidate",
    "CandidatePreview", "CandidateSource", "ChooserAction", "ChooserPage", "ClipboardHistory",
    "ClipboardHistorySource", "ClipboardToolsSource", "Command", "CommandFailed", "Console", "DateTimeSnippet",
    "FillFailed", "Focus", "FocusCondition", "InputContext", "InputText", "KeyBindingsSource", "KeyCondition",
    "KeyEvent", "KeyTable", "Keymap", "LaunchApplication", "MenuItemsSource", "MouseButtonClick",
    "MouseButtonDown", "MouseButtonUp", "MouseHorizontalWheel", "MouseMove", "MouseWheel", "MoveWindow",
    "PlaybackRecordedKeys", "ReportCaretAnchor", "ShowCandidates", "ShowClipboardHistory",
    "ShowClipboardSnippets", "ShowClipboardTools", "SnapWindow", "SnippetsSource", "StaleElement",
    "StartRecordingKeys", "StopRecordingKeys", "ThreadedAction", "ToggleRecordingKeys", "UINode", "Unresponsive",
    "WaitTimeout", "WindowControlsSource", "__version__", "getLogger",
]  # fmt: skip
