//! What a short text is, by its shape.

pub mod color;

/// Those that are rarely a file's ending too, as `md`, `rs`, `py` and `sh` are.
const COMMON_DOMAINS: &str = "com org net edu gov int mil info biz io co dev app ai me tv xyz tech site \
    online blog cloud page wiki eu us uk de fr es it nl be ch at se no dk fi ie cz pt ru ua jp cn kr \
    in br mx ca au nz za tr gr hu ro gg fm ly";

fn is_name(name: &str, signs: &str) -> bool {
    !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || signs.contains(it))
}

fn top_level_domain(host: &str) -> Option<&str> {
    Some(host.rsplit_once('.').filter(|_| host.split('.').all(|it| is_name(it, "-")))?.1)
}

/// Of a text such as `ssh://host`.
pub fn scheme(text: &str) -> Option<&str> {
    Some(text.split_once("://")?.0).filter(|scheme| is_name(scheme, "+-."))
}

/// It ends in what could be a top-level domain.
pub fn has_domain(host: &str) -> bool {
    top_level_domain(host).is_some_and(|it| it.len() > 1 && it.chars().all(char::is_alphabetic))
}

pub fn is_email(text: &str) -> bool {
    text.starts_with("mailto:")
        || text
            .split_once('@')
            .is_some_and(|(user, host)| is_name(user, ".-_+%'") && has_domain(host))
}

/// What comes before the port and the path of an address that has no scheme.
pub fn bare_host(text: &str) -> &str {
    text.split(['/', '?', '#', ':']).next().unwrap_or_default()
}

/// Such as `example.org`, but not `Example.org` or `main.rs`.
pub fn is_common_host(host: &str) -> bool {
    !host.contains(char::is_uppercase)
        && top_level_domain(host).is_some_and(|last| COMMON_DOMAINS.split(' ').any(|it| it == last))
}
