//! `lagfair replicate`, which repeats a published experiment with simulated players.

use std::path::PathBuf;

use anyhow::Result;
use lagfair_lab::{Experiment, InProcess};

use crate::output;
use crate::progress::TrialCounter;

/// Repeat a published experiment with simulated players, and show their results beside the paper's
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair replicate tanks
  lagfair replicate tanks --repeats 20")]
pub struct Replicate {
    /// The experiment to repeat
    paper: Paper,
    /// The number of rounds in each condition [default: 1 for tanks, as in its paper, 400 for
    /// spectres and 4000 for pong]
    #[arg(long, value_name = "N")]
    repeats: Option<usize>,
    /// The folder for report.html
    #[arg(long, short, value_name = "DIR", default_value = "replication")]
    out: PathBuf,
    /// The random seed. The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print only JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Paper {
    /// Burgess and Roy (2009): what latency costs, by precision and deadline
    Tanks,
    /// Monavarti and Srinivasan (2024): aim help and steering help
    Spectres,
    /// Lu (2006): a shadow of a delayed paddle
    Pong,
}

impl Replicate {
    pub fn run(self) -> Result<()> {
        let mut experiment = Experiment::from_toml(match self.paper {
            Paper::Tanks => include_str!("../../experiments/tanks.toml"),
            Paper::Spectres => include_str!("../../experiments/spectres.toml"),
            Paper::Pong => include_str!("../../experiments/pong.toml"),
        })?;
        experiment.repeats = self.repeats.unwrap_or(experiment.repeats);
        output::make_folder(&self.out)?;
        let game = lagfair_games::by_name(&experiment.game)?;
        let counter = TrialCounter::new(experiment.trials());
        let replication = experiment.run(&mut InProcess(&*game), self.seed, &|| counter.count())?;
        drop(counter);
        let report = self.out.join(output::REPORT);
        output::write_file(&report, replication.report_html())?;
        if self.json {
            return output::json(&replication);
        }
        output::say(format_args!("{}\n{}", replication.experiment.title, replication.basis()))?;
        for result in &replication.parts {
            output::say(format_args!("\n{}", result.part.title))?;
            output::sheet(result.sheet())?;
        }
        output::say(format_args!("\nWrote {}", report.display()))
    }
}
