//! Giving the keyboard back: what the watchdog does, and `deskhand recover`.

use std::{io, path::Path};

use deskhand_kernel::watchdog::{Cause, Duty, Post, Rescue};

use crate::{Shell, variable};

/// `report` is told each time why the keyboard was given back. `free_windows` is called whenever the
/// daemon has lost the display.
pub fn serve_as_watchdog(
    post: Post,
    report: impl Fn(&str),
    free_windows: impl Fn(),
) -> io::Result<()> {
    post.serve(|rescue| {
        let took_away = carry_out(rescue);
        let (is_silent, is_keys) = (
            rescue.cause == Cause::Silence,
            matches!(rescue.duty, Duty::X11Keys { .. } | Duty::WaylandKeys),
        );
        let why = match (is_keys, is_silent) {
            (true, true) => "the key thread left input unanswered for a second",
            (true, false) => "Deskhand ended while it held it",
            (false, true) if took_away => "the palette or a hotkey left input unanswered",
            (false, _) => return took_away,
        };
        report(why);
        if !is_keys {
            free_windows();
        }
        took_away
    })?;
    free_windows();
    free_shortcuts();
    Ok(())
}

fn carry_out(rescue: &Rescue<'_>) -> bool {
    let is_silent = rescue.cause == Cause::Silence;
    match (rescue.duty, rescue.inputs) {
        (Duty::X11Keys { display, spare_keycodes }, [connection]) => {
            rescue.cut(connection);
            deskhand_x11::release_keys(display, spare_keycodes);
        }
        (Duty::WaylandKeys, [own, connection, keyboards @ ..]) => {
            rescue.cut(connection);
            deskhand_evdev::take_back(own, keyboards);
        }
        (Duty::X11Palette { display, is_open, arranges }, [connection])
            if is_silent
                && (*is_open
                    || deskhand_x11::is_keyboard_held(display)
                    || *arranges && rescue.stays_silent())
                && rescue.is_still_silent() =>
        {
            rescue.cut(connection);
        }
        (Duty::WaylandPalette { is_open, arranges, sway }, inputs) => {
            let free = |unbinds| {
                if let Some((socket, unbinding)) = sway {
                    deskhand_wayland::free_sway(socket, if unbinds { unbinding } else { "" });
                }
            };
            free(!is_silent);
            let is_in_the_way = is_silent && (*is_open || *arranges && rescue.stays_silent());
            let Some(connection) = inputs.first().filter(|_| is_in_the_way) else { return false };
            rescue.cut(connection);
            free(*arranges);
        }
        _ => return false,
    }
    true
}

/// KDE's outlive the program that asked for them.
fn free_shortcuts() {
    if Shell::of_session() == Some(Shell::Kde) {
        deskhand_wayland::free_kde();
    }
}

/// Undoes what a daemon can leave behind if its watchdog died with it.
pub fn free_keys() {
    free_shortcuts();
    match (variable("WAYLAND_DISPLAY"), variable("SWAYSOCK"), variable("DISPLAY")) {
        (Some(_), Some(socket), _) => deskhand_wayland::free_sway(Path::new(&socket), ""),
        (None, _, Some(display)) => deskhand_x11::release_keys(&display, &[]),
        _ => {}
    }
}
