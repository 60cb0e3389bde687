//! `lagfair study run`, which serves a study to its participants.

use std::path::PathBuf;

use anyhow::{Context, Result};
use lagfair_lab::{Exec, Runner};
use lagfair_study::{Links, Results};
use lagfair_web::{OutsideGame, OutsideGameError, Server, StudyServer};

use super::game::{GameProgram, load_study};
use crate::serve::Listen;
use crate::studies::Draft;
use crate::{output, stop};

/// Serve a study to its participants, and collect the results
///
/// It prints one link for participants and one for the experimenter. Each round is saved as it
/// ends, so you can stop the command and run it again to continue.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lagfair study run
  lagfair study run flappy.toml --listen 0.0.0.0
  lagfair study run --first-place 40     # on a second machine")]
pub struct Run {
    /// The study's file, or the name of a built-in study
    #[arg(default_value = "study.toml")]
    study: PathBuf,
    /// The file to store the results in [default: the study's file name, ending in .db]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// The place in the order that the first participant gets. If several machines run one study,
    /// give each its own range of places
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    first_place: u32,
    #[command(flatten)]
    listen: Listen,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let draft = Draft::read(&self.study)?;
        let stop = stop::flag()?;
        let (study, game_program) = load_study(&draft, &stop)?;
        let path = self.results.unwrap_or_else(|| self.study.with_extension("db"));
        let results = Results::start(&path, &study, false)?;
        output::note(format_args!(
            "Results go to {}, which has {} participants so far.",
            path.display(),
            results.participants()?.len()
        ));

        let study_server = StudyServer::new(
            results,
            Links::beside(&path)?,
            self.first_place as usize - 1,
            game_program.map(restart_after_failure),
            |error| output::note(format_args!("error: {error}")),
        );
        // Participants' links must still work after a restart, so no other port will do.
        let address = self.listen.resolve()?.address;
        let server = Server::start_study(address, study_server.clone()).with_context(|| {
            format!("cannot listen on {address}. Choose another port with --listen")
        })?;
        output::say(format_args!("Participants: {}", server.url("/study")))?;
        let experimenter_url = server.url(&study_server.live_path());
        output::say(format_args!("Experimenter: {experimenter_url}"))?;
        self.listen.open_and_wait(&server, &experimenter_url, &stop);
        Ok(())
    }
}

/// Returns a function that plays a round in the game's program. If the program fails, it is started
/// again for the next round.
fn restart_after_failure(program: GameProgram) -> OutsideGame {
    let options = program.options;
    let mut running = Some(program.running);
    Box::new(move |trial| {
        let mut game = match running.take() {
            Some(game) => game,
            None => Exec::start(options.clone())?,
        };
        let mut outcomes = game.play(std::slice::from_ref(trial), &|| {})?;
        running = Some(game);
        outcomes.pop().ok_or(OutsideGameError::NoOutcome)
    })
}
