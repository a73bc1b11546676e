use std::{task::Wake, time::Duration};

use deskhand_desktop::{DeviceId, Error, KeyCode, Motion, PortEvent, Result, TextRoute};
use deskhand_key_engine::{Action, Binding, Held, Step, Table, Trigger};

use super::*;

const A: KeyCode = KeyCode(30);
const F1: KeyCode = KeyCode(59);

enum Input {
    Event(PortEvent),
    Wake,
    Loss,
    Panic,
}

/// Says what it is asked to do, and panics at a text.
struct ScriptedPort {
    input: mpsc::Receiver<Input>,
    bell: Arc<Bell>,
    calls: mpsc::Sender<String>,
}

struct Bell(mpsc::Sender<Input>);

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        let _ended = self.0.send(Input::Wake);
    }
}

impl KeyPort for ScriptedPort {
    fn waker(&self) -> Waker {
        self.bell.clone().into()
    }

    fn open(&mut self, _: Wishes) -> Result<()> {
        self.calls.send("open".into()).map_err(|error| Error::Failed(error.to_string()))
    }

    fn close(&mut self) {
        let _test_over = self.calls.send("close".into());
    }

    fn release_all(&mut self) {
        self.calls.send("release all".into()).unwrap();
    }

    fn wait(&mut self, timeout: Option<Duration>, input: &mut Vec<PortEvent>) -> Result<()> {
        match self.input.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
            Ok(Input::Event(event)) => input.push(event),
            Ok(Input::Loss) => return Err(Error::Failed("cut off".into())),
            Ok(Input::Panic) => panic!("a fault"),
            _ => {}
        }
        Ok(())
    }

    fn send(&mut self, output: Output) {
        if output != Output::Aborted {
            self.calls.send(format!("{output:?}")).unwrap();
        }
    }

    fn has_room(&self) -> bool {
        true
    }

    fn start_text(&mut self, _: &Arc<str>, _: bool) -> TextRoute {
        panic!("a fault")
    }
}

struct Rig {
    thread: KeyThread,
    input: mpsc::Sender<Input>,
    calls: mpsc::Receiver<String>,
}

impl Rig {
    /// F1 types a text.
    fn start() -> Self {
        let ((input, events), (said, calls)) = (mpsc::channel(), mpsc::channel());
        let port = ScriptedPort { input: events, bell: Bell(input.clone()).into(), calls: said };
        let (thread, _reports) = KeyThread::start(Box::new(port)).unwrap();
        let trigger = Trigger::parse_all("F1", Held::NONE).unwrap().remove(0);
        let bindings =
            vec![Binding { trigger, action: Action::Steps([Step::Text("x".into())].into()) }];
        let rules =
            Rules { tables: vec![Table { bindings, ..Table::default() }], ..Rules::default() };
        let wishes = Wishes { is_ignored: Arc::new(|_| false), watches_pointers: false };
        thread.send(Order::Configure(rules.into(), wishes));
        thread.send(Order::Presence(Presence::Here));
        let rig = Self { thread, input, calls };
        rig.expect("open");
        rig
    }

    fn key(&self, code: KeyCode, motion: Motion) {
        self.input.send(Input::Event(PortEvent::Key(DeviceId(1), code, motion))).unwrap();
    }

    #[track_caller]
    fn expect(&self, call: &str) {
        assert_eq!(self.calls.recv_timeout(Duration::from_secs(20)).as_deref(), Ok(call));
    }

    #[track_caller]
    fn passes(&self, code: KeyCode, motion: Motion) {
        self.key(code, motion);
        self.expect(&format!("{:?}", Output::Key(code, motion)));
    }
}

#[test]
fn a_panic_releases_all_and_passes_the_event_on() {
    let rig = Rig::start();
    rig.passes(A, Motion::Press);
    rig.key(F1, Motion::Press);
    rig.expect("release all");
    rig.expect(&format!("{:?}", Output::Key(F1, Motion::Press)));
    rig.passes(F1, Motion::Release);
    rig.passes(A, Motion::Press);
}

#[test]
fn another_login_gets_the_keyboards_until_the_user_is_back() {
    let rig = Rig::start();
    rig.passes(A, Motion::Press);
    rig.thread.send(Order::Presence(Presence::Away));
    rig.expect(&format!("{:?}", Output::Key(A, Motion::Release)));
    rig.expect("close");
    rig.thread.send(Order::Presence(Presence::Here));
    rig.expect("open");
    rig.passes(A, Motion::Press);
}

#[test]
fn a_port_that_is_lost_or_panics_is_opened_again() {
    let rig = Rig::start();
    for mishap in [Input::Loss, Input::Panic] {
        rig.input.send(mishap).unwrap();
        rig.expect("close");
        rig.expect("open");
        rig.passes(A, Motion::Press);
        rig.passes(A, Motion::Release);
    }
}

#[test]
fn a_pause_outlasts_a_lock() {
    let rig = Rig::start();
    rig.thread.send(Order::Control(Control::Pause));
    rig.expect("close");
    rig.thread.send(Order::Presence(Presence::Locked));
    rig.thread.send(Order::Presence(Presence::Here));
    let Rig { thread, calls, .. } = rig;
    drop(thread);
    assert_eq!(Vec::from_iter(calls), ["close"]);
}
