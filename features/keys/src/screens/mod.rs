mod bindings;
mod console;

pub use bindings::Bindings;
pub use console::Console;

/// Whether each word of the query is in one of the texts, whatever the case.
fn has_words(query: &str, texts: &[&str]) -> bool {
    let text = texts.join(" ").to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}
