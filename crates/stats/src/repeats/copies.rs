//! Decides which of the rounds that match earlier ones are copies.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::chances::{Tally, of_each_outcome};
use super::{Place, Repeats, Round};

/// Fewer matching rounds than this are never taken for copies.
const MIN_MATCHES: usize = 3;
/// Of the rounds that could match, this percentage must. The rest may have been corrected.
const MIN_MATCHING_PERCENT: usize = 90;
/// Rounds are copies if a coincidence as large, anywhere in the table, is less likely than this.
const MAX_CHANCE_FOR_COPIES: f64 = 1e-4;
/// Below this chance they are kept, but the user is told.
const MAX_CHANCE_FOR_SUSPECTS: f64 = 0.05;

/// Looks first for a table that was pasted whole, and then for each person's copies in what is left.
pub(super) fn find(rounds: &[Round]) -> Repeats {
    let in_place = Tally::by(rounds, |round| round.place);
    let counts = &in_place.same_outcome;
    if counts.iter().all(|&count| count == 1) {
        return Repeats::default();
    }
    let chances = of_each_outcome(rounds, &in_place);
    let times = times_pasted(rounds, &in_place, &chances);

    let mut times_seen = HashMap::new();
    let (originals, pasted): (Vec<usize>, Vec<usize>) = (0..rounds.len()).partition(|&index| {
        if times == 1 {
            return true;
        }
        let seen = times_seen.entry((rounds[index].place, rounds[index].outcome)).or_insert(0);
        *seen += 1;
        *seen <= counts[index] / times
    });
    let mut repeats = find_repeated_passes(rounds, &originals, &chances);
    repeats.copies.extend(pasted);
    repeats.copies.sort_unstable();
    repeats
}

/// Returns how many times the whole table was pasted, which is 1 unless that is sure.
///
/// In a table that was pasted twice, every round occurs an even number of times. Everyone's rounds
/// add to this evidence, so it can tell a copy from a second sitting even among wins and losses.
fn times_pasted(rounds: &[Round], in_place: &Tally, chances: &[f64]) -> usize {
    let counts = &in_place.same_outcome;
    let fewest = counts.iter().copied().min().unwrap_or(1);
    let divides_all = |&times: &usize| counts.iter().all(|count| count % times == 0);
    let Some(times) = (2..=fewest).rev().find(divides_all) else {
        return 1;
    };
    let mut chances_by_place: HashMap<Place, f64> = HashMap::new();
    for (index, round) in rounds.iter().enumerate() {
        // With a row for each shot, about half of the counts are even anyway.
        let least = if in_place.any_outcome[index] > times { 0.5 } else { 0.0 };
        // The outcomes in one place are not independent, so only the rarest counts.
        let chance = chances_by_place.entry(round.place).or_insert(1.0);
        *chance = chance.min(chances[index].max(least));
    }
    let coincidence: f64 = chances_by_place.values().product();
    let is_sure = chances_by_place.len() >= MIN_MATCHES && coincidence < MAX_CHANCE_FOR_COPIES;
    if is_sure { times } else { 1 }
}

/// Compares each of a person's passes with their earlier ones.
fn find_repeated_passes(rounds: &[Round], indices: &[usize], chances: &[f64]) -> Repeats {
    let passes = split_into_passes(rounds, indices);
    let people: HashSet<usize> = rounds.iter().map(|round| round.place.person).collect();
    let comparisons = (passes.len() - people.len()) as f64;

    let mut repeats = Repeats::default();
    let mut earlier_rounds = HashSet::new();
    // This is the chance that a new round in a place ties with any of the earlier ones there.
    let mut tie_chances: HashMap<Place, f64> = HashMap::new();
    for pass in passes {
        let mut matches = Vec::new();
        let mut comparable = 0;
        let mut log_chance = comparisons.ln();
        for &index in &pass {
            let Round { place, outcome, .. } = rounds[index];
            comparable += usize::from(tie_chances.contains_key(&place));
            let tie_chance = tie_chances.entry(place).or_insert(0.0);
            if earlier_rounds.insert((place, outcome)) {
                *tie_chance = (*tie_chance + chances[index]).min(1.0);
            } else {
                matches.push(index);
                log_chance += tie_chance.ln();
            }
        }
        if matches.len() < MIN_MATCHES || 100 * matches.len() < MIN_MATCHING_PERCENT * comparable {
            continue;
        }
        // Each round that differs could have been any of them.
        log_chance += (comparable - matches.len()) as f64 * (comparable as f64).ln();
        if log_chance < MAX_CHANCE_FOR_COPIES.ln() {
            repeats.copies.extend(matches);
        } else if log_chance < MAX_CHANCE_FOR_SUSPECTS.ln() {
            repeats.suspect_count += matches.len();
        }
    }
    repeats
}

/// Groups each person's rounds into passes. A file's first pass has the first round in each place,
/// its second pass has the second, and so on. So it does not matter if the rows were sorted.
fn split_into_passes(rounds: &[Round], indices: &[usize]) -> Vec<Vec<usize>> {
    let mut times_seen = HashMap::new();
    let mut passes: BTreeMap<[usize; 3], Vec<usize>> = BTreeMap::new();
    for &index in indices {
        let Round { file, place, .. } = rounds[index];
        let seen = times_seen.entry((file, place)).or_insert(0);
        passes.entry([place.person, file, *seen]).or_default().push(index);
        *seen += 1;
    }
    passes.into_values().collect()
}
