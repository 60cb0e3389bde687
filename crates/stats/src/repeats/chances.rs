//! Estimates how likely a round's outcome was, which is the chance that a second sitting ties with it.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};

use super::{Round, number_for};

/// A small table shows few of the outcomes that are possible, so there are taken to be at least this
/// many.
const MIN_POSSIBLE_OUTCOMES: usize = 25;

/// Returns, for each round, the chance that another play of it would have the same outcome.
///
/// That is the share of the other rounds with that outcome, either under the same conditions or by
/// the same person, whichever is higher. The round's own place is left out, as it may hold copies.
/// `in_place` is the tally of the rounds by their place.
pub(super) fn of_each_outcome(rounds: &[Round], in_place: &Tally) -> Vec<f64> {
    let in_conditions = Tally::by(rounds, |round| round.place.conditions);
    let by_person = Tally::by(rounds, |round| round.place.person);
    let outcome_count = rounds.iter().map(|round| round.outcome + 1).max().unwrap_or(0);
    let least_chance = 1.0 / outcome_count.max(MIN_POSSIBLE_OUTCOMES) as f64;

    let chance = |index: usize| {
        let share_elsewhere = |tally: &Tally| {
            let same = tally.same_outcome[index] - in_place.same_outcome[index];
            let all = tally.any_outcome[index] - in_place.any_outcome[index];
            same as f64 / all.max(1) as f64
        };
        share_elsewhere(&in_conditions).max(share_elsewhere(&by_person)).max(least_chance)
    };
    (0..rounds.len()).map(chance).collect()
}

/// For each round, the number of rounds in its group, and the number of those with its outcome.
pub(super) struct Tally {
    pub any_outcome: Vec<usize>,
    pub same_outcome: Vec<usize>,
}

impl Tally {
    pub fn by<G: Hash + Eq>(rounds: &[Round], group_of: impl Fn(&Round) -> G) -> Self {
        Self {
            any_outcome: count_alike(rounds, &group_of),
            same_outcome: count_alike(rounds, |round| (group_of(round), round.outcome)),
        }
    }
}

/// Returns, for each round, the number of rounds that have the same key.
fn count_alike<K: Hash + Eq>(rounds: &[Round], key: impl Fn(&Round) -> K) -> Vec<usize> {
    let mut known = HashMap::new();
    let groups: Vec<usize> =
        rounds.iter().map(|round| number_for(key(round), &mut known)).collect();
    let mut counts = vec![0; known.len()];
    for &group in &groups {
        counts[group] += 1;
    }
    groups.into_iter().map(|group| counts[group]).collect()
}
