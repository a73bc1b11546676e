use std::rc::Rc;

use super::{Args, Caller, Command};
use crate::{
    form::{Field, Form},
    screen::{Action, Row, Screen, Section, Traits},
};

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
        vec![run_with(&self.command, &self.given)]
    }
}

/// The same for arguments that need more room.
pub(crate) fn form(command: &Command, given: &Args, submit: Action) -> Form {
    let fields = command.fields().map(|arg| {
        let usual = arg.default.as_ref().or(arg.options.first()).map_or("", String::as_str);
        let value = given.0.get(&arg.name).and_then(|it| it.as_str());
        let options: Vec<_> = arg.options.iter().map(|it| (it.clone(), it.clone())).collect();
        match Field::line(&arg.name, &arg.title, value.unwrap_or_default()) {
            _ if !options.is_empty() => {
                Field::choice(&arg.name, &arg.title, options, value.unwrap_or(usual))
            }
            line if arg.required => line.required(),
            line => line.hint(usual),
        }
    });
    let (title, icon) = (command.title.clone(), command.icon.clone());
    Form { title, icon, fields: fields.collect(), submit, keeps_draft: false }
}

pub(super) fn run_with(command: &Command, given: &Args) -> Action {
    let (id, given) = (command.id.clone(), given.clone());
    Action::new(command.kind.verb, async move |mut input| {
        input.args.0.extend(given.0.clone());
        input.host.run(&id, input.args, Caller::Palette).await.map(drop)
    })
}
