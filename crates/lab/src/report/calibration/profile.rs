//! The text of the saved profile: a few comments on where it came from, above the text that was
//! checked.

use super::summary;
use crate::result::Calibration;

const HEADING: &str = "# Calibrated by Lagfair";
/// Words by which the last line of a calibration's comments is known. The second are those of a
/// profile that release 0.1.0 wrote.
const LAST_LINES: [&str; 2] = [". In local play, the mean of ", " the profile stays flat."];
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Returns the text of the file to ship. Its comments leave out the notes, which may name players
/// and places on disk.
pub(crate) fn text(calibration: &Calibration) -> String {
    let text = calibration.file.text();
    if calibration.unchanged {
        return text.to_owned();
    }
    let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    // A name with a line break in it must not end the comment.
    let on_one_line = |text: &str| text.replace(char::is_control, " ");

    let mut comments = format!("{HEADING} for {}.", on_one_line(&calibration.subject));
    for line in summary::lead(calibration).into_iter().chain([summary::basis(calibration)]) {
        comments += &format!("{line_end}# {}", on_one_line(&line));
    }
    let body = without_earlier_comments(&text[mark.len()..]);
    format!("{mark}{comments}{line_end}{line_end}{body}")
}

/// Removes what an earlier calibration wrote at the top, which is no longer true. The author's own
/// comments above and below it stay.
fn without_earlier_comments(text: &str) -> String {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let is_comment = |line: &&&str| line.starts_with('#');
    let mut top = lines.iter().take_while(|line| is_comment(line) || line.trim().is_empty());
    let Some(start) = top.position(|line| line.starts_with(HEADING)) else {
        return text.to_owned();
    };
    let block = &lines[start..start + lines[start..].iter().take_while(is_comment).count()];
    let is_last_line = |line: &&str| LAST_LINES.iter().any(|words| line.contains(words));
    let end = start + block.iter().rposition(is_last_line).unwrap_or(0);
    lines.drain(start..=end);
    lines.concat().trim_start().to_owned()
}
