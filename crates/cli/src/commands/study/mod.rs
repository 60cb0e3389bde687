mod check;
mod files;
mod run;
pub mod simulate;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use lagfair_lab::{Exec, ExecOptions};
use lagfair_study::file::StudyFile;

use crate::output;
use crate::studies::{Draft, STUDIES};

/// A person may be slow to start a round.
const LONGEST_ROUND: Duration = Duration::from_secs(3600);

/// Run a study with people
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair study init aim-2024     # writes study.toml
  lagfair study check
  lagfair simulate study.toml     # how many participants it needs
  lagfair study run               # writes study.db
  lagfair report study.db")]
pub struct Study {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Write a study file to start from
    #[command(after_help = "\
Examples:
  lagfair study init
  lagfair study init flappy-2020 --out flappy.toml")]
    Init {
        /// Which
        #[arg(default_value = "playtest", value_parser = PossibleValuesParser::new(STUDIES.map(|(name, _)| name)))]
        name: String,
        /// The file, which must not exist yet
        #[arg(long, short, value_name = "FILE", default_value = "study.toml")]
        out: PathBuf,
    },
    Check(check::Check),
    Run(run::Run),
    Export(files::Export),
    Merge(files::Merge),
    /// Print the JSON Schema of a study file, for editors
    #[command(after_help = "\
Examples:
  lagfair study schema > study.schema.json")]
    Schema,
}

impl Study {
    pub fn run(self) -> Result<()> {
        match self.job {
            Job::Init { name, out } => {
                let text = STUDIES
                    .iter()
                    .filter(|(known, _)| *known == name)
                    .map(|(_, text)| *text)
                    .collect::<String>();
                ensure!(!out.exists(), "{} exists already; choose another --out", out.display());
                output::write_file(&out, text)?;
                output::say(format_args!("Wrote {0}. Next: lagfair study check {0}", out.display()))
            }
            Job::Check(job) => job.run(),
            Job::Run(job) => job.run(),
            Job::Export(job) => job.run(),
            Job::Merge(job) => job.run(),
            Job::Schema => output::say(serde_json::to_string_pretty(&StudyFile::json_schema())?),
        }
    }
}

/// How to start a study's outside game for a person, if it has one.
fn outside_game(draft: &Draft, interrupt: &Arc<AtomicBool>) -> Option<ExecOptions> {
    Some(ExecOptions {
        command: draft.file.command.clone()?,
        folder: Some(draft.folder().to_owned()),
        profile: None,
        by_person: true,
        jobs: 1,
        timeout: Some(LONGEST_ROUND),
        journal_folder: None,
        fresh: false,
        interrupt: interrupt.clone(),
    })
}

/// The study, and its outside game, which has to run to say what it has.
fn prepare(
    draft: &Draft,
    outside: Option<ExecOptions>,
) -> Result<(lagfair_study::Study, Option<Exec>)> {
    if outside.is_some() {
        output::note("Starting the game. If it has a menu, go on to the scene with its rounds.");
    }
    let game = outside.map(Exec::start).transpose()?;
    let greeting = match &game {
        Some(game) => lagfair_lab::Runner::greeting(game).clone(),
        None => lagfair_games::by_name(draft.file.game.as_deref().unwrap_or_default())
            .with_context(|| draft.path.display().to_string())?
            .greeting()
            .clone(),
    };
    Ok((draft.study(&greeting)?, game))
}
