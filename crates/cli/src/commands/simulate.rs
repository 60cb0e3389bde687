//! `lagfair simulate`, which has simulated players play a grid of conditions or a study.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use lagfair::Profile;
use lagfair::link::Jitter;
use lagfair_lab::{Grid, Options, Replication, simulate};

use super::study::simulate::Simulation;
use crate::presets::load_profile;
use crate::progress::TrialCounter;
use crate::studies::Draft;
use crate::subject::Subject;
use crate::trace::JitterArgs;
use crate::{output, parse};

/// The latencies to play if the user gives neither latencies nor a trace.
const DEFAULT_LATENCIES_MS: [f64; 4] = [0.0, 60.0, 120.0, 250.0];
/// By default a combination gets the game's calibration budget divided by this. That budget
/// reflects how noisy and how slow the game's trials are.
const BUDGET_PER_ROUND: usize = 50;

/// Have simulated players play a game at several latencies and settings, or rehearse a study
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair simulate aim --latency 0,75 --set target_speed=0,5
  lagfair simulate aim --latency 120 --set hitbox=1,2,4
  lagfair simulate flappy --latency 0,100,200,400 --profile flappy-2020
  lagfair simulate study.toml")]
pub struct Simulate {
    #[command(flatten)]
    subject: Subject,
    /// The latencies to play [default: 0,60,120,250, or 0 and the median of --trace]
    #[arg(
        long,
        value_name = "MS",
        value_delimiter = ',',
        allow_negative_numbers = true,
        value_parser = parse::latency
    )]
    latency: Vec<f64>,
    /// One of the game's settings or attributes, with the values to try. Every combination is
    /// played
    #[arg(long, value_name = "NAME=A,B", value_parser = parse::named_list)]
    set: Vec<(String, Vec<f64>)>,
    /// Play with the help of this profile, which is a file or the name of a preset
    #[arg(long)]
    profile: Option<PathBuf>,
    /// How much of the latency the players allow for, such as by leading a target, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = parse::number)]
    adaptation: Option<f64>,
    /// The number of rounds for each combination, each by a different player [default: a fiftieth
    /// of the game's calibration budget]
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
    /// The number of participants to simulate in a study [default: set by the study]
    #[arg(
        long,
        value_name = "N",
        value_parser = clap::value_parser!(u16).range(1..=1000),
        conflicts_with_all = ["latency", "set", "profile", "rounds"]
    )]
    participants: Option<u16>,
    /// The random seed. The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Also draw the results, as report.html in this folder
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print only JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jitter: JitterArgs,
}

impl Simulate {
    pub fn run(self) -> Result<()> {
        let is_study = |name: &&str| lagfair_games::by_name(name).is_err() && Draft::is_named(name);
        match self.subject.name().filter(is_study) {
            Some(name) => self.run_study(name),
            None => self.run_grid(),
        }
    }

    fn run_study(&self, name: &str) -> Result<()> {
        let has_grid_options = !self.latency.is_empty()
            || !self.set.is_empty()
            || self.profile.is_some()
            || self.rounds.is_some()
            || self.adaptation.is_some()
            || self.seed != 1;
        ensure!(
            !has_grid_options && !self.jitter.read()?.0.varies(),
            "a study sets its own conditions, rounds and seed, in its file"
        );
        let simulation = Simulation {
            subject: &self.subject,
            participants: self.participants.map(usize::from),
            out: self.out.as_deref(),
            json: self.json,
        };
        simulation.run(&Draft::read(name.as_ref())?)
    }

    fn run_grid(mut self) -> Result<()> {
        ensure!(
            self.participants.is_none(),
            "--participants is for a study. For a game, give --rounds"
        );
        let profile = self.profile.as_deref().map(load_profile).transpose()?;
        // An engine plugin can load the file itself only if every group has targets. Without
        // them, the file only gives curves for the groups of the game's own profile.
        let is_whole = self.set.is_empty()
            && profile.iter().flat_map(Profile::groups).all(|group| group.targets.is_some());
        if let Some(path) = self.profile.as_ref().filter(|path| is_whole && path.is_file()) {
            self.subject.play_by(path)?;
        }
        let (jitter, median_ms) = self.jitter.read()?;
        let latencies_ms = match median_ms {
            _ if !self.latency.is_empty() => self.latency,
            Some(median_ms) => vec![0.0, median_ms],
            None => DEFAULT_LATENCIES_MS.to_vec(),
        };
        if let Some(folder) = &self.out {
            output::make_folder(folder)?;
        }
        let results = self.subject.run(None, |runner| {
            let budget = Options::default().limits(runner.greeting()).budget;
            let rounds = self.rounds.unwrap_or(budget.div_ceil(BUDGET_PER_ROUND));
            let grid = Grid {
                latencies_ms,
                jitter: Some(jitter).filter(Jitter::varies),
                values: self.set,
                profile,
                adaptation: self.adaptation,
                rounds,
                seed: self.seed,
            };
            let counter = TrialCounter::new(grid.trials());
            let simulation = simulate(runner, &grid, &|| counter.count())?;
            Ok(Replication::of_grid(grid, simulation))
        })?;
        if let Some(folder) = &self.out {
            output::write_file(&folder.join(output::REPORT), results.report_html())?;
        }
        if self.json {
            return output::json(&results.parts[0].simulation);
        }
        output::say(format_args!("{}: {}\n", results.experiment.game, results.basis()))?;
        output::sheet(results.parts[0].sheet())
    }
}
