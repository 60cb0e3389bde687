//! Entry points for the fuzz targets, which run the pages' logic without a socket.
//!
//! Each takes text with one message to a line, and panics if the server misbehaves.

use std::time::Duration;

pub use crate::edit::fuzzing::edit;
use crate::host::HostedSession;
pub use crate::play::fuzzing::play;
pub use crate::study::fuzzing::study;

/// Further lines are ignored, so that each run stays short.
pub(crate) const MAX_LINES: usize = 40;
const TIME_PER_LINE: Duration = Duration::from_millis(40);
/// A line that is not a message lets this much more time pass, so that a run can reach play.
const PAUSE: Duration = Duration::from_secs(1);

/// Gives `session` each line as a message from its page.
pub(crate) fn run_session<'a>(
    mut session: impl HostedSession,
    lines: impl Iterator<Item = &'a str>,
) {
    let mut now = Duration::ZERO;
    for line in lines.take(MAX_LINES) {
        match serde_json::from_str(line) {
            Ok(message) => session.receive(now, message),
            Err(_) => now += PAUSE,
        }
        now += TIME_PER_LINE;
        session.poll(now, |text| {
            // JSON writes a number that is not finite as null.
            let is_html = text.starts_with("{\"html");
            assert!(is_html || !text.contains("null"), "{text}");
        });
    }
}
