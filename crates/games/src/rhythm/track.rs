//! The notes of a round, and how presses are judged. Times are in seconds from the round's start.

use std::time::Duration;

use lagfair::trial::Outcome;
use lagfair_players::Dice;

use super::help::Help;
use super::rules::Rules;
use crate::trials::GAME_STREAM;

/// A round starts with at least this many empty beats.
const LEAD_IN_BEATS: f64 = 3.0;
/// The chance that a note has one beat of rest before it.
const REST_PROBABILITY: f64 = 0.25;

/// One note. It takes the first press that is nearer to it than to any other note.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Note {
    /// The time at which the player should press.
    pub(super) due_s: f64,
    /// The note's press, once it has had one.
    pub(super) press: Option<Press>,
}

impl Note {
    pub(super) fn is_hit(&self) -> bool {
        self.press.is_some_and(|press| press.hit)
    }
}

/// A press, as it was judged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Press {
    pub(super) hit: bool,
    /// How late the press was. It is negative for an early press.
    pub(super) error_s: f64,
}

/// The notes of one round.
#[derive(Debug, Clone)]
pub(super) struct Track {
    rules: Rules,
    notes: Vec<Note>,
}

impl Track {
    /// Creates a track. `seed` picks where its rests fall.
    pub(super) fn new(rules: Rules, seed: u32) -> Self {
        let mut dice = Dice::new(seed, GAME_STREAM);
        let beat_s = rules.beat_ms / 1000.0;
        let mut due_s = (LEAD_IN_BEATS * beat_s).max(rules.warning_ms / 1000.0);
        let mut notes = Vec::with_capacity(rules.notes);
        for _ in 0..rules.notes {
            let follows_rest = dice.between(0.0..1.0) < REST_PROBABILITY;
            due_s += if follows_rest { 2.0 * beat_s } else { beat_s };
            notes.push(Note { due_s, press: None });
        }
        Self { rules, notes }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Returns the notes in the order in which they are due.
    pub(super) fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Returns the number of notes that have been hit.
    pub(super) fn hits(&self) -> usize {
        self.notes.iter().filter(|note| note.is_hit()).count()
    }

    pub(super) fn outcome(&self) -> Outcome {
        let mut presses = 0_u32;
        let mut total_error_s = 0.0;
        for press in self.notes.iter().filter_map(|note| note.press) {
            presses += 1;
            total_error_s += press.error_s.abs();
        }
        let hits = self.hits() as f64;
        Outcome::new(hits)
            .with("hit_rate", hits / self.notes.len() as f64)
            .with("error_ms", 1000.0 * total_error_s / f64::from(presses.max(1)))
    }

    /// Judges a press that arrives at `now_s`. Returns `None` if its note has had a press already.
    pub(super) fn press(&mut self, now_s: f64, help: &Help) -> Option<Press> {
        let judged_s = (now_s - help.rewind_s).max(0.0);
        let note = self.nearest_note(judged_s)?;
        if note.press.is_some() {
            return None;
        }
        let due = Duration::from_secs_f64(note.due_s);
        let hit = help.is_hit(due, Duration::from_secs_f64(judged_s));
        note.press = Some(Press { hit, error_s: judged_s - note.due_s });
        note.press
    }

    fn nearest_note(&mut self, time_s: f64) -> Option<&mut Note> {
        let next = self.notes.partition_point(|note| note.due_s < time_s);
        let neighbours = self.notes.iter_mut().skip(next.saturating_sub(1)).take(2);
        let distance = |note: &Note| (note.due_s - time_s).abs();
        neighbours.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
