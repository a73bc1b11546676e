//! Controls as scripts get them.

use std::fmt::Write;

use deskhand_desktop::{Element, Rect, States};
use deskhand_key_engine::Glob;
use serde_json::{Value, json};

use crate::{
    criteria::Criteria,
    site::{Mapping, Site},
};

const LONGEST_VALUE_SHOWN: usize = 60;

pub struct Reporter<'a> {
    site: &'a Site,
    mapping: Option<Mapping>,
}

impl<'a> Reporter<'a> {
    pub async fn of(site: &'a Site) -> Self {
        Self { site, mapping: site.mapping().await }
    }

    pub fn rect(&self, rect: Option<Rect>) -> Value {
        json!(
            self.mapping
                .zip(rect)
                .map(|(mapping, rect)| mapping.apply(rect))
                .map(|it| (it.x, it.y, it.width, it.height))
        )
    }

    /// Without its children.
    pub fn one(&self, element: &Element) -> Value {
        let given = |text: &str| Some(text.trim()).filter(|it| !it.is_empty()).map(Value::from);
        json!({
            "role": element.role,
            "name": given(&element.name),
            "name_source": given(&element.name).map(|_| if element.is_labelled { "labelled-by" } else { "name" }),
            "value": element.value,
            "identifier": given(&element.identifier),
            "rect": self.rect(element.rect),
            "enabled": element.is(States::ENABLED),
            "element": self.site.handle(&element.id),
            "truncated": element.is_truncated,
        })
    }

    /// Those for which the criteria hold are marked.
    pub fn tree(&self, element: &Element, criteria: &Criteria) -> Value {
        let mut report = self.one(element);
        if !criteria.is_empty() && criteria.hold_for(element) {
            report["matches"] = true.into();
        }
        report["children"] = element.children.iter().map(|it| self.tree(it, criteria)).collect();
        report
    }
}

/// Each of another role gives way to its children.
pub fn keep_roles(element: &mut Element, roles: &Glob) {
    for mut child in std::mem::take(&mut element.children) {
        keep_roles(&mut child, roles);
        match roles.matches_role(&child.role, child.is(States::EDITABLE)) {
            true => element.children.push(child),
            false => {
                element.is_truncated |= child.is_truncated;
                element.children.append(&mut child.children);
            }
        }
    }
}

/// A line for each, indented.
pub fn outline(element: &Element, depth: usize, lines: &mut String) {
    let _infallible = write!(lines, "{:1$}{2}", "", 2 * depth, element.role);
    let value = element.value.as_ref().map(ToString::to_string).unwrap_or_default();
    let more = if value.chars().nth(LONGEST_VALUE_SHOWN).is_some() { "…" } else { "" };
    let parts = [
        (!element.identifier.is_empty())
            .then(|| format!(" #{}", element.identifier.escape_debug())),
        (!element.name.trim().is_empty()).then(|| format!(" {:?}", element.name.trim())),
        (!value.is_empty())
            .then(|| format!(" = {:?}", format!("{value:.LONGEST_VALUE_SHOWN$}{more}"))),
        element.is_truncated.then(|| " … (truncated)".into()),
        Some("\n".into()),
    ];
    lines.extend(parts.into_iter().flatten());
    element.children.iter().for_each(|child| outline(child, depth + 1, lines));
}

/// Each match, with the roles and names above it.
pub fn matches<'a>(
    element: &'a Element,
    criteria: &Criteria,
    above: &mut Vec<String>,
    found: &mut Vec<(&'a Element, String)>,
) {
    found.extend(criteria.hold_for(element).then(|| (element, above.join(" > "))));
    above.push(if element.name.is_empty() {
        element.role.clone()
    } else {
        format!("{}({:.40})", element.role, element.name.trim())
    });
    element.children.iter().for_each(|child| matches(child, criteria, above, found));
    above.pop();
}
