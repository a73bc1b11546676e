//! What becomes of a window.

use deskhand_desktop::{Client, WindowKind};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// Parts of the names of programs that do nothing but ask for a password.
const PROMPTERS: [&str; 7] =
    ["pinentry", "polkit", "policykit", "gcr-prompter", "askpass", "kwalletd", "ksecretd"];
/// A wallet's own dialog can only be told by its title.
const PROMPT_WORDS: &str = "passwor|passphrase|unlock|authenti|autenti|entsperr|mot de passe|déverrouill|\
    contraseña|desbloque|senha|palavra-passe|wachtwoord|lösenord|passord|adgangskode|salasana|hasło|heslo|\
    jelszó|parola|mật khẩu|kata sandi|парол|κωδικός|סיסמה|كلمة المرور|密码|密碼|パスワード|비밀번호|암호";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Tile,
    Float,
    /// In no row, and never parked.
    Visitor,
    /// A visitor that keeps the keyboard, so that a password cannot land in another window.
    Prompt,
    Ignore,
}

#[derive(Clone, Debug)]
pub struct Rule {
    app: String,
    title: Option<Regex>,
}

impl Rule {
    /// The error says what is wrong with the pattern.
    pub fn new(app: &str, title_pattern: Option<&str>) -> Result<Self, String> {
        let title = title_pattern.map(Regex::new).transpose().map_err(|error| error.to_string())?;
        Ok(Self { app: app.trim().into(), title })
    }

    fn matches(&self, client: &Client) -> bool {
        names(client).any(|name| name.eq_ignore_ascii_case(&self.app))
            && self.title.as_ref().is_none_or(|title| title.is_match(&client.title))
    }
}

/// The first that matches wins.
#[derive(Clone, Debug, Default)]
pub struct Rules(pub Vec<(Rule, Verdict)>);

impl Rules {
    pub fn verdict(&self, client: &Client) -> Verdict {
        let ruled = self.0.iter().find(|(rule, _)| rule.matches(client));
        ruled.map_or_else(|| by_nature(client), |(_, verdict)| *verdict)
    }
}

fn names(client: &Client) -> impl Iterator<Item = &String> {
    client.instance.iter().chain([&client.app_id])
}

fn mentions(text: &str, words: impl IntoIterator<Item = &'static str>) -> bool {
    let text = text.to_lowercase();
    words.into_iter().any(|word| text.contains(word))
}

fn by_nature(client: &Client) -> Verdict {
    let is_dialog = match client.kind {
        WindowKind::Normal => client.owner.is_some(),
        WindowKind::Dialog | WindowKind::Utility => true,
        _ => return Verdict::Ignore,
    };
    if names(client).any(|name| mentions(name, PROMPTERS))
        || is_dialog && mentions(&client.title, PROMPT_WORDS.split('|'))
    {
        Verdict::Prompt
    // A drop-down terminal, a desktop widget or a screenshot tool's overlay is unlisted.
    } else if client.is_sticky || client.is_unlisted && !is_dialog {
        Verdict::Ignore
    } else if is_dialog || client.is_fixed_size {
        Verdict::Float
    } else {
        Verdict::Tile
    }
}
