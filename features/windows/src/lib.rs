//! The window switcher.

use std::rc::Rc;

use deskhand_core::{
    Feature, Host, Registration,
    chords::CLOSE_APP,
    command::{Arg, ArgType, Command, Effects},
    icon::{Icon, Symbol},
    screen::{Action, Input, Row, Screen, Section, Traits},
};
use deskhand_desktop::{App, Window, WindowId, Windows};
use deskhand_search::{Entry, Index, Query};
use deskhand_services::{AppIndex, WindowQuery};
use serde_json::json;

pub const FEATURE: Feature = Feature { commands, ..Feature::named("switcher") };

const TITLE: &str = "Switch Windows";
const MAX_ROWS: usize = 200;

fn commands() -> Vec<Command> {
    let switch = Command::new("window.switch", TITLE, Effects::OPENS_SCREEN, async |call| {
        call.open(Switcher::new(&call.host), call.args.text("query"));
        Ok(())
    });
    let list = Command::new("window.list", "List Windows", Effects::READS_PRIVATE, async |call| {
        let focused = call.host.desktop.display.windows.focused();
        let describe = |it: Window| json!({ "id": it.id, "app": it.app_id, "title": it.title, "focused": focused == Some(it.id), "minimized": it.minimized, "pid": it.process });
        Ok(Vec::from_iter(WindowQuery::of(&call.args)?.all(&call.host).into_iter().map(describe)))
    });
    let request =
        |id, title, request: fn(&dyn Windows, WindowId) -> deskhand_desktop::Result<()>| {
            Command::new(id, title, Effects::CHANGES, async move |call| {
                Ok(request(
                    call.host.desktop.display.windows.as_ref(),
                    WindowQuery::of(&call.args)?.first(&call.host)?.id,
                )?)
            })
        };
    let focus = request("window.focus", "Focus a Window", |windows, id| windows.focus(id));
    let minimize =
        request("window.minimize", "Minimize a Window", |windows, id| windows.minimize(id));
    let for_scripts =
        [list, focus, minimize].map(|it| WindowQuery::args().fold(it, Command::arg).for_scripts());
    let switch = switch
        .arg(Arg::optional("query", "Query", ArgType::Text).without_field())
        .icon(Symbol::AppWindow)
        .keywords(&["focus", "task"])
        .suggested();
    for_scripts
        .into_iter()
        .chain([switch])
        .map(|it| it.served_if(|desktop| desktop.display.windows.can_list()))
        .collect()
}

struct Switcher {
    host: Host,
    apps: Rc<AppIndex>,
    rows: Vec<(Window, Option<App>)>,
    _subscriptions: [Registration; 2],
}

impl Switcher {
    fn new(host: &Host) -> Self {
        let (apps, refreshed) = (host.service::<AppIndex>(), host.clone());
        let refresh = move || refreshed.palette().refresh();
        let _subscriptions =
            [&host.windows_changed, &apps.changed].map(|it| it.subscribe(refresh.clone()));
        Self { host: host.clone(), apps, rows: Vec::new(), _subscriptions }
    }
}

fn app_name((window, app): &(Window, Option<App>)) -> &str {
    app.as_ref().map_or(&window.app_id, |app| &app.name)
}

impl Screen for Switcher {
    fn traits(&self) -> Traits {
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::AppWindow.into()),
            placeholder: "Search windows…".into(),
            empty: "No Windows".into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let display = &self.host.desktop.display;
        let mut windows = display.windows.list();
        windows.sort_by_key(|window| window.minimized);
        let all: Vec<_> = windows.iter().map(|it| (it.clone(), self.apps.of_window(it))).collect();
        let index = Index::new(all.iter().map(|row| Entry {
            title: &row.0.title,
            subtitle: Some(app_name(row)),
            keywords: std::slice::from_ref(&row.0.app_id),
            ..Entry::default()
        }));
        let found = index.filter(&Query::new(query).layouts(&display.keyboard.layouts()));
        self.rows = found.into_iter().take(MAX_ROWS).map(|at| all[at].clone()).collect();
        vec![Section::titled("Windows", self.rows.len())]
    }

    fn row(&self, index: usize) -> Row {
        let ((window, app), name) = (&self.rows[index], app_name(&self.rows[index]));
        let icon = app.as_ref().and_then(|app| app.icon.clone());
        let is_untitled = window.title.trim().is_empty();
        let place = window.workspace.as_ref().map(|name| match name.parse::<u32>() {
            Ok(_) => format!("Workspace {name}"),
            Err(_) => name.clone(),
        });
        Row {
            id: window.id.0.to_string(),
            title: if is_untitled { name.into() } else { window.title.clone() },
            subtitle: Some(name.to_owned()).filter(|it| !is_untitled && *it != window.title),
            icon: Some(Icon::Themed(icon.unwrap_or_else(|| window.app_id.to_lowercase()).into())),
            detail: if window.minimized { Some("Minimized".into()) } else { place },
            ..Row::default()
        }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|(window, _)| id.parse() == Ok(window.id.0))
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let Some(id) = index.map(|index| self.rows[index].0.id) else { return Vec::new() };
        let action =
            |title, request: fn(&dyn Windows, WindowId) -> deskhand_desktop::Result<()>| {
                Action::new(title, async move |Input { host, .. }| {
                    host.palette().hide();
                    Ok(request(host.desktop.display.windows.as_ref(), id)?)
                })
            };
        vec![
            action("Switch to Window", |windows, id| windows.focus(id)).icon(Symbol::AppWindow),
            action("Minimize Window", |windows, id| windows.minimize(id)).icon(Symbol::Minimize2),
            action("Close Window", |windows, id| windows.close(id))
                .icon(Symbol::CircleX)
                .chord(CLOSE_APP),
        ]
    }
}

#[cfg(test)]
mod tests {
    use deskhand_core::testing::TestHost;
    use deskhand_desktop::fake::FakeDesktop;

    use super::*;

    fn with_windows(windows: impl IntoIterator<Item = (String, &'static str, bool)>) -> TestHost {
        let desktop = FakeDesktop::new();
        let all = (1..).zip(windows).map(|(id, (title, app_id, minimized))| Window {
            id: WindowId(id),
            title,
            app_id: app_id.into(),
            minimized,
            ..Window::default()
        });
        desktop.windows.replace(all.collect());
        TestHost::start_on(desktop, &[FEATURE], "")
    }

    fn titles(switcher: &mut Switcher, query: &str) -> Vec<String> {
        let count = switcher.search(query, 0)[0].rows;
        (0..count).map(|index| switcher.row(index).title).collect()
    }

    #[test]
    fn recent_windows_come_first_and_minimized_ones_last() {
        let test = with_windows([
            ("Inbox".into(), "thunderbird", true),
            ("notes.md".into(), "kate", false),
            (String::new(), "foot", false),
        ]);
        let mut switcher = Switcher::new(&test.host);
        assert_eq!(titles(&mut switcher, ""), ["notes.md", "foot", "Inbox"]);
        assert_eq!(titles(&mut switcher, "thunder"), ["Inbox"]);
        assert_eq!(titles(&mut switcher, "notes"), ["notes.md"]);
    }

    #[test]
    fn a_window_past_the_last_row_can_still_be_searched_for() {
        let test = with_windows((0..300).map(|n| (format!("Page {n}"), "reader", false)));
        let mut switcher = Switcher::new(&test.host);
        assert_eq!(titles(&mut switcher, "").len(), 200);
        assert_eq!(titles(&mut switcher, "Page 299")[0], "Page 299");
    }

    #[test]
    fn a_window_that_has_closed_is_reported() {
        let test = with_windows([("Draft".into(), "kate", false)]);
        let mut switcher = Switcher::new(&test.host);
        titles(&mut switcher, "");
        test.desktop.windows.take();
        let outcome = test.act(&switcher.actions(Some(0))[0], "");
        assert_eq!(outcome.unwrap_err().message, "That window has closed");
    }
}
