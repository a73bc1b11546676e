"""A config.py to start from. Copy it, with `extensions`, to ~/.config/deskhand/."""

from keyhac import (
    Command,
    DateTimeSnippet,
    Focus,
    InputText,
    Keymap,
    ShowClipboardSnippets,
    SnapWindow,
)


def configure(keymap: Keymap) -> None:
    import sign_off

    keymap.define_modifier("CapsLock", "User0")
    everywhere = keymap.define_keytable(focus_path_pattern="*")

    # Deskhand does these alone, without Python.
    everywhere["O-CapsLock"] = "Escape"
    everywhere["User0-A"] = "Home", "Shift-End"
    everywhere["User0-G"] = InputText("Kind regards")
    everywhere["User0-Left"] = SnapWindow("left", ratio=2 / 3)
    everywhere["User0-F"] = Command("ui.hints")
    everywhere["User0-M"] = Command("menu.search")
    everywhere["User0-V"] = ShowClipboardSnippets(
        [("📮", "Address", "1 Example Road"), ("🕒", "Today", DateTimeSnippet("%Y-%m-%d"))]
    )

    def type_title() -> None:
        if keymap.focus is not None:
            with keymap.get_input_context() as keys:
                keys.send_text(keymap.focus.window_title or "")

    everywhere["User0-T"] = type_title

    # It has a thread of its own, and Esc cancels it.
    everywhere["User0-S"] = sign_off.SignOff("Kind regards")

    def is_terminal(focus: Focus) -> bool:
        return (focus.app_name or "").lower() in ("foot", "kitty", "xterm")

    in_terminals = keymap.define_keytable(custom_condition_func=is_terminal)
    in_terminals["User0-C"] = "Ctrl-Shift-C"

    in_fields = keymap.define_keytable(focus_path_pattern="*/Edit(*)")
    in_fields["User0-Slash"] = InputText("# ")
