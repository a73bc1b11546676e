use std::{panic::AssertUnwindSafe, path::PathBuf, rc::Rc};

use async_channel::{Receiver, Sender};
use futures_lite::FutureExt;
use serde_json::{Value, json};

use super::{
    Args, Command, Effects, consent,
    prompt::{self, Prompt},
};
use crate::{
    Error, Host, Result,
    palette::{Entrance, Opening},
    screen::Screen,
};

/// The door that a call came through.
#[derive(Clone, Debug)]
pub enum Caller {
    Palette,
    /// A global key.
    Key,
    /// A `deskhand://` link, which any web page can offer.
    Link,
    /// The control socket, and so the command line.
    Client(Client),
}

/// The program at the other end of the control socket.
#[derive(Clone, Debug)]
pub struct Client {
    /// It has answered the command's confirmation already.
    pub yes: bool,
    /// It is a model that acts for the user, and may do less than they.
    pub is_agent: bool,
    /// Its working folder.
    pub folder: Option<PathBuf>,
    pub items: Sender<Value>,
    /// Closes when the program goes away.
    pub connected: Receiver<()>,
}

impl Caller {
    fn name(&self) -> &'static str {
        match self {
            Self::Palette => "palette",
            Self::Key => "key",
            Self::Link => "link",
            Self::Client(_) => "socket",
        }
    }
}

/// One run of a command.
pub struct Call {
    pub host: Host,
    pub command: Rc<Command>,
    pub caller: Caller,
    pub args: Args,
}

impl Call {
    /// Shows a screen in the way that suits the caller.
    pub fn open(&self, screen: impl Screen + 'static, query: &str) {
        self.host.palette().open(self.opening(Box::new(screen), query));
    }

    fn opening(&self, screen: Box<dyn Screen>, query: &str) -> Opening {
        let entrance = match self.caller {
            Caller::Palette => Entrance::Push,
            Caller::Key => Entrance::Toggle,
            Caller::Link | Caller::Client(_) => Entrance::Root,
        };
        let origin = self.command.id.clone();
        Opening { origin, screen, entrance, query: query.into(), in_fields: false }
    }

    /// An argument that names a file. A relative one starts where the caller is, or else at home.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        match (&self.caller, self.args.text(name).trim()) {
            (Caller::Client(Client { folder: Some(folder), .. }), written)
                if !written.starts_with('~') =>
            {
                Ok(folder.join(written))
            }
            (_, written) => crate::paths::from_home(written),
        }
    }

    /// As [`Host::confirm`], unless the caller has answered already.
    pub async fn confirm(&self, title: String, body: &str, verb: &str) -> Result<()> {
        match self.caller {
            Caller::Client(Client { yes: true, .. }) => Ok(()),
            _ => self.unless_cancelled(self.host.confirm(title, body, verb)).await,
        }
    }

    /// Sends part of the result ahead of the rest, waiting while the caller is slow to read it.
    pub async fn stream(&self, item: Value) -> Result<()> {
        match &self.caller {
            Caller::Client(client) => client.items.send(item).await.map_err(|_| Error::cancelled()),
            _ => Ok(()),
        }
    }

    /// Gives `work` up if the caller goes away first. A command that does not use this runs to its
    /// end, so that no change is left half made.
    pub async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let Caller::Client(client) = &self.caller else { return work.await };
        let gone = async {
            let _closed = client.connected.recv().await;
            Err(Error::cancelled())
        };
        work.or(gone).await
    }
}

impl Host {
    /// Runs a command for a program that is not at the socket, and takes no stream.
    pub async fn run_for_program(&self, id: &str, args: Args, is_agent: bool) -> Result<Value> {
        let ((items, _), (_stays, connected)) =
            (async_channel::bounded(1), async_channel::bounded(1));
        self.run(
            id,
            args,
            Caller::Client(Client { yes: false, is_agent, folder: None, items, connected }),
        )
        .await
    }

    /// Finds a command, waiting for those that are still loading.
    pub async fn command(&self, id: &str) -> Result<Rc<Command>> {
        if self.commands.get(id).is_none() {
            self.loaded().await;
        }
        self.commands.find(id).map_err(|unknown| match self.config.feature_that_is_off(id) {
            Some(name) => Error::failed(format!(
                "`{id}` is off. Set `enabled = true` under [{name}] in config.toml"
            )),
            None => unknown,
        })
    }

    pub async fn run(&self, id: &str, args: Args, caller: Caller) -> Result<Value> {
        let command = self.command(id).await?;
        if command.effects.contains(Effects::OPENS_SCREEN) {
            self.desktop.display.surfaces.check()?;
        }
        let is_unasked = args.0.is_empty();
        let args = args.checked(id, &command.args)?;
        let call = Call { host: self.clone(), command: command.clone(), caller, args };

        consent::check_agent(&call)?;
        let missing = call.args.first_missing(&command.args);
        let can_prompt = !matches!(call.caller, Caller::Client(_));
        if let Some(arg) = missing.filter(|arg| !(can_prompt && arg.has_field)) {
            return Err(Error::wrong_call(format!("`{id}` needs a value for `{}`", arg.name)));
        }
        consent::obtain(&call).await?;
        // A row has shown its fields, but a key gives no chance to change a default.
        let offers_defaults = matches!(call.caller, Caller::Key)
            && command.args.iter().any(|arg| arg.default.is_some());
        if can_prompt
            && (command.needs_form() || offers_defaults)
            && (is_unasked || missing.is_some())
        {
            call.open(
                prompt::form(&command, &call.args, prompt::run_with(&command, &Args::default())),
                "",
            );
            return Ok(Value::Null);
        }
        if missing.is_some() {
            let prompt = Prompt { command: command.clone(), given: call.args.clone() };
            self.palette().open(Opening { in_fields: true, ..call.opening(Box::new(prompt), "") });
            return Ok(Value::Null);
        }
        consent::confirm(&call).await?;

        // What a row or a key starts belongs to the user's windows, so the palette makes way.
        let acts_outside = command.listed && !command.effects.contains(Effects::OPENS_SCREEN);
        let is_in_the_way = self.palette().is_visible();
        if acts_outside && is_in_the_way && matches!(call.caller, Caller::Palette | Caller::Key) {
            self.palette().hide();
        }
        if command.listed {
            self.events.emit("command.run", json!({ "id": id, "caller": call.caller.name() }));
        }
        let outcome = AssertUnwindSafe((command.handler)(call)).catch_unwind().await;
        outcome.unwrap_or_else(|_| Err(Error::fault(&format!("`{id}`"))))
    }
}
