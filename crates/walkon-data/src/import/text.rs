//! From bytes to text, in whatever encoding they were saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::names::quoted;
use crate::{Result, refuse};

/// The text with `\n` ending every line, and a note if its encoding was guessed.
pub(super) fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<(Cow<'a, str>, Option<String>)> {
    let mut note = None;
    let encoding = match label {
        Some(label) => match Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => encoding,
            None => refuse!("{} is not an encoding; try utf-8, windows-1252 or shift_jis", quoted(label)),
        },
        None => unicode_form(bytes).unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            let first = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(64);
            detector.feed(&bytes[first..bytes.len().min(first + (1 << 20))], true);
            let guess = detector.guess(None, Utf8Detection::Deny);
            note = Some(format!(
                "the text is not UTF-8 and was read as {}; if names look wrong, pass --encoding",
                guess.name()
            ));
            guess
        }),
    };
    let (text, encoding, damaged) = encoding.decode(bytes);
    let start = || text.trim_end_matches('\0').chars().take(4096);
    if start().filter(|c| c.is_control() && !c.is_whitespace()).count() > 2 + start().count() / 20 {
        refuse!("it is binary data in a format that walkon does not read; use CSV, xlsx, Parquet, JSON or .demo");
    }
    if damaged {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        refuse!("line {line} is not valid {} text; pass the right one with --encoding", encoding.name());
    }
    Ok((if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }, note))
}

fn unicode_form(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return Some(encoding);
    }
    // Digits and separators in UTF-16 have a zero in every other byte.
    let pairs = bytes[..bytes.len().min(4096)].as_chunks::<2>().0;
    let mostly_zero =
        |half: usize| 2 * pairs.iter().filter(|pair| pair[half] == 0 && pair[1 - half] != 0).count() > pairs.len();
    match std::str::from_utf8(bytes) {
        _ if mostly_zero(1) => Some(UTF_16LE),
        _ if mostly_zero(0) => Some(UTF_16BE),
        Ok(_) => Some(UTF_8),
        Err(_) => None,
    }
}

/// Removes the fence that text copied from a chat or a README has. Lines keep their numbers.
pub(super) fn without_code_fence(text: &str) -> &str {
    match text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```")) {
        Some(inside) => &inside[inside.find('\n').unwrap_or(inside.len())..],
        None => text,
    }
}
