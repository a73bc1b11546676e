//! The desktop's colour scheme and icon theme: from the settings portal, and from the toolkits'
//! own files for what the portal does not say.

mod files;
mod portal;

use std::time::Duration;

use async_io::Timer;
use deskhand_desktop::{Appearance, Look, Watch};
use futures_lite::future;

pub use self::files::read as in_files;
use self::portal::PortalSettings;
use crate::{Session, environment::Environment, task, watch};

/// A portal that cannot start takes 25 seconds to say so. After this long the files are believed
/// until it answers.
const PORTAL_PATIENCE: Duration = Duration::from_millis(500);

/// What GNOME's settings say when nobody chose an icon theme.
const UNCHOSEN_THEME: &str = "Adwaita";

enum News {
    Portal(PortalSettings),
    Files,
    PortalIsSlow,
}

impl Appearance for Session {
    fn watch(&self, changed: Box<dyn Fn(Look) + Send>) -> Watch {
        let session = self.clone();
        task::start("appearance", async move || {
            follow(&session, session.bus.connection(), changed).await;
        })
    }
}

async fn follow(session: &Session, bus: Option<zbus::Connection>, changed: impl Fn(Look)) {
    let environment = &session.environment;
    let (sender, news) = async_channel::unbounded();
    let tell = move |news| sender.try_send(news).unwrap_or_default();
    let paths = files::paths(environment);
    let _watch = watch::start(move |plan| paths.iter().for_each(|path| plan.follow(path)), {
        let tell = tell.clone();
        move || tell(News::Files)
    });
    let listen = portal::follow(bus, |settings| tell(News::Portal(settings)));
    let lose_patience = async {
        Timer::after(PORTAL_PATIENCE).await;
        tell(News::PortalIsSlow);
    };
    let report = async {
        let mut portal = PortalSettings::default();
        let mut last = None;
        while let Ok(news) = news.recv().await {
            if let News::Portal(settings) = news {
                portal = settings;
            }
            let look = combine(environment, &portal, files::read(environment));
            if last.replace(look.clone()).as_ref() != Some(&look) {
                changed(look);
            }
        }
    };
    future::zip(future::zip(listen, lose_patience), report).await;
}

fn combine(environment: &Environment, portal: &PortalSettings, files: Look) -> Look {
    // GTK's portal serves GNOME's settings on every desktop, also where the user has never set them
    // and keeps the real choice in a file.
    let on_gnome = environment.is_desktop("GNOME");
    let dark = match portal.color_scheme {
        Some(portal::PREFER_DARK) => Some(true),
        Some(portal::PREFER_LIGHT) => Some(false),
        Some(_) => Some(!on_gnome && files.dark == Some(true)),
        None => files.dark,
    };
    let chosen = portal.icon_theme.clone().filter(|theme| on_gnome || theme != UNCHOSEN_THEME);
    Look {
        dark,
        icon_theme: chosen.or(files.icon_theme).or_else(|| portal.icon_theme.clone()),
        is_still: files.is_still || portal.animates == Some(false),
    }
}
