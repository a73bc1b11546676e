//! A screen of fields to fill in.

use std::rc::Rc;

use serde_json::Value;

use crate::{
    icon::Icon,
    screen::{Action, Screen, Traits},
};

/// Its action gets every field's value by name: text, or true or false for a switch.
pub struct Form {
    pub title: String,
    pub icon: Option<Icon>,
    pub fields: Vec<Field>,
    pub submit: Action,
    /// See [`Traits::keeps_draft`].
    pub keeps_draft: bool,
}

/// Gives what is wrong with a text.
type Check = Rc<dyn Fn(&str) -> Option<String>>;

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub title: String,
    /// In an empty field, or beside a switch.
    pub hint: String,
    pub control: Control,
    pub is_required: bool,
    check: Option<Check>,
}

/// Each with the value that it starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    Line(String),
    Lines(String),
    Switch(bool),
    /// The value and the title of each option, and the position of the one that is chosen.
    Choice(Rc<[(String, String)]>, usize),
}

impl Control {
    pub fn value(&self) -> Value {
        match self {
            Self::Line(text) | Self::Lines(text) => text.as_str().into(),
            Self::Switch(is_on) => (*is_on).into(),
            Self::Choice(options, at) => options.get(*at).map_or("", |it| &it.0).into(),
        }
    }
}

impl Field {
    fn new(name: &str, title: &str, control: Control) -> Self {
        let (name, title) = (name.into(), title.into());
        Self { name, title, hint: String::new(), control, is_required: false, check: None }
    }

    pub fn line(name: &str, title: &str, text: &str) -> Self {
        Self::new(name, title, Control::Line(text.into()))
    }

    pub fn lines(name: &str, title: &str, text: &str) -> Self {
        Self::new(name, title, Control::Lines(text.into()))
    }

    pub fn switch(name: &str, title: &str, is_on: bool) -> Self {
        Self::new(name, title, Control::Switch(is_on))
    }

    /// A `value` that is not among the options becomes the first of them.
    pub fn choice(
        name: &str,
        title: &str,
        mut options: Vec<(String, String)>,
        value: &str,
    ) -> Self {
        let at = options.iter().position(|it| it.0 == value).unwrap_or_else(|| {
            options.insert(0, (value.into(), value.into()));
            0
        });
        Self::new(name, title, Control::Choice(options.into(), at))
    }

    pub fn hint(self, hint: &str) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// `check` is not asked about a blank text.
    pub fn checked(self, check: impl Fn(&str) -> Option<String> + 'static) -> Self {
        Self { check: Some(Rc::new(check)), ..self }
    }

    /// What keeps the form from being sent with this text in the field.
    pub fn fault(&self, text: &str) -> Option<String> {
        match text.trim() {
            "" => self.is_required.then(|| "This is needed".into()),
            _ => self.check.as_ref()?(text),
        }
    }
}

impl Screen for Form {
    fn traits(&self) -> Traits {
        Traits {
            title: self.title.clone(),
            icon: self.icon.clone(),
            keeps_draft: self.keeps_draft,
            ..Traits::default()
        }
    }

    fn actions(&self, _index: Option<usize>) -> Vec<Action> {
        vec![self.submit.clone()]
    }

    fn fields(&self) -> Vec<Field> {
        self.fields.clone()
    }
}
