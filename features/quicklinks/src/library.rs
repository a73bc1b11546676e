//! The quicklinks of the config, as commands.

use std::rc::Rc;

use deskhand_core::{
    Error, Host, Registration, Result, Service,
    chords::COPY_PATH,
    command::{Args, Call, Caller, Command, Effects, Kind},
    form::Form,
    icon::{Icon, Symbol},
    screen::{Action, Input},
    tasks::on_worker,
};
use deskhand_services::{
    Delivery,
    collection::{Collection, Member, Members},
    opener, templates,
};
use serde_json::json;

use crate::{
    Quicklink, Quicklinks, RECORDS,
    destination::{Destination, Link, Shape},
    form,
};

const KIND: &Kind = &Kind {
    id: "quicklink",
    label: "Quicklink",
    verb: "Open Quicklink",
    section: "Quicklinks",
    section_order: 30,
    tie_order: 30,
};

pub struct Library {
    pub host: Host,
    /// In the order of the config.
    members: Members,
    _following: Registration,
}

impl Service for Library {
    fn start(host: &Host) -> Rc<Self> {
        let library = Rc::new_cyclic(|me| Self {
            host: host.clone(),
            members: Members::new(host),
            _following: host.config.changed.call(me, Self::reload),
        });
        library.reload();
        library
    }
}

impl Library {
    fn reload(&self) {
        self.members.replace(self.host.config.get::<Quicklinks>().0.iter().map(member));
    }

    fn quicklink(&self, at: usize) -> Option<Quicklink> {
        self.host.config.get::<Quicklinks>().0.get(at).cloned()
    }
}

fn member(quicklink: &Quicklink) -> Member {
    let (Quicklink { name, link, icon, .. }, own) = (quicklink, quicklink.clone());
    let run = async move |call: Call| {
        let app = Some(&*own.open_with).filter(|id| !id.is_empty());
        open(&call.host, &own.link, &call.args, &call.caller, app).await
    };
    let mut effects = Effects::CHANGES;
    effects.set(
        Effects::READS_PRIVATE,
        link.template.needs_selection() || !link.template.clipboard_offsets().is_empty(),
    );
    let mut command = Command::new([RECORDS.prefix, quicklink.id()].concat(), name, effects, run);
    let (symbol, hint) = match link.shape {
        Shape::Path | Shape::FileUrl => (Symbol::Folder, None),
        Shape::Web | Shape::BareHost => {
            let address = link.written.split_once("://").map_or(&*link.written, |it| it.1);
            (
                Symbol::Globe,
                address.split(['/', '?', '#']).next().and_then(|it| it.rsplit('@').next()),
            )
        }
        Shape::OtherScheme => (Symbol::Link, None),
    };
    command.icon = Some(Icon::chosen(icon).unwrap_or(symbol.into()));
    (command.kind, command.args, command.listed) =
        (KIND, templates::args_of(&link.template), quicklink.show_in_root);
    command.is_fallback = !command.args.is_empty();
    let (is_enabled, is_pinned, source) =
        (quicklink.enabled, quicklink.pinned, link.written.clone());
    Member { command: command.into(), is_enabled, is_pinned, hint: hint.map(String::from), source }
}

async fn open(
    host: &Host,
    link: &Link,
    args: &Args,
    caller: &Caller,
    app: Option<&str>,
) -> Result<()> {
    let target = host.service::<Delivery>().target(caller);
    let expanded =
        templates::expand(host, &link.template, args, link.shape.encoding(), Some(target)).await?;
    let what = match link.shape.destination(expanded.text)? {
        Destination::Url(url) => url,
        Destination::Path(path) => {
            let written = path.to_string_lossy().into_owned();
            if !on_worker(move || path.exists()).await? {
                return Err(Error::failed(
                    "There is no such file or folder. Check the quicklink's path",
                ));
            }
            written
        }
    };
    opener::open(host, &what, app).await
}

impl Collection for Library {
    const NOUN: &str = "Quicklink";
    const FORM: &str = "quicklinks.create";
    const SYMBOL: Symbol = Symbol::Link;

    fn members(&self) -> Rc<[Member]> {
        self.members.get()
    }

    fn form(self: Rc<Self>, at: Option<usize>) -> Form {
        form::of(&self.host, at.and_then(|at| self.quicklink(at)))
    }

    fn actions(self: Rc<Self>, at: usize) -> Vec<Action> {
        let Some(Quicklink { link, .. }) = self.quicklink(at) else { return Vec::new() };
        let copy = Action::copy("Copy Link", (*link.written).into());
        let by_default =
            Action::new("Open with Default App", async move |Input { host, args, .. }| {
                open(&host, &link, &args, &Caller::Palette, None).await
            });
        let by_default = by_default.after_arguments_of(&self.members()[at].command);
        vec![by_default.icon(Symbol::ArrowUpRight), copy.icon(Symbol::Copy).chord(COPY_PATH)]
    }

    async fn set_pinned(&self, id: &str, is_pinned: bool) -> Result<()> {
        RECORDS
            .change(
                &self.host,
                &id[RECORDS.prefix.len()..],
                json!({ "pinned": is_pinned.then_some(true) }),
            )
            .await
    }

    async fn delete(&self, id: &str) -> Result<()> {
        RECORDS.delete(&self.host, &id[RECORDS.prefix.len()..]).await
    }
}
