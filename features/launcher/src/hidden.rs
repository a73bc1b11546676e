//! The way back for entries that were hidden from the search.

use std::rc::Rc;

use deskhand_core::{
    command::{Command, Effects},
    icon::Symbol,
    screen::{Action, Row, Screen, Section, Traits},
};
use deskhand_search::{Entry, Index, Query};

use crate::{actions::choose, launcher::Launcher};

const TITLE: &str = "Hidden Entries";

pub fn command() -> Command {
    Command::new("launcher.hidden", TITLE, Effects::OPENS_SCREEN, async |call| {
        call.open(Hidden { launcher: call.host.service(), rows: Vec::new() }, "");
        Ok(())
    })
    .icon(Symbol::EyeOff)
    .keywords(&["unhide"])
}

struct Hidden {
    launcher: Rc<Launcher>,
    rows: Vec<Rc<Command>>,
}

impl Screen for Hidden {
    fn traits(&self) -> Traits {
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::EyeOff.into()),
            placeholder: "Search hidden entries…".into(),
            empty: "No Hidden Entries".into(),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        let catalogue = self.launcher.catalogue();
        let hidden = &catalogue.commands[catalogue.shown..];
        let index =
            Index::new(hidden.iter().map(|it| Entry { title: &it.title, ..Entry::default() }));
        let found = index.filter(&Query::new(query));
        self.rows = found.into_iter().map(|at| hidden[at].clone()).collect();
        vec![Section::untitled(self.rows.len())]
    }

    fn row(&self, index: usize) -> Row {
        Row { fields: Vec::new(), ..self.rows[index].row() }
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.rows.iter().position(|command| command.id == id)
    }

    fn actions(&self, index: Option<usize>) -> Vec<Action> {
        let show = |at: usize| choose("Show in Search", &self.rows[at].id, "hidden", None);
        index.map(show).into_iter().collect()
    }
}
