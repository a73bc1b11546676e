//! Parked windows wait on a desktop of their own, which we add after the user's. Moving them off
//! screen fails, as window managers keep a strip in view.
//!
//! A marker on the root names that desktop, and one on a window says that we have iconified it, so
//! that any later run can undo it all.

use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, Window};

use super::barrier::Barrier;
use crate::{
    server::{Server, XResult},
    windows::{FROM_PAGER, ICONIC_STATE},
};

const NO_DESKTOP: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Lot {
    /// `None` if the window manager would not add one. Windows are then iconified, which is slower.
    pub desktop: Option<u32>,
    /// The user's desktop, on which windows are arranged.
    pub home: u32,
}

impl Lot {
    pub fn left_behind(server: &Server) -> XResult<Option<Self>> {
        let marker = server.ask(server.root, server.atoms._DESKHAND_PARKING)?.numbers();
        let lot = |&[desktop, home]: &[u32; 2]| Self {
            desktop: Some(desktop).filter(|it| *it != NO_DESKTOP),
            home,
        };
        Ok(marker.first_chunk().map(lot))
    }

    /// `home` is the current desktop, unless one is given that exists.
    pub fn make(server: &Server, barrier: &mut Barrier, home: Option<u32>) -> XResult<Self> {
        let (root, atoms) = (server.root, &server.atoms);
        let number = |name| server.ask(root, name).map(|it| it.number().unwrap_or(0));
        let (count, current) =
            (number(atoms._NET_NUMBER_OF_DESKTOPS)?, number(atoms._NET_CURRENT_DESKTOP)?);
        server.ask_manager(
            root,
            atoms._NET_NUMBER_OF_DESKTOPS,
            [count.saturating_add(1), 0, 0, 0, 0],
        )?;
        barrier.wait(server)?;
        let desktop = Some(count).filter(|_| count > 0);
        let is_made = number(atoms._NET_NUMBER_OF_DESKTOPS)? > count;
        let lot = Self {
            desktop: desktop.filter(|_| is_made),
            home: home.filter(|it| *it < count).unwrap_or(current),
        };
        let marker = [lot.desktop.unwrap_or(NO_DESKTOP), lot.home];
        server.set_numbers(root, atoms._DESKHAND_PARKING, AtomEnum::CARDINAL, &marker)?;
        Ok(lot)
    }

    /// Only the last desktop can go, so those that the user has added since move up by one.
    pub fn remove(self, server: &Server, windows: impl Iterator<Item = Window>) -> XResult<()> {
        let (root, atoms) = (server.root, &server.atoms);
        let count = server.ask(root, atoms._NET_NUMBER_OF_DESKTOPS)?.number().unwrap_or(0);
        if let Some(own) = self.desktop.filter(|own| *own < count) {
            let windows = windows.map(|window| (window, atoms._NET_WM_DESKTOP));
            for (window, name) in windows.chain([(root, atoms._NET_CURRENT_DESKTOP)]) {
                let desktop = server.ask(window, name)?.number();
                if let Some(later) = desktop.filter(|it| (own + 1..count).contains(it)) {
                    server.ask_manager(window, name, [later - 1, 0, 0, 0, 0])?;
                }
            }
            server.ask_manager(root, atoms._NET_NUMBER_OF_DESKTOPS, [count - 1, 0, 0, 0, 0])?;
        }
        server.connection.delete_property(root, atoms._DESKHAND_PARKING)?;
        Ok(())
    }

    pub fn park(self, server: &Server, window: Window) -> XResult<()> {
        let atoms = &server.atoms;
        let Some(desktop) = self.desktop else {
            server.set_numbers(window, atoms._DESKHAND_PARKING, AtomEnum::CARDINAL, &[1])?;
            return server.ask_manager(window, atoms.WM_CHANGE_STATE, [ICONIC_STATE, 0, 0, 0, 0]);
        };
        send(server, window, desktop)
    }

    /// A window that the user has minimized stays so.
    pub fn unpark(self, server: &Server, window: Window) -> XResult<()> {
        if self.desktop.is_some() {
            return self.bring_home(server, window);
        }
        server.connection.map_window(window)?;
        server.connection.delete_property(window, server.atoms._DESKHAND_PARKING)?;
        Ok(())
    }

    pub fn bring_home(self, server: &Server, window: Window) -> XResult<()> {
        send(server, window, self.home)
    }
}

pub fn send(server: &Server, window: Window, desktop: u32) -> XResult<()> {
    server.ask_manager(window, server.atoms._NET_WM_DESKTOP, [desktop, FROM_PAGER, 0, 0, 0])
}

/// Goes past ours. False if there is no other desktop that way.
pub fn step_desktop(server: &Server, step: isize) -> XResult<bool> {
    let (root, atoms) = (server.root, &server.atoms);
    let (count, current) = (
        server.ask(root, atoms._NET_NUMBER_OF_DESKTOPS)?,
        server.ask(root, atoms._NET_CURRENT_DESKTOP)?,
    );
    let (count, lot) =
        (count.number().unwrap_or(0), Lot::left_behind(server)?.and_then(|lot| lot.desktop));
    let mut onward =
        std::iter::successors(current.number(), |it| it.checked_add_signed(step as i32)).skip(1);
    let Some(next) = onward.find(|it| Some(*it) != lot).filter(|it| *it < count) else {
        return Ok(false);
    };
    server.request(root, atoms._NET_CURRENT_DESKTOP, [next, 0, 0, 0, 0]).map(|()| true)
}
