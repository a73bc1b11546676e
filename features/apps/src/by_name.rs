//! Apps as a script names them, which may be as on Windows or macOS.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::{
    Error, Host, Result, Service,
    command::{Arg, ArgType, Call, Command, Effects},
    tasks::on_worker,
};
use deskhand_desktop::{App, WindowId};
use deskhand_services::{AppIndex, WindowQuery, opener};

/// The windows of the app that was last walked through. Their order of use changes with each step.
#[derive(Default)]
pub struct Walk(RefCell<Vec<WindowId>>);

impl Service for Walk {
    fn start(_: &Host) -> Rc<Self> {
        Rc::default()
    }
}

pub fn commands() -> Vec<Command> {
    let switch = |name| Arg::optional(name, name, ArgType::Boolean);
    let start = Command::new(
        "apps.launch",
        "Launch by Name",
        Effects::CHANGES | Effects::RUNS_ANYTHING,
        async |call| launch(&call.host, call.args.text("name"), call.args.text("open")).await,
    );
    vec![
        start
            .arg(Arg::required("name", "Name", ArgType::Text))
            .arg(Arg::optional("open", "File", ArgType::Text))
            .for_scripts(),
        Command::new(
            "apps.activate",
            "Activate by Name",
            Effects::CHANGES | Effects::RUNS_ANYTHING,
            activate,
        )
        .arg(Arg::required("app", "App", ArgType::Text))
        .arg(Arg::optional("launch", "Launch", ArgType::Text))
        .arg(switch("cycle"))
        .arg(switch("reverse"))
        .for_scripts(),
    ]
}

/// A desktop id, a name, or else a program.
async fn launch(host: &Host, written: &str, file: &str) -> Result<()> {
    let files = Vec::from_iter((!file.is_empty()).then(|| file.to_owned()));
    let suffix = [".exe", ".app", ".desktop"]
        .into_iter()
        .find(|it| written.to_ascii_lowercase().ends_with(it));
    let (name, index) = (
        written[..written.len() - suffix.map_or(0, str::len)].to_owned(),
        host.service::<AppIndex>(),
    );
    host.loaded().await;
    let is_called = |app: &&App| {
        [Some(&app.name), app.english_name.as_ref()]
            .into_iter()
            .flatten()
            .any(|it| it.to_lowercase() == name.to_lowercase())
    };
    let app = index
        .get(written)
        .or_else(|| index.of_class(&name, None))
        .or_else(|| index.all().iter().find(is_called).cloned());
    if let Some(app) = app {
        return opener::launch(host, app, files).await;
    }
    let (applications, unknown) = (
        host.desktop.applications.clone(),
        Error::failed(format!("There is no app or program “{name:.60}”. Check its name")),
    );
    on_worker(move || applications.run(&[vec![name], files].concat())).await?.map_err(|_| unknown)
}

/// Gives whether it had a window.
async fn activate(Call { host, args, .. }: Call) -> Result<bool> {
    let (windows, walk) = (&host.desktop.display.windows, host.service::<Walk>());
    let own = Vec::from_iter(WindowQuery::of(&args)?.all(&host).into_iter().map(|it| it.id));
    let Some(&last_used) = own.first() else {
        return if args.text("launch").is_empty() {
            Ok(false)
        } else {
            launch(&host, args.text("launch"), "").await.map(|()| false)
        };
    };
    let mut order = walk.0.borrow_mut();
    order.retain(|it| own.contains(it));
    let added = Vec::from_iter(own.iter().filter(|it| !order.contains(it)).copied());
    order.extend(added);
    let next = match order.iter().position(|it| Some(*it) == windows.focused()) {
        None => last_used,
        Some(_) if args.boolean("cycle") == Some(false) => return Ok(true),
        Some(at) if args.boolean("reverse") == Some(true) => {
            order[(at + order.len() - 1) % order.len()]
        }
        Some(at) => order[(at + 1) % order.len()],
    };
    Ok(windows.focus(next).map(|()| true)?)
}
