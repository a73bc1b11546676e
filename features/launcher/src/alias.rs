//! Editing an entry's alias. The query is the alias, and the one row shows how it will look.

use std::rc::Rc;

use deskhand_core::{
    chords::EDIT,
    command::Command,
    config::CommandSettings,
    icon::Symbol,
    palette::{Entrance, Opening},
    screen::{Action, Input, Row, Screen, Section, Traits},
};

use crate::actions::write;

const TITLE: &str = "Set Alias";

pub fn action(command: &Rc<Command>) -> Action {
    let command = command.clone();
    let edit = Action::new(TITLE, async move |Input { host, .. }| {
        host.palette().open(Opening {
            origin: "alias".into(),
            query: host.config.get::<CommandSettings>().alias(&command.id).unwrap_or("").into(),
            screen: Box::new(Editor { command: command.clone(), alias: String::new() }),
            entrance: Entrance::Push,
            in_fields: false,
        });
        Ok(())
    });
    edit.icon(Symbol::Tag).chord(EDIT)
}

struct Editor {
    command: Rc<Command>,
    alias: String,
}

impl Screen for Editor {
    fn traits(&self) -> Traits {
        Traits {
            title: TITLE.into(),
            icon: Some(Symbol::Tag.into()),
            placeholder: format!("A short name for {}…", self.command.title),
            ..Traits::default()
        }
    }

    fn search(&mut self, query: &str, _filter: usize) -> Vec<Section> {
        self.alias = query.trim().into();
        vec![Section::untitled(1)]
    }

    fn row(&self, _index: usize) -> Row {
        let alias = Some(self.alias.clone()).filter(|alias| !alias.is_empty());
        Row { alias, fields: Vec::new(), ..self.command.row() }
    }

    fn position(&self, _id: &str) -> Option<usize> {
        Some(0)
    }

    fn actions(&self, _index: Option<usize>) -> Vec<Action> {
        let (id, alias) = (self.command.id.clone(), self.row(0).alias);
        let title = if alias.is_some() { "Save Alias" } else { "Use No Alias" };
        vec![Action::new(title, async move |Input { host, .. }| {
            host.palette().back();
            write(&host, &id, "alias", alias.clone().map(Into::into)).await
        })]
    }
}
