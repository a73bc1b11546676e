//! A GTK editor, judged by the file that it saves.

use std::path::PathBuf;

use deskhand_harness::{Process, Session, wait_for_eq, wait_until};

pub struct Editor<'a> {
    session: &'a Session,
    file: PathBuf,
    pub process: Process,
}

impl<'a> Editor<'a> {
    pub fn open(session: &'a Session, input_module: &str) -> Self {
        Self::holding(session, "", input_module)
    }

    pub fn holding(session: &'a Session, text: &str, input_module: &str) -> Self {
        let (file, mut command) = (session.write("text", text), session.command("mousepad"));
        command.arg("--disable-server").arg(&file).env("GTK_IM_MODULE", input_module);
        let process = session.spawn("mousepad", &mut command);
        wait_until("the editor", || {
            session.focused_window().is_some_and(|it| it.title.contains("text"))
        });
        Self { session, file, process }
    }

    /// Its keys queue behind whatever is still being typed.
    #[track_caller]
    pub fn holds(&self, text: &str) {
        let saved = || {
            self.session.play("+LCtrl S -LCtrl");
            std::fs::read_to_string(&self.file).unwrap_or_default()
        };
        wait_for_eq(saved, text);
    }

    /// The same, with no key pressed before something has changed the text.
    #[track_caller]
    pub fn gets(&self, text: &str) {
        wait_until("a change", || {
            self.session.windows().iter().any(|it| it.title.starts_with('*'))
        });
        self.holds(text);
    }
}
