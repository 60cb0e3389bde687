pub mod deliver;
mod log;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use lagfair::Profile;
use lagfair::link::Jitter;
use lagfair::trial::{Attribute, Effort, Values};
use lagfair_lab::{Calibration, LogOptions, Options, PathChoice, ScoreChoice, calibrate};

use crate::presets::load_profile;
use crate::progress::TrialCounter;
use crate::subject::{Keep, Subject};
use crate::trace::JitterArgs;
use crate::{output, parse};

/// Find how much help keeps a game as hard as in local play, and write a profile and a report
#[derive(clap::Args)]
#[command(group = ArgGroup::new("played").args(["game", "exec"]), after_help = "\
Examples:
  lagfair calibrate flappy --compare flappy-2020
  lagfair calibrate aim --score accuracy --set target_speed=2
  lagfair calibrate --exec 'python3 darts.py' --budget 2000
  lagfair calibrate --log shots.csv --miss-column miss --radius 50
  lagfair calibrate --log rounds.csv --score-column hits --scale-column size
  lagfair calibrate --log playtest.csv --profile lagfair.toml")]
pub struct Calibrate {
    #[command(flatten)]
    subject: Subject,
    /// The folder for profile.toml and report.html
    #[arg(long, short, value_name = "DIR", default_value = "calibration")]
    out: PathBuf,
    /// The last latency on the curve [default: 250, or a log's highest]
    #[arg(long, value_name = "MS", allow_negative_numbers = true, value_parser = parse::latency)]
    max_latency: Option<f64>,
    /// Scale only this attribute, or these; for a log, the name of the profile's group
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    attribute: Vec<String>,
    /// Calibrate this profile's groups, and keep its targets, settings and comments. With --log,
    /// the log is an engine plugin's playtest of it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["attribute", "scale_column", "miss_column"])]
    profile: Option<PathBuf>,
    /// Aim for this mean score in place of local play's
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, value_parser = parse::number)]
    target: Option<f64>,
    /// A lower score is a better one
    #[arg(long)]
    lower_is_better: bool,
    /// For a score that can average zero or less: the difference that counts as 100%
    #[arg(long, value_parser = parse::number)]
    span: Option<f64>,
    /// Picks the players and their rounds
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print only JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    log: log::LogArgs,
    #[command(flatten)]
    jitter: JitterArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "From a game's trials")]
struct TrialArgs {
    /// The most trials for the fit [default: the game's own figure, or 1000]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
    /// Fresh trials that verify the result; 0 skips them [default: the game's own figure, or 1200]
    #[arg(long, value_name = "N")]
    check: Option<usize>,
    /// Judge rounds by this metric in place of the game's score
    #[arg(long, value_name = "METRIC", requires = "played")]
    score: Option<String>,
    /// One of the game's settings
    #[arg(long, value_name = "NAME=VALUE", requires = "played", value_parser = parse::named)]
    set: Vec<(String, f64)>,
    /// Help by this one of the game's techniques [default: its first]
    #[arg(long, value_name = "NAME", requires = "played", conflicts_with = "attribute")]
    technique: Option<String>,
    /// The attributes' values at one step toward the most help. Repeat it for a path with bends;
    /// the last step is the limit
    #[arg(long, value_name = "A=X,B=Y", requires = "played", value_parser = parse::values)]
    path: Vec<Values>,
    /// The share of the latency that simulated players allow for, from 0 to 1
    #[arg(long, value_name = "SHARE", requires = "played", conflicts_with = "log", value_parser = parse::number)]
    adaptation: Option<f64>,
    /// Also measure this profile in the check: a file, or a preset's name
    #[arg(long, value_name = "PROFILE", requires = "played")]
    compare: Vec<PathBuf>,
    /// Discard the trials that an unfinished run left in the folder
    #[arg(long, requires = "exec")]
    fresh: bool,
}

/// The profile whose curves are to be found.
struct Base {
    text: String,
    groups: Vec<Attribute>,
}

impl Base {
    fn read(path: &Path) -> Result<Self> {
        let groups: Vec<_> = load_profile(path)?.groups().iter().map(Attribute::of_group).collect();
        ensure!(!groups.is_empty(), "{} has no group to calibrate", path.display());
        let text =
            Profile::read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { text, groups })
    }

    fn names(&self) -> Vec<String> {
        self.groups.iter().map(|group| group.name.clone()).collect()
    }
}

impl Calibrate {
    pub fn run(mut self) -> Result<()> {
        let score = ScoreChoice {
            metric: self.trials.score.clone(),
            lower_is_better: self.lower_is_better,
            span: self.span,
        };
        let base = self.profile.as_deref().map(Base::read).transpose()?;
        self.profile.iter().try_for_each(|path| self.subject.play_by(path))?;
        let calibration = match self.subject.is_given() {
            true => self.by_trials(score, base.as_ref())?,
            false => self.by_log(&score, base.as_ref())?,
        };
        if self.json { output::json(&calibration) } else { deliver::print(&calibration, &self.out) }
    }

    fn by_log(&self, score: &ScoreChoice, base: Option<&Base>) -> Result<Calibration> {
        let options = LogOptions {
            max_latency_ms: self.max_latency,
            target: self.target,
            seed: self.seed,
            groups: base.map(|base| base.groups.clone()).unwrap_or_default(),
            ..Default::default()
        };
        ensure!(
            !self.jitter.read()?.0.varies(),
            "--jitter and --trace apply to a game's check, and a log has none"
        );
        let calibration =
            self.log.calibrate(self.jitter.trace.decimal, &self.attribute, score, options)?;
        output::make_folder(&self.out)?;
        deliver::save(&calibration, base.map(|base| &*base.text), &self.out)?;
        Ok(calibration)
    }

    fn by_trials(&self, score: ScoreChoice, base: Option<&Base>) -> Result<Calibration> {
        let TrialArgs { budget, check, set, technique, path, adaptation, compare, fresh, .. } =
            &self.trials;
        let comparison = |path: &PathBuf| Ok((path.display().to_string(), load_profile(path)?));
        let options = Options {
            max_latency_ms: self.max_latency.unwrap_or(Options::default().max_latency_ms),
            seed: self.seed,
            budget: *budget,
            check: *check,
            score,
            target: self.target,
            path: PathChoice {
                technique: technique.clone(),
                attributes: base.map_or_else(|| self.attribute.clone(), Base::names),
                waypoints: path.clone(),
            },
            settings: set.iter().cloned().collect(),
            adaptation: *adaptation,
            playtest: self.log.playtest(self.jitter.trace.decimal)?,
            jitter: Some(self.jitter.read()?.0).filter(Jitter::varies),
            comparisons: compare.iter().map(comparison).collect::<Result<_>>()?,
        };
        output::make_folder(&self.out)?;
        self.subject.run(Some(Keep { folder: &self.out, fresh: *fresh }), |runner| {
            let Effort { budget, check } = options.effort(runner.greeting());
            let counter = TrialCounter::new(budget.saturating_add(check));
            let calibration = calibrate(runner, &options, &|| counter.count())?;
            drop(counter);
            // Saved before the run counts as finished, so that a full disk costs no trials.
            deliver::save(&calibration, base.map(|base| &*base.text), &self.out)?;
            Ok(calibration)
        })
    }
}
