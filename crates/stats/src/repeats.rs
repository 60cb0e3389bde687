//! Finds the rounds that a person sent twice, so that they are counted only once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

/// A column with one of these names gives the order in which a person played their rounds.
pub const ORDER_NAMES: [&str; 6] =
    ["order", "round", "turn", "trial", "round_number", "trial_number"];

/// Fewer matching rounds than this could be a coincidence between two sittings.
const MIN_MATCHES: usize = 3;
/// The matches must also make up this percentage of the later pass, or of the earlier rounds.
const MIN_MATCHING_PERCENT: usize = 90;
/// Scores that often tie, such as a win or a loss, must match for long enough to be this unlikely.
const MAX_CHANCE_OF_COINCIDENCE: f64 = 1e-3;

/// What [`repeated_rounds`] needs to know about a round.
#[derive(Debug, Clone, Copy)]
pub struct NumberedRound<C> {
    /// The index of the file that the round is in.
    pub file: usize,
    /// Its place in the person's order of play.
    pub order: f64,
    /// Everything that it was played under, such as the latency and the help.
    pub conditions: C,
    /// Its score.
    pub score: f64,
}

impl<C> NumberedRound<C> {
    /// Returns the same value for a round and for a copy of it.
    fn identity(&self) -> (u64, &C, u64) {
        (self.order.to_bits(), &self.conditions, self.score.to_bits())
    }
}

/// Returns the indices of those of one person's rounds that repeat earlier ones. That happens when
/// a tester plays on and sends the whole log again, or when rows are pasted into a table twice.
///
/// ```
/// use lagfair_stats::{NumberedRound, repeated_rounds};
///
/// let round = |(order, score)| NumberedRound { file: 0, order, conditions: "local", score };
/// let first = [(1.0, 90.0), (2.0, 70.0), (3.0, 80.0)].map(round);
/// assert_eq!(repeated_rounds(&[first, first].concat()), [3, 4, 5]);
///
/// // Two sittings that merely start with the same score are both kept whole.
/// let second = [(1.0, 90.0), (2.0, 75.0), (3.0, 60.0)].map(round);
/// assert!(repeated_rounds(&[first, second].concat()).is_empty());
/// ```
#[must_use]
pub fn repeated_rounds<C: Hash + Eq>(rounds: &[NumberedRound<C>]) -> Vec<usize> {
    let passes = split_into_passes(rounds);
    if passes.len() < 2 {
        return Vec::new();
    }
    let tie_chance = chance_of_a_tie(rounds);

    let mut earlier = HashSet::new();
    let mut repeated = Vec::new();
    for (earlier_passes, pass) in passes.iter().enumerate() {
        let is_match = |&index: &usize| earlier.contains(&rounds[index].identity());
        let matches: Vec<usize> = pass.iter().copied().filter(is_match).collect();
        let comparable = pass.len().min(earlier.len());
        let is_nearly_all = 100 * matches.len() >= MIN_MATCHING_PERCENT * comparable;
        // A round could tie with any earlier pass, and any later pass could be the one that does.
        let match_chance = (tie_chance * earlier_passes as f64).min(1.0);
        let coincidence = (passes.len() - 1) as f64 * match_chance.powi(matches.len() as i32);
        if matches.len() >= MIN_MATCHES && is_nearly_all && coincidence < MAX_CHANCE_OF_COINCIDENCE
        {
            repeated.extend(matches);
        }
        earlier.extend(pass.iter().map(|&index| rounds[index].identity()));
    }
    repeated
}

/// Groups the indices of the rounds into passes. A file's first pass has the first round with each
/// number and conditions, its second pass has the second such round, and so on.
fn split_into_passes<C: Hash + Eq>(rounds: &[NumberedRound<C>]) -> Vec<Vec<usize>> {
    let mut times_seen = HashMap::new();
    let mut passes: BTreeMap<(usize, usize), Vec<usize>> = BTreeMap::new();
    for (index, round) in rounds.iter().enumerate() {
        let place = (round.file, round.order.to_bits(), &round.conditions);
        let count = times_seen.entry(place).or_insert(0);
        passes.entry((round.file, *count)).or_default().push(index);
        *count += 1;
    }
    passes.into_values().collect()
}

/// Returns the share of the pairs of different rounds that have the same score.
fn chance_of_a_tie<C: Hash + Eq>(rounds: &[NumberedRound<C>]) -> f64 {
    let different: HashSet<_> = rounds.iter().map(NumberedRound::identity).collect();
    let mut counts_by_score: HashMap<u64, usize> = HashMap::new();
    for &(_, _, score) in &different {
        *counts_by_score.entry(score).or_default() += 1;
    }
    let pairs = |count: usize| count * (count - 1) / 2;
    let ties: usize = counts_by_score.into_values().map(pairs).sum();
    ties as f64 / pairs(different.len()).max(1) as f64
}
