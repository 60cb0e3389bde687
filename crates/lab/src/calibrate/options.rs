//! What to calibrate, and how many trials to spend on it.

use lagfair::Profile;
use lagfair::link::Jitter;
use lagfair::trial::{Greeting, HelpChoice, Values};

use crate::logs::Playtest;
use crate::measure::ScoreChoice;
use crate::profile_file::ProfileFile;

/// The trials for the fit, for a game that does not say. Its trials may be slow.
const USUAL_BUDGET: usize = 1000;
/// Such a fit may go on up to this many, if that makes it precise enough to pass its check.
const USUAL_MAX_BUDGET: usize = 8000;
/// The most trials for such a game's check, and how many it gets even if they cannot settle it.
const USUAL_CHECK: usize = 40_000;
const USUAL_HOPELESS_CHECK: usize = 2000;

/// What to calibrate, and how hard to try.
#[derive(Debug, Clone)]
pub struct Options {
    /// The last latency on the curve.
    pub max_latency_ms: f64,
    /// Picks the players and their rounds.
    pub seed: u64,
    /// The most trials for the fit, if not the game's own figure.
    pub budget: Option<usize>,
    /// The most trials for the check, if not the game's own figure. Zero skips the check.
    pub check: Option<usize>,
    /// What rounds are judged by.
    pub score: ScoreChoice,
    /// The mean score to aim for, if not local play's.
    pub target: Option<f64>,
    /// The user's profile, which gets the new curves. The default has no groups yet.
    pub profile: ProfileFile,
    /// What to scale. Its variables are taken from `settings`.
    pub help: HelpChoice,
    /// The game's settings, and the variables of the profile's blends.
    pub settings: Values,
    /// The share of the latency that simulated players allow for, if not the game's own figure.
    pub adaptation: Option<f64>,
    /// People's rounds with latency and no help, from which to set that share.
    pub playtest: Option<Playtest>,
    /// How latency varies during the rounds of the check. The fit is always at steady latency.
    pub jitter: Option<Jitter>,
    /// Other profiles to measure after the check, with their names.
    pub comparisons: Vec<(String, Profile)>,
}

/// The numbers of trials that a calibration may play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TrialLimits {
    /// The fit plays this many.
    pub budget: usize,
    /// The fit goes on up to this many, if that lets the profile pass its check.
    pub max_budget: usize,
    /// The check and the comparisons play at most this many.
    pub check: usize,
    /// The check stops after this many if the score is too noisy for `check` trials to settle it.
    pub hopeless_check: usize,
}

impl TrialLimits {
    /// Returns the most trials that the whole calibration can play.
    #[must_use]
    pub fn total(&self) -> usize {
        self.max_budget.saturating_add(self.check)
    }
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
            profile: ProfileFile::default(),
            help: HelpChoice::default(),
            settings: Values::new(),
            adaptation: None,
            playtest: None,
            jitter: None,
            comparisons: Vec::new(),
        }
    }
}

impl Options {
    /// Returns the limits for this game: the user's figures, or else the game's, or else the usual.
    #[must_use]
    pub fn limits(&self, greeting: &Greeting) -> TrialLimits {
        let stated_budget = self.budget.or(greeting.effort.map(|effort| effort.budget));
        let budget = stated_budget.unwrap_or(USUAL_BUDGET);
        let own_check = greeting.effort.map_or(USUAL_CHECK, |effort| effort.check);
        let check = self.check.unwrap_or(own_check.saturating_mul(1 + self.comparisons.len()));
        let may_extend = stated_budget.is_none() && check > 0;
        let is_check_stated = self.check.is_some() || greeting.effort.is_some();
        TrialLimits {
            budget,
            max_budget: if may_extend { USUAL_MAX_BUDGET } else { budget },
            check,
            hopeless_check: if is_check_stated { check } else { USUAL_HOPELESS_CHECK },
        }
    }
}
