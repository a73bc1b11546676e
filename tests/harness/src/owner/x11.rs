use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            AtomEnum, ConnectionExt as _, CreateWindowAux, EventMask, PropMode,
            SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent, WindowClass,
        },
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use super::{Client, Forms};
use crate::Result;

struct Holder(RustConnection);

pub(super) fn take(display: &str, class: &str) -> Result<Box<dyn Client>> {
    let (connection, screen) = RustConnection::connect(Some(display))?;
    let (window, root) = (connection.generate_id()?, connection.setup().roots[screen].root);
    connection.create_window(
        0,
        window,
        root,
        0,
        0,
        1,
        1,
        0,
        WindowClass::INPUT_ONLY,
        0,
        &CreateWindowAux::new(),
    )?;
    let names = format!("{class}\0{class}\0");
    connection.change_property8(
        PropMode::REPLACE,
        window,
        AtomEnum::WM_CLASS,
        AtomEnum::STRING,
        names.as_bytes(),
    )?;
    let holder = Holder(connection);
    holder.give_to(window)?;
    Ok(Box::new(holder))
}

impl Holder {
    fn atom(&self, name: &str) -> Result<u32> {
        Ok(self.0.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    fn give_to(&self, window: u32) -> Result<()> {
        Ok(self.0.set_selection_owner(window, self.atom("CLIPBOARD")?, CURRENT_TIME)?.check()?)
    }
}

impl Client for Holder {
    fn clear(&mut self) -> Result<()> {
        self.give_to(NONE)
    }

    fn answer(&mut self, forms: &Forms) -> Result<Vec<String>> {
        let (connection, mut asked) = (&self.0, Vec::new());
        while let Some(event) = connection.poll_for_event()? {
            let Event::SelectionRequest(request) = event else { continue };
            let SelectionRequestEvent { requestor, selection, target, time, mut property, .. } =
                request;
            let name = String::from_utf8(connection.get_atom_name(target)?.reply()?.name)?;
            let form = forms.iter().find(|form| form.0 == name);
            asked.extend((name != "TARGETS" || form.is_some()).then(|| name.clone()));
            match form {
                Some((_, None)) => continue,
                Some((_, Some(bytes))) => drop(connection.change_property8(
                    PropMode::REPLACE,
                    requestor,
                    property,
                    target,
                    bytes,
                )?),
                None if name == "TARGETS" => {
                    let atoms =
                        forms.iter().map(|form| self.atom(&form.0)).collect::<Result<Vec<_>>>()?;
                    connection.change_property32(
                        PropMode::REPLACE,
                        requestor,
                        property,
                        AtomEnum::ATOM,
                        &atoms,
                    )?;
                }
                None => property = NONE,
            }
            let response_type = SELECTION_NOTIFY_EVENT;
            let answer = SelectionNotifyEvent {
                response_type,
                sequence: 0,
                time,
                requestor,
                selection,
                target,
                property,
            };
            connection.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
            connection.flush()?;
        }
        Ok(asked)
    }
}
