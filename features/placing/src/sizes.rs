//! Sizes of the user's own, each as `window-size.<id>`.

use std::fmt;

use deskhand_core::{
    Error, Host, Scope,
    command::{Arg, ArgType, Args, Command, Effects, Kind},
    config::Records,
    form::{Field, Form},
    icon::Symbol,
};
use deskhand_frames::{Anchored, Extent, Move};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    WindowSettings,
    moves::{self, Deed},
    named::{self, Named},
    of_feature,
};

const EDIT: &str = "window-size.edit";
const KIND: &Kind =
    &Kind { id: "window-size", label: "Window Size", verb: "Resize Window", ..*crate::KIND };

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomSize {
    /// Its command is `window-size.` and this. Without it, one is made from the name.
    #[serde(default)]
    id: String,
    /// What it is found by.
    name: String,
    /// As in `"900px"` or `"60%"`. A bare number is pixels.
    #[serde(default)]
    width: Length,
    /// The same.
    #[serde(default)]
    height: Length,
    /// `center`, a side such as `left`, or a corner such as `top-right`.
    #[serde(default)]
    position: String,
    /// Pixels from there.
    #[serde(default)]
    offset: Offset,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Offset {
    /// To the right.
    pub x: f64,
    /// Down.
    pub y: f64,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Value")]
#[schemars(with = "WrittenLength")]
struct Length(Extent);

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum WrittenLength {
    Pixels(f64),
    WithUnit(String),
}

impl Default for Length {
    fn default() -> Self {
        Self(Extent::Share(0.6))
    }
}

impl TryFrom<Value> for Length {
    type Error = &'static str;

    fn try_from(written: Value) -> Result<Self, Self::Error> {
        let text = written.as_str().map_or_else(|| written.to_string(), str::to_lowercase);
        let whole = |digits: &str, most| number(digits).map(|it| it.round().clamp(1.0, most));
        let extent = match text.trim().strip_suffix('%') {
            Some(percent) => whole(percent, 100.0).map(|it| Extent::Share(it / 100.0)),
            None => whole(text.trim().trim_end_matches("px"), 16000.0).map(Extent::Pixels),
        };
        extent.map(Self).ok_or("that is no length; write one such as \"900px\" or \"60%\"")
    }
}

impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Extent::Share(share) => write!(out, "{:.0}%", share * 100.0),
            Extent::Pixels(pixels) => write!(out, "{pixels}px"),
        }
    }
}

/// As it is typed into a field, with either decimal mark.
pub fn number(typed: &str) -> Option<f64> {
    typed.trim().replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite())
}

impl Named for CustomSize {
    const RECORDS: Records =
        Records { table: "windows.sizes", prefix: "window-size.", id_of_name: named::id_of_name };
    const NOUN: &str = "Window Size";

    fn id_and_name(&self) -> (&str, &str) {
        (&self.id, &self.name)
    }

    fn all_in(settings: &WindowSettings) -> &[Self] {
        &settings.sizes
    }

    fn positions(&self) -> Vec<&str> {
        vec![&self.position]
    }
}

pub fn start(scope: &Scope) {
    named::offer(scope, EDIT, |size: CustomSize| {
        let (position, offset) = (named::position(&size.position), [size.offset.x, size.offset.y]);
        let anchored = Anchored { extents: [size.width.0, size.height.0], position, offset };
        let mut command = moves::command(
            size.command_id(),
            size.name(),
            Deed::Move(Move::Custom(anchored)),
            None,
        );
        command.subtitle = Some(format!("{} × {}", size.width, size.height));
        of_feature(command, KIND)
    });
}

pub fn commands() -> Vec<Command> {
    let create = Command::new(
        "window-size.create",
        "Create Window Size",
        Effects::OPENS_SCREEN,
        async |call| {
            call.open(form(&call.host, None), "");
            Ok(())
        },
    );
    let edit = Command::new(EDIT, "Edit Window Size", Effects::OPENS_SCREEN, async |call| {
        call.open(form(&call.host, Some(CustomSize::find(&call.host, call.args.text("id"))?)), "");
        Ok::<_, Error>(())
    });
    vec![
        create.icon(Symbol::Scaling).keywords(&["new", "custom"]),
        edit.arg(Arg::required("id", "Size", ArgType::Text)).unlisted(),
    ]
}

fn form(host: &Host, size: Option<CustomSize>) -> Form {
    let (id, host) = (size.as_ref().map(Named::id), host.clone());
    let title = if id.is_some() { "Edit Window Size" } else { "Create Window Size" };
    let (size, own) = (size.unwrap_or_default(), id.clone());
    let length = |name, title, length: Length| {
        let field = Field::line(name, title, &length.to_string()).required();
        field.checked(|text| {
            Length::try_from(Value::from(text))
                .is_err()
                .then(|| "Write a length such as 900px or 60%".into())
        })
    };
    let pixels = |name, title, value: f64| {
        Field::line(name, title, &value.to_string())
            .checked(|text| number(text).is_none().then(|| "Write a number of pixels".into()))
    };
    let fields = vec![
        Field::line("name", "Name", &size.name)
            .required()
            .checked(move |name| CustomSize::objection_to(&host, name, own.as_deref())),
        length("width", "Width", size.width),
        length("height", "Height", size.height),
        Field::choice(
            "position",
            "Position",
            named::positions(),
            named::position(&size.position).name(),
        ),
        pixels("x", "Offset Right", size.offset.x),
        pixels("y", "Offset Down", size.offset.y),
    ];
    let submit = CustomSize::RECORDS.saving("Save Window Size", id, |values: &Args| {
        let length =
            |name| Length::try_from(Value::from(values.text(name))).unwrap_or_default().to_string();
        let [x, y] = ["x", "y"].map(|name| number(values.text(name)).unwrap_or(0.0));
        json!({
            "name": values.text("name").trim(),
            "width": length("width"),
            "height": length("height"),
            "position": values.text("position"),
            "offset": Some(Offset { x, y }).filter(|it| *it != Offset::default()),
        })
    });
    Form {
        title: title.into(),
        icon: Some(Symbol::Scaling.into()),
        fields,
        submit,
        keeps_draft: true,
    }
}
