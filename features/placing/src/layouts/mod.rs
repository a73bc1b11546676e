//! Saved layouts, each as `window-layout.<id>`.

mod editor;
mod entry_form;
mod run;

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    Host, Scope, Service,
    command::{Arg, ArgType, Call, Command, Effects, Kind},
    config::Records,
    icon::Symbol,
};
use deskhand_desktop::{Monitor, Rect};
use deskhand_frames::{Aim, Anchored, Extent, Stage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::editor::Draft;
use crate::{
    WindowSettings,
    apps::Apps,
    desk::{Desk, Order, Sight},
    named::{self, Named},
    of_feature,
    sizes::Offset,
};

const SYMBOL: Symbol = Symbol::LayoutPanelLeft;
const EDIT: &str = "window-layout.edit";
const KIND: &Kind = &Kind {
    id: "window-layout",
    label: "Window Layout",
    verb: "Apply Layout",
    section: "Window Layouts",
    section_order: 70,
    ..*crate::KIND
};

#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SavedLayout {
    /// Its command is `window-layout.` and this. Without it, one is made from the name.
    id: String,
    /// What it is found by.
    name: String,
    /// Whether its windows keep `gap` from the display's edges.
    uses_gap: bool,
    /// One for each window.
    apps: Vec<Entry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Entry {
    /// An installed app's id, or what its windows call themselves.
    app: String,
    /// Without it, the primary one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    display: Option<Display>,
    /// A part of the display, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    width: Option<f64>,
    /// The same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    height: Option<f64>,
    /// As in a size.
    #[serde(default, skip_serializing_if = "is_default")]
    position: String,
    /// Pixels from there.
    #[serde(default, skip_serializing_if = "is_default")]
    offset: Offset,
    /// A file or a link to open in a new window.
    #[serde(default, skip_serializing_if = "is_default")]
    open: String,
    /// It ends up with the focus.
    #[serde(default, skip_serializing_if = "is_default")]
    frontmost: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Display {
    /// The monitor's own identity, or its connector.
    id: String,
    /// What to call it while it is unplugged.
    #[serde(default, skip_serializing_if = "is_default")]
    name: String,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for SavedLayout {
    fn default() -> Self {
        Self { id: String::new(), name: String::new(), uses_gap: true, apps: Vec::new() }
    }
}

impl Named for SavedLayout {
    const RECORDS: Records = Records {
        table: "windows.layouts",
        prefix: "window-layout.",
        id_of_name: named::id_of_name,
    };
    const NOUN: &str = "Layout";

    fn id_and_name(&self) -> (&str, &str) {
        (&self.id, &self.name)
    }

    fn all_in(settings: &WindowSettings) -> &[Self] {
        &settings.layouts
    }

    fn positions(&self) -> Vec<&str> {
        self.apps.iter().map(|it| it.position.as_str()).collect()
    }
}

impl Display {
    fn of(monitor: &Monitor) -> Self {
        let name = if monitor.id == monitor.connector { "" } else { &monitor.connector };
        Self { id: monitor.id.to_string(), name: name.into() }
    }

    fn title(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }
}

impl Entry {
    fn at(app: String, frame: Rect, display: Display, stage: Stage) -> Self {
        let (Anchored { position, offset: [x, y], .. }, [width, height]) =
            Anchored::of(frame, stage);
        let (width, height, position) = (Some(width), Some(height), position.name().into());
        Self {
            app,
            display: Some(display),
            width,
            height,
            position,
            offset: Offset { x, y },
            open: String::new(),
            frontmost: false,
        }
    }

    /// `None` while it is unplugged.
    fn display_in(&self, sight: &Sight) -> Option<usize> {
        let Some(Display { id, .. }) = &self.display else { return Some(sight.primary()) };
        let find =
            |name: fn(&Monitor) -> &str| sight.monitors.iter().position(|it| name(it) == id.trim());
        find(|it| &it.id).or_else(|| find(|it| &it.connector))
    }

    /// TOML's `nan` and `inf` arrive as no value.
    fn shares(&self) -> [f64; 2] {
        [self.width, self.height].map(|it| it.unwrap_or(1.0).clamp(0.0, 1.0))
    }

    fn aim(&self, stage: Stage, uses_gap: bool) -> Aim {
        let (position, offset) = (named::position(&self.position), [self.offset.x, self.offset.y]);
        Anchored { extents: self.shares().map(Extent::Share), position, offset }.aim(if uses_gap {
            stage
        } else {
            stage.without_gap()
        })
    }
}

#[derive(Default)]
struct Layouts {
    /// What each window made of the last layout that it was in, so that the same again moves nothing.
    placed: RefCell<Vec<(Order, Rect)>>,
    /// The ids of those that are being applied. A second run would start their apps again.
    running: RefCell<Vec<String>>,
    /// Changes that the editor was closed with. They come back with it.
    drafts: RefCell<Vec<Rc<RefCell<Draft>>>>,
}

impl Service for Layouts {
    fn start(_: &Host) -> Rc<Self> {
        Rc::default()
    }
}

pub fn start(scope: &Scope) {
    scope.keep(scope.service::<Layouts>());
    named::offer(scope, EDIT, |layout: SavedLayout| {
        let (id, title) = (layout.command_id(), layout.name().to_owned());
        let command = Command::new(id, title, Effects::CHANGES, async move |call| {
            run::run(&call, &layout).await
        });
        of_feature(command.icon(SYMBOL).keywords(&["layout"]), KIND)
    });
}

pub fn commands() -> Vec<Command> {
    let opening = |id, title, draft: fn(&Call, &Sight, &Apps) -> deskhand_core::Result<Draft>| {
        let handler = async move |call: Call| {
            let (apps, sight) = (Apps::load(&call.host).await, Desk::open(&call.host).await?.sight);
            editor::open(&call, draft(&call, &sight, &apps)?, sight, apps);
            Ok(())
        };
        Command::new(id, title, Effects::OPENS_SCREEN, handler).icon(SYMBOL)
    };
    vec![
        opening("window-layout.create", "Create Window Layout", |_, _, _| Ok(Draft::of(None)))
            .keywords(&["new", "editor"]),
        opening("window-layout.capture", "Capture Window Layout", |_, sight, apps| {
            Ok(capture(sight, apps))
        })
        .keywords(&["save", "current"]),
        opening(EDIT, "Edit Window Layout", |call, _, _| {
            Ok(Draft::of(Some(SavedLayout::find(&call.host, call.args.text("id"))?)))
        })
        .arg(Arg::required("id", "Layout", ArgType::Text))
        .unlisted(),
    ]
}

fn capture(sight: &Sight, apps: &Apps) -> Draft {
    let shown = sight
        .candidates(&sight.survey)
        .into_iter()
        .filter(|it| sight.is_in_view(it) && !it.is_fullscreen);
    let entries = shown.map(|client| {
        let display = sight.display_of(client.frame);
        let (stage, display) =
            (sight.stages[display].without_gap(), Display::of(&sight.monitors[display]));
        Entry {
            frontmost: sight.survey.focused == Some(client.id),
            ..Entry::at(apps.of(&client), client.frame, display, stage)
        }
    });
    Draft {
        layout: SavedLayout { uses_gap: false, apps: entries.collect(), ..SavedLayout::default() },
        is_captured: true,
        ..Draft::of(None)
    }
}
