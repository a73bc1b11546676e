//! The monitors, and what docks leave of each. `_NET_WORKAREA` is one box for them all.

use deskhand_desktop::{Direction, Monitor, Rect};
use x11rb::protocol::{
    randr::{ConnectionExt as _, MonitorInfo},
    xproto::{AtomEnum, ConnectionExt as _},
};

use crate::{
    monitors::{rect, scale_in, usable_part},
    server::{Server, XResult},
};

/// In units of four bytes. Maker, model and serial are all in an EDID's first block.
const EDID_BLOCK: u32 = 32;

/// A strip that a dock keeps for itself, measured from an edge of all the monitors together.
#[derive(Clone, PartialEq)]
pub struct Strut {
    side: Direction,
    depth: i32,
    span: (i32, i32),
}

impl Strut {
    /// From either property: four depths, then in the newer one where each strip starts and ends.
    pub fn all(numbers: &[u32]) -> Vec<Self> {
        let number = |at: usize| numbers.get(at).map(|it| (*it).min(i16::MAX as u32) as i32);
        let struts = Direction::ALL.into_iter().enumerate().filter_map(|(at, side)| {
            let span = number(4 + 2 * at).zip(number(5 + 2 * at)).filter(|(from, to)| from < to);
            Some(Self {
                side,
                depth: number(at).filter(|it| *it > 0)?,
                span: span.unwrap_or((0, i16::MAX.into())),
            })
        });
        struts.collect()
    }

    /// One that would take most of `area` only passes over it, to a dock on the next monitor.
    fn cut(&self, area: Rect, whole: Rect) -> Rect {
        let (mut left, mut top, mut right, mut bottom) =
            (area.x, area.y, area.right(), area.bottom());
        let (from, to) = if self.side.is_horizontal() { (top, bottom) } else { (left, right) };
        match self.side {
            _ if self.span.1 < from || self.span.0 >= to => {}
            Direction::Left => left = left.max(self.depth),
            Direction::Right => right = right.min(whole.right() - self.depth),
            Direction::Up => top = top.max(self.depth),
            Direction::Down => bottom = bottom.min(whole.bottom() - self.depth),
        }
        Some(Rect::from_edges(left, top, right, bottom))
            .filter(|it| it.area() * 2 > area.area())
            .unwrap_or(area)
    }
}

pub fn read<'a>(
    server: &Server,
    struts: impl Iterator<Item = &'a Strut> + Clone,
) -> XResult<Vec<Monitor>> {
    let (connection, root) = (&server.connection, server.root);
    let whole = connection.get_geometry(root)?.reply()?;
    let whole = rect(0, 0, whole.width, whole.height);
    let scale = scale_in(&server.ask(root, AtomEnum::RESOURCE_MANAGER)?.text());
    let shared_area = server.ask(root, server.atoms._NET_WORKAREA)?.numbers();
    let mut found =
        match connection.randr_get_monitors(root, true).ok().and_then(|it| it.reply().ok()) {
            Some(reply) => reply.monitors,
            None => vec![MonitorInfo {
                width: whole.width as u16,
                height: whole.height as u16,
                ..Default::default()
            }],
        };
    // A mirror, or a smaller picture within a larger, is no second place for windows.
    found
        .sort_by_key(|it| (!it.primary, std::cmp::Reverse(rect(0, 0, it.width, it.height).area())));
    let mut distinct: Vec<(MonitorInfo, Rect)> = Vec::new();
    for monitor in found {
        let frame = rect(monitor.x, monitor.y, monitor.width, monitor.height);
        let mirrors = |other: &Rect| other.holds(frame.centre()) || frame.holds(other.centre());
        if !frame.is_empty() && !distinct.iter().any(|(_, other)| mirrors(other)) {
            distinct.push((monitor, frame));
        }
    }
    let names: Vec<_> = distinct.iter().map(|(monitor, _)| names_of(server, monitor)).collect();
    let monitors = distinct.iter().zip(Monitor::ids(&names)).zip(&names).map(
        |(((monitor, frame), id), (_, connector))| {
            // A shell that is its own panel has no window to carry a strut.
            let free =
                usable_part(*frame, shared_area.first_chunk().filter(|_| distinct.len() == 1));
            let work_area = struts.clone().fold(free, |area, strut| strut.cut(area, whole));
            Monitor {
                id,
                connector: connector.as_str().into(),
                frame: *frame,
                work_area,
                scale,
                is_primary: monitor.primary,
                is_away: false,
            }
        },
    );
    Ok(monitors.collect())
}

/// What its EDID says it is, and its connector.
fn names_of(server: &Server, monitor: &MonitorInfo) -> (Option<String>, String) {
    let connection = &server.connection;
    let edid = monitor.outputs.first().and_then(|output| {
        let asked = connection.randr_get_output_property(
            *output,
            server.atoms.EDID,
            AtomEnum::ANY,
            0,
            EDID_BLOCK,
            false,
            false,
        );
        asked.ok()?.reply().ok()
    });
    let connector = connection
        .get_atom_name(monitor.name)
        .ok()
        .and_then(|it| it.reply().ok())
        .unwrap_or_default();
    (edid.and_then(|edid| identity(&edid.data)), String::from_utf8_lossy(&connector.name).into())
}

/// The maker, the product and the serial number, then the serial as text, where makers put it now.
fn identity(edid: &[u8]) -> Option<String> {
    let numbers: String = edid.get(8..16)?.iter().map(|byte| format!("{byte:02x}")).collect();
    let descriptors = edid.get(54..126)?.chunks(18);
    let serial = descriptors.filter_map(|it| it.strip_prefix(&[0, 0, 0, 0xff, 0])).flatten();
    Some(
        numbers
            + &serial
                .filter(|it| it.is_ascii_alphanumeric())
                .map(|it| char::from(*it))
                .collect::<String>(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strut_takes_room_only_from_the_monitor_that_its_dock_is_on() {
        let (small, large, whole) =
            (rect(0, 0, 1280, 800), rect(1280, 0, 1920, 1080), rect(0, 0, 3200, 1080));
        let free = |numbers: &[u32]| {
            [small, large]
                .map(|it| Strut::all(numbers).iter().fold(it, |it, strut| strut.cut(it, whole)))
        };
        assert_eq!(
            free(&[0, 0, 0, 310, 0, 0, 0, 0, 0, 0, 0, 1279]),
            [rect(0, 0, 1280, 770), large]
        );
        assert_eq!(
            free(&[1330, 0, 0, 0, 0, 1079, 0, 0, 0, 0, 0, 0]),
            [small, rect(1330, 0, 1870, 1080)]
        );
        assert_eq!(
            free(&[0, u32::MAX, 24, 0]),
            [rect(0, 24, 1280, 776), rect(1280, 24, 1920, 1056)]
        );
    }

    #[test]
    fn twins_are_told_apart_by_serial_or_else_by_connector() {
        let mut edid = [0; 128];
        edid[8..12].copy_from_slice(&[0x10, 0xac, 0x41, 0xa0]);
        let plain = identity(&edid);
        edid[72..82].copy_from_slice(b"\0\0\0\xff\0AB12\n");
        let names = [
            (plain.clone(), "DP-1"),
            (plain, "DP-2"),
            (identity(&edid), "DP-3"),
            (identity(&[]), "DP-4"),
        ];
        let ids = Monitor::ids(&names.map(|(model, connector)| (model, connector.into())));
        assert_eq!(ids, ["DP-1", "DP-2", "10ac41a000000000AB12", "DP-4"].map(Into::into));
    }
}
