from keyhac import ThreadedAction


class SignOff(ThreadedAction):
    """Ends the text in the focused editor with a greeting, and saves it."""

    def __init__(self, greeting: str) -> None:
        self.greeting = greeting

    def run(self) -> None:
        ui = self.ui
        editor = ui.wait(ui.focused, message="a focused control")
        editor.set_text(f"{editor.read_text()}\n{self.greeting}")
        ui.menu("File", "Save", until=ui.Front(title="[!*]*"))
        print("Signed and saved")
