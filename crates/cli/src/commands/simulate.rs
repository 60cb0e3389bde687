use std::path::PathBuf;

use anyhow::{Result, ensure};
use lagfair::Profile;
use lagfair::link::Jitter;
use lagfair_lab::{Grid, Replication, simulate};

use super::study::simulate::Simulation;
use crate::presets::load_profile;
use crate::progress::TrialCounter;
use crate::studies::Draft;
use crate::subject::Subject;
use crate::trace::JitterArgs;
use crate::{output, parse};

/// Have simulated players play every combination of some latencies and settings, or a study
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
    /// Added round-trip times [default: 0,60,120,250, or 0 and a trace's median]
    #[arg(long, value_name = "MS", value_delimiter = ',', allow_negative_numbers = true, value_parser = parse::latency)]
    latency: Vec<f64>,
    /// One of the game's settings or attributes, with the values to try
    #[arg(long, value_name = "NAME=A,B", value_parser = parse::named_list)]
    set: Vec<(String, Vec<f64>)>,
    /// Play with this profile's help: a file, or a preset's name
    #[arg(long)]
    profile: Option<PathBuf>,
    /// The share of the latency that players allow for, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = parse::number)]
    adaptation: Option<f64>,
    /// Rounds for each combination, each by another player [default: a fiftieth of the game's
    /// calibration budget]
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
    /// For a study: how many participants to plan on [default: the study's own figure]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000), conflicts_with_all = ["latency", "set", "profile", "rounds"])]
    participants: Option<u16>,
    /// Picks the players and their rounds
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
    pub fn run(mut self) -> Result<()> {
        if let Some(name) = self
            .subject
            .name()
            .filter(|name| lagfair_games::by_name(name).is_err() && Draft::is_named(name))
        {
            let is_plain = self.latency.is_empty()
                && self.set.is_empty()
                && self.profile.is_none()
                && self.rounds.is_none()
                && self.adaptation.is_none();
            ensure!(
                is_plain && self.seed == 1 && !self.jitter.read()?.0.varies(),
                "a study sets its own conditions, rounds and seed, in its file"
            );
            let participants = self.participants.map(usize::from);
            return Simulation {
                subject: &self.subject,
                participants,
                out: self.out.as_deref(),
                json: self.json,
            }
            .run(&Draft::read(name.as_ref())?);
        }
        ensure!(
            self.participants.is_none(),
            "--participants is for a study. For a game, give --rounds"
        );
        let profile = self.profile.as_deref().map(load_profile).transpose()?;
        // A file that names no targets is only curves for the game's own groups.
        let is_whole = self.set.is_empty()
            && profile.iter().flat_map(Profile::groups).all(|group| group.targets.is_some());
        if let Some(path) = self.profile.as_ref().filter(|path| is_whole && path.is_file()) {
            self.subject.play_by(path)?;
        }
        let (jitter, median_ms) = self.jitter.read()?;
        let usual_ms =
            median_ms.map_or(vec![0.0, 60.0, 120.0, 250.0], |median_ms| vec![0.0, median_ms]);
        let latencies_ms = if self.latency.is_empty() { usual_ms } else { self.latency };
        self.out.as_deref().map(output::make_folder).transpose()?;
        let results = self.subject.run(None, |runner| {
            let rounds = self.rounds.unwrap_or(
                lagfair_lab::Options::default().limits(runner.greeting()).budget.div_ceil(50),
            );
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
