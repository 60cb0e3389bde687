//! The figures that set a simulated population beside the people of a study.

use std::ops::Range;

use lagfair_players::Population;

/// A study of people that simulated players can repeat.
#[derive(Clone, Copy)]
pub struct Study {
    pub name: &'static str,
    /// Simulates the study with the members of a population who have these numbers.
    pub simulate: fn(&Population, Range<u32>) -> Vec<Row>,
}

/// One measure from a study, such as the median miss, with a figure for each condition.
pub struct Row {
    pub name: &'static str,
    /// The weight of the row's errors in a fit. A measure that the study knows loosely has less.
    pub weight: f64,
    /// Each simulated figure, divided by that of the study's people.
    pub ratios: Vec<f64>,
}

impl Row {
    pub fn new(name: &'static str, weight: f64, people: &[f64], simulated: &[f64]) -> Self {
        let ratios = simulated.iter().zip(people).map(|(simulated, people)| simulated / people);
        Self { name, weight, ratios: ratios.collect() }
    }
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// Returns the standard deviation of a whole population, which divides by the number of values.
pub fn standard_deviation(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let centre = mean(values.clone());
    mean(values.map(|value| (value - centre).powi(2))).sqrt()
}

/// Returns the number that `share` of the values lie below, by linear interpolation.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut sorted: Vec<f64> = values.into_iter().collect();
    sorted.sort_by(f64::total_cmp);
    let rank = (sorted.len() - 1) as f64 * share;
    let below = sorted[rank as usize];
    let above = sorted[rank.ceil() as usize];
    below + (above - below) * rank.fract()
}
