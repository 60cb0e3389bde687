//! What a calibration found. As JSON, this is the output of `lagfair calibrate --json`.

use std::collections::BTreeMap;

use lagfair::Profile;
use lagfair::trial::{Score, Values};
use serde::Serialize;

use crate::error::Result;
use crate::path::HelpPath;
use crate::stats::Estimate;

/// The parity error that a check allows.
pub const TOLERANCE: f64 = 0.03;

/// A calibrated profile, with the evidence for it. Scores are ratios to local play.
#[derive(Debug, Clone, Serialize)]
pub struct Calibration {
    /// The game, or the log.
    pub subject: String,
    /// Who played.
    pub source: Source,
    /// What rounds were judged by.
    pub score: Score,
    /// That score in local play, in its own unit.
    pub local_score: Estimate,
    /// The ratio that counts as parity: 1, unless the designer stated a score.
    pub goal: f64,
    /// The game's settings that differed from their defaults.
    pub settings: Values,
    /// The rounds played or read, the check's among them.
    pub trials: usize,
    /// How far parity holds.
    #[serde(flatten)]
    pub reach: Reach,
    /// The short table.
    pub rows: Vec<Row>,
    /// Every point of the profile, as fitted.
    pub curve: Vec<CurvePoint>,
    /// The verdict of fresh trials.
    pub check: Option<Check>,
    /// How the curve moves with the simulated players' adaptation.
    pub adaptation: Option<AdaptationBand>,
    /// The scores of the weaker and the stronger half of the players, with the profile.
    pub by_skill: Vec<Series>,
    /// The scores with other profiles.
    pub comparisons: Vec<Series>,
    /// What a reader should know besides.
    pub notes: Vec<String>,
    /// The result itself.
    #[serde(skip)]
    pub profile: Profile,
}

/// Who played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Simulated players, or a game's own bot.
    Simulated,
    /// Whoever played the rounds in a log.
    Logged,
}

/// How far parity holds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Reach {
    /// The last latency on the curve, past which it stays flat.
    pub max_latency_ms: f64,
    /// Help can restore the score up to this latency.
    pub reachable_up_to_ms: f64,
    /// From here on, rounds with the most help were clearly harder than the goal.
    pub unreachable_from_ms: Option<f64>,
    /// From here on, the data cannot tell how much help is right, or whether any is enough.
    pub uncertain_from_ms: Option<f64>,
}

/// One point of the fitted curve.
#[derive(Debug, Clone, Serialize)]
pub struct CurvePoint {
    /// Added round-trip time.
    pub latency_ms: f64,
    /// The score with no help.
    pub uncompensated: Estimate,
    /// The score with the profile.
    pub compensated: Estimate,
    /// Each attribute's value.
    pub scales: BTreeMap<String, Estimate>,
    #[serde(skip)]
    position: f64,
}

/// One row of the short table.
#[derive(Debug, Clone, Serialize)]
pub struct Row {
    /// Added round-trip time.
    pub latency_ms: f64,
    /// The score with no help.
    pub uncompensated: f64,
    /// The score with the profile: measured by the check if there was one, else as fitted.
    pub compensated: f64,
    /// Each attribute's value.
    pub scales: Values,
    /// The same figures with their 95% intervals.
    pub intervals: RowIntervals,
    /// What the check made of this row.
    pub verdict: Option<Verdict>,
}

/// A row's figures with their 95% intervals.
#[derive(Debug, Clone, Serialize)]
pub struct RowIntervals {
    /// The score with no help.
    pub uncompensated: Estimate,
    /// The score with the profile.
    pub compensated: Estimate,
    /// Each attribute's value.
    pub scales: BTreeMap<String, Estimate>,
}

/// How a 95% interval lies against the tolerance, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Wholly within it.
    Pass,
    /// Across its edge.
    Inconclusive,
    /// Wholly outside it.
    Fail,
}

/// What fresh trials made of the profile, where parity is reachable.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Check {
    /// How many were played.
    pub trials: usize,
    /// The worst row's. `None` if no row was within reach.
    pub verdict: Option<Verdict>,
    /// The largest parity error measured.
    pub worst_error: f64,
    /// The widest interval's half-width.
    pub widest_margin: f64,
}

/// The curves of simulated players who allow for less, and for more, of the latency.
#[derive(Debug, Clone, Serialize)]
pub struct AdaptationBand {
    /// The adaptation of the main curve's players, and the range tried.
    pub share: Estimate,
    /// The attributes' values at each point of the curve, with the least adaptation.
    pub with_least: Vec<Values>,
    /// The same, with the most.
    pub with_most: Vec<Values>,
}

/// Scores against latency.
#[derive(Debug, Clone, Serialize)]
pub struct Series {
    /// Whose, or with what.
    pub name: String,
    /// Each latency in ms, with its score.
    pub points: Vec<(f64, Estimate)>,
}

impl Series {
    /// The score at one of its latencies. Without latency it is local play's.
    pub fn at(&self, latency_ms: f64) -> Estimate {
        self.points
            .iter()
            .find(|point| point.0 == latency_ms)
            .map_or(Estimate::exact(1.0), |point| point.1)
    }
}

impl CurvePoint {
    pub(crate) fn new(
        latency_ms: f64,
        path: &HelpPath,
        position: Estimate,
        uncompensated: Estimate,
        compensated: Estimate,
    ) -> Self {
        let scale =
            |name: &String| (name.clone(), position.map(|position| path.scales(position)[name]));
        let scales = path.moving().map(|(attribute, _)| scale(&attribute.name)).collect();
        Self { latency_ms, uncompensated, compensated, scales, position: position.value }
    }

    pub(crate) fn local(path: &HelpPath) -> Self {
        Self::new(0.0, path, Estimate::exact(0.0), Estimate::exact(1.0), Estimate::exact(1.0))
    }

    pub(crate) fn position(&self) -> f64 {
        self.position
    }
}

impl From<&CurvePoint> for Row {
    fn from(point: &CurvePoint) -> Self {
        let CurvePoint { latency_ms, uncompensated, compensated, .. } = *point;
        Self {
            latency_ms,
            uncompensated: uncompensated.value,
            compensated: compensated.value,
            scales: point.scales.iter().map(|(name, scale)| (name.clone(), scale.value)).collect(),
            intervals: RowIntervals { uncompensated, compensated, scales: point.scales.clone() },
            verdict: None,
        }
    }
}

impl Verdict {
    /// Judges a ratio to the goal.
    pub(crate) fn of(ratio: Estimate) -> Self {
        let (low, high) = (1.0 - TOLERANCE, 1.0 + TOLERANCE);
        match ratio {
            _ if ratio.low >= low && ratio.high <= high => Self::Pass,
            _ if ratio.high < low || ratio.low > high => Self::Fail,
            _ => Self::Inconclusive,
        }
    }
}

impl Calibration {
    /// Fresh rounds overrule the fit: parity is not claimed past a row that they refuted.
    pub(crate) fn limit_reach_to_check(&mut self) {
        if let Some(pair) = self.rows.windows(2).find(|pair| pair[1].verdict == Some(Verdict::Fail))
        {
            let (reach, last_good_ms) = (&mut self.reach, pair[0].latency_ms);
            reach.reachable_up_to_ms = reach.reachable_up_to_ms.min(last_good_ms);
            reach.uncertain_from_ms.get_or_insert(pair[1].latency_ms);
        }
    }

    pub(crate) fn new(
        subject: &str,
        source: Source,
        score: Score,
        path: &HelpPath,
        reach: Reach,
        curve: Vec<CurvePoint>,
        rows: Vec<Row>,
    ) -> Result<Self> {
        let positions: Vec<_> =
            curve.iter().map(|point| (point.latency_ms, point.position)).collect();
        Ok(Self {
            subject: subject.to_owned(),
            source,
            score,
            local_score: Estimate::exact(0.0),
            goal: 1.0,
            settings: Values::new(),
            trials: 0,
            reach,
            rows,
            curve,
            check: None,
            adaptation: None,
            by_skill: Vec::new(),
            comparisons: Vec::new(),
            notes: Vec::new(),
            profile: path.profile(&positions)?,
        })
    }
}
