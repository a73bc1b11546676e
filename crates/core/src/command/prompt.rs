use std::rc::Rc;

use super::{Args, Caller, Command};
use crate::screen::{Action, Row, Screen, Section, Traits};

/// Asks for the arguments that a key or a link did not give: the command's row, and nothing else.
pub(super) struct Prompt {
    pub command: Rc<Command>,
    pub given: Args,
}

impl Screen for Prompt {
    fn traits(&self) -> Traits {
        let Command { title, icon, .. } = self.command.as_ref();
        Traits {
            title: title.clone(),
            icon: icon.clone(),
            placeholder: title.clone(),
            ..Traits::default()
        }
    }

    fn search(&mut self, _query: &str, _filter: usize) -> Vec<Section> {
        vec![Section::untitled(1)]
    }

    fn row(&self, _index: usize) -> Row {
        let mut row = self.command.row();
        row.fields.retain(|field| !self.given.0.contains_key(&field.name));
        row
    }

    fn position(&self, _id: &str) -> Option<usize> {
        Some(0)
    }

    fn actions(&self, _index: Option<usize>) -> Vec<Action> {
        let (id, given) = (self.command.id.clone(), self.given.clone());
        vec![Action::new(self.command.kind.verb, async move |mut input| {
            input.args.0.extend(given.0.clone());
            input.host.run(&id, input.args, Caller::Palette).await.map(drop)
        })]
    }
}
