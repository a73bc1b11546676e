//! Changes on an X11 screen, through the DAMAGE extension.

use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        damage::{ConnectionExt, ReportLevel},
        xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask},
    },
};

use super::Outcome;

pub fn watch(display: &str, changed: impl Fn(u32), moved: impl Fn()) -> Outcome {
    let (connection, screen) = x11rb::connect(Some(display))?;
    connection.damage_query_version(1, 1)?.reply()?;
    let root = connection.setup().roots[screen].root;
    connection
        .damage_create(connection.generate_id()?, root, ReportLevel::RAW_RECTANGLES)?
        .check()?;
    connection
        .change_window_attributes(
            root,
            &ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY),
        )?
        .check()?;
    loop {
        match connection.wait_for_event()? {
            Event::DamageNotify(damage) => {
                changed(u32::from(damage.area.width) * u32::from(damage.area.height))
            }
            // Programs have tiny windows for their own ends.
            Event::ConfigureNotify(frame) if frame.width > 100 => moved(),
            _ => {}
        }
    }
}
