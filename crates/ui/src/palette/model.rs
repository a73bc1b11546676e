//! What the palette shows, and how it gets from one screen to another.

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use async_channel::Sender;
use deskhand_core::{
    Host,
    config::PaletteSettings,
    form::Control,
    palette::{Entrance, Opening, Question},
    preview::{Body, Preview},
    screen::{Action, Input, Screen},
};
use serde_json::{Value, json};

use super::{
    form::Filling,
    menu::{Menu, MenuKind},
    pointer::Pointer,
    visit::{Visit, guarded},
};
use crate::{editor::Editor, widgets::Preedit};

/// How many rows `palette.state` lists.
const ROWS_DESCRIBED: usize = 50;

pub struct Dialog {
    pub question: Question,
    /// The answer that Enter gives.
    pub focused: usize,
    /// Dropping it cancels the question.
    pub reply: Sender<usize>,
}

pub struct Model {
    pub host: Host,
    pub root: Option<Rc<dyn Fn() -> Box<dyn Screen>>>,
    /// The last is in front. They outlast hiding while `pop_to_root_secs` keeps them.
    visits: Vec<Visit>,
    /// Visits that end in an unsaved form, from which the user turned away. The last come back next.
    drafts: Vec<Vec<Visit>>,
    pub shown: bool,
    dismissed_at: Option<Instant>,
    /// Down has opened the compact bar.
    pub expanded: bool,
    pub menu: Option<Menu>,
    pub dialog: Option<Dialog>,
    pub preedit: Preedit,
    /// Ctrl has been held for a while.
    pub shows_slots: bool,
    pub pointer: Pointer,
}

impl Model {
    pub fn new(host: &Host) -> Self {
        Self {
            host: host.clone(),
            root: None,
            visits: Vec::new(),
            drafts: Vec::new(),
            shown: false,
            dismissed_at: None,
            expanded: false,
            menu: None,
            dialog: None,
            preedit: Preedit::default(),
            shows_slots: false,
            pointer: Pointer::default(),
        }
    }

    pub fn settings(&self) -> Rc<PaletteSettings> {
        self.host.config.get()
    }

    pub fn zoom(&self) -> f32 {
        self.settings().interface_size.factor()
    }

    /// `None` while the palette is hidden.
    pub fn front(&self) -> Option<&Visit> {
        self.visits.last().filter(|_| self.shown)
    }

    pub fn front_mut(&mut self) -> Option<&mut Visit> {
        self.visits.last_mut().filter(|_| self.shown)
    }

    pub fn mark_stale(&mut self) {
        self.visits.iter_mut().for_each(|visit| visit.stale = true);
    }

    /// Where typing goes.
    pub fn editor(&mut self) -> Option<&mut Editor> {
        let front = self.visits.last_mut().filter(|_| self.shown && self.dialog.is_none())?;
        self.menu.as_mut().map_or_else(|| front.editor(), |menu| Some(&mut menu.query))
    }

    /// Only the search bar shows.
    pub fn is_compact(&self) -> bool {
        let at_empty_root = |it: &Visit| it.origin.is_none() && it.query.text().is_empty();
        let needs_room = self.expanded || self.menu.is_some() || self.dialog.is_some();
        self.settings().compact && !needs_room && self.front().is_some_and(at_empty_root)
    }

    pub fn can_go_back(&self) -> bool {
        self.visits.len() > 1
    }

    /// Shows the root search, or the visit that was dismissed a moment ago.
    pub fn show(&mut self) {
        if let Some(draft) = self.drafts.pop() {
            return self.resume(draft);
        }
        let kept = Duration::from_secs(self.settings().pop_to_root_secs.into());
        let is_recent = self.dismissed_at.take().is_some_and(|at| at.elapsed() < kept);
        match self.visits.last_mut().filter(|_| is_recent) {
            Some(front) => {
                front.query.select(0..usize::MAX);
                self.mark_stale();
                self.shown = true;
            }
            None => self.show_root(),
        }
    }

    pub fn show_root(&mut self) {
        self.keep_draft();
        let screen = guarded(&self.host, || self.root.as_ref().map(|root| root()));
        self.visits =
            screen.map(|screen| Visit::new(&self.host, None, screen)).into_iter().collect();
        self.arrive();
    }

    pub fn open(&mut self, opening: Opening) {
        let Opening { origin, screen, entrance, query, in_fields } = opening;
        let is_in_front = self.front().is_some_and(|front| front.origin.as_ref() == Some(&origin));
        match entrance {
            Entrance::Toggle if is_in_front => return self.dismiss(),
            Entrance::Push if self.shown => {}
            _ => {
                self.keep_draft();
                self.visits.clear();
            }
        }
        let mut visit = Visit::new(&self.host, Some(origin), screen);
        let is_same =
            |it: &Visit| it.origin == visit.origin && it.traits.title == visit.traits.title;
        let draft = self.drafts.iter().rposition(|draft| draft.last().is_some_and(is_same));
        if let Some(at) = draft.filter(|_| self.visits.is_empty()) {
            self.visits = self.drafts.remove(at);
            return self.arrive();
        }
        visit.query.set_text(&query);
        if in_fields && !visit.focus_missing_field() {
            visit.walk_fields(true);
        }
        self.visits.push(visit);
        self.arrive();
    }

    /// From a screen that has nothing behind it, this goes to the root search.
    pub fn back(&mut self) {
        self.front_mut().into_iter().for_each(|front| front.form = None);
        if self.can_go_back() {
            self.visits.pop();
            self.mark_stale();
            self.arrive();
        } else if self.front().is_some_and(|front| front.origin.is_some() && !front.traits.modal) {
            self.show_root();
        }
    }

    /// The user has turned away, and may want the visit back.
    pub fn dismiss(&mut self) {
        self.keep_draft();
        let is_worth_keeping = self.settings().pop_to_root_secs > 0
            && self.front().is_some_and(|front| !front.traits.modal && !front.traits.secret);
        let visits = std::mem::take(&mut self.visits);
        self.hide();
        if is_worth_keeping {
            (self.visits, self.dismissed_at) = (visits, Some(Instant::now()));
        }
    }

    pub fn hide(&mut self) {
        self.keep_draft();
        let (root, drafts) = (self.root.take(), std::mem::take(&mut self.drafts));
        *self = Self { root, drafts, ..Self::new(&self.host) };
    }

    fn keep_draft(&mut self) {
        let front = self.front().filter(|front| front.traits.keeps_draft);
        if front.and_then(|front| front.form.as_ref()).is_some_and(Filling::is_edited) {
            self.drafts.push(std::mem::take(&mut self.visits));
        }
    }

    /// Hides, and gives what [`resume`](Self::resume) takes.
    pub fn take_visits(&mut self) -> Vec<Visit> {
        let visits = std::mem::take(&mut self.visits);
        self.hide();
        visits
    }

    /// Unless the user has opened the palette meanwhile.
    pub fn resume(&mut self, visits: Vec<Visit>) {
        if !self.shown {
            self.visits = visits;
            self.mark_stale();
            self.arrive();
        }
    }

    pub fn holds_a_visit(&self) -> bool {
        !self.visits.is_empty()
    }

    fn arrive(&mut self) {
        self.shown = self.holds_a_visit();
        (self.menu, self.expanded, self.dismissed_at) = (None, false, None);
        self.pointer = Pointer::default();
    }

    pub fn toggle_menu(&mut self, kind: MenuKind) {
        if self.menu.take().is_some_and(|open| open.kind == kind) {
            return;
        }
        let Some(front) = self.front_mut() else { return };
        self.menu = match kind {
            MenuKind::Filters => Menu::of_filters(&front.traits.filters, front.filter),
            MenuKind::Choices => {
                front.form.as_mut().and_then(|it| Menu::of_choices(&it.slot().field))
            }
            MenuKind::Actions => {
                front.choose(|_| {});
                let row = front.list.selected().map(|index| front.row(index).title);
                Menu::of_actions(row.unwrap_or_else(|| front.traits.title.clone()), front.actions())
            }
        };
    }

    pub fn choose_from_menu(&mut self, row: usize) {
        let position = self.menu.as_ref().and_then(|menu| menu.item(row)).map(|it| it.position);
        let Some(position) = position else { return };
        match self.menu.take() {
            Some(Menu { kind: MenuKind::Actions, actions, .. }) => self.act(&actions, position),
            Some(Menu { kind: MenuKind::Choices, .. }) => {
                if let Some(Control::Choice(_, at)) =
                    self.form().map(|it| &mut it.slot().field.control)
                {
                    *at = position;
                }
            }
            _ => self.front_mut().into_iter().for_each(|front| front.filter = position),
        }
    }

    /// Runs one of the selected row's actions. The first takes the row's fields, and waits for them.
    pub fn act(&mut self, actions: &[Action], position: usize) {
        self.menu = None;
        let Some(front) = self.front_mut() else { return };
        // The action may move its row, and the selection then goes along.
        front.choose(|_| {});
        if let Some(action) = actions.get(position)
            && !(position == 0 && front.focus_missing_field())
            && front.form.as_mut().is_none_or(Filling::check)
        {
            // A second Enter must not save or paste again while the first is at it.
            let row = front.selected_id().map(|id| id.to_owned());
            if position > 0 {
                self.run(action);
            } else if front.acting_on.upgrade().is_none_or(|earlier| *earlier != row) {
                let acting_on = Rc::new(row);
                front.acting_on = Rc::downgrade(&acting_on);
                self.run_holding(action, acting_on);
            }
        }
    }

    pub fn act_first(&mut self) {
        let actions = self.front_mut().map(|front| front.actions()).unwrap_or_default();
        self.act(&actions, 0);
    }

    pub fn run(&self, action: &Action) {
        self.run_holding(action, ());
    }

    fn run_holding(&self, action: &Action, held: impl Sized + 'static) {
        let Some(front) = self.front() else { return };
        let (query, args) = (front.query.text().into(), front.args());
        let work = action.run(Input { host: self.host.clone(), query, args });
        self.host.perform(async move {
            let _until_it_ends = held;
            work.await
        });
    }

    pub fn answer(&mut self, answer: usize) {
        if let Some(dialog) = self.dialog.take() {
            let _asker_gone = dialog.reply.try_send(answer);
        }
    }

    pub fn settle(&mut self) {
        self.front_mut().into_iter().for_each(Visit::settle);
        self.menu.iter_mut().for_each(Menu::settle);
    }

    pub fn describe(&self) -> Value {
        let open = self.front().filter(|front| !front.traits.secret);
        let rows = self.front().into_iter().flat_map(|front| {
            let rows = (0..front.list.len().min(ROWS_DESCRIBED)).map(|index| front.row(index));
            rows.map(|row| json!({ "id": row.id, "title": row.title }))
        });
        let titles = |menu: &Menu| menu.items().map(|it| it.title.clone()).collect::<Vec<_>>();
        json!({
            "visible": self.shown,
            "screen": self.front().map_or("", |front| front.origin.as_deref().unwrap_or("root")),
            "query": open.map_or("", |front| front.query.text()),
            "preedit": open.map_or("", |_| &self.preedit.text),
            "rows": rows.collect::<Vec<_>>(),
            "selected": self.front().and_then(Visit::selected_id),
            "preview": open.and_then(Visit::preview).map(|preview| describe_preview(&preview)),
            "form": open.and_then(|front| front.form.as_ref()).map(Filling::describe),
            "menu": self.menu.as_ref().map(titles),
            "dialog": self.dialog.as_ref().map(|dialog| &dialog.question.title),
        })
    }
}

/// Its text, and a line for each fact.
fn describe_preview(Preview { body, facts }: &Preview) -> String {
    let body = match body {
        Body::Text(passage) => passage.text.to_string(),
        Body::Message(_, text) => text.clone(),
        Body::Floor(floor) => {
            Vec::from_iter(floor.windows.iter().map(|it| format!("{} {}", it.title, it.caption)))
                .join("\n")
        }
        Body::Picture(_) | Body::Color(_) => String::new(),
    };
    facts.iter().fold(body, |all, (name, value)| format!("{all}\n{name}: {value}"))
}
