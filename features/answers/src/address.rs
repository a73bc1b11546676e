//! Open in Browser.

use std::net::Ipv4Addr;

use deskhand_core::{
    chords::COPY_PATH,
    icon::Symbol,
    provider::Offered,
    screen::{Action, Input, Row},
};
use deskhand_services::{opener, recognize};
use url::Url;

const TITLE: &str = "Open in Browser";

pub fn row(query: &str) -> Option<Offered> {
    let url = String::from(web_address(query)?);
    let (subtitle, copy) = (Some(url.clone()), Action::copy("Copy Link", url.clone()));
    let open =
        Action::new(TITLE, async move |Input { host, .. }| opener::open(&host, &url, None).await);
    Some(Offered {
        kind: "link",
        row: Row {
            id: "browser.open".into(),
            title: TITLE.into(),
            subtitle,
            icon: Some(Symbol::Globe.into()),
            ..Row::default()
        },
        actions: vec![open.icon(Symbol::CornerDownLeft), copy.icon(Symbol::Copy).chord(COPY_PATH)],
    })
}

fn web_address(text: &str) -> Option<Url> {
    if text.contains(char::is_whitespace) {
        return None;
    }
    let host = &*recognize::bare_host(text).to_ascii_lowercase();
    let scheme = match recognize::scheme(text) {
        Some(_) => "",
        // Such servers rarely have a certificate.
        None if host == "localhost" || host.parse::<Ipv4Addr>().is_ok() => "http://",
        None if recognize::is_common_host(host) => "https://",
        // With `www.` or a path, `docs.rs/serde` is no file's name.
        None if recognize::has_domain(host)
            && (host.starts_with("www.") || text[host.len()..].starts_with('/')) =>
        {
            "https://"
        }
        None => return None,
    };
    Url::parse(&[scheme, text].concat()).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

#[cfg(test)]
mod tests {
    use super::web_address;

    #[test]
    fn addresses_open_and_what_only_has_a_dot_does_not() {
        for (typed, url) in [
            ("Example.org", "https://example.org/"),
            ("example.org:8080/a?b=c", "https://example.org:8080/a?b=c"),
            ("docs.rs/serde", "https://docs.rs/serde"),
            ("www.example.pl", "https://www.example.pl/"),
            ("HTTP://Example.museum", "http://example.museum/"),
            ("localhost:3000", "http://localhost:3000/"),
            ("192.168.1.1", "http://192.168.1.1/"),
        ] {
            assert_eq!(web_address(typed).map(String::from).as_deref(), Some(url));
        }
        for typed in "firefox main.rs notes.pdf 1.5 1.5/2 3.5km/h a@example.org file:///etc https:// example.org:x".split(' ') {
            assert_eq!(web_address(typed), None, "{typed}");
        }
        assert_eq!(web_address("see example.org"), None);
    }
}
