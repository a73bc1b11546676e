//! The services of the session bus, played by stand-ins on a real, private bus.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering},
        mpsc,
    },
};

use deskhand_desktop::{Launch, Look};
use deskhand_harness::{Session, wait_for, wait_for_eq};
use zbus::{
    blocking::{Connection, connection::Builder},
    interface,
    object_server::{Interface, SignalEmitter},
    zvariant::{ObjectPath, OwnedValue},
};

type Calls = Arc<Mutex<Vec<String>>>;

fn serve(session: &Session, name: &str, path: &str, service: impl Interface) -> Connection {
    let bus = Builder::address(session.var("DBUS_SESSION_BUS_ADDRESS").as_str());
    bus.and_then(|bus| bus.name(name)?.serve_at(path, service)?.build()).expect("a service")
}

fn ours(session: &Session) -> deskhand_freedesktop::Session {
    deskhand_freedesktop::Session::new(session.vars())
}

fn launch_only_app(session: &Session) {
    let applications = ours(session).applications();
    let launch = Launch { app: applications.scan().remove(0), ..Launch::default() };
    assert_eq!(applications.launch(&launch), Ok(()));
}

struct Portal(Arc<AtomicU32>);

#[interface(name = "org.freedesktop.portal.Settings")]
impl Portal {
    fn read_all(&self, _namespaces: Vec<String>) -> HashMap<String, HashMap<String, OwnedValue>> {
        let scheme = ("color-scheme".into(), self.0.load(Ordering::SeqCst).into());
        [("org.freedesktop.appearance".into(), [scheme].into())].into()
    }
}

#[test]
fn the_portals_colour_scheme_wins_and_is_followed() {
    let (session, scheme) = (Session::bus_only(), Arc::new(AtomicU32::new(1)));
    session.set_look("Papirus", false);
    let path = "/org/freedesktop/portal/desktop";
    let portal = serve(&session, "org.freedesktop.portal.Desktop", path, Portal(scheme.clone()));
    let (changed, looks) = mpsc::channel();
    let _watch = ours(&session).appearance().watch(Box::new(move |look| drop(changed.send(look))));
    let look = |dark| {
        Some(Look { dark: Some(dark), icon_theme: Some("Papirus".into()), ..Look::default() })
    };
    wait_for_eq(|| looks.try_recv().ok(), look(true));

    scheme.store(2, Ordering::SeqCst);
    let news = ("org.freedesktop.appearance", "color-scheme", OwnedValue::from(2u32));
    portal
        .emit_signal(None::<&str>, path, "org.freedesktop.portal.Settings", "SettingChanged", &news)
        .unwrap();
    wait_for_eq(|| looks.try_recv().ok(), look(false));
}

struct Systemd(Calls);
type Properties = Vec<(String, OwnedValue)>;

#[interface(name = "org.freedesktop.systemd1.Manager")]
impl Systemd {
    async fn start_transient_unit(
        &self,
        unit: String,
        _mode: String,
        _properties: Properties,
        _others: Vec<(String, Properties)>,
        #[zbus(signal_emitter)] emitter: SignalEmitter<'_>,
    ) -> zbus::fdo::Result<ObjectPath<'static>> {
        let job = ObjectPath::from_static_str_unchecked("/job/1");
        self.0.lock().expect("the calls").push(unit.clone());
        emitter
            .emit("org.freedesktop.systemd1.Manager", "JobRemoved", &(1u32, &job, unit, "done"))
            .await?;
        Ok(job)
    }
}

#[test]
fn under_systemd_each_app_gets_a_scope() {
    let (session, calls) = (Session::bus_only(), Calls::default());
    let _systemd = serve(
        &session,
        "org.freedesktop.systemd1",
        "/org/freedesktop/systemd1",
        Systemd(calls.clone()),
    );
    let app = session.install_app("my-app", "Mine");
    launch_only_app(&session);
    app.wait_for_launch();
    assert!(calls.lock().unwrap()[0].starts_with(r"app-deskhand-my\x2dapp-"));
}

struct Application(Calls);

#[interface(name = "org.freedesktop.Application")]
impl Application {
    fn activate(&self, _platform: HashMap<String, OwnedValue>) {
        self.0.lock().expect("the calls").push("Activate".into());
    }
}

#[test]
fn an_activatable_app_needs_no_command_line() {
    let (session, calls) = (Session::bus_only(), Calls::default());
    let _app =
        serve(&session, "org.example.My-App", "/org/example/My_App", Application(calls.clone()));
    session.install_app_with("org.example.My-App", "Mine", "DBusActivatable=true\nExec=");
    launch_only_app(&session);
    assert_eq!(*calls.lock().unwrap(), ["Activate"]);
}

struct FileManager(Calls);

#[interface(name = "org.freedesktop.FileManager1")]
impl FileManager {
    fn show_items(&self, uris: Vec<String>, _startup_id: String) {
        self.0.lock().expect("the calls").extend(uris);
    }
}

#[test]
fn a_file_is_revealed_by_its_uri() {
    let (session, calls) = (Session::bus_only(), Calls::default());
    let name = "org.freedesktop.FileManager1";
    let _files = serve(&session, name, "/org/freedesktop/FileManager1", FileManager(calls.clone()));
    ours(&session).applications().reveal(&session.write("a #b.txt", "")).unwrap();
    assert!(wait_for("the call", || calls.lock().unwrap().pop()).ends_with("/home/a%20%23b.txt"));
}
