//! Every measure's means, parity and tests.

use std::collections::BTreeMap;

use lagfair_lab::Estimate;
use lagfair_stats::{correlation, margin, mean, variance};
use serde::Serialize;

use crate::cells::{Cells, mean_in};
use crate::{Crossing, Data, Statistic, Test};

/// What a set of rounds shows.
#[derive(Debug, Serialize)]
pub struct Analysis {
    /// How many people played.
    pub people: usize,
    /// How many rounds they played.
    pub rounds: usize,
    /// Whether they were simulated.
    pub simulated: bool,
    /// That of every interval, such as 0.95.
    pub confidence: f64,
    /// What was left out of all of it.
    pub omitted: Vec<String>,
    /// For the score.
    #[serde(flatten)]
    pub score: Findings,
    /// For each other measure.
    pub others: Vec<Findings>,
    #[serde(skip)]
    pub(crate) data: Data,
}

/// What one measure shows.
#[derive(Debug, Serialize)]
pub struct Findings {
    /// Its name.
    pub measure: String,
    /// One for each condition that was played.
    pub means: Vec<Summary>,
    /// Its tests.
    pub tests: Vec<Test>,
    /// What those leave out.
    pub notes: Vec<String>,
    /// For a rating: each person's score and rating in each condition.
    #[serde(skip)]
    pub(crate) against_score: Vec<[f64; 2]>,
}

/// One measure in one condition.
#[derive(Debug, Serialize)]
pub struct Summary {
    /// Each factor's level.
    pub levels: BTreeMap<String, String>,
    /// How many people played it.
    pub people: usize,
    /// The mean of their means.
    pub mean: Estimate,
    /// The standard deviation of those.
    pub sd: f64,
    /// The mean as a ratio to that with the least latency and no help.
    pub parity: Option<Estimate>,
    #[serde(skip)]
    pub(crate) condition: usize,
    /// Each person's mean.
    #[serde(skip)]
    pub(crate) values: Vec<f64>,
}

impl Analysis {
    /// Analyses `data`, with intervals at this `confidence`.
    pub fn new(mut data: Data, confidence: f64) -> Result<Self, String> {
        data.tidy()?;
        let score_cells = Cells::of(&data, &data.measures[0].values);
        let mut score = Findings::new(&data, &data.measures[0].name, &score_cells, confidence);
        add_parity(&data, &score_cells, &mut score.means, confidence);
        let answered = data.measures[1..]
            .iter()
            .filter(|measure| measure.values.iter().any(|value| !value.is_nan()));
        let others = answered.map(|measure| {
            let mut findings =
                Findings::new(&data, &measure.name, &Cells::of(&data, &measure.values), confidence);
            if measure.question.is_some() {
                findings.correlate(&data, &measure.values);
            }
            findings
        });
        Ok(Self {
            people: score_cells.0.iter().filter(|own| !own.is_empty()).count(),
            rounds: data.people.len(),
            simulated: data.is_simulated,
            confidence,
            omitted: data.notes.clone(),
            others: others.collect(),
            score,
            data,
        })
    }
}

fn interval(value: f64, standard_error: f64, freedom: usize, confidence: f64) -> Estimate {
    Estimate::around(value, margin(standard_error, freedom as f64, confidence))
}

impl Findings {
    fn new(data: &Data, name: &str, cells: &Cells, confidence: f64) -> Self {
        let summary = |(condition, values): (usize, Vec<f64>)| {
            let levels = data.factors.iter().zip(data.levels_of(condition));
            let (people, sd) = (values.len(), variance(&values).sqrt());
            Summary {
                levels: levels
                    .map(|(factor, level)| (factor.name.clone(), factor.levels[level].clone()))
                    .collect(),
                people,
                mean: interval(mean(&values), sd / (people as f64).sqrt(), people - 1, confidence),
                sd,
                parity: None,
                condition,
                values,
            }
        };
        let played = cells
            .by_condition(data.conditions())
            .into_iter()
            .enumerate()
            .filter(|(_, values)| !values.is_empty());
        let crossing = Crossing::new(data, cells);
        let (tests, mut notes) = (crossing.tests(data.axis()), crossing.notes);
        if tests.is_empty() && !data.factors.is_empty() {
            notes.push("There is no test: too few people played every condition, or their results do not vary.".to_owned());
        }
        Self {
            measure: name.to_owned(),
            means: played.map(summary).collect(),
            tests,
            notes,
            against_score: Vec::new(),
        }
    }

    fn correlate(&mut self, data: &Data, ratings: &[f64]) {
        // Only the rounds that were rated, so that the two means are of the same play.
        let rated: Vec<f64> = data.measures[0]
            .values
            .iter()
            .zip(ratings)
            .map(|(score, rating)| score + 0.0 * rating)
            .collect();
        let (scores, ratings) = (Cells::of(data, &rated), Cells::of(data, ratings));
        let points = |(scores, ratings): (&Vec<_>, &Vec<_>)| {
            scores
                .iter()
                .filter_map(|&(condition, score)| Some([score, mean_in(ratings, condition)?]))
                .collect()
        };
        let people: Vec<Vec<[f64; 2]>> = scores.0.iter().zip(&ratings.0).map(points).collect();
        self.against_score = people.concat();
        let statistic = match people.iter().any(|points| points.len() > 1) {
            true => correlation(&people).map(Statistic::RmCorrelation),
            false => {
                correlation(std::slice::from_ref(&self.against_score)).map(Statistic::Correlation)
            }
        };
        let effect = data.measures[0].name.clone();
        self.tests.extend(statistic.map(|statistic| Test { effect, statistic, pair: None }));
    }
}

/// Each ratio is over the people who played both conditions, or else between two groups. Its
/// interval is by the delta method.
fn add_parity(data: &Data, cells: &Cells, means: &mut [Summary], confidence: f64) {
    if !data.factors.iter().any(|factor| factor.departs_from_local) {
        return;
    }
    let all = cells.by_condition(data.conditions());
    for summary in means {
        let levels = data.levels_of(summary.condition);
        let local = data
            .condition(|index, factor| if factor.departs_from_local { 0 } else { levels[index] });
        let both = cells
            .0
            .iter()
            .filter_map(|own| mean_in(own, summary.condition).zip(mean_in(own, local)));
        let (own, base): (Vec<f64>, Vec<f64>) = both.unzip();
        let is_paired = !own.is_empty();
        let (own, base) = if is_paired { (&own, &base) } else { (&summary.values, &all[local]) };
        let (ratio, error_of) =
            (mean(own) / mean(base), |values: &[f64]| variance(values) / values.len() as f64);
        let squared_error = match is_paired {
            true => error_of(
                &own.iter().zip(base).map(|(own, base)| own - ratio * base).collect::<Vec<_>>(),
            ),
            false => error_of(own) + ratio * ratio * error_of(base),
        };
        let freedom = own.len().min(base.len()).saturating_sub(1);
        summary.parity = (mean(base) > 0.0)
            .then(|| interval(ratio, squared_error.sqrt() / mean(base), freedom, confidence));
    }
}
