//! Finds out what a study's game offers, by starting it if it is a program of its own.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result};
use lagfair_lab::{Exec, ExecOptions, Runner};
use lagfair_study::Study;

use crate::output;
use crate::studies::Draft;

/// This is generous, because a person may be slow to start a round.
const ROUND_TIMEOUT: Duration = Duration::from_secs(3600);

/// A study's game that is a program of its own, rather than a reference game.
pub struct GameProgram {
    pub options: ExecOptions,
    pub running: Exec,
}

/// Checks a study against its game. If the study has a `command`, this starts that program to read
/// its greeting, and returns it still running.
pub fn load_study(
    draft: &Draft,
    interrupt: &Arc<AtomicBool>,
) -> Result<(Study, Option<GameProgram>)> {
    let Some(command) = &draft.file.command else {
        let name = draft.file.game.as_deref().unwrap_or_default();
        let game =
            lagfair_games::by_name(name).with_context(|| draft.path.display().to_string())?;
        return Ok((checked_study(draft, game.greeting())?, None));
    };
    let options = ExecOptions {
        command: command.clone(),
        folder: Some(draft.folder().to_owned()),
        profile: None,
        by_person: true,
        jobs: 1,
        timeout: Some(ROUND_TIMEOUT),
        journal_folder: None,
        fresh: false,
        interrupt: Arc::clone(interrupt),
    };
    output::note("Starting the game. If it has a menu, go on to the scene with its rounds.");
    let running = Exec::start(options.clone())?;
    let study = checked_study(draft, running.greeting())?;
    Ok((study, Some(GameProgram { options, running })))
}

/// Checks a study against its game, and tells the user of any doubtful condition.
fn checked_study(draft: &Draft, greeting: &lagfair::trial::Greeting) -> Result<Study> {
    let study = draft.study(greeting)?;
    lagfair_study::warnings(&study).into_iter().for_each(output::note);
    Ok(study)
}
