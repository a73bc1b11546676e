//! Changes on an X11 screen, through the DAMAGE extension.

use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        damage::{ConnectionExt, ReportLevel},
    },
};

use super::Outcome;

pub fn watch(display: &str, changed: impl Fn(u32)) -> Outcome {
    let (connection, screen) = x11rb::connect(Some(display))?;
    connection.damage_query_version(1, 1)?.reply()?;
    let root = connection.setup().roots[screen].root;
    connection
        .damage_create(connection.generate_id()?, root, ReportLevel::RAW_RECTANGLES)?
        .check()?;
    loop {
        if let Event::DamageNotify(damage) = connection.wait_for_event()? {
            changed(u32::from(damage.area.width) * u32::from(damage.area.height));
        }
    }
}
