//! Finds the rounds that were sent or pasted twice, so that they are counted only once.
//!
//! A person who plays a second sitting may well get some of the same scores again. So rounds count as
//! copies only if their match is very unlikely, given how common each of their outcomes is.

mod chances;
mod copies;

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};

/// A column with one of these names gives the order in which a person played their rounds.
pub const ORDER_NAMES: [&str; 6] =
    ["order", "round", "turn", "trial", "round_number", "trial_number"];

/// Whose a round is, and where it comes.
#[derive(Debug, Clone, Copy)]
pub struct NumberedRound {
    /// The index of the person who played it.
    pub person: usize,
    /// The index of the file that it is in.
    pub file: usize,
    /// Its place in the person's order of play.
    pub order: f64,
}

/// The rounds that match earlier ones.
#[derive(Debug, Clone, Default)]
pub struct Repeats {
    /// The indices of the rounds that are surely copies, in rising order.
    pub copies: Vec<usize>,
    /// The number of other rounds that are probably copies, but whose match could be a coincidence.
    pub suspect_count: usize,
}

impl Repeats {
    /// Returns what to tell the user, once the copies have been left out.
    #[must_use]
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.copies.is_empty() {
            notes.push(format!("Left out {} rounds that repeat earlier ones.", self.copies.len()));
        }
        if self.suspect_count > 0 {
            notes.push(format!(
                "Kept {} rounds that match earlier ones, since that could be a coincidence. If \
                 they were sent or pasted twice, remove them.",
                self.suspect_count
            ));
        }
        notes
    }
}

/// What a round has in common with any second sitting of it, and with any copy of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    person: usize,
    order_bits: u64,
    conditions: usize,
}

/// A round whose conditions and outcome have been replaced by numbers that stand for them.
#[derive(Debug, Clone, Copy)]
struct Round {
    file: usize,
    place: Place,
    outcome: usize,
}

/// Finds the rounds that repeat earlier ones. That happens when a tester plays on and sends the whole
/// log again, or when rows are pasted into a table twice.
///
/// `rounds` must be in the order of the files' rows. Given a round's index, `details_of` returns the
/// conditions that it was played under, and its outcome, which is everything that was measured in it.
///
/// ```
/// use lagfair_stats::{NumberedRound, repeated_rounds};
///
/// let round = |order| NumberedRound { person: 0, file: 0, order };
/// let rounds = [1.0, 2.0, 3.0, 1.0, 2.0, 3.0].map(round);
/// let copies = |scores: [u32; 6]| repeated_rounds(&rounds, |index| ("local", scores[index])).copies;
/// assert_eq!(copies([90, 70, 80, 90, 70, 80]), [3, 4, 5]);
///
/// // Two sittings that merely start with the same score are both kept whole.
/// assert!(copies([90, 70, 80, 90, 75, 60]).is_empty());
/// ```
#[must_use]
pub fn repeated_rounds<C: Hash + Eq, O: Hash + Eq>(
    rounds: &[NumberedRound],
    details_of: impl Fn(usize) -> (C, O),
) -> Repeats {
    // This is the usual case, and is far quicker to see.
    if numbers_only_rise(rounds) {
        return Repeats::default();
    }
    let mut known_conditions = HashMap::new();
    let mut known_outcomes = HashMap::new();
    let mut described = Vec::with_capacity(rounds.len());
    for (index, &NumberedRound { person, file, order }) in rounds.iter().enumerate() {
        let (conditions, outcome) = details_of(index);
        let conditions = number_for(conditions, &mut known_conditions);
        let place = Place { person, order_bits: order.to_bits(), conditions };
        described.push(Round { file, place, outcome: number_for(outcome, &mut known_outcomes) });
    }
    copies::find(&described)
}

fn numbers_only_rise(rounds: &[NumberedRound]) -> bool {
    let people = rounds.iter().map(|round| round.person + 1).max().unwrap_or(0);
    let mut last_orders = vec![f64::NEG_INFINITY; people];
    rounds
        .iter()
        .all(|round| std::mem::replace(&mut last_orders[round.person], round.order) < round.order)
}

/// Returns the same number for equal values, counting up from 0.
fn number_for<T: Hash + Eq>(value: T, known: &mut HashMap<T, usize>) -> usize {
    let next = known.len();
    *known.entry(value).or_insert(next)
}
