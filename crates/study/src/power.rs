//! How many participants a study needs, by resampling simulated ones.

use std::collections::BTreeMap;

use lagfair_analysis::Crossing;
use lagfair_lab::Sheet;
use lagfair_stats::Person;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::Serialize;

const SAMPLES: u64 = 400;
const ALPHA: f64 = 0.05;
/// A sample is at most this share of the pool, so that the pool's own luck adds little power.
const POOL_TO_SAMPLE: usize = 8;

/// How often each effect on the score would be found.
#[derive(Debug, Clone, Serialize)]
pub struct Power {
    /// How many simulated participants the samples were drawn from.
    pub pool: usize,
    /// One for each number of participants.
    pub rows: Vec<PowerRow>,
}

/// The power with one number of participants.
#[derive(Debug, Clone, Serialize)]
pub struct PowerRow {
    /// That number.
    pub participants: usize,
    /// For each effect: the share of samples in which its corrected p was below 0.05.
    pub power: BTreeMap<String, f64>,
}

impl Power {
    /// How many to simulate for a study that plans on this many.
    pub fn pool_for(planned: usize) -> usize {
        2 * POOL_TO_SAMPLE * planned
    }

    /// Samples keep the groups equal. They go up to an eighth of the pool.
    pub fn of(pool: &Crossing, planned: usize) -> Self {
        let mut groups = BTreeMap::<_, Vec<&Person>>::new();
        pool.people.iter().for_each(|person| groups.entry(&person.group).or_default().push(person));
        let groups: Vec<_> = groups.into_values().collect();
        let most = pool.people.len() / POOL_TO_SAMPLE;
        let sizes = [0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 8.0]
            .map(|times| (times * planned as f64) as usize);
        let mut sizes: Vec<usize> = sizes
            .into_iter()
            .map(|size| size.max(3).max(2 * groups.len()).next_multiple_of(groups.len().max(1)))
            .filter(|&size| size <= most)
            .collect();
        sizes.dedup();
        let effects: Vec<String> =
            pool.anova(&pool.people).into_iter().map(|(name, _)| name).collect();
        let row = |participants: usize| {
            let found_in = |sample: u64| {
                let mut dice = Pcg64Mcg::seed_from_u64(sample);
                let per_group = groups.iter().flat_map(|group| {
                    group.sample(&mut dice, participants / groups.len()).collect::<Vec<_>>()
                });
                let people: Vec<Person> = per_group.map(|&person| person.clone()).collect();
                let found = pool.anova(&people).into_iter().filter(|(_, effect)| {
                    effect.sphericity.map_or(effect.p, |found| found.p_corrected) < ALPHA
                });
                found.map(|(name, _)| name).collect::<Vec<_>>()
            };
            let found: Vec<String> = (0..SAMPLES).into_par_iter().flat_map_iter(found_in).collect();
            let share = |effect: &String| {
                (
                    effect.clone(),
                    found.iter().filter(|name| *name == effect).count() as f64 / SAMPLES as f64,
                )
            };
            PowerRow { participants, power: effects.iter().map(share).collect() }
        };
        Self { pool: pool.people.len(), rows: sizes.into_iter().map(row).collect() }
    }

    /// An effect to a row, and a number of participants to a column.
    pub fn sheet(&self) -> Sheet {
        let mut effects: Vec<&String> =
            self.rows.iter().take(1).flat_map(|row| row.power.keys()).collect();
        effects.sort_by_key(|effect| effect.matches('*').count());
        let row = |effect: &String| {
            [effect.clone()]
                .into_iter()
                .chain(self.rows.iter().map(|row| format!("{:.0}%", 100.0 * row.power[effect])))
                .collect()
        };
        let header = ["participants".to_owned()]
            .into_iter()
            .chain(self.rows.iter().map(|row| row.participants.to_string()));
        Sheet { header: header.collect(), rows: effects.into_iter().map(row).collect() }
    }
}
