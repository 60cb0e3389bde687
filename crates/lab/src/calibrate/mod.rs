//! Calibrating a game that can play trials.

mod adaptation;
mod check;
pub(crate) mod conclusion;
pub(crate) mod result;
mod search;

use lagfair::link::Jitter;
use lagfair::trial::{Effort, Greeting, Trial, Values};
use lagfair::{MAX_LATENCY_MS, Profile};
pub use search::MIN_BUDGET;

use crate::cast::{Cast, MAX_TRIALS};
use crate::error::{Error, Result, require};
use crate::logs::Playtest;
use crate::measure::{Measure, ScoreChoice};
use crate::path::{HelpPath, PathChoice};
use crate::runner::{Block, Progress, Runner, play_blocks};
use conclusion::{Conclusion, round_latencies};
use result::{Calibration, Source};

/// For a game that does not say, since its trials may be slow.
const USUAL_EFFORT: Effort = Effort { budget: 1000, check: 1200 };
pub(crate) const TABLE_ROWS: usize = 5;
/// A curve from fewer trials than this is too rough to show as one edge of a band.
const LEAST_BAND_BUDGET: usize = 80;
/// The range of adaptation is itself a guess, so its edges are worth no more than this.
const MOST_BAND_BUDGET: usize = 10_000;

/// What to calibrate, and how hard to try.
#[derive(Debug, Clone)]
pub struct Options {
    /// The last latency on the curve.
    pub max_latency_ms: f64,
    /// Picks the players and their rounds.
    pub seed: u64,
    /// The most trials for the fit, if not the game's own figure.
    pub budget: Option<usize>,
    /// The most trials for the check, if not the game's own figure. Zero skips it.
    pub check: Option<usize>,
    /// What rounds are judged by.
    pub score: ScoreChoice,
    /// The mean score to aim for, if not local play's.
    pub target: Option<f64>,
    /// What to scale.
    pub path: PathChoice,
    /// The game's settings.
    pub settings: Values,
    /// The share of the latency that simulated players allow for, if not the game's own figure.
    pub adaptation: Option<f64>,
    /// People's rounds with latency and no help, from which to set that share.
    pub playtest: Option<Playtest>,
    /// How latency varies during the rounds of the check. The fit is always at steady latency.
    pub jitter: Option<Jitter>,
    /// Other profiles to measure in the check, with their names.
    pub comparisons: Vec<(String, Profile)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_latency_ms: 250.0,
            seed: 1,
            budget: None,
            check: None,
            score: ScoreChoice::default(),
            target: None,
            path: PathChoice::default(),
            settings: Values::new(),
            adaptation: None,
            playtest: None,
            jitter: None,
            comparisons: Vec::new(),
        }
    }
}

impl Options {
    /// The most trials that calibrating this game will play.
    pub fn effort(&self, greeting: &Greeting) -> Effort {
        let usual = greeting.effort.unwrap_or(USUAL_EFFORT);
        let check = self.check.unwrap_or(usual.check.saturating_mul(1 + self.comparisons.len()));
        Effort { budget: self.budget.unwrap_or(usual.budget), check }
    }
}

pub(crate) fn check_max_latency(latency_ms: f64) -> Result<()> {
    let message = format_args!(
        "the highest latency must be from 1 to {MAX_LATENCY_MS} ms, but is {latency_ms:?}"
    );
    require((1.0..=MAX_LATENCY_MS).contains(&latency_ms), message)
}

/// Finds the curve that keeps a game's score at parity, and checks it with fresh players.
///
/// The result depends on the options and the game's answers, never on how many jobs ran.
pub fn calibrate(
    runner: &mut dyn Runner,
    options: &Options,
    progress: Progress,
) -> Result<Calibration> {
    let greeting = runner.greeting().clone();
    let Effort { mut budget, check } = options.effort(&greeting);
    let (measure, path) = (
        Measure::of_game(&greeting, &options.score)?,
        HelpPath::of_game(&greeting, &options.path)?,
    );
    let mut session = Session {
        runner,
        options,
        measure,
        path,
        cast: Cast::new(options.seed),
        progress,
        trials: 0,
    };
    let row_latencies_ms = session.validate(budget, check)?;

    let mut notes = Vec::new();
    let (mut share, mut adaptation) = (session.plausible_adaptation(), options.adaptation);
    if let Some(playtest) = &options.playtest {
        notes.extend_from_slice(&playtest.notes);
        let matched = session.match_playtest(playtest, budget / 5, &mut notes)?;
        (share, adaptation, budget) = (Some(matched), Some(matched.value), budget - session.trials);
    }
    let band_budget = (budget / 12).min(MOST_BAND_BUDGET);
    let band = share.filter(|share| share.low < share.high && band_budget >= LEAST_BAND_BUDGET);
    if share.is_some() && band_budget < LEAST_BAND_BUDGET {
        notes.push(
            "The budget was too small to show how the curve moves with the players' adaptation."
                .to_owned(),
        );
    }

    let found = session.search(budget - band.map_or(0, |_| 2 * band_budget), adaptation)?;
    let conclusion = Conclusion::new(&found.surface, &found.observations, options.max_latency_ms);
    let mut calibration = conclusion.calibration(
        &greeting.game,
        Source::Simulated,
        &session.measure,
        &session.path,
        &row_latencies_ms,
    )?;
    calibration.adaptation =
        band.map(|share| session.adaptation_band(&calibration, share, band_budget)).transpose()?;
    if check > 0 {
        session.check(&mut calibration, check, adaptation)?;
        if options.jitter.is_none() {
            calibration.limit_reach_to_check();
        }
    }
    calibration.notes.append(&mut notes);
    Ok(Calibration { trials: session.trials, settings: options.settings.clone(), ..calibration })
}

/// One calibration in progress.
struct Session<'a> {
    runner: &'a mut dyn Runner,
    options: &'a Options,
    measure: Measure,
    path: HelpPath,
    cast: Cast,
    progress: Progress<'a>,
    trials: usize,
}

impl Session<'_> {
    /// Finds every fault that it can before a trial is spent, and returns the table's latencies.
    fn validate(&self, budget: usize, check: usize) -> Result<Vec<f64>> {
        let Options { max_latency_ms, adaptation, playtest, comparisons, target, .. } =
            self.options;
        check_max_latency(*max_latency_ms)?;
        require(
            (MIN_BUDGET..=MAX_TRIALS).contains(&budget),
            format_args!("the budget must be from {MIN_BUDGET} to {MAX_TRIALS} trials"),
        )?;
        require(check <= MAX_TRIALS, format_args!("a check may have at most {MAX_TRIALS} trials"))?;
        require(
            check > 0 || comparisons.is_empty(),
            "other profiles are measured in the check, so it cannot be 0",
        )?;
        self.measure.check_target(*target)?;
        let probe = self.trial(0.0, Values::new(), adaptation.or(playtest.as_ref().map(|_| 0.5)));
        require(
            check > 0 || self.options.jitter.is_none(),
            "jitter applies to the check, so it cannot be 0",
        )?;
        self.runner
            .greeting()
            .check_trial(&Trial { jitter: self.options.jitter.clone(), ..probe })
            .map_err(Error::Invalid)?;
        let latencies_ms = round_latencies(*max_latency_ms, TABLE_ROWS);
        for (name, profile) in comparisons {
            self.conditions_with(profile, &latencies_ms, None)
                .map_err(|error| Error::Invalid(format!("{name}: {error}")))?;
        }
        Ok(latencies_ms)
    }

    fn trial(&self, latency_ms: f64, scales: Values, adaptation: Option<f64>) -> Trial {
        Trial {
            seed: 0,
            player: 0,
            latency_ms,
            scales,
            settings: self.options.settings.clone(),
            adaptation,
            jitter: None,
        }
    }

    /// Hands `take` each score in order, with its block's and condition's index.
    fn play(&mut self, blocks: &[Block], mut take: impl FnMut(usize, usize, f64)) -> Result<()> {
        play_blocks(self.runner, blocks, self.progress, |block, condition, outcome| {
            self.trials += 1;
            self.measure.read(&outcome).map(|score| take(block, condition, score))
        })
    }
}
