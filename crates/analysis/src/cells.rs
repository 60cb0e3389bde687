//! Each person's mean in each condition.

use crate::Data;

/// For each person who has any: their conditions in order, each with their mean in it.
pub(crate) struct Cells(pub(crate) Vec<Vec<(usize, f64)>>);

impl Cells {
    pub(crate) fn of(data: &Data, values: &[f64]) -> Self {
        let mut sums: Vec<Vec<(usize, f64, f64)>> =
            vec![Vec::new(); data.people.iter().max().map_or(0, |last| last + 1)];
        for (round, &value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            let (own, condition) = (&mut sums[data.people[round]], data.condition_of(round));
            match own.binary_search_by_key(&condition, |cell| cell.0) {
                Ok(place) => own[place] = (condition, own[place].1 + value, own[place].2 + 1.0),
                Err(place) => own.insert(place, (condition, value, 1.0)),
            }
        }
        let means = |own: Vec<(usize, f64, f64)>| {
            own.into_iter().map(|(condition, sum, count)| (condition, sum / count)).collect()
        };
        Self(sums.into_iter().map(means).collect())
    }

    /// Everyone's means, by condition.
    pub(crate) fn by_condition(&self, conditions: usize) -> Vec<Vec<f64>> {
        let mut all = vec![Vec::new(); conditions];
        self.0.iter().flatten().for_each(|&(condition, mean)| all[condition].push(mean));
        all
    }
}

/// One person's mean in a condition.
pub(crate) fn mean_in(own: &[(usize, f64)], condition: usize) -> Option<f64> {
    own.binary_search_by_key(&condition, |cell| cell.0).ok().map(|place| own[place].1)
}
