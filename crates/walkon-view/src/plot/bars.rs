//! Drawing a plot of bars. Each name stands above its bar, where it has the whole width.

use super::axis::{Axis, is_drawable, number};
use super::{LETTER_WIDTH, WIDTH, svg, text};

const LEFT: f64 = 16.0;
/// Leaves room for the longest bar's value.
const RIGHT: f64 = WIDTH - 72.0;
const LINE_HEIGHT: f64 = 17.0;
const BAR_HEIGHT: f64 = 14.0;

pub(super) fn draw(title: &str, value_label: &str, bars: &[(String, f64)]) -> Option<String> {
    if bars.is_empty() {
        return None;
    }
    let axis = Axis::covering(bars.iter().map(|&(_, value)| value).chain([0.0]))?;
    let across = |share: f64| LEFT + share * (RIGHT - LEFT);
    let zero = across(axis.share(0.0));

    let (mut body, mut y) = (String::new(), 0.0);
    for &(ref name, value) in bars {
        for line in wrap(name, ((WIDTH - LEFT) / LETTER_WIDTH) as usize) {
            y += LINE_HEIGHT;
            body += &text("name", LEFT, y - 4.0, &line);
        }
        let (end, label) =
            if is_drawable(value) { (across(axis.share(value)), number(value, 4)) } else { (zero, "no value".into()) };
        let rectangle = |class: &str, x: f64, width: f64| {
            format!(
                "<rect class=\"{class}\" x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{BAR_HEIGHT}\" rx=\"3\"/>"
            )
        };
        body += &rectangle("trough", LEFT, RIGHT - LEFT);
        body += &rectangle("bar", zero.min(end), (end - zero).abs());
        body += &text("amount", zero.max(end) + 6.0, y + 11.5, &label);
        y += BAR_HEIGHT + 9.0;
    }
    body += &format!("<path class=\"axis\" d=\"M{LEFT} {y}H{RIGHT}\"/>");
    for (share, label) in axis.ticks() {
        body += &format!("<path class=\"axis\" d=\"M{:.1} {y}v5\"/>", across(share));
        body += &text("tick middle", across(share), y + 20.0, &label);
    }
    body += &text("label middle", across(0.5), y + 40.0, value_label);
    Some(svg(title, y + 46.0, &body))
}

/// Lines of at most `most` letters, broken after a space where there is one.
fn wrap(name: &str, most: usize) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), name);
    while let Some((limit, _)) = rest.char_indices().nth(most) {
        let (line, after) = rest.split_at(rest[..limit].rfind(' ').map_or(limit, |space| space + 1));
        lines.push(line.to_owned());
        rest = after;
    }
    lines.push(rest.to_owned());
    lines
}
