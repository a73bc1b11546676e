//! Windows as scripts name them.

use deskhand_core::{
    Error, Host, Result,
    command::{Arg, ArgType, Args},
};
use deskhand_desktop::{BadChord, Window, WindowId};
use deskhand_key_engine::Glob;

/// All that is given must hold. The globs are those of key tables.
pub struct WindowQuery {
    id: Option<WindowId>,
    app: Option<Glob>,
    title: Option<Glob>,
    class: Option<Glob>,
}

impl WindowQuery {
    pub fn args() -> impl Iterator<Item = Arg> {
        let globs = [("app", "App"), ("title", "Title"), ("class", "Class")];
        let globs =
            globs.into_iter().map(|(name, title)| Arg::optional(name, title, ArgType::Text));
        globs.chain([Arg::optional("window", "Window", ArgType::Integer)]).map(Arg::without_field)
    }

    /// An argument as a glob, if it is given.
    pub fn glob(
        args: &Args,
        name: &str,
        read: fn(&str) -> Result<Glob, BadChord>,
    ) -> Result<Option<Glob>> {
        let glob = Some(args.text(name)).filter(|it| !it.is_empty()).map(read).transpose();
        glob.map_err(|mistake| Error::wrong_call(format!("In `{name}`, {mistake}")))
    }

    pub fn of(args: &Args) -> Result<Self> {
        Ok(Self {
            id: args.integer("window").map(|id| WindowId(id.cast_unsigned())),
            app: Self::glob(args, "app", Glob::of_apps)?,
            title: Self::glob(args, "title", Glob::loose)?,
            class: Self::glob(args, "class", Glob::loose)?,
        })
    }

    /// The last used first.
    pub fn all(&self, host: &Host) -> Vec<Window> {
        let windows = &host.desktop.display.windows;
        let mut all =
            self.id.map_or_else(|| windows.list(), |id| Vec::from_iter(windows.describe(id)));
        all.retain(|window| {
            self.title.as_ref().is_none_or(|it| it.matches(&window.title))
                && self.class.as_ref().is_none_or(|it| it.matches(&window.app_id))
                && self
                    .app
                    .as_ref()
                    .is_none_or(|it| it.matches_app(&windows.focus_of(window.clone())))
        });
        all
    }

    /// If nothing is given, it is the one that has the focus.
    pub fn first(&self, host: &Host) -> Result<Window> {
        let windows = &host.desktop.display.windows;
        if self.id.is_none() && [&self.app, &self.title, &self.class].iter().all(|it| it.is_none())
        {
            let focused = windows.focused().and_then(|id| windows.describe(id));
            return focused.ok_or_else(|| Error::failed("No window has the focus. Click into one"));
        }
        self.all(host)
            .into_iter()
            .next()
            .ok_or_else(|| Error::failed("There is no such window. `window.list` has them all"))
    }
}
