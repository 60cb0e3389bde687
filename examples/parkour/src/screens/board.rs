//! The parts of a screen that show the leaderboard.

use bevy::prelude::*;
use parkour_board::{BoardError, Time as RunTime};

use super::widgets::{BAD, FAINT_TEXT, GOLD, TEXT, column, gap, label};
use crate::records::Records;

/// A lower latency would be shown as 0 ms, so it is left out.
const MIN_SHOWN_LATENCY_MS: f64 = 0.5;
/// The column has room for four digits.
const MAX_SHOWN_LATENCY_MS: f64 = 9999.0;

/// Marks a text that shows part of the board, and says which part.
#[derive(Component, Clone, Copy)]
enum BoardText {
    Status,
    Best { segment: usize },
    Place { segment: usize, place: usize },
    OwnRow { segment: usize },
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, update_texts);
}

/// Formats a time as seconds with two decimals.
pub(super) fn format_time(ms: u32) -> String {
    format!("{:.2}", f64::from(ms) / 1000.0)
}

/// Returns the text that shows the last error, if there is one.
pub(super) fn status() -> impl Bundle {
    (BoardText::Status, label("", 14.0, BAD), Node { margin: UiRect::top(px(8)), ..gap(52.0) })
}

pub(super) fn best(segment: usize) -> impl Bundle {
    (BoardText::Best { segment }, label("", 15.0, GOLD))
}

/// Returns the list of the top five times, with the player's own best under them.
pub(super) fn standings(segment: usize) -> impl Bundle {
    let places =
        (0..5).map(move |place| (BoardText::Place { segment, place }, label("", 15.0, TEXT)));
    let own = (BoardText::OwnRow { segment }, label("", 15.0, GOLD));
    (column(4.0), Children::spawn((SpawnIter(places), Spawn(gap(4.0)), Spawn(own))))
}

fn format_row(caption: &str, time: Option<&RunTime>) -> String {
    let seconds = time.map_or("-".to_owned(), |time| format_time(time.ms));
    let latency = time.and_then(|time| time.latency_ms).filter(|&ms| ms >= MIN_SHOWN_LATENCY_MS);
    let latency =
        latency.map(|ms| format!("{:.0} ms", ms.min(MAX_SHOWN_LATENCY_MS))).unwrap_or_default();
    format!("{caption:<18.18} {seconds:>7} {latency:>7}")
}

fn status_text(records: &Records) -> String {
    match (&records.view.error, records.view.unsent) {
        _ if records.view.is_logging_in => "Logging in...".to_owned(),
        (None, _) => String::new(),
        (Some(error), 0) => error.to_string(),
        (Some(BoardError::Unreachable(_)), unsent) => {
            format!("The board cannot be reached. Times kept here until it can: {unsent}.")
        }
        (Some(error), unsent) => format!("{error} Times yet to be stored: {unsent}."),
    }
}

fn update_texts(
    records: Res<Records>,
    mut texts: Query<(Ref<BoardText>, &mut Text, &mut TextColor)>,
) {
    for (content, mut text, mut colour) in &mut texts {
        if !records.is_changed() && !content.is_added() {
            continue;
        }
        text.0 = match *content {
            BoardText::Status => {
                colour.0 = if records.view.is_logging_in { FAINT_TEXT } else { BAD };
                status_text(&records)
            }
            BoardText::Best { segment } => {
                records.best(segment).map(|best| format_time(best.ms)).unwrap_or_default()
            }
            BoardText::OwnRow { segment } => format_row("Your best", records.best(segment)),
            BoardText::Place { segment, place } => {
                let entry = records.view.standings.top(segment as u8).nth(place);
                colour.0 = if entry.is_some() { TEXT } else { FAINT_TEXT };
                let name = entry.map_or("", |entry| &entry.name);
                format_row(&format!("{} {name}", place + 1), entry.map(|entry| &entry.time))
            }
        };
    }
}
