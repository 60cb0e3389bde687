use super::{Levels, Log};
use crate::error::{Error, Result};
use crate::measure::Measure;
use crate::model::{Line, Link, Observation};
use crate::stats::{self, Estimate};

/// Each latency costs a round for every adaptation tried.
const MOST_LATENCIES: usize = 4;

/// People's scores with latency and no help, to which simulated players can be matched.
#[derive(Debug, Clone)]
pub struct Playtest {
    rows: Vec<Observation>,
    /// What a reader should know about the log.
    pub(crate) notes: Vec<String>,
}

impl Playtest {
    /// Reads a log whose `score_column` holds the score that the game is calibrated by.
    pub fn read(log: &Log, score_column: &str) -> Result<Self> {
        let mut read = log.read(score_column, None)?;
        read.pool_if_unpaired();
        Ok(Self { rows: read.rows, notes: read.notes })
    }

    /// Some of the log's latencies, and the people's mean ratio to local play over them.
    pub(crate) fn mean_ratio(&self, measure: &Measure) -> Result<(Vec<f64>, Estimate)> {
        let levels = Levels::of(&self.rows).latencies_ms;
        let latencies_ms: Vec<f64> =
            levels.iter().rev().step_by(levels.len().div_ceil(MOST_LATENCIES)).copied().collect();
        let link = Link::new(measure, &self.rows)?;
        let line = Line::unhelped(&self.rows, link)
            .ok_or_else(|| Error::Invalid("the playtest has no latency".to_owned()))?;
        let ratio =
            stats::average(latencies_ms.iter().map(|&ms| link.ratio(line.effect(ms).value)));
        let margin = line.mean_effect(&latencies_ms).map(|effect| link.ratio(effect)).margin();
        Ok((latencies_ms, Estimate::around(ratio, margin)))
    }
}
