//! The `ui.` commands, through which the command line, Python and agents all come.

use std::time::Duration;

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Args, Call, Caller, Command, Effects},
    icon::Symbol,
    palette::Notice,
    tasks::on_worker,
};
use deskhand_desktop::{ControlDeed, Element, Facets, Point, Purpose, Reach, States, Whereabouts};
use deskhand_key_engine::Glob;
use deskhand_services::WindowQuery;
use serde_json::{Map, Value, json};

use crate::{
    control::{Control, caption},
    criteria::Criteria,
    filling::Fill,
    focusing::TIME_TO_FOCUS,
    report::{self, Reporter},
    site::{Site, failure, poll, survey},
};

/// The usual ones, and the most.
const DEPTH: (i64, i64) = (14, 60);
const NODES: (i64, i64) = (1000, 20_000);
const LONGEST_WAIT: f64 = 3600.0;
const TIME_TO_VERIFY: Duration = Duration::from_secs(2);

pub const IN_VIEW: Reach = Reach {
    depth: DEPTH.1 as usize,
    nodes: 5000,
    is_only_in_view: true,
    facets: Facets::Places,
    ..Reach::ONE
};

pub fn all() -> Vec<Command> {
    use ArgType::{Boolean, Integer, Text};
    let (reads, types) = (Effects::READS_PRIVATE, Effects::TYPES);
    let optional = |name, kind| Arg::optional(name, name, kind);
    let required = |name, kind| Arg::required(name, name, kind);
    let of_controls = [
        Command::new("ui.tree", "Read Controls", reads, tree)
            .arg(optional("roles", Text))
            .arg(optional("outline", Boolean)),
        Command::new("ui.find", "Find Controls", reads, find),
        Command::new("ui.text", "Read a Control's Text", reads, text),
        Command::new("ui.describe", "Describe a Control", reads, describe),
        Command::new("ui.press", "Press a Control", types, press).arg(optional("action", Text)),
        Command::new("ui.check", "Check a Box", types, async |call: Call| {
            let is_box =
                |it: &Element| matches!(it.value, Some(deskhand_desktop::Reading::Checked(_)));
            the_one(&call, &Criteria::of(&call.args)?, is_box)
                .await?
                .check(call.args.boolean("checked") != Some(false))
                .await
        })
        .arg(optional("checked", Boolean)),
        Command::new("ui.focus", "Focus a Control", types, async |call: Call| {
            let control =
                the_one(&call, &Criteria::of(&call.args)?, |it| it.is(States::FOCUSABLE)).await?;
            control.focus(seconds(&call.args, "timeout")?.unwrap_or(TIME_TO_FOCUS)).await
        })
        .arg(optional("timeout", Text)),
        Command::new("ui.fill", "Fill a Field", types, fill)
            .arg(required("text", ArgType::Any))
            .arg(optional("methods", Text))
            .arg(optional("clear", Boolean))
            .arg(optional("verify", Boolean))
            .arg(optional("timeout", Text)),
        Command::new("ui.scroll", "Scroll a Control", types, async |call: Call| {
            let notches =
                call.args.text("notches").parse().ok().filter(|it: &f64| it.abs() <= 100.0);
            let notches = notches.ok_or_else(|| {
                Error::wrong_call("`notches` must be a number from -100, down, to 100, up")
            })?;
            the_one(&call, &Criteria::of(&call.args)?, |_| true).await?.scroll(notches).await
        })
        .arg(required("notches", Text)),
    ];
    let naming = || {
        let own = [
            ("element", Text),
            ("nth", Integer),
            ("wait", Text),
            ("max_depth", Integer),
            ("max_nodes", Integer),
        ];
        WindowQuery::args()
            .chain(Criteria::args())
            .chain(own.map(|(name, kind)| optional(name, kind)))
    };
    let others = [
        Command::new("ui.focused", "Describe the Focused Control", reads, focused).for_scripts(),
        Command::new("ui.at", "Describe the Control at a Point", reads, at_point)
            .arg(required("x", Integer))
            .arg(required("y", Integer))
            .for_scripts(),
        Command::new("ui.access", "Allow Access to App Controls", Effects::CHANGES, access)
            .arg(optional("on", Boolean).without_field())
            .icon(Symbol::Accessibility)
            .keywords(&["accessibility", "hints"]),
    ];
    // What is to be written takes the place of the criterion.
    let with_naming = |command: Command| {
        let more = Vec::from_iter(
            naming().filter(|it| command.args.iter().all(|own| own.name != it.name)),
        );
        more.into_iter().fold(command, Command::arg).for_scripts()
    };
    of_controls.into_iter().map(with_naming).chain(others).collect()
}

pub fn seconds(args: &Args, name: &str) -> Result<Option<Duration>> {
    let time = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|it| (0.0..=LONGEST_WAIT).contains(it))
            .map(Duration::from_secs_f64)
    };
    let wrong =
        || Error::wrong_call(format!("`{name}` must be a number of seconds, up to {LONGEST_WAIT}"));
    Some(args.text(name))
        .filter(|it| !it.is_empty())
        .map(|text| time(text).ok_or_else(wrong))
        .transpose()
}

fn reach(args: &Args) -> Result<Reach> {
    let bound = |name, (usual, most): (i64, i64)| match args.integer(name).unwrap_or(usual) {
        given if (0..=most).contains(&given) => Ok(given as usize),
        _ => Err(Error::wrong_call(format!("`{name}` must be from 0 to {most}"))),
    };
    Ok(Reach { depth: bound("max_depth", DEPTH)?, nodes: bound("max_nodes", NODES)?, ..Reach::ONE })
}

/// The control that the call looks in: the one that it names, or else a whole window.
async fn scope(Call { host, args, .. }: &Call) -> Result<Control> {
    if !args.text("element").is_empty() {
        return Control::of_handle(host, args.text("element"));
    }
    let site = Site::of(host, WindowQuery::of(args)?.first(host)?)?;
    Ok(site.control(site.root().await?))
}

/// Reads until a control is as wanted, for as long as the call may wait. The window may be yet to open.
async fn read_until(
    call: &Call,
    is_wanted: impl Fn(&Element) -> bool,
) -> Result<(Control, Element)> {
    let (reach, limit) = (reach(&call.args)?, seconds(&call.args, "wait")?.unwrap_or_default());
    let mut last = Err(Error::cancelled());
    let attempt = async || {
        last = async {
            let scope = scope(call).await?;
            scope.read(reach).await.map(|tree| (scope, tree))
        }
        .await;
        Ok(last.as_ref().is_ok_and(|it| it.1.walk().any(&is_wanted)).then_some(()))
    };
    call.unless_cancelled(poll(&call.host, limit, attempt)).await?;
    last
}

fn nothing_matches(tree: &Element) -> Error {
    let advice = match tree.walk().any(|it| it.is_truncated) {
        true => "Not all were read, so raise `max_depth` or `max_nodes`",
        false => "`ui.tree outline=true` shows them all",
    };
    failure("absent", format!("No control matches. {advice}"))
}

/// A label has its field's name, and a closed menu an item for each button, so those that suit the command
/// and are in view come first. It does not guess among equals.
async fn the_one(
    call: &Call,
    criteria: &Criteria,
    suits: impl Fn(&Element) -> bool,
) -> Result<Control> {
    if criteria.is_empty() {
        return scope(call).await;
    }
    let (scope, tree) = read_until(call, |it| criteria.hold_for(it) && suits(it)).await?;
    let rank = |it: &&Element| (suits(it), it.is(States::IN_VIEW));
    let mut found = Vec::from_iter(tree.walk().filter(|it| criteria.hold_for(it)));
    let best = found.iter().map(rank).max();
    found.retain(|it| Some(rank(it)) == best);
    match (call.args.integer("nth"), &found[..]) {
        (None, [first, _, ..]) => Err(Error::failed(format!(
            "{} is one of {} that match. Name it more closely, or add nth=1",
            caption(first),
            found.len()
        ))),
        (nth, _) => {
            let one = usize::try_from(nth.unwrap_or(1).saturating_sub(1))
                .ok()
                .and_then(|at| found.get(at));
            Ok(scope.site.control(one.ok_or_else(|| nothing_matches(&tree))?.id.clone()))
        }
    }
}

async fn tree(call: Call) -> Result<Value> {
    let criteria = Criteria::of(&call.args)?;
    let (scope, mut tree) = read_until(&call, |it| criteria.hold_for(it)).await?;
    WindowQuery::glob(&call.args, "roles", Glob::of_roles)?
        .iter()
        .for_each(|roles| report::keep_roles(&mut tree, roles));
    if call.args.boolean("outline") != Some(true) {
        return Ok(Reporter::of(&scope.site).await.tree(&tree, &criteria));
    }
    let mut lines = String::new();
    report::outline(&tree, 0, &mut lines);
    Ok(lines.trim_end().into())
}

async fn find(call: Call) -> Result<Vec<Value>> {
    let (criteria, mut found) = (Criteria::of(&call.args)?, Vec::new());
    if criteria.is_empty() {
        return Err(Error::wrong_call(
            "`ui.find` needs a `role`, `name`, `value`, `identifier` or `text`",
        ));
    }
    let (scope, tree) = read_until(&call, |it| criteria.hold_for(it)).await?;
    report::matches(&tree, &criteria, &mut Vec::new(), &mut found);
    if found.is_empty() {
        return Err(nothing_matches(&tree));
    }
    let reporter = Reporter::of(&scope.site).await;
    let reports = found.into_iter().map(|(element, above)| {
        let mut report = reporter.one(element);
        report["ancestors"] = above.into();
        report
    });
    Ok(reports.collect())
}

async fn text(call: Call) -> Result<Value> {
    let control = the_one(&call, &Criteria::of(&call.args)?, |it| it.value.is_some()).await?;
    let text = control.ask(|tree, id| tree.text(id)).await?.unwrap_or_default();
    let caret = if text.caret.is_some() {
        Reporter::of(&control.site).await.rect(text.caret)
    } else {
        Value::Null
    };
    Ok(
        json!({ "text": text.whole, "line_at_caret": text.line_at_caret, "selection": text.selection, "caret": caret }),
    )
}

async fn describe(call: Call) -> Result<Value> {
    let control = the_one(&call, &Criteria::of(&call.args)?, |_| true).await?;
    let particulars = control.ask(|tree, id| tree.particulars(id)).await?;
    Ok(json!({
        "attributes": Map::from_iter(particulars.attributes.into_iter().map(|(name, value)| (name, value.into()))),
        "actions": particulars.actions,
        "parent": particulars.parent.map(|it| control.site.handle(&it)),
        "has_focus": control.has_focus().await?,
        "contains_focus": control.site.is_focused() && control.contains_focus().await?,
    }))
}

async fn press(call: Call) -> Result<bool> {
    let control =
        the_one(&call, &Criteria::of(&call.args)?, |it| !matches!(&*it.role, "Label" | "Static"))
            .await?;
    match call.args.text("action").to_owned() {
        action if action.is_empty() => control.press().await.map(|()| true),
        action => control.ask(move |tree, id| tree.work(id, ControlDeed::Action(&action))).await,
    }
}

async fn fill(mut call: Call) -> Result<&'static str> {
    let text = call.args.0.remove("text").unwrap_or_default();
    let is_on = |name| call.args.boolean(name) != Some(false);
    let fill = Fill {
        text: text.as_str().map_or_else(|| text.to_string(), |it| it.replace("\r\n", "\n")),
        methods: Fill::methods(call.args.text("methods"))?,
        clears: is_on("clear"),
        verification: Some(seconds(&call.args, "timeout")?.unwrap_or(TIME_TO_VERIFY))
            .filter(|_| is_on("verify")),
    };
    the_one(&call, &Criteria::of(&call.args)?, |it| it.is(States::EDITABLE))
        .await?
        .fill(&fill)
        .await
}

async fn focused(Call { host, .. }: Call) -> Result<Value> {
    let site = Site::of(&host, WindowQuery::of(&Args::default())?.first(&host)?)?;
    let Some(id) = site.focused_control().await? else { return Ok(Value::Null) };
    let lineage = site.control(id).ask(|tree, id| tree.lineage(id)).await?;
    let Some(own) = lineage.last() else { return Ok(Value::Null) };
    let (mut report, focus) =
        (Reporter::of(&site).await.one(own), host.desktop.display.windows.focus_of(site.window));
    report["path"] = deskhand_key_engine::focus_path(
        &focus,
        &Vec::from_iter(lineage.into_iter().map(Into::into)),
    )
    .into();
    Ok(report)
}

async fn at_point(Call { host, args, .. }: Call) -> Result<Value> {
    let [x, y] = ["x", "y"]
        .map(|name| args.integer(name).and_then(|it| it.try_into().ok()).unwrap_or(i32::MAX));
    let (point, clients) =
        (Point { x, y }, survey(&host, Purpose::Moving).await.unwrap_or_default().clients);
    let is_there = |id| {
        clients
            .iter()
            .any(|it| it.id == id && it.whereabouts == Whereabouts::Shown && it.frame.holds(point))
    };
    let windows = &host.desktop.display.windows;
    let mut by_use =
        windows.focused().and_then(|id| windows.describe(id)).into_iter().chain(windows.list());
    let Some(window) = by_use.find(|it| is_there(it.id)) else { return Ok(Value::Null) };
    let site = Site::of(&host, window)?;
    let (tree, mapping) =
        (site.control(site.root().await?).read(IN_VIEW).await?, site.mapping().await);
    let under = tree
        .walk()
        .filter_map(|it| Some((it, mapping?.apply(it.rect?))))
        .filter(|it| it.1.holds(point));
    // Of equals, the innermost.
    let smallest = under.max_by_key(|it| std::cmp::Reverse(it.1.area()));
    let Some((element, _)) = smallest else { return Ok(Value::Null) };
    Ok(Reporter::of(&site).await.one(&site.control(element.id.clone()).read(Reach::ONE).await?))
}

/// Gives how it was.
async fn access(call: Call) -> Result<bool> {
    let (controls, is_on) =
        (call.host.desktop.controls.clone(), call.args.boolean("on") != Some(false));
    let was_on = on_worker(move || controls.tree()?.set_access(is_on)).await??;
    if is_on && !matches!(call.caller, Caller::Client(_)) {
        call.host.palette().notify(Notice::success(
            "Apps now describe their controls. Some have to be started again",
        ));
    }
    Ok(was_on)
}
