//! Controls as scripts name them.

use deskhand_core::{
    Result,
    command::{Arg, ArgType, Args},
};
use deskhand_desktop::{Element, Reading, States};
use deskhand_key_engine::Glob;
use deskhand_services::WindowQuery;

/// All that is given must hold.
pub struct Criteria {
    role: Option<Glob>,
    name: Option<Glob>,
    value: Option<Glob>,
    identifier: Option<Glob>,
    text: Option<Glob>,
}

impl Criteria {
    pub fn args() -> impl Iterator<Item = Arg> {
        let all = [
            ("role", "Role"),
            ("name", "Name"),
            ("value", "Value"),
            ("identifier", "Identifier"),
            ("text", "Text"),
        ];
        all.into_iter().map(|(name, title)| Arg::optional(name, title, ArgType::Text))
    }

    pub fn of(args: &Args) -> Result<Self> {
        let loose = |name| WindowQuery::glob(args, name, Glob::loose);
        let role = WindowQuery::glob(args, "role", Glob::of_roles)?;
        Ok(Self {
            role,
            name: loose("name")?,
            value: loose("value")?,
            identifier: loose("identifier")?,
            text: loose("text")?,
        })
    }

    pub fn is_empty(&self) -> bool {
        [&self.role, &self.name, &self.value, &self.identifier, &self.text]
            .iter()
            .all(|it| it.is_none())
    }

    pub fn hold_for(&self, element: &Element) -> bool {
        let (name, value) =
            (element.name.trim(), || element.value.as_ref().map(ToString::to_string));
        let holds = |glob: &Option<Glob>, text: &dyn Fn() -> Option<String>| {
            glob.as_ref().is_none_or(|glob| text().is_some_and(|it| glob.matches(&it)))
        };
        let truth = || match element.value {
            Some(Reading::Checked(state @ ..2)) => Some((state == 1).to_string()),
            _ => None,
        };
        self.role
            .as_ref()
            .is_none_or(|it| it.matches_role(&element.role, element.is(States::EDITABLE)))
            && holds(&self.name, &|| Some(name.into()))
            && holds(&self.identifier, &|| Some(element.identifier.clone()))
            && (holds(&self.value, &value) || holds(&self.value, &truth))
            && holds(&self.text, &|| {
                Some(format!("{name} {}", value().unwrap_or_default()).trim().into())
            })
    }
}
