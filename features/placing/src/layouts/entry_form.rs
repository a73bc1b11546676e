//! One entry of a layout, beside a preview that follows each key.

use std::rc::Rc;

use deskhand_core::{
    command::Args,
    form::Field,
    preview::Preview,
    screen::{Action, Input, Screen, Traits},
};

use super::{Entry, SYMBOL, SavedLayout, editor::Bench};
use crate::{
    named,
    sizes::{Offset, number},
};

/// In pixels, either way.
const FURTHEST: f64 = 16000.0;

#[derive(Clone)]
pub struct EntryForm {
    bench: Rc<Bench>,
    at: usize,
    before: Entry,
}

impl EntryForm {
    /// A new entry takes the left half of an empty display, and else the right one.
    pub fn new(bench: Rc<Bench>, at: Option<usize>) -> Self {
        let draft = bench.draft.borrow();
        let (entries, tab) = (&draft.layout.apps, draft.tab);
        let at = at.filter(|at| *at < entries.len()).unwrap_or(entries.len());
        let before = entries.get(at).cloned().unwrap_or_else(|| Entry {
            app: apps(&bench).first().map(|it| it.0.clone()).unwrap_or_default(),
            display: Some(bench.tabs[tab].clone()),
            width: Some(0.5),
            height: Some(1.0),
            position: if entries.iter().any(|it| bench.tab_of(it) == tab) {
                "right"
            } else {
                "left"
            }
            .into(),
            offset: Offset::default(),
            open: String::new(),
            frontmost: false,
        });
        drop(draft);
        Self { bench, at, before }
    }

    /// A number out of range is clamped, and what is no number leaves the earlier one.
    fn layout_with(&self, values: &Args) -> SavedLayout {
        let (before, typed) =
            (&self.before, |name, unit| number(values.text(name).trim().trim_end_matches(unit)));
        let share = |name, earlier: Option<f64>| {
            typed(name, "%").map(|it| (it.clamp(1.0, 100.0) * 1e4).round() / 1e6).or(earlier)
        };
        let pixels =
            |name, earlier| typed(name, "px").map_or(earlier, |it| it.clamp(-FURTHEST, FURTHEST));
        let moved_to =
            values.text("display").parse().ok().filter(|tab| *tab != self.bench.tab_of(before));
        let entry = Entry {
            app: values.text("app").into(),
            display: moved_to
                .and_then(|tab: usize| self.bench.tabs.get(tab))
                .or(before.display.as_ref())
                .cloned(),
            width: share("width", before.width),
            height: share("height", before.height),
            position: values.text("position").into(),
            offset: Offset { x: pixels("x", before.offset.x), y: pixels("y", before.offset.y) },
            open: values.text("open").trim().into(),
            frontmost: before.frontmost,
        };
        let mut layout = self.bench.draft.borrow().layout.clone();
        match layout.apps.get_mut(self.at) {
            Some(slot) => *slot = entry,
            None => layout.apps.push(entry),
        }
        layout
    }

    fn tab_in(&self, layout: &SavedLayout) -> usize {
        layout.apps.get(self.at).map_or(0, |entry| self.bench.tab_of(entry))
    }
}

/// Those that have a window come first.
fn apps(Bench { sight, apps, .. }: &Bench) -> Vec<(String, String)> {
    let open = Vec::from_iter(sight.candidates(&sight.survey).iter().map(|it| apps.of(it)));
    let mut all = Vec::from_iter(apps.0.all().iter().map(|app| (app.id.clone(), app.name.clone())));
    all.extend(
        open.iter().filter(|it| apps.installed(it).is_none()).map(|it| (it.clone(), it.clone())),
    );
    all.sort_by_cached_key(|(id, name)| (!open.contains(id), name.to_lowercase()));
    all.dedup();
    all
}

impl Screen for EntryForm {
    fn traits(&self) -> Traits {
        Traits {
            title: "App in Layout".into(),
            icon: Some(SYMBOL.into()),
            keeps_draft: true,
            ..Traits::default()
        }
    }

    fn fields(&self) -> Vec<Field> {
        let (entry, [width, height]) =
            (&self.before, self.before.shares().map(|it| ((it * 1e6).round() / 1e4).to_string()));
        let displays =
            self.bench.tabs.iter().enumerate().map(|(at, it)| (at.to_string(), it.title().into()));
        vec![
            Field::choice("app", "App", apps(&self.bench), &entry.app),
            Field::choice(
                "display",
                "Display",
                displays.collect(),
                &self.bench.tab_of(entry).to_string(),
            ),
            Field::choice(
                "position",
                "Position",
                named::positions(),
                named::position(&entry.position).name(),
            ),
            Field::line("width", "Width, %", &width),
            Field::line("height", "Height, %", &height),
            Field::line("x", "Right, px", &entry.offset.x.to_string()),
            Field::line("y", "Down, px", &entry.offset.y.to_string()),
            Field::line("open", "Open", &entry.open).hint("A file or a link"),
        ]
    }

    fn sketch(&self, values: &Args) -> Option<Preview> {
        let layout = self.layout_with(values);
        Some(self.bench.preview(&layout, self.tab_in(&layout), Some(self.at)))
    }

    fn actions(&self, _index: Option<usize>) -> Vec<Action> {
        let form = self.clone();
        vec![Action::new("Done", async move |Input { host, args, .. }| {
            let layout = form.layout_with(&args);
            let mut draft = form.bench.draft.borrow_mut();
            (draft.tab, draft.latest, draft.layout) = (form.tab_in(&layout), Some(form.at), layout);
            drop(draft);
            host.palette().back();
            Ok(())
        })]
    }
}
