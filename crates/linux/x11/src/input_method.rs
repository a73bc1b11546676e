//! IBus, Fcitx and their like, through XIM. Keys go to the input method, which commits text or
//! hands them back. We draw its unfinished text ourselves.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
    time::{Duration, Instant},
};

use deskhand_desktop::{Finding, SurfaceEvent};
use x11rb::{
    protocol::{
        Event,
        xproto::{ConnectionExt, KEY_PRESS_EVENT, KeyPressEvent, Window},
    },
    rust_connection::RustConnection,
};
use xim::{
    AHashMap, Attribute, AttributeName, Client as _, ClientCore, ClientError, ClientHandler,
    Feedback, ForwardEventFlag, InputStyle, Point, PreeditDrawStatus, Request, x11rb::X11rbClient,
};

use crate::X11;

/// An input method that is silent for this long has died or hangs, and we type without it.
const PATIENCE: Duration = Duration::from_millis(1500);

type Client = X11rbClient<Rc<RustConnection>>;
type Outcome = Result<(), ClientError>;

/// `None` while there is none to talk to. Each opening of the palette looks for one.
#[derive(Default)]
pub struct InputMethod(Option<(Client, Conversation)>);

struct Conversation {
    window: Window,
    /// The ids of the input method and of our context in it.
    ids: Option<(u16, u16)>,
    /// The foot of the caret on the root window; `None` while nothing is being typed.
    caret: Option<(i32, i32)>,
    preedit: Vec<char>,
    /// Keys sent since it last showed that it is alive, and when we give up on it.
    unanswered: Option<(Vec<KeyPressEvent>, Instant)>,
    said: Vec<Said>,
}

enum Said {
    Key(KeyPressEvent),
    Text(SurfaceEvent),
}

fn name() -> Option<String> {
    let name = std::env::var("XMODIFIERS").ok()?.strip_prefix("@im=")?.to_owned();
    (!name.is_empty() && name != "none").then_some(name)
}

impl X11 {
    pub fn move_input_method(&self, caret: Option<(i32, i32)>) {
        if caret.is_some() && self.input_method.borrow().0.is_none() {
            let conversation = Conversation {
                window: self.server.helper,
                ids: None,
                caret: None,
                preedit: Vec::new(),
                unanswered: None,
                said: Vec::new(),
            };
            self.input_method.borrow_mut().0 =
                self.find_input_method().map(|it| (it, conversation));
        }
        self.converse(|client, conversation| conversation.move_caret(client, caret));
    }

    /// Whether it has taken the key.
    pub fn forward_to_input_method(&self, key: &KeyPressEvent) -> bool {
        let forwarded = self.converse(|client, conversation| {
            let Some((method, context)) = conversation.ids.filter(|_| conversation.caret.is_some())
            else {
                return Ok(false);
            };
            client.forward_event(method, context, ForwardEventFlag::empty(), key)?;
            // A key that it swallows needs no answer, so we ask something that does.
            if conversation.unanswered.is_none() {
                client.get_im_values(method, &[AttributeName::QueryInputStyle])?;
            }
            let fresh = (Vec::new(), Instant::now() + PATIENCE);
            conversation.unanswered.get_or_insert(fresh).0.push(*key);
            Ok(true)
        });
        forwarded == Some(true)
    }

    /// Whether the event was part of the conversation.
    pub fn offer_to_input_method(&self, event: &Event) -> bool {
        self.converse(|client, conversation| client.filter_event(event, conversation)) == Some(true)
    }

    pub fn input_method_deadline(&self) -> Option<Instant> {
        Some(self.input_method.borrow().0.as_ref()?.1.unanswered.as_ref()?.1)
    }

    pub fn expire_input_method(&self) {
        if self.input_method_deadline().is_some_and(|deadline| deadline <= Instant::now()) {
            self.give_up_input_method("it does not answer");
        }
    }

    pub fn diagnose_input_method(&self) -> Finding {
        let Some(name) = name() else { return Finding::works("Input method", "none is set") };
        match self.find_input_method() {
            Some(_) => Finding::works("Input method", name),
            None => Finding::fails(
                "Input method",
                format!("XMODIFIERS names {name}, which is not serving XIM"),
                "Start it with XIM on, as in `ibus-daemon --xim`",
            ),
        }
    }

    fn find_input_method(&self) -> Option<Client> {
        let server = &self.server;
        let (connection, name) = (&server.connection, name()?);
        // One that has died is still listed, which is all that the crate looks at.
        let selection = connection.intern_atom(false, format!("@server={name}").as_bytes()).ok()?;
        let owner = connection.get_selection_owner(selection.reply().ok()?.atom).ok()?;
        (owner.reply().ok()?.owner != x11rb::NONE).then_some(())?;
        Client::init(connection.clone(), server.screen_number, Some(&name)).ok()
    }

    fn converse<T>(
        &self,
        turn: impl FnOnce(&mut Client, &mut Conversation) -> Result<T, ClientError>,
    ) -> Option<T> {
        let mut input_method = self.input_method.borrow_mut();
        let (client, conversation) = input_method.0.as_mut()?;
        // The crate panics on text in an encoding that it does not know.
        let outcome = catch_unwind(AssertUnwindSafe(|| turn(client, conversation)));
        let said = std::mem::take(&mut conversation.said);
        drop(input_method);
        for said in said {
            match said {
                Said::Key(key) => self.type_key(&key),
                Said::Text(event) => self.tell_palette(event),
            }
        }
        let outcome = outcome.unwrap_or(Err(ClientError::InvalidReply));
        outcome.inspect_err(|error| self.give_up_input_method(&error.to_string())).ok()
    }

    fn give_up_input_method(&self, cause: &str) {
        tracing::warn!("typing without the input method: {cause}");
        let Some((_, conversation)) = self.input_method.take().0 else { return };
        self.tell_palette(SurfaceEvent::Preedit { text: String::new(), caret: 0 });
        let keys = conversation.unanswered.into_iter().flat_map(|(keys, _)| keys);
        keys.filter(is_press).for_each(|key| self.type_key(&key));
    }
}

fn is_press(key: &KeyPressEvent) -> bool {
    key.response_type & 0x7f == KEY_PRESS_EVENT
}

impl Conversation {
    fn move_caret(&mut self, client: &mut Client, caret: Option<(i32, i32)>) -> Outcome {
        let before = std::mem::replace(&mut self.caret, caret);
        let Some((method, context)) = self.ids else { return Ok(()) };
        if caret.is_none() {
            self.preedit.clear();
            client.send_req(Request::ResetIc {
                input_method_id: method,
                input_context_id: context,
            })?;
            return client.unset_focus(method, context);
        }
        if before.is_none() {
            client.set_focus(method, context)?;
        }
        client.set_ic_values(method, context, self.spot(client))
    }

    /// Where its list of candidates goes. Our window lies at the root's corner.
    fn spot(&self, client: &Client) -> Vec<Attribute> {
        let (x, y) = self.caret.unwrap_or_default();
        let spot =
            client.build_ic_attributes().nested_list(AttributeName::PreeditAttributes, |it| {
                it.push(AttributeName::SpotLocation, Point { x: x as i16, y: y as i16 });
            });
        spot.build()
    }

    fn show_preedit(&mut self, caret: usize) {
        let caret = self.preedit.iter().take(caret).map(|character| character.len_utf8()).sum();
        let text = self.preedit.iter().collect();
        self.said.push(Said::Text(SurfaceEvent::Preedit { text, caret }));
    }
}

impl ClientHandler<Client> for Conversation {
    fn handle_connect(&mut self, client: &mut Client) -> Outcome {
        client.open("en_US")
    }

    fn handle_open(&mut self, client: &mut Client, method: u16) -> Outcome {
        let style = InputStyle::PREEDIT_CALLBACKS | InputStyle::STATUS_NOTHING;
        let attributes = (client.build_ic_attributes().push(AttributeName::InputStyle, style))
            .push(AttributeName::ClientWindow, self.window)
            .push(AttributeName::FocusWindow, self.window);
        client.create_ic(method, attributes.build())
    }

    fn handle_create_ic(&mut self, client: &mut Client, method: u16, context: u16) -> Outcome {
        self.ids = Some((method, context));
        let caret = self.caret.take();
        self.move_caret(client, caret)
    }

    fn handle_get_im_values(
        &mut self,
        _: &mut Client,
        _: u16,
        _: AHashMap<AttributeName, Vec<u8>>,
    ) -> Outcome {
        self.unanswered = None;
        Ok(())
    }

    fn handle_commit(&mut self, _: &mut Client, _: u16, _: u16, text: &str) -> Outcome {
        self.said.push(Said::Text(SurfaceEvent::Commit(text.into())));
        Ok(())
    }

    fn handle_forward_event(
        &mut self,
        _: &mut Client,
        _: u16,
        _: u16,
        _: ForwardEventFlag,
        key: KeyPressEvent,
    ) -> Outcome {
        self.said.extend(Some(key).filter(is_press).map(Said::Key));
        Ok(())
    }

    fn handle_preedit_draw(
        &mut self,
        _: &mut Client,
        _: u16,
        _: u16,
        caret: i32,
        first: i32,
        length: i32,
        _: PreeditDrawStatus,
        text: &str,
        _: Vec<Feedback>,
    ) -> Outcome {
        let bounded = |at: i32| (at.max(0) as usize).min(self.preedit.len());
        let changed = bounded(first)..bounded(first.saturating_add(length.max(0)));
        self.preedit.splice(changed, text.chars());
        self.show_preedit(caret.max(0) as usize);
        Ok(())
    }

    fn handle_preedit_done(&mut self, _: &mut Client, _: u16, _: u16) -> Outcome {
        self.preedit.clear();
        self.show_preedit(0);
        Ok(())
    }
}
