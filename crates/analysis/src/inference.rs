//! Which statistical tests a design gets.

use lagfair_stats::{
    Correlation, Effect, Friedman, Person, TTest, Wilcoxon, friedman, holm, paired_t, welch_t,
    wilcoxon,
};
use serde::Serialize;

use crate::crossing::{Crossed, Crossing};

/// With more levels than this, each is compared only with the first.
const MOST_LEVELS_IN_ALL_PAIRS: usize = 8;

/// One test's result.
#[derive(Debug, Clone, Serialize)]
pub struct Test {
    /// The factor, or factors joined by ` * `.
    pub effect: String,
    /// What it found.
    #[serde(flatten)]
    pub statistic: Statistic,
    /// For a comparison of two levels.
    #[serde(flatten)]
    pub pair: Option<Pair>,
}

/// A statistic, by its kind of test.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "test", rename_all = "snake_case")]
pub enum Statistic {
    /// In a design whose factors are all within people.
    RmAnova(Effect),
    /// In one whose factors are all between people.
    Anova(Effect),
    /// In one with both.
    MixedAnova(Effect),
    /// Of one factor within people, averaged over the others.
    Friedman(Friedman),
    /// Of two levels within people.
    PairedT(TTest),
    /// The same, on ranks.
    Wilcoxon(Wilcoxon),
    /// Of two groups.
    WelchT(TTest),
    /// Of a rating with the score, within each person.
    RmCorrelation(Correlation),
    /// The same between people, where nobody played two conditions.
    Correlation(Correlation),
}

/// The two levels that a test compares: `b` less `a`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pair {
    /// The earlier level.
    pub a: String,
    /// The later one.
    pub b: String,
    /// The latency at which they are compared, if not over all.
    pub at: Option<String>,
    /// The p-value with Holm's correction, over the same kind of test of the same factor.
    pub p_holm: f64,
}

/// A level of a factor: whether that is within people, its index there, and the level.
type Level = (bool, usize, usize);

impl Crossing {
    /// Every test. Each other factor is also compared at each level of the factor at `axis`.
    pub(crate) fn tests(&self, axis: usize) -> Vec<Test> {
        let kind = match (self.within.is_empty(), self.between.is_empty()) {
            (false, true) => Statistic::RmAnova,
            (true, _) => Statistic::Anova,
            (false, false) => Statistic::MixedAnova,
        };
        let whole = |effect, statistic| Test { effect, statistic, pair: None };
        let mut tests: Vec<Test> = self
            .anova(&self.people)
            .into_iter()
            .map(|(name, effect)| whole(name, kind(effect)))
            .collect();
        for (index, factor) in
            self.within.iter().enumerate().filter(|(_, factor)| factor.levels.len() > 2)
        {
            let means: Vec<_> = (0..factor.levels.len())
                .map(|level| self.averager(move |levels| levels[index] == level))
                .collect();
            let rows: Vec<Vec<f64>> = self
                .people
                .iter()
                .map(|person| means.iter().map(|mean| mean(person)).collect())
                .collect();
            tests.extend(
                friedman(&rows).map(|found| whole(factor.name.clone(), Statistic::Friedman(found))),
            );
        }

        let within = self.within.iter().enumerate().map(|(index, factor)| (true, index, factor));
        let factors: Vec<_> = within
            .chain(self.between.iter().enumerate().map(|(index, factor)| (false, index, factor)))
            .collect();
        for &compared in &factors {
            tests.extend(self.family(compared, vec![None]));
            if let Some(&(is_within, index, factor)) =
                factors.iter().find(|each| each.2.place == axis && compared.2.place != axis)
            {
                let at = |(level, name)| {
                    Some(((is_within, index, level), format!("{} {name}", factor.name)))
                };
                tests.extend(
                    self.family(compared, factor.levels.iter().enumerate().map(at).collect()),
                );
            }
        }
        tests
    }

    /// Compares pairs of a factor's levels in each setting, and corrects for how many that makes.
    fn family(
        &self,
        (is_within, index, factor): (bool, usize, &Crossed),
        settings: Vec<Option<(Level, String)>>,
    ) -> Vec<Test> {
        let count = factor.levels.len();
        let mut found: [Vec<(Statistic, f64, Pair)>; 2] = Default::default();
        for setting in settings {
            let (fixed, at) = setting.unzip();
            let scores: Vec<_> = (0..count)
                .map(|level| {
                    self.scores(fixed.into_iter().chain([(is_within, index, level)]).collect())
                })
                .collect();
            let firsts = if count <= MOST_LEVELS_IN_ALL_PAIRS { count } else { 1 };
            for (a, b) in (0..firsts).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
                let pair = || Pair {
                    a: factor.levels[a].clone(),
                    b: factor.levels[b].clone(),
                    at: at.clone(),
                    p_holm: f64::NAN,
                };
                let (a, b) = (&scores[a], &scores[b]);
                if is_within {
                    found[0].extend(
                        paired_t(b, a).map(|test| (Statistic::PairedT(test), test.p, pair())),
                    );
                    found[1].extend(
                        wilcoxon(b, a).map(|test| (Statistic::Wilcoxon(test), test.p, pair())),
                    );
                } else {
                    found[0].extend(
                        welch_t(b, a).map(|test| (Statistic::WelchT(test), test.p, pair())),
                    );
                }
            }
        }
        let corrected = |family: Vec<(Statistic, f64, Pair)>| {
            let p_values = holm(&family.iter().map(|each| each.1).collect::<Vec<_>>());
            family.into_iter().zip(p_values).map(|((statistic, _, pair), p_holm)| Test {
                effect: factor.name.clone(),
                statistic,
                pair: Some(Pair { p_holm, ..pair }),
            })
        };
        found.into_iter().flat_map(corrected).collect()
    }

    /// The mean at these levels of each person who has them.
    fn scores(&self, levels: Vec<Level>) -> Vec<f64> {
        let has = |is_within: bool, found: &[usize]| {
            levels
                .iter()
                .all(|&(within, index, level)| within != is_within || found[index] == level)
        };
        let mean = self.averager(|found| has(true, found));
        self.people.iter().filter(|person: &&Person| has(false, &person.group)).map(mean).collect()
    }
}
