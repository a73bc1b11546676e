//! Carries out the tools, mostly by running other features' commands.

use std::{path::PathBuf, time::Duration};

use deskhand_core::{
    Error, Host, Result,
    command::{Arg, ArgType, Args, Call, Command, Effects},
    tasks::on_worker,
};
use serde_json::{Value, json};

use crate::{CALL, TOOLS, access::Access, files};

const LONGEST_REPLY: usize = 20_000;
const USUAL_WAIT: i64 = 30;
const LONGEST_WAIT: u64 = 45;
const WINDOW: [&str; 2] = ["app", "title"];

pub fn command() -> Command {
    Command::new(CALL, "Call a Tool", Effects::READS_PRIVATE | Effects::CHANGES, call)
        .arg(Arg::required("tool", "Tool", ArgType::Text))
        .arg(Arg::optional("arguments", "Arguments", ArgType::Any))
        .for_scripts()
}

async fn call(call: Call) -> Result<String> {
    let (host, access) = (&call.host, call.host.service::<Access>());
    let tool = TOOLS.iter().find(|it| it.name == call.args.text("tool")).ok_or_else(|| {
        Error::wrong_call("There is no such tool. `deskhand mcp --tools` lists them")
    })?;
    let mut args =
        Args(call.args.0.get("arguments").and_then(Value::as_object).cloned().unwrap_or_default());
    args.0.retain(|_, value| !value.is_null());
    let work = async {
        access.check()?;
        tool.check(&args)?;
        let reply = host
            .tasks
            .within(Duration::from_secs(LONGEST_WAIT + 1), Agent(host, &args).run(tool.name))
            .await;
        // What was begun in time is not handed over once access has ended.
        access.check().and(
            reply
                .ok_or_else(|| Error::failed("It has not ended in 45 seconds, and was given up"))?,
        )
    };
    let outcome = work.await;
    // No text of a window's or of a file's goes into the log.
    let subject =
        format!("{:.60}", [args.text("id"), args.text("file"), args.text("name")].concat())
            .escape_debug()
            .to_string();
    match &outcome {
        Ok(reply) if tool.name.starts_with("write_") => {
            tracing::info!("agent: {} {reply}", tool.name)
        }
        Ok(_) => tracing::info!("agent: {} {subject}", tool.name),
        Err(_) => tracing::info!("agent: {} {subject} has failed", tool.name),
    }
    outcome.map(|reply| {
        page(
            &reply,
            args.integer("start").unwrap_or(0) as usize,
            tool.schema()["properties"].get("start").is_some(),
        )
    })
}

fn page(reply: &str, start: usize, can_go_on: bool) -> String {
    let rest = &reply[reply.char_indices().nth(start).map_or(reply.len(), |it| it.0)..];
    if rest.chars().nth(LONGEST_REPLY).is_none() {
        return rest.into();
    }
    let (shown, total) = (LONGEST_REPLY - 100, reply.chars().count());
    let advice = if can_go_on {
        format!("Call again with start={}", start + shown)
    } else {
        "Ask for less".into()
    };
    format!("{rest:.shown$}\n[Cut, of {total} characters. {advice}]")
}

/// A line for each.
fn lines<'a>(items: impl IntoIterator<Item = &'a Value>) -> String {
    Some(Vec::from_iter(items.into_iter().map(Value::to_string)).join("\n"))
        .filter(|it| !it.is_empty())
        .unwrap_or("There are none".into())
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

struct Agent<'a>(&'a Host, &'a Args);

impl Agent<'_> {
    /// With those of the tool's own arguments that are named.
    async fn command(&self, id: &str, passed: &[&str], more: Value) -> Result<Value> {
        let mut args = Args(more.as_object().cloned().unwrap_or_default());
        args.0.extend(
            self.1
                .0
                .iter()
                .filter(|it| passed.contains(&it.0.as_str()))
                .map(|(name, value)| (name.clone(), value.clone())),
        );
        self.0.run_for_program(id, args, false).await
    }

    async fn plain(&self, id: &str) -> Result<Value> {
        self.command(id, &[], Value::Null).await
    }

    async fn run(&self, tool: &str) -> Result<String> {
        let (Self(host, args), paths) = (self, self.0.paths.clone());
        let (config, extension) = (
            || files::config(&paths, args.text("file")),
            || files::extension(&paths, args.text("name")),
        );
        let with_file = async |file: PathBuf, work: fn(&std::path::Path) -> Result<String>| {
            on_worker(move || work(&file)).await?
        };
        Ok(match tool {
            "list_windows" => lines(items(&self.plain("window.list").await?)),
            "get_focus" => {
                let window = items(&self.plain("window.list").await?)
                    .iter()
                    .find(|it| it["focused"] == true)
                    .cloned();
                json!({ "window": window, "control": self.plain("ui.focused").await.unwrap_or_else(|error| error.message.into()) }).to_string()
            }
            "describe_screen" => self.describe_screen().await?,
            "find_elements" => self.find_elements().await?,
            "read_text" => self.read_text().await?,
            "describe_keymap" => {
                let tables = self.plain("keys.list").await?;
                let table = |it: &Value| {
                    format!(
                        "when {}, active {}\n{}",
                        it["when"],
                        it["active"],
                        lines(items(&it["bindings"]))
                    )
                };
                Some(Vec::from_iter(items(&tables).iter().map(table)).join("\n\n"))
                    .filter(|it| !it.is_empty())
                    .unwrap_or("No key is bound".into())
            }
            "read_config" => with_file(config()?, files::read).await?,
            "read_extension" => with_file(extension()?, files::read).await?,
            "delete_extension" => with_file(extension()?, files::delete).await?,
            "write_config" => self.write(config()?).await?,
            "write_extension" => self.write(extension()?).await?,
            "reload_config" => self.reload(config()?).await?,
            "list_extensions" => {
                let paths = paths.clone();
                lines(items(&on_worker(move || files::extensions(&paths)).await?.into()))
            }
            "list_actions" => lines(items(&self.plain("script.actions").await?)),
            "start_action" => self
                .command("script.start", &["name", "arguments"], Value::Null)
                .await
                .map(|_| "started".into())?,
            "cancel_action" => {
                if self.command("script.cancel", &["name"], Value::Null).await? == true {
                    "asked to stop"
                } else {
                    "it is not running"
                }
                .into()
            }
            "get_action_result" => {
                let wait = args.integer("wait").unwrap_or(USUAL_WAIT).min(LONGEST_WAIT as i64);
                let run = self
                    .command("script.result", &["name", "level"], json!({ "wait": wait }))
                    .await?;
                let output = Vec::from_iter(
                    items(&run["output"]).iter().filter_map(Value::as_str).flat_map(str::lines),
                );
                let passed_over = args
                    .integer("tail")
                    .map_or(0, |tail| output.len().saturating_sub(tail as usize));
                format!(
                    "{}\n{}",
                    run["state"].as_str().unwrap_or_default(),
                    output[passed_over..].join("\n")
                )
            }
            "enable_content_access" => {
                let is_on = args.boolean("enable") != Some(false);
                format!(
                    "enabled: {is_on}, and was {}",
                    self.command("ui.access", &[], json!({ "on": is_on })).await?
                )
            }
            "list_commands" => {
                host.loaded().await;
                let allowed = host.commands.all().into_iter().filter(|it| it.is_for_agents());
                lines(&Vec::from_iter(allowed.map(|it| json!({ "id": it.id, "title": it.title, "args": Vec::from_iter(it.args.iter().map(|it| &it.name)) }))))
            }
            _ => {
                let own = Args(
                    args.0.get("args").and_then(Value::as_object).cloned().unwrap_or_default(),
                );
                let result = host.run_for_program(args.text("id"), own, true).await?;
                if result.is_null() { "done".into() } else { result.to_string() }
            }
        })
    }

    async fn describe_screen(&self) -> Result<String> {
        let mut more = json!({ "outline": true, "max_nodes": 400 });
        if let Some(mut criteria) = self.1.0.get("within").cloned() {
            criteria["max_depth"] = 60.into();
            more["element"] =
                self.command("ui.find", &WINDOW, criteria).await?[0]["element"].clone();
        }
        let outline = self
            .command("ui.tree", &["app", "title", "max_depth", "max_nodes", "roles"], more)
            .await?;
        Ok(outline.as_str().unwrap_or_default().into())
    }

    async fn find_elements(&self) -> Result<String> {
        let passed = [
            "app",
            "title",
            "role",
            "name",
            "value",
            "identifier",
            "text",
            "max_depth",
            "max_nodes",
        ];
        let found = self.command("ui.find", &passed, Value::Null).await?;
        let [offset, limit] = [("offset", 0), ("limit", 20)]
            .map(|(name, usual)| self.1.integer(name).unwrap_or(usual) as usize);
        let shown =
            Vec::from_iter(items(&found).iter().skip(offset).take(limit).cloned().map(|mut it| {
                it["value"] = it["value"]
                    .as_str()
                    .map_or(it["value"].clone(), |text| format!("{text:.200}").into());
                it.as_object_mut().into_iter().for_each(|fields| {
                    fields.retain(|name, value| name != "element" && !value.is_null())
                });
                it
            }));
        let (next, total) = (offset.saturating_add(limit), items(&found).len());
        Ok(lines(&shown)
            + &if next < total {
                format!("\n[{total} match. Call again with offset={next}]")
            } else {
                String::new()
            })
    }

    async fn read_text(&self) -> Result<String> {
        let passed = ["app", "title", "identifier", "role", "name"];
        let is_named = passed.iter().any(|it| self.1.0.contains_key(*it));
        let more = if is_named {
            json!({ "max_depth": 60 })
        } else {
            json!({ "element": self.plain("ui.focused").await?["element"] })
        };
        let text = self.command("ui.text", &passed, more).await?;
        text["text"].as_str().map(String::from).ok_or_else(|| {
            Error::failed("That control has no text to read. describe_screen shows which have")
        })
    }

    /// With what is wrong in it that does not keep it from loading.
    fn problems_of(&self, file: &std::path::Path) -> (bool, String) {
        let loaded = self.0.config.blank().load_once(file);
        (
            loaded.is_usable,
            loaded.problems.iter().map(|it| it.in_file(&self.0.paths.config_file())).collect(),
        )
    }

    async fn write(&self, file: PathBuf) -> Result<String> {
        let source = self.1.text("source").to_owned();
        let mistake = if file == self.0.paths.config_file() {
            let trial = tempfile::NamedTempFile::new()
                .and_then(|trial| std::fs::write(&trial, &source).map(|()| trial));
            let (is_usable, problems) = self.problems_of(
                trial
                    .map_err(|error| Error::failed(format!("It cannot be checked: {error}")))?
                    .path(),
            );
            (!is_usable).then_some(problems)
        } else {
            self.command("script.check", &["source"], Value::Null).await?.as_str().map(String::from)
        };
        if let Some(mistake) = mistake {
            return Err(Error::failed(format!(
                "Nothing was written, since it does not parse: {mistake}"
            )));
        }
        self.0.storage.in_order(move || files::write(&file, &source)).await?
    }

    async fn reload(&self, file: PathBuf) -> Result<String> {
        let (has_loaded, remarks) = if file == self.0.paths.config_file() {
            self.0.service::<deskhand_core::config::LiveConfig>().reload().await;
            self.problems_of(&file)
        } else {
            match self.plain("script.reload").await {
                Ok(mistakes) => (
                    true,
                    Vec::from_iter(items(&mistakes).iter().filter_map(Value::as_str)).join("\n"),
                ),
                Err(error) => (false, error.message),
            }
        };
        Ok(format!(
            "{}\n{remarks}",
            if has_loaded {
                "loaded"
            } else {
                "FAILED to load, so the last good one still applies"
            }
        )
        .trim_end()
        .into())
    }
}
