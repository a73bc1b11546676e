use std::time::Duration;

use deskhand_core::{
    Error, Result,
    command::{Arg, ArgType, Call, Caller, Command, Effects},
    icon::Symbol,
    palette::Notice,
    tasks::on_worker,
};
use serde_json::{Value, json};

use crate::{
    ScriptSettings, chooser, import, python,
    runs::RunState,
    service::{Script, for_notice},
    wire::Event,
};

const LEVELS: [(&str, u8); 4] = [("DEBUG", 10), ("INFO", 20), ("WARNING", 30), ("ERROR", 40)];
const LONGEST_WAIT: i64 = 3600;

pub fn all() -> Vec<Command> {
    let name = || Arg::required("name", "Action", ArgType::Text);
    vec![
        Command::new("script.reload", "Reload Script", Effects::CHANGES, reload)
            .icon(Symbol::RotateCw)
            .keywords(&["config.py", "python", "keyhac"]),
        Command::new("script.check", "Check Python", Effects::empty(), async |call| {
            ask(&call, json!({ "check": call.args.text("source") })).await
        })
        .arg(Arg::optional("source", "Source", ArgType::Text))
        .for_scripts(),
        Command::new("script.actions", "List Actions", Effects::empty(), async |call| {
            ask(&call, json!({ "actions": call.host.paths.script_extensions().to_string_lossy() }))
                .await
        })
        .for_scripts(),
        Command::new("script.start", "Start an Action", Effects::CHANGES | Effects::TYPES, start)
            .arg(name())
            .arg(Arg::optional("arguments", "Arguments", ArgType::Any))
            .for_scripts(),
        Command::new("script.cancel", "Cancel an Action", Effects::CHANGES, async |call| {
            let (script, name) = (call.host.service::<Script>(), call.args.text("name"));
            let is_running = script.runs.borrow().state(name) == Some(RunState::Running);
            Ok(is_running
                && script.process().is_some_and(|it| it.send(&Event::Cancel { name: Some(name) })))
        })
        .arg(name())
        .for_scripts(),
        Command::new("script.result", "Get an Action's Result", Effects::READS_PRIVATE, result)
            .arg(name())
            .arg(Arg::optional("wait", "Seconds", ArgType::Integer))
            .arg(Arg::optional("level", "Level", ArgType::Text))
            .for_scripts(),
        chooser::command(),
        import::command(),
    ]
}

/// A program gets the whole traceback, or else the mistakes that the load has got past.
async fn reload(call: Call) -> Result<Vec<String>> {
    let (script, file) = (call.host.service::<Script>(), call.host.paths.script_file());
    let is_for_program = matches!(call.caller, Caller::Client(_));
    script.load().await.map_err(|error| if is_for_program { error } else { for_notice(error) })?;
    if script.process().is_none() {
        return Err(Error::failed(format!(
            "There is no {}. Write one, or run Import Keyhac Config",
            file.display()
        )));
    }
    if !is_for_program {
        call.host.palette().notify(Notice::success("The script has loaded"));
    }
    Ok(script.mistakes.borrow().clone())
}

async fn ask(call: &Call, question: Value) -> Result<Value> {
    let (paths, settings) =
        (call.host.paths.clone(), ScriptSettings::clone(&call.host.config.get()));
    on_worker(move || python::ask(&paths, &settings, &question)).await?
}

async fn start(call: Call) -> Result<()> {
    let (script, name) = (call.host.service::<Script>(), call.args.text("name"));
    let arguments = match call.args.0.get("arguments").cloned().unwrap_or_default() {
        Value::String(text) => serde_json::from_str(&text).unwrap_or(Value::Bool(false)),
        other => other,
    };
    if !arguments.is_object() && !arguments.is_null() {
        return Err(Error::wrong_call("`arguments` must be a JSON object"));
    }
    let process = script.running().await?;
    if script.runs.borrow().state(name) == Some(RunState::Running) {
        return Err(Error::failed(format!("`{name}` is still running. Wait for it, or cancel it")));
    }
    if !process.send(&Event::Start { name, arguments: &arguments }) {
        return Err(Error::failed("The script does not answer. Run Reload Script"));
    }
    process.expect_run(name);
    script.set_run(name, RunState::Running);
    Ok(())
}

async fn result(call: Call) -> Result<Value> {
    let (script, name, level) =
        (call.host.service::<Script>(), call.args.text("name"), call.args.text("level"));
    let least = LEVELS
        .into_iter()
        .find(|it| it.0.eq_ignore_ascii_case(if level.is_empty() { "INFO" } else { level }));
    let (_, least) =
        least.ok_or_else(|| Error::wrong_call("`level` must be DEBUG, INFO, WARNING or ERROR"))?;
    let (changed, changes) = async_channel::bounded(1);
    let _following =
        script.runs_changed.subscribe(move || changed.try_send(()).unwrap_or_default());
    let ended = async {
        while script.runs.borrow().state(name) == Some(RunState::Running)
            && changes.recv().await.is_ok()
        {}
    };
    let limit =
        Duration::from_secs(call.args.integer("wait").unwrap_or(0).clamp(0, LONGEST_WAIT) as u64);
    call.unless_cancelled(async { Ok(call.host.tasks.within(limit, ended).await) }).await?;
    script
        .runs
        .borrow()
        .report(name, least)
        .ok_or_else(|| Error::failed(format!("`{name}` has not run yet. Start it first")))
}
