//! Picks the part of the data that forms a complete factorial design, as the analysis of variance
//! needs. Every tested level of a factor is then *crossed* with every tested level of the others.

use lagfair_stats::{Effect, Person, anova};

use crate::cells::{Cells, OwnCells};
use crate::data::digits;
use crate::{AnalysisError, Average, Data};

/// A factor, with the levels that are tested.
#[derive(Debug, Clone)]
pub(crate) struct TestedFactor {
    pub(crate) name: String,
    pub(crate) levels: Vec<String>,
    /// Its index among the data's factors.
    pub(crate) place: usize,
}

/// A tested factor, and where the data's conditions fall on it.
struct Mapped {
    factor: TestedFactor,
    /// The factor's level in each condition, or `None` if that level is not tested.
    level_in: Vec<Option<usize>>,
}

/// A complete factorial design, and the people who have a score in all of its conditions.
#[derive(Debug, Clone)]
pub struct Crossing {
    /// The within-subjects factors, of which someone played more than one level.
    pub(crate) within: Vec<TestedFactor>,
    /// The between-subjects factors.
    pub(crate) between: Vec<TestedFactor>,
    /// The group and the scores of each of those people.
    pub people: Vec<Person>,
    /// The number of other people, who have a score in only some of the conditions.
    pub(crate) incomplete: usize,
    /// The levels of each condition, first of the within-subjects factors and then of the others.
    /// It is `None` for a condition that is not tested.
    pub(crate) levels_in: Vec<Option<Vec<usize>>>,
    /// A sentence for each level that was left out.
    pub(crate) notes: Vec<String>,
}

impl Crossing {
    /// Finds the complete design for the score.
    ///
    /// # Errors
    ///
    /// Fails if there are no rounds, or too many conditions.
    pub fn of_score(mut data: Data) -> Result<Self, AnalysisError> {
        data.tidy_levels()?;
        data.drop_constant_factors();
        Ok(Self::new(&data, &Cells::of(&data, &data.measures[0].values, Average::Mean)))
    }

    pub(crate) fn new(data: &Data, cells: &Cells) -> Self {
        let mut notes = Vec::new();
        let factors = tested_factors(data, cells, &mut notes);
        let is_tested =
            |condition: usize| factors.iter().all(|each| each.level_in[condition].is_some());
        let tested_cells: Vec<OwnCells> = cells
            .0
            .iter()
            .map(|own| own.iter().copied().filter(|&(condition, _)| is_tested(condition)).collect())
            .collect();

        let varies_within_someone = |mapped: &&Mapped| {
            let level_of = |&(condition, _): &(usize, f64)| mapped.level_in[condition];
            tested_cells
                .iter()
                .any(|own| own.iter().any(|cell| level_of(cell) != level_of(&own[0])))
        };
        let (within, between): (Vec<&Mapped>, Vec<&Mapped>) =
            factors.iter().partition(varies_within_someone);

        let cells_each: usize = within.iter().map(|each| each.factor.levels.len()).product();
        let mut people = Vec::new();
        let mut incomplete = 0;
        for own in &tested_cells {
            let Some(&(first_condition, _)) = own.first() else { continue };
            if own.len() == cells_each {
                let group = between.iter().filter_map(|each| each.level_in[first_condition]);
                let scores = own.iter().map(|&(_, score)| score);
                people.push(Person { group: group.collect(), scores: scores.collect() });
            } else {
                incomplete += 1;
            }
        }

        let levels_of = |condition: usize| {
            within.iter().chain(&between).map(|each| each.level_in[condition]).collect()
        };
        Self {
            levels_in: (0..data.conditions()).map(levels_of).collect(),
            within: within.iter().map(|each| each.factor.clone()).collect(),
            between: between.iter().map(|each| each.factor.clone()).collect(),
            people,
            incomplete,
            notes,
        }
    }

    /// Runs the analysis of variance on this design, and returns each effect with its name.
    /// `people` may be the design's own, or a simulated sample like them.
    #[must_use]
    pub fn anova(&self, people: &[Person]) -> Vec<(String, Effect)> {
        let mut named = Vec::new();
        for effect in anova(people, &level_counts(&self.within), &level_counts(&self.between)) {
            let within = effect.within.iter().map(|&index| &self.within[index]);
            let between = effect.between.iter().map(|&index| &self.between[index]);
            named.push((effect_name(within.chain(between)), effect));
        }
        named
    }

    /// Returns a function that averages a person's scores over the within-subjects levels that pass
    /// `holds`.
    pub(crate) fn averager(&self, holds: impl Fn(&[usize]) -> bool) -> impl Fn(&Person) -> f64 {
        let counts = level_counts(&self.within);
        let chosen: Vec<usize> =
            (0..counts.iter().product()).filter(|&cell| holds(&digits(cell, &counts))).collect();
        move |person| {
            chosen.iter().map(|&cell| person.scores[cell]).sum::<f64>() / chosen.len() as f64
        }
    }
}

/// Joins the names of an effect's factors, in the order that they were given in.
pub(crate) fn effect_name<'a>(factors: impl Iterator<Item = &'a TestedFactor>) -> String {
    let mut factors: Vec<&TestedFactor> = factors.collect();
    factors.sort_by_key(|factor| factor.place);
    factors.iter().map(|factor| factor.name.as_str()).collect::<Vec<_>>().join(" * ")
}

fn level_counts(factors: &[TestedFactor]) -> Vec<usize> {
    factors.iter().map(|factor| factor.levels.len()).collect()
}

/// Chooses the factors and levels to test, and adds a note on whatever it leaves out or merges.
fn tested_factors(data: &Data, cells: &Cells, notes: &mut Vec<String>) -> Vec<Mapped> {
    let played: Vec<bool> =
        cells.by_condition(data.conditions()).iter().map(|means| !means.is_empty()).collect();
    let Some(kept) = crossed_levels(data, &played) else {
        notes.push(
            "Not every combination of levels was played, so the tests take each condition as a \
             level of one factor."
                .to_owned(),
        );
        return vec![as_one_factor(data, &played)];
    };
    kept.iter().enumerate().map(|(place, kept)| with_levels(data, place, kept, notes)).collect()
}

/// Returns the levels of each factor that are left once enough have been dropped for every
/// combination to have been played. Returns `None` if that would leave a factor with only one.
fn crossed_levels(data: &Data, played: &[bool]) -> Option<Vec<Vec<usize>>> {
    let mut kept: Vec<Vec<usize>> =
        data.factors.iter().map(|factor| (0..factor.levels.len()).collect()).collect();
    let mut gaps: Vec<Vec<usize>> = (0..played.len())
        .filter(|&condition| !played[condition])
        .map(|condition| data.levels_of(condition))
        .collect();
    while !gaps.is_empty() {
        let can_go = kept.iter().enumerate().filter(|(_, levels)| levels.len() > 2);
        let candidates =
            can_go.flat_map(|(factor, levels)| levels.iter().map(move |&level| (factor, level)));
        // Drop the level at which the largest share of the conditions is missing.
        let emptiness = |&(factor, level): &(usize, usize)| {
            gaps.iter().filter(|gap| gap[factor] == level).count() * kept[factor].len()
        };
        let (factor, level) =
            candidates.max_by_key(emptiness).filter(|worst| emptiness(worst) > 0)?;
        kept[factor].retain(|&other| other != level);
        gaps.retain(|gap| gap[factor] != level);
    }
    Some(kept)
}

/// Returns a factor with only the `kept` levels, and its level in each condition.
fn with_levels(data: &Data, place: usize, kept: &[usize], notes: &mut Vec<String>) -> Mapped {
    let factor = &data.factors[place];
    for level in (0..factor.levels.len()).filter(|level| !kept.contains(level)) {
        notes.push(format!(
            "The tests of effects leave out {} {}, which was not played with every other level.",
            factor.name, factor.levels[level]
        ));
    }
    let level_in = (0..data.conditions())
        .map(|condition| kept.binary_search(&data.levels_of(condition)[place]).ok());
    let levels = kept.iter().map(|&level| factor.levels[level].clone()).collect();
    let factor = TestedFactor { name: factor.name.clone(), levels, place };
    Mapped { factor, level_in: level_in.collect() }
}

/// Returns one factor whose levels are the played conditions, and its level in each condition.
fn as_one_factor(data: &Data, played: &[bool]) -> Mapped {
    let conditions: Vec<usize> = (0..played.len()).filter(|&condition| played[condition]).collect();
    let levels = conditions.iter().map(|&condition| data.describe(condition, None)).collect();
    let level_in = (0..played.len()).map(|condition| conditions.binary_search(&condition).ok());
    let factor = TestedFactor { name: "condition".to_owned(), levels, place: 0 };
    Mapped { factor, level_in: level_in.collect() }
}
