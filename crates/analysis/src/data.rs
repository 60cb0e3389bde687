//! The rounds to analyse, stored column by column. They come from tables or from a study's results.

use std::collections::BTreeMap;

use lagfair::UnknownName;
use lagfair_table::{Decimal, Filter, label_identity};

use crate::{AnalysisError, Baseline, names};

/// A factor may have at most this many levels. With more, it was measured rather than set.
pub(crate) const MAX_LEVELS: usize = 60;
/// A report may have at most this many conditions.
pub(crate) const MAX_CONDITIONS: usize = 600;
/// Named levels whose scores differ this many times over are taken to be in different units.
const MIN_RATIO_OF_UNITS: f64 = 10.0;

/// The rounds to analyse. Every list that has an entry for each round is in the same order.
#[derive(Debug, Clone, Default)]
pub struct Data {
    /// The heading of the report.
    pub title: String,
    /// Whether simulated players played the rounds.
    pub is_simulated: bool,
    /// Sentences about anything that a reader should know, such as what was left out.
    pub notes: Vec<String>,
    /// The person who played each round, numbered from 0.
    pub people: Vec<usize>,
    /// The things that the experiment varied.
    pub factors: Vec<Factor>,
    /// A factor whose levels are each analysed separately.
    pub split: Option<Factor>,
    /// The game of each round, if a table has several games and that is not one of the factors.
    pub game: Option<Factor>,
    /// The rounds that parity is measured against. If this is `None`, they are found from the names
    /// of the factors and levels.
    pub baseline: Option<Baseline>,
    /// Each round's place in its person's order of play. It is empty if that is not known.
    pub orders: Vec<f64>,
    /// Whether a lower score is a better one.
    pub lower_is_better: bool,
    /// The difference in score that counts as 100%. A score that can average zero or less needs
    /// one.
    pub span: Option<f64>,
    /// The things that were measured in each round. The first is the score.
    pub measures: Vec<Measure>,
    /// Each shot's round, and how far it landed to the right of and below the target's centre.
    pub shots: Vec<(usize, [f64; 2])>,
    /// Answers that are counted, and not averaged.
    pub tallies: Vec<Tally>,
}

/// Something that an experiment varied.
#[derive(Debug, Clone, Default)]
pub struct Factor {
    /// The name of the factor.
    pub name: String,
    /// The name of each level.
    pub levels: Vec<String>,
    /// The index of each round's level.
    pub of_round: Vec<usize>,
    /// Whether the factor varies latency. If so, it goes along the bottom of the figures.
    pub is_latency: bool,
    /// The latency of each level, in ms. It is empty unless all are known.
    pub latencies_ms: Vec<f64>,
}

/// Something that was measured in each round.
#[derive(Debug, Clone, Default)]
pub struct Measure {
    /// The name of the measure.
    pub name: String,
    /// The value in each round, which is NaN where it is missing.
    pub values: Vec<f64>,
    /// The question that was asked, if the measure is a rating.
    pub question: Option<String>,
    /// The value and the name of each answer, if the measure is a rating with few possible answers.
    pub answers: Vec<(f64, String)>,
}

/// How often each answer to a question was given.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// The question that was asked.
    pub question: String,
    /// Each answer, and its count.
    pub counts: Vec<(String, usize)>,
    /// Whether the answers are free text.
    pub is_text: bool,
}

impl Factor {
    /// Returns the levels as numbers, if they all are numbers.
    pub(crate) fn numbers(&self) -> Option<Vec<f64>> {
        self.levels
            .iter()
            .map(|level| level.parse().ok().filter(|number: &f64| number.is_finite()))
            .collect()
    }

    /// Keeps these levels, in this order. No round may have another.
    pub(crate) fn keep_levels(&mut self, kept: &[usize]) {
        if kept.iter().copied().eq(0..self.levels.len()) {
            return;
        }
        let mut new_places = vec![0; self.levels.len()];
        for (place, &level) in kept.iter().enumerate() {
            new_places[level] = place;
        }
        for level in &mut self.of_round {
            *level = new_places[*level];
        }
        self.levels = kept.iter().map(|&level| self.levels[level].clone()).collect();
        self.latencies_ms =
            kept.iter().filter_map(|&level| self.latencies_ms.get(level).copied()).collect();
    }

    /// Drops the levels that no round has, and puts numbers and latencies in order.
    pub(crate) fn keep_used_levels(&mut self) {
        let mut is_used = vec![false; self.levels.len()];
        for &level in &self.of_round {
            is_used[level] = true;
        }
        self.keep_levels(&(0..is_used.len()).filter(|&level| is_used[level]).collect::<Vec<_>>());
        let sizes = self.numbers().unwrap_or_else(|| self.latencies_ms.clone());
        if !sizes.is_empty() {
            let mut order: Vec<usize> = (0..sizes.len()).collect();
            order.sort_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
            self.keep_levels(&order);
        }
    }
}

impl Data {
    /// Keeps only the rounds whose level of a factor passes the filter.
    ///
    /// # Errors
    ///
    /// Fails if the filter names no factor, or compares named levels by size.
    pub fn filter(&mut self, filter: &Filter) -> Result<(), AnalysisError> {
        let factor = &self.factors[self.factor_named(filter.column())?];
        let passes =
            factor.levels.iter().map(|level| filter.passes(level.as_bytes(), Decimal::Point));
        let passes: Vec<bool> = passes.collect::<Result<_, _>>()?;
        *self = self.only(|round| passes[factor.of_round[round]]);
        self.notes.push(format!("Only the rounds with {filter} count."));
        Ok(())
    }

    /// Splits the rounds by one factor, and keeps these others. With none named, all are kept.
    ///
    /// # Errors
    ///
    /// Fails if a name is no factor's.
    pub fn choose_factors(
        &mut self,
        names: &[String],
        split: Option<&str>,
    ) -> Result<(), AnalysisError> {
        let find =
            |name: &str| Ok::<_, AnalysisError>(self.factors[self.factor_named(name)?].clone());
        let split = split.map(find).transpose()?;
        if !names.is_empty() {
            self.factors = names.iter().map(|name| find(name)).collect::<Result<_, _>>()?;
        }
        self.split = split;
        Ok(())
    }

    pub(crate) fn factor_named(&self, name: &str) -> Result<usize, UnknownName> {
        let wanted = label_identity(name.trim().as_bytes());
        let found =
            self.factors.iter().position(|factor| label_identity(factor.name.as_bytes()) == wanted);
        found.ok_or_else(|| {
            UnknownName::new("factor", name, self.factors.iter().map(|factor| factor.name.as_str()))
        })
    }

    /// Returns a copy with some of the rounds.
    pub(crate) fn only(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        fn pick<T: Copy>(column: &[T], rounds: &[usize]) -> Vec<T> {
            rounds.iter().filter_map(|&round| column.get(round).copied()).collect()
        }
        let rounds: Vec<usize> = (0..self.people.len()).filter(|&round| is_kept(round)).collect();
        let factor = |factor: &Factor| Factor {
            name: factor.name.clone(),
            levels: factor.levels.clone(),
            of_round: pick(&factor.of_round, &rounds),
            is_latency: factor.is_latency,
            latencies_ms: factor.latencies_ms.clone(),
        };
        let measure = |measure: &Measure| Measure {
            name: measure.name.clone(),
            values: pick(&measure.values, &rounds),
            question: measure.question.clone(),
            answers: measure.answers.clone(),
        };
        let baseline = |baseline: &Baseline| Baseline {
            is_baseline: pick(&baseline.is_baseline, &rounds),
            contexts: pick(&baseline.contexts, &rounds),
            is_local_play: baseline.is_local_play,
        };
        Self {
            title: self.title.clone(),
            notes: self.notes.clone(),
            people: pick(&self.people, &rounds),
            factors: self.factors.iter().map(factor).collect(),
            split: self.split.as_ref().map(factor),
            game: self.game.as_ref().map(factor),
            baseline: self.baseline.as_ref().map(baseline),
            orders: pick(&self.orders, &rounds),
            measures: self.measures.iter().map(measure).collect(),
            shots: self
                .shots
                .iter()
                .filter_map(|&(round, at)| Some((rounds.binary_search(&round).ok()?, at)))
                .collect(),
            tallies: self.tallies.clone(),
            ..*self
        }
    }

    /// Drops unused levels, and checks that there are rounds and not too many conditions.
    pub(crate) fn tidy_levels(&mut self) -> Result<(), AnalysisError> {
        if self.people.is_empty() || self.measures.is_empty() {
            return Err(AnalysisError::NoRounds(self.notes.clone()));
        }
        self.factors
            .iter_mut()
            .chain(&mut self.split)
            .chain(&mut self.game)
            .for_each(Factor::keep_used_levels);
        // A column called `game` that has so many values numbers the matches.
        self.game.take_if(|games| games.levels.len() > MAX_LEVELS || games.numbers().is_some());
        if let Some(factor) =
            self.factors.iter().chain(&self.split).find(|factor| factor.levels.len() > MAX_LEVELS)
        {
            return Err(AnalysisError::TooManyLevels {
                factor: factor.name.clone(),
                count: factor.levels.len(),
            });
        }
        if self.conditions() > MAX_CONDITIONS {
            return Err(AnalysisError::TooManyConditions);
        }
        Ok(())
    }

    pub(crate) fn drop_constant_factors(&mut self) {
        for Factor { name, levels, .. } in
            self.factors.extract_if(.., |factor| factor.levels.len() == 1)
        {
            self.notes.push(format!("{name} is always {}, so it is not a factor.", levels[0]));
        }
    }

    /// Returns the factor that tells several games apart, if there is one. Their scores must not be
    /// pooled.
    pub(crate) fn games(&self) -> Option<&Factor> {
        self.factors
            .iter()
            .chain(&self.game)
            .find(|factor| factor.levels.len() > 1 && self.separates_games(factor))
    }

    /// Returns true if a factor is named like a game, or if its levels' scores seem to be in
    /// different units.
    pub(crate) fn separates_games(&self, factor: &Factor) -> bool {
        if names::is_game(&factor.name) {
            return true;
        }
        let is_treatment = factor.is_latency
            || names::is_help(&factor.name)
            || factor.levels.iter().any(|level| names::is_off(level));
        if is_treatment || self.factors.len() < 2 || factor.numbers().is_some() {
            return false;
        }
        let mut sums = vec![0.0; factor.levels.len()];
        let mut counts = vec![0.0; factor.levels.len()];
        for (&level, score) in factor.of_round.iter().zip(&self.measures[0].values) {
            sums[level] += score.abs();
            counts[level] += 1.0;
        }
        let sizes = || sums.iter().zip(&counts).map(|(sum, count)| sum / count);
        sizes().fold(0.0, f64::max) > MIN_RATIO_OF_UNITS * sizes().fold(f64::INFINITY, f64::min)
    }

    /// Returns the factor for the horizontal axis: the one that varies latency, or else the first.
    pub(crate) fn axis(&self) -> usize {
        let in_ms = self.factors.iter().position(|factor| !factor.latencies_ms.is_empty());
        in_ms.or(self.factors.iter().position(|factor| factor.is_latency)).unwrap_or(0)
    }

    pub(crate) fn person_count(&self) -> usize {
        self.people.iter().max().map_or(0, |last| last + 1)
    }

    /// Returns the number of combinations of levels, whether or not they were played.
    pub(crate) fn conditions(&self) -> usize {
        self.factors.iter().fold(1, |count, factor| count.saturating_mul(factor.levels.len()))
    }

    /// Returns the index of the condition with these levels. The last factor changes fastest.
    #[inline]
    pub(crate) fn condition(&self, level_of: impl Fn(usize, &Factor) -> usize) -> usize {
        let factors = self.factors.iter().enumerate();
        factors.fold(0, |condition, (index, factor)| {
            condition * factor.levels.len() + level_of(index, factor)
        })
    }

    #[inline]
    pub(crate) fn condition_of(&self, round: usize) -> usize {
        self.condition(|_, factor| factor.of_round[round])
    }

    /// Returns each factor's level in a condition.
    pub(crate) fn levels_of(&self, condition: usize) -> Vec<usize> {
        digits(
            condition,
            &self.factors.iter().map(|factor| factor.levels.len()).collect::<Vec<_>>(),
        )
    }

    /// Returns a condition's level of each factor, perhaps without one of them.
    pub(crate) fn named_levels(
        &self,
        condition: usize,
        without: Option<usize>,
    ) -> BTreeMap<String, String> {
        let levels = self.factors.iter().zip(self.levels_of(condition)).enumerate();
        let kept = levels.filter(|(index, _)| Some(*index) != without);
        kept.map(|(_, (factor, level))| (factor.name.clone(), factor.levels[level].clone()))
            .collect()
    }

    /// Describes a condition in words. `without` is the index of a factor to leave out.
    pub(crate) fn describe(&self, condition: usize, without: Option<usize>) -> String {
        let levels = self
            .factors
            .iter()
            .zip(self.levels_of(condition))
            .enumerate()
            .filter(|(index, _)| Some(*index) != without);
        let words: Vec<_> = levels
            .map(|(_, (factor, level))| format!("{} {}", factor.name, factor.levels[level]))
            .collect();
        if words.is_empty() { "all rounds".to_owned() } else { words.join(", ") }
    }
}

/// Splits a number into its digits in a mixed base, with the most significant first.
pub(crate) fn digits(mut number: usize, bases: &[usize]) -> Vec<usize> {
    let mut digits = vec![0; bases.len()];
    for (digit, base) in digits.iter_mut().zip(bases).rev() {
        *digit = number % base;
        number /= base;
    }
    digits
}
