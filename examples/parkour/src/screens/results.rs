//! The end screen.

use bevy::prelude::*;

use super::board::{self, format_time};
use super::widgets::{BAD, FAINT_TEXT, GOLD, GOOD, TEXT, button, gap, label, panel};
use super::{Action, Screen};
use crate::game::{Run, SEGMENTS};
use crate::records::Outcome;

fn compare_with_best(ms: u32, best_ms: Option<u32>) -> (String, Color) {
    match best_ms {
        None => ("Your first time".to_owned(), GOOD),
        Some(best) if ms < best => {
            (format!("-{} New best, from {}", format_time(best - ms), format_time(best)), GOOD)
        }
        Some(best) => {
            (format!("+{} on your best, {}", format_time(ms - best), format_time(best)), BAD)
        }
    }
}

pub(super) fn show(mut commands: Commands, run: Res<Run>, outcome: Res<Outcome>) {
    let segment = run.segment;
    let next = SEGMENTS.get(segment + 1);
    let (difference, colour) = compare_with_best(outcome.time.ms, outcome.best_ms);
    let heading = if next.is_some() { SEGMENTS[segment] } else { "Out of the mine" };
    commands.spawn(panel(Screen::Results)).with_children(|screen| {
        screen.spawn(label(heading, 24.0, GOLD));
        screen.spawn(label(format_time(outcome.time.ms), 72.0, TEXT));
        screen.spawn(label(difference, 19.0, colour));
        screen.spawn(label(format!("Falls: {}", run.falls), 15.0, FAINT_TEXT));
        screen.spawn(gap(6.0));
        screen.spawn(board::standings(segment));
        screen.spawn(gap(6.0));
        if next.is_some() {
            screen.spawn(button(Action::Play(segment + 1), "Next segment", ""));
        }
        screen.spawn(button(Action::Play(segment), "Restart", "R"));
        screen.spawn(button(Action::Show(Screen::Menu), "Menu", "M"));
        screen.spawn(board::status());
    });
}
