//! Screens are data: a feature says which rows there are, and the palette draws those in view.

use std::rc::Rc;

use deskhand_desktop::{Chord, Offer};
use futures_lite::FutureExt;

use crate::{
    Host, Result,
    command::{Arg, Args, Caller, Command, prompt},
    form::Field,
    icon::Icon,
    palette::{Entrance, Opening},
    preview::Preview,
    tasks::LocalFuture,
};

/// One visit to a list. It is dropped when the user leaves it.
///
/// Rows are counted from 0 through all sections. They stay as they are until the next `search`; a
/// screen whose data changes calls [`Palette::refresh`](crate::palette::Palette::refresh).
pub trait Screen {
    fn traits(&self) -> Traits;

    /// The filter is a position in [`Traits::filters`].
    fn search(&mut self, _query: &str, _filter: usize) -> Vec<Section> {
        Vec::new()
    }

    fn row(&self, _index: usize) -> Row {
        Row::default()
    }

    /// Where the row with this id is now, so that the selection can follow it through a refresh.
    fn position(&self, _id: &str) -> Option<usize> {
        None
    }

    /// What can be done with a row, or with none when the list is empty. Enter runs the first,
    /// and Ctrl+Enter the second unless another has that chord.
    fn actions(&self, index: Option<usize>) -> Vec<Action>;

    /// The row that a new search selects.
    fn preselected(&self) -> usize {
        0
    }

    /// What Ctrl and a digit run, counted from 0.
    fn slot(&self, _slot: usize) -> Option<Action> {
        None
    }

    /// What the row becomes when it is dragged to another app.
    fn drag(&self, _index: usize) -> Option<Offer> {
        None
    }

    /// For [`Layout::Split`] and [`Layout::Detail`].
    fn preview(&self, _index: Option<usize>) -> Option<Preview> {
        None
    }

    /// What a form shows beside its fields, while they have these values.
    fn sketch(&self, _values: &Args) -> Option<Preview> {
        None
    }

    /// It is told after each search, and whenever the selection moves.
    fn selected(&self, _index: Option<usize>) {}

    /// The rows are still those of an earlier query, so keys that would act on one wait.
    fn is_searching(&self) -> bool {
        false
    }

    /// What Tab does on a row that has no fields.
    fn flip(&self) -> Option<Action> {
        None
    }

    /// A screen that has any is a form, and shows nothing else.
    fn fields(&self) -> Vec<Field> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    List,
    /// The list, and beside it a preview. A click only selects.
    Split,
    /// The rows' icons, in so many columns.
    Grid(usize),
    /// A preview alone, with no query.
    Detail,
}

/// How a screen presents itself. It is asked again after each search.
#[derive(Clone, Default)]
pub struct Traits {
    /// Named in the footer.
    pub title: String,
    pub icon: Option<Icon>,
    pub layout: Layout,
    /// In the empty search field.
    pub placeholder: String,
    /// In place of an empty list.
    pub empty: String,
    /// What Ctrl+F offers; the first is everything.
    pub filters: Vec<String>,
    /// It answers one question for another program: Esc ends it at once, and nothing lies behind.
    pub modal: bool,
    /// The query is a password: it is drawn as dots, and cannot be copied or read out.
    pub secret: bool,
    /// What has been filled in comes back with the palette, if that is dismissed.
    pub keeps_draft: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: Option<String>,
    pub rows: usize,
    /// Its rows have a [`Card`] each, and are as tall as that needs.
    pub has_cards: bool,
}

impl Section {
    pub fn titled(title: impl Into<String>, rows: usize) -> Self {
        Self { title: Some(title.into()), ..Self::untitled(rows) }
    }

    pub fn untitled(rows: usize) -> Self {
        Self { title: None, rows, has_cards: false }
    }

    pub fn of_cards(rows: usize) -> Self {
        Self { has_cards: true, ..Self::untitled(rows) }
    }
}

#[derive(Clone, Default)]
pub struct Row {
    pub id: String,
    pub title: String,
    pub subtitle: Option<String>,
    pub icon: Option<Icon>,
    pub alias: Option<String>,
    /// Written as in the config, and drawn as keycaps at the right.
    pub key: Option<String>,
    /// At the right where there is no key, such as the kind of thing that it is.
    pub detail: Option<String>,
    /// A dot under the icon.
    pub running: bool,
    /// Shown as its chord while Ctrl is held.
    pub slot: Option<usize>,
    /// Fields after the query, which Tab walks.
    pub fields: Vec<Arg>,
    pub card: Option<Card>,
}

/// What a row shows beside its title, when that is the answer to the query.
#[derive(Clone)]
pub struct Card {
    pub input: String,
    pub input_badge: &'static str,
    /// `None` if the title says why there is no answer.
    pub badge: Option<&'static str>,
}

#[derive(Clone)]
pub struct Action {
    pub title: String,
    pub icon: Option<Icon>,
    pub chord: Option<Chord>,
    /// Whether the action menu shows it. One that it does not show has only its chord.
    pub listed: bool,
    run: Rc<dyn Fn(Input) -> LocalFuture<Result<()>>>,
}

/// What the palette held when an action was chosen.
#[derive(Clone)]
pub struct Input {
    pub host: Host,
    pub query: String,
    /// The row's fields that were filled in.
    pub args: Args,
}

impl Action {
    /// The palette stays open unless `run` hides it. An error is shown as a notice.
    pub fn new(title: impl Into<String>, run: impl AsyncFn(Input) -> Result<()> + 'static) -> Self {
        let run = Rc::new(run);
        let run = move |input| {
            let run = run.clone();
            async move { run(input).await }.boxed_local()
        };
        Self { title: title.into(), icon: None, chord: None, listed: true, run: Rc::new(run) }
    }

    /// Runs a command with `args`.
    pub fn command(title: impl Into<String>, id: &str, args: Args) -> Self {
        let id = id.to_owned();
        Self::new(title, async move |input| {
            input.host.run(&id, args.clone(), Caller::Palette).await.map(drop)
        })
    }

    /// Puts `text` on the clipboard, hides the palette and says so.
    pub fn copy(title: impl Into<String>, text: String) -> Self {
        Self::new(title, async move |Input { host, .. }| host.copy(Offer::text(&text)))
    }

    /// Opens a screen over the one in front. `origin` names it in `palette.state`.
    pub fn push<S: Screen + 'static>(
        title: impl Into<String>,
        origin: &'static str,
        screen: impl Fn(&Host) -> S + 'static,
    ) -> Self {
        Self::new(title, async move |Input { host, .. }| {
            let (origin, screen, query) = (origin.into(), Box::new(screen(&host)), String::new());
            let entrance = Entrance::Push;
            host.palette().open(Opening { origin, screen, entrance, query, in_fields: false });
            Ok(())
        })
    }

    /// Asks for the arguments of `command` first, unless its row has given them.
    pub fn after_arguments_of(self, command: &Rc<Command>) -> Self {
        let (command, title) = (command.clone(), self.title.clone());
        Self::new(title, async move |input: Input| {
            if !command.needs_form() && input.args.first_missing(&command.args).is_none() {
                return self.run(input).await;
            }
            let (command, given, submit) = (command.clone(), input.args.clone(), self.clone());
            let form = move |_: &Host| prompt::form(&command, &given, submit.clone());
            Self::push("", "arguments", form).run(input).await
        })
    }

    pub fn icon(self, icon: impl Into<Icon>) -> Self {
        Self { icon: Some(icon.into()), ..self }
    }

    pub fn chord(self, chord: Chord) -> Self {
        Self { chord: Some(chord), ..self }
    }

    pub fn unlisted(self) -> Self {
        Self { listed: false, ..self }
    }

    pub fn run(&self, input: Input) -> LocalFuture<Result<()>> {
        (self.run)(input)
    }
}
