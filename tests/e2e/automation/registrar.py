"""Stands in for a panel that shows apps' menus."""

from gi.repository import Gio, GLib

NAME = "com.canonical.AppMenu.Registrar"
INTERFACE = f"""<node><interface name="{NAME}">
<method name="RegisterWindow"><arg type="u"/><arg type="o"/></method>
<method name="GetMenuForWindow"><arg type="u"/><arg type="s" direction="out"/><arg type="o" direction="out"/></method>
</interface></node>"""
bus, menus = Gio.bus_get_sync(Gio.BusType.SESSION), {}


def answer(_bus, sender, _path, _interface, method, arguments, call):
    if method == "RegisterWindow":
        menus[arguments[0]] = sender, arguments[1]
        print("registered", flush=True)
        call.return_value(None)
    else:
        call.return_value(GLib.Variant("(so)", menus.get(arguments[0], ("", "/"))))


path = "/" + NAME.replace(".", "/")
bus.register_object(path, Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], answer)
Gio.bus_own_name_on_connection(bus, NAME, 0, None, None)
GLib.MainLoop().run()
