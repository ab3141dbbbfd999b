//! Matching the names that people type against the names in their files.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// `text` without surrounding space or control characters, and with accents composed.
pub fn tidy(text: &str) -> String {
    let spaced = |c: char| if c.is_control() || c.is_whitespace() { ' ' } else { c };
    text.nfc().filter(|&c| c != '\u{feff}').map(spaced).collect::<String>().trim().to_owned()
}

/// A form in which values that differ only in letter case, width or spacing are equal.
pub fn folded(text: &str) -> String {
    tidy(text).nfkc().flat_map(char::to_lowercase).collect()
}

/// A form in which `Speed X`, `speed_x` and `speedX` are equal.
pub fn loose(name: &str) -> String {
    folded(name).replace([' ', '_', '-', '.'], "")
}

/// The lower-case words of a name, split at punctuation and at camel-case humps.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in name.nfkc() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Finds names as they are spelled or, where that is unambiguous, loosely.
#[derive(Clone, Debug, Default)]
pub struct NameIndex {
    exact: HashMap<String, usize>,
    loose: HashMap<String, Option<usize>>,
}

impl NameIndex {
    /// Indexes `names` by position. Of two equal names, the first counts.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut index = Self::default();
        for (at, name) in names.into_iter().enumerate() {
            let name = name.as_ref();
            index.exact.entry(name.to_owned()).or_insert(at);
            index.loose.entry(loose(name)).and_modify(|found| *found = None).or_insert(Some(at));
        }
        index
    }

    /// The position of `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.loose.get(&loose(name))?)
    }
}

/// The position of a text value among `values`, ignoring letter case if it must.
pub fn position_of(values: &[String], wanted: &str) -> Option<usize> {
    values.iter().position(|value| value == wanted).or_else(|| {
        let wanted = folded(wanted);
        values.iter().position(|value| folded(value) == wanted)
    })
}

/// `text` in quotes for a message, cut short if it is long.
pub fn quoted(text: &str) -> String {
    let start = tidy(&text.chars().take(60).collect::<String>());
    format!("\"{start}{}\"", if text.chars().nth(60).is_some() { "..." } else { "" })
}

/// The first few of `names` for a message, with a count of the rest.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 24;
    let mut names = names.into_iter();
    let short = |name: &str| tidy(&name.chars().take(60).collect::<String>());
    let shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| short(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// A count with its noun, such as `1 frame` or `2 frames`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_loosely_only_when_unambiguous() {
        let index = NameIndex::new(["speedX", "a_b", "ab"]);
        assert_eq!(index.find("Speed X"), Some(0));
        assert_eq!(index.find("ab"), Some(2));
        assert_eq!(index.find("AB"), None);
    }

    #[test]
    fn splits_words() {
        assert_eq!(words("nextObs_0 (m/s)"), ["next", "obs", "0", "m", "s"]);
    }
}
