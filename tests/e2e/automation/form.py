"""A form in GTK 3, GTK 4 or Qt. It prints what is done in it."""

import sys

toolkit = sys.argv[1]


def say(*values):
    print(*values, flush=True)


def run_gtk():
    import gi

    gi.require_version("Gtk", toolkit)
    from gi.repository import Gio, Gtk

    def add(box, child):
        (box.append if toolkit == "4.0" else box.add)(child)

    def activate(app):
        window = Gtk.ApplicationWindow(application=app, title="Order", show_menubar=True)
        box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8, margin_start=20, margin_end=20)
        note, name, gift = Gtk.Entry(), Gtk.Entry(text="old"), Gtk.CheckButton(label="Gift")
        secret = Gtk.PasswordEntry() if toolkit == "4.0" else Gtk.Entry(visibility=False)
        for title, field in [("_Note", note), ("_Customer", name), ("_Secret", secret)]:
            label = Gtk.Label(label=title, use_underline=True, mnemonic_widget=field)
            add(box, label)
            add(box, field)
        send = Gtk.Button(label="Send")
        send.connect("clicked", lambda _: say(name.get_text(), secret.get_text(), gift.get_active()))
        for control in [gift, send, Gtk.Button(label="Closed", sensitive=False)]:
            add(box, control)
        for action in ["export", "burn"]:
            made = Gio.SimpleAction(name=action, enabled=action == "export")
            made.connect("activate", lambda made, _: say(made.get_name()))
            window.add_action(made)
        if toolkit == "4.0":
            window.set_child(box)
        else:
            window.add(box)
            window.show_all()
        window.present()

    def start(app):
        bar, file = Gio.Menu(), Gio.Menu()
        file.append("_Export", "win.export")
        file.append("Burn", "win.burn")
        bar.append_submenu("_File", file)
        app.set_menubar(bar)

    app = Gtk.Application(application_id="test.Form")
    app.connect("startup", start)
    app.connect("activate", activate)
    app.run()


def run_qt():
    from PyQt5 import QtWidgets as Qt

    app, window = Qt.QApplication([]), Qt.QMainWindow(windowTitle="Order")
    window.setCentralWidget(Qt.QWidget())
    form = Qt.QFormLayout(window.centralWidget())
    name, secret = Qt.QLineEdit("old"), Qt.QLineEdit(echoMode=Qt.QLineEdit.Password)
    for title, field in [("&Note", Qt.QLineEdit()), ("&Customer", name), ("&Secret", secret)]:
        form.addRow(title, field)
    gift, send = Qt.QCheckBox("Gift"), Qt.QPushButton("Send")
    send.clicked.connect(lambda: say(name.text(), secret.text(), gift.isChecked()))
    for control in [gift, send, Qt.QPushButton("Closed", enabled=False)]:
        form.addRow(control)
    file = window.menuBar().addMenu("&File")
    file.addAction("&Export", lambda: say("export"))
    file.addAction("Burn").setEnabled(False)
    window.show()
    app.exec()


run_qt() if toolkit == "qt" else run_gtk()
