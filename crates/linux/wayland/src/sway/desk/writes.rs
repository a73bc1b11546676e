//! The commands that place, show, focus and park. Those of one message appear on screen together.

use std::time::Instant;

use deskhand_desktop::{
    Manner, Monitor, Point, Purpose, Rect, Result, Whereabouts, WindowId, WindowState, Write,
};

use super::{Desk, PARKING};
use crate::sway::Sway;

const BORDERS: [&str; 4] = ["none", "normal", "pixel", "csd"];

/// sway's commands have no escape for a quote, and a name with both kinds loses one.
fn quoted(name: &str) -> String {
    let name = name.replace('\\', "");
    if name.contains('"') { format!("'{}'", name.replace('\'', "")) } else { format!("\"{name}\"") }
}

pub fn going_to(output: &str, workspace: &str) -> String {
    format!(
        "focus output {}; workspace --no-auto-back-and-forth {};",
        quoted(output),
        quoted(workspace)
    )
}

fn moving_to(workspace: &str) -> String {
    format!("move --no-auto-back-and-forth container to workspace {}", quoted(workspace))
}

impl Sway {
    pub fn write(&mut self, writes: &[Write]) -> Result<()> {
        let Some(desk) = &mut self.desk else { return Ok(()) };
        // Focusing a window beside a fullscreen one would end its being so.
        let is_fullscreen =
            |id: &WindowId| desk.known.get(&id.0).is_some_and(|it| it.client.is_fullscreen);
        let mut writes: Vec<_> = writes.iter().collect();
        writes.sort_by_key(|write| !matches!(write, Write::Park(id) if is_fullscreen(id)));
        let commands: String = writes.into_iter().filter_map(|write| desk.command(write)).collect();
        // sway goes on past a window that has closed.
        self.requests.run(&commands)
    }

    pub fn give_back(&mut self, manners: &[(WindowId, Manner)]) -> Result<()> {
        if self.desk.take_if(|desk| desk.purpose <= Purpose::Moving).is_some() {
            return Ok(());
        }
        let survey = self.survey()?;
        let Some(desk) = self.desk.take() else { return Ok(()) };
        let mut commands = String::new();
        for client in &survey.clients {
            let mut steps = Vec::new();
            if client.whereabouts == Whereabouts::Parked {
                let monitor = Monitor::holding(&survey.monitors, client.frame).unwrap_or(0);
                let home =
                    desk.monitors.get(monitor).and_then(|(_, output)| desk.homes.get(output));
                steps.extend(home.map(|home| moving_to(home)));
            }
            if let Some((_, Manner { is_tiled, border, workspace, .. })) =
                manners.iter().find(|(id, _)| *id == client.id)
            {
                steps.extend(
                    workspace
                        .as_deref()
                        .filter(|it| {
                            client.whereabouts != Whereabouts::Minimized
                                && client.manner.workspace.as_deref() != Some(it)
                        })
                        .map(moving_to),
                );
                // Tiling it would bring it out of the scratchpad.
                steps.extend(
                    (*is_tiled && client.whereabouts != Whereabouts::Minimized)
                        .then(|| "floating disable".into()),
                );
                let border = border.as_ref().filter(|(style, _)| BORDERS.contains(&style.as_str()));
                steps.extend(border.map(|(style, width)| match style.as_str() {
                    "normal" | "pixel" => format!("border {style} {width}"),
                    _ => format!("border {style}"),
                }));
            }
            commands.extend(steps.iter().map(|step| format!("[con_id={}] {step};", client.id.0)));
        }
        self.requests.run(&(commands + "nop"))
    }
}

impl Desk {
    fn command(&mut self, write: &Write) -> Option<String> {
        let output =
            |id: &str| self.monitors.iter().find(|(it, _)| *it.id == *id).map(|(_, name)| name);
        let (window, steps) = match write {
            Write::Detach(_) | Write::SetState(_, WindowState::Maximized, _) => return None,
            Write::SetState(window, WindowState::Minimized, _) => {
                (window, vec!["move scratchpad".into()])
            }
            Write::SetState(window, state, is_on) => {
                let known = self.known.get_mut(&window.0)?;
                let (command, is_enabled) = if *state == WindowState::Tiled {
                    known.is_floating = !is_on;
                    ("floating", !is_on)
                } else {
                    std::rc::Rc::make_mut(&mut known.client).is_fullscreen = *is_on;
                    ("fullscreen", *is_on)
                };
                known.was_written = true;
                (
                    window,
                    vec![format!("{command} {}", if is_enabled { "enable" } else { "disable" })],
                )
            }
            Write::FocusMonitor(monitor) => {
                return Some(format!("focus output {};", quoted(output(monitor)?)));
            }
            Write::WarpPointer(Point { x, y }) => {
                return Some(format!("seat - cursor set {x} {y};"));
            }
            Write::Focus(window) | Write::Raise(window) => {
                self.focused = Some(*window);
                (window, vec!["focus".into()])
            }
            Write::Lift(window) if self.focused == Some(*window) => (window, vec!["focus".into()]),
            // No command raises a window, but the last to join a workspace is on top.
            Write::Lift(window) => {
                let known = self.known.get_mut(&window.0).filter(|it| it.is_floating)?;
                let Rect { x, y, .. } = known.frame;
                known.was_written = true;
                let back = format!("move absolute position {x} px {y} px");
                (window, vec![moving_to(PARKING), moving_to(&known.workspace), back])
            }
            Write::Park(window) => {
                let known = self.known.get_mut(&window.0)?;
                // A workspace has room for one fullscreen window.
                let own = known.client.is_fullscreen.then(|| format!("{PARKING}-{}", window.0));
                (known.workspace, known.was_written) = (own.unwrap_or(PARKING.into()), true);
                (window, vec![moving_to(&known.workspace)])
            }
            Write::Show { window, monitor, frame, is_tile } => {
                let (home, known) =
                    (self.homes.get(output(monitor)?)?, self.known.get_mut(&window.0)?);
                let mut steps = Vec::new();
                if known.client.whereabouts == Whereabouts::Minimized {
                    // Only tiling it ends its membership of the scratchpad.
                    steps.push("focus, floating disable".into());
                    known.is_floating = false;
                }
                // Placing it first would show the workspace that it is parked on.
                let is_away = self.monitors.iter().any(|(it, _)| it.id == *monitor && it.is_away);
                let stays = is_away && known.client.whereabouts == Whereabouts::Elsewhere;
                if !stays && std::mem::replace(&mut known.workspace, home.clone()) != *home {
                    steps.push(moving_to(home));
                }
                if let Some(Rect { x, y, width, height }) =
                    frame.filter(|_| !known.client.is_fullscreen)
                {
                    known.frame = Rect { x, y, width, height };
                    let was_floating = std::mem::replace(&mut known.is_floating, true);
                    steps.push(
                        if *is_tile { "floating enable, border none" } else { "floating enable" }
                            .into(),
                    );
                    // It resizes about its centre, so the move comes last.
                    steps.push(format!(
                        "resize set {width} px {height} px, move absolute position {x} px {y} px"
                    ));
                    if !was_floating
                        || (width, height) != (known.client.frame.width, known.client.frame.height)
                    {
                        self.resized = Some(Instant::now());
                    }
                }
                known.was_written = true;
                (window, steps)
            }
        };
        (!steps.is_empty()).then(|| format!("[con_id={}] {};", window.0, steps.join(", ")))
    }
}
