//! Putting users' text into a page so that it stays text.

use serde::Serialize;

/// Text that is safe between tags and in a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\'' => out += "&#39;",
            _ => out.push(letter),
        }
    }
    out
}

/// JSON that is safe inside a script element, where only `<` can start something that ends it.
pub(crate) fn script_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the page's data has only text keys").replace('<', "\\u003c")
}

/// One paragraph for each line that is not blank.
pub(crate) fn paragraphs(text: &str) -> String {
    text.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("<p>{}</p>", escape(line))).collect()
}
