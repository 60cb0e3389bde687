//! The means and tests of one measure.

use std::borrow::Cow;
use std::collections::BTreeMap;

use lagfair_stats::{Estimate, Slope, correlation, margin, mean, variance, wilson};
use serde::Serialize;

use crate::cells::{Cells, mean_in};
use crate::{
    AnalysisError, AnalysisOptions, Average, Crossing, Data, EquivalenceTest, LatencySlope,
    Statistic, Test, Transform, parity, trends,
};

/// The means and tests of one measure.
#[derive(Debug, Serialize)]
pub struct Findings {
    /// The name of the measure.
    pub measure: String,
    /// A summary of each condition that was played.
    pub means: Vec<Summary>,
    /// The baseline in words. Only the score has one, and only if parity could be measured.
    pub baseline: Option<String>,
    /// The statistical tests.
    pub tests: Vec<Test>,
    /// How the measure changes with latency, at each combination of the other factors.
    pub slopes: Vec<LatencySlope>,
    /// How the score changes from one round to the next within a condition. Other measures have
    /// none.
    pub order_effect: Option<Slope>,
    /// A sentence for each thing that the means or tests leave out.
    pub notes: Vec<String>,
    /// The index of the measure in the data.
    #[serde(skip)]
    pub(crate) place: usize,
    /// Whether someone lacks a condition, and so is only in the mixed model.
    #[serde(skip)]
    pub(crate) is_incomplete: bool,
    /// For a rating, each person's `[score, rating]` in each condition.
    #[serde(skip)]
    pub(crate) against_score: Vec<[f64; 2]>,
}

/// The summary of one measure in one condition.
#[derive(Debug, Serialize)]
pub struct Summary {
    /// Each factor's level.
    pub levels: BTreeMap<String, String>,
    /// The number of people who played the condition.
    pub people: usize,
    /// The mean of their averages. If logarithms were analysed, it is the geometric mean.
    pub mean: Estimate,
    /// The standard deviation of their averages. If logarithms were analysed, it is the geometric
    /// standard deviation, which is a ratio.
    pub sd: f64,
    /// The mean as a ratio to the baseline's.
    pub parity: Option<Estimate>,
    /// The test of whether that ratio is within the margin of 1.
    pub equivalence: Option<EquivalenceTest>,
    /// Whether this condition is itself the baseline.
    pub is_baseline: bool,
    #[serde(skip)]
    pub(crate) condition: usize,
    /// Each person's average.
    #[serde(skip)]
    pub(crate) values: Vec<f64>,
}

/// The values that a measure can take, which its intervals must not leave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ValueKind {
    YesOrNo,
    Share,
    Any,
}

impl ValueKind {
    fn of(values: &[f64]) -> Self {
        let mut known = values.iter().filter(|value| !value.is_nan());
        if known.clone().all(|&value| value == 0.0 || value == 1.0) {
            Self::YesOrNo
        } else if known.all(|value| (0.0..=1.0).contains(value)) {
            Self::Share
        } else {
            Self::Any
        }
    }

    /// Returns the mean of people's averages, with its interval.
    fn estimate(self, averages: &[f64], confidence: f64) -> Estimate {
        let people = averages.len() as f64;
        let value = mean(averages);
        let squared_error = variance(averages) / people;
        let usual = Estimate::around(value, margin(squared_error.sqrt(), people - 1.0, confidence));
        match self {
            Self::Any => usual,
            Self::YesOrNo => {
                // Wilson's interval needs a count of independent answers. If each person gave
                // several, this is the effective sample size of Korn and Graubard: the count that
                // would give the same margin as the t interval over people.
                let per_margin = margin(1.0, f64::INFINITY, confidence) / usual.margin();
                let effective_count = value * (1.0 - value) * per_margin * per_margin;
                let has_repeats = averages.iter().any(|share| share.fract() != 0.0);
                let count = if has_repeats && effective_count.is_finite() && effective_count > 0.0 {
                    effective_count
                } else {
                    people
                };
                let [low, high] = wilson(value, count, confidence);
                Estimate { value, low, high }
            }
            Self::Share if !usual.low.is_finite() => usual,
            Self::Share => Estimate { value, low: usual.low.max(0.0), high: usual.high.min(1.0) },
        }
    }
}

/// Returns each round's score on the scale that it is analysed on.
fn analysed_scores<'a>(data: &'a Data, options: &AnalysisOptions) -> Cow<'a, [f64]> {
    let scores = &data.measures[0].values;
    match options.transform {
        Transform::None => scores.into(),
        Transform::Log => scores.iter().map(|score| score.ln()).collect(),
    }
}

impl Findings {
    pub(crate) fn of_score(data: &Data, options: &AnalysisOptions) -> Result<Self, AnalysisError> {
        let score = &data.measures[0];
        if options.transform == Transform::Log
            && let Some(&value) = score.values.iter().find(|&&value| value <= 0.0)
        {
            return Err(AnalysisError::NoLogarithm { score: score.name.clone(), value });
        }
        let values = analysed_scores(data, options);
        let cells = Cells::of(data, &values, options.average);
        let kind = if options.transform == Transform::Log {
            ValueKind::Any
        } else {
            ValueKind::of(&values)
        };
        let mut findings = Self::new(data, 0, &cells, kind, options.confidence);
        parity::add(&mut findings, data, &values, &cells, options);
        if let Some(factor) = data.factors.get(data.axis())
            && factor.is_latency
            && factor.latencies_ms.is_empty()
        {
            findings.notes.push(format!(
                "There is no slope, because not every level of {} is a latency of its own in ms.",
                factor.name
            ));
        }
        trends::add_order_effect(&mut findings, data, &values, options.confidence);
        for summary in &mut findings.means {
            summary.mean = summary.mean.map(|value| options.transform.undo(value));
            summary.sd = options.transform.undo(summary.sd);
            for value in &mut summary.values {
                *value = options.transform.undo(*value);
            }
        }
        Ok(findings)
    }

    pub(crate) fn of_other(data: &Data, place: usize, confidence: f64) -> Self {
        let values = &data.measures[place].values;
        Self::new(
            data,
            place,
            &Cells::of(data, values, Average::Mean),
            ValueKind::of(values),
            confidence,
        )
    }

    fn new(data: &Data, place: usize, cells: &Cells, kind: ValueKind, confidence: f64) -> Self {
        let summary = |(condition, values): (usize, Vec<f64>)| Summary {
            levels: data.named_levels(condition, None),
            people: values.len(),
            mean: kind.estimate(&values, confidence),
            sd: variance(&values).sqrt(),
            parity: None,
            equivalence: None,
            is_baseline: false,
            condition,
            values,
        };
        let by_condition = cells.by_condition(data.conditions()).into_iter().enumerate();
        let means = by_condition.filter(|(_, values)| !values.is_empty()).map(summary).collect();

        let crossing = Crossing::new(data, cells);
        let is_single_answer = kind == ValueKind::YesOrNo && cells.are_single_answers();
        let mut tests = Vec::new();
        let mut notes = crossing.notes.clone();
        // Tests of means do not suit one yes or no from each person. The score gets them anyway,
        // because scripts expect to find its analysis of variance.
        if !is_single_answer || place == 0 {
            tests.extend(crossing.tests_of_means(data.axis()));
            tests.extend(crossing.mixed_tests(cells));
        }
        if kind == ValueKind::YesOrNo {
            tests.extend(crossing.tests_of_shares(cells, data.axis(), is_single_answer));
        }
        notes.extend(crossing.note_on_incomplete(&tests));
        if tests.is_empty() && !data.factors.is_empty() {
            notes.push(
                "There is no test: too few people played, or their results do not vary.".to_owned(),
            );
        }
        Self {
            measure: data.measures[place].name.clone(),
            means,
            baseline: None,
            tests,
            slopes: trends::latency_slopes(data, cells, confidence),
            order_effect: None,
            notes,
            place,
            is_incomplete: crossing.incomplete > 0,
            against_score: Vec::new(),
        }
    }

    /// Adds a rating's correlation with the score.
    pub(crate) fn correlate(&mut self, data: &Data, options: &AnalysisOptions) {
        let ratings = &data.measures[self.place].values;
        // Only the rounds that were rated count, so that the two means are of the same play.
        let if_rated = |round: usize| (!ratings[round].is_nan()).then(|| data.condition_of(round));
        let scores = Cells::by(data, &analysed_scores(data, options), options.average, if_rated);
        let ratings = Cells::of(data, ratings, Average::Mean);
        let points = |(scores, ratings): (&Vec<_>, &Vec<_>)| {
            scores
                .iter()
                .filter_map(|&(condition, score)| Some([score, mean_in(ratings, condition)?]))
                .collect()
        };
        let people: Vec<Vec<[f64; 2]>> = scores.0.iter().zip(&ratings.0).map(points).collect();
        self.against_score = people.concat();
        let statistic = if people.iter().any(|points| points.len() > 1) {
            correlation(&people).map(Statistic::RmCorrelation)
        } else {
            correlation(std::slice::from_ref(&self.against_score)).map(Statistic::Correlation)
        };
        let name = &data.measures[0].name;
        let effect =
            if options.transform == Transform::Log { format!("log {name}") } else { name.clone() };
        self.tests.extend(statistic.map(|statistic| Test { effect, statistic, pair: None }));
    }
}
