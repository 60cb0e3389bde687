//! Runs a calibration for the editor, on a thread of its own.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use lagfair::spec::ProfileSpec;
use lagfair::trial::{Game, Greeting, HelpChoice, Outcome, Trial};
use lagfair::{Profile, UnknownName};
use lagfair_editor::Reference;
use lagfair_games::GAMES;
use lagfair_lab::{
    Calibration, Exec, ExecOptions, InProcess, Options, ProfileFile, Verdict, calibrate,
};

use super::workbench::{LinkedGame, Progress, RunningCalibration, SharedWorkbench, Workbench};

/// An engine's trials are slow, so a linked game gets as many as take a few minutes.
const LINKED_BUDGET: usize = 1000;
const LINKED_CHECK: usize = 2000;
/// The choice that stands for the linked game. No reference game has such a name.
pub(super) const LINKED_CHOICE: &str = "(linked)";

/// The reason why a calibration could not be started.
#[derive(Debug, thiserror::Error)]
pub(super) enum StartError {
    #[error(transparent)]
    UnknownGame(#[from] UnknownName),
    #[error("the calibration could not be started: {0}")]
    NoThread(#[from] io::Error),
}

#[derive(Debug, thiserror::Error)]
enum RunError {
    #[error(transparent)]
    Calibration(#[from] lagfair_lab::Error),
    #[error("cannot hand the profile to the game: {0}")]
    File(#[from] io::Error),
}

/// Returns what can be calibrated besides a linked game: a reference game's name, and after a
/// space a technique's name if the game declares any.
pub(super) fn reference_choices() -> Vec<String> {
    let mut choices = Vec::new();
    for game in GAMES {
        let techniques = &game.greeting().techniques;
        if techniques.is_empty() {
            choices.push(game.name.to_owned());
        }
        for technique in techniques {
            choices.push(format!("{} {}", game.name, technique.name));
        }
    }
    choices
}

/// Starts calibrating the open profile for `choice`. With no choice, that is the linked game if
/// there is one, or else the first reference game.
pub(super) fn start(
    choice: Option<&str>,
    workbench: &Workbench,
    shared: &SharedWorkbench,
) -> Result<RunningCalibration, StartError> {
    let profile = workbench.document.file().clone();
    match (choice.filter(|choice| *choice != LINKED_CHOICE), &workbench.linked_game) {
        (Some(choice), _) => start_reference_game(choice, profile, shared),
        (None, Some(game)) => start_linked_game(game.clone(), profile, shared),
        (None, None) => start_reference_game(&reference_choices()[0], profile, shared),
    }
}

fn start_reference_game(
    choice: &str,
    profile: ProfileFile,
    shared: &SharedWorkbench,
) -> Result<RunningCalibration, StartError> {
    let mut words = choice.split(' ');
    let game = lagfair_games::by_name(words.next().unwrap_or_default())?;
    let greeting = game.greeting();
    let first_technique = greeting.techniques.first().map(|technique| technique.name.as_str());
    let technique = words.next().or(first_technique).map(str::to_owned);
    // Naming the attributes adds a group for each one that the open profile lacks.
    let attributes = greeting.attributes.iter().map(|each| each.name.clone()).collect();
    let help = HelpChoice { technique, attributes, ..Default::default() };
    let options = Options { profile, help, ..Default::default() };
    let max_trials = options.limits(greeting).total();
    spawn(choice.to_owned(), max_trials, shared, move |progress| {
        let game = Stoppable { game: &*game, progress };
        Ok(calibrate(&mut InProcess(&game), &options, &|| count_trial(progress))?)
    })
}

fn start_linked_game(
    game: LinkedGame,
    profile: ProfileFile,
    shared: &SharedWorkbench,
) -> Result<RunningCalibration, StartError> {
    spawn(game.name, LINKED_BUDGET + LINKED_CHECK, shared, move |progress| {
        // The game must play by the profile as it is on the page, saved or not.
        let mut file = tempfile::NamedTempFile::with_suffix(".toml")?;
        file.write_all(profile.text().as_bytes())?;
        let mut runner = Exec::start(ExecOptions {
            command: game.command,
            folder: Some(game.folder),
            profile: Some(file.path().to_owned()),
            by_person: false,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            timeout: None,
            journal_folder: None,
            fresh: false,
            interrupt: Arc::clone(&progress.stopped),
        })?;
        let options = Options {
            profile,
            budget: Some(LINKED_BUDGET),
            check: Some(LINKED_CHECK),
            ..Default::default()
        };
        let calibration = calibrate(&mut runner, &options, &|| count_trial(progress))?;
        runner.finish()?;
        Ok(calibration)
    })
}

fn count_trial(progress: &Progress) {
    progress.played.fetch_add(1, Relaxed);
}

/// Does `job` on a thread of its own, and makes its result the editor's reference.
fn spawn(
    name: String,
    max_trials: usize,
    shared: &SharedWorkbench,
    job: impl FnOnce(&Progress) -> Result<Calibration, RunError> + Send + 'static,
) -> Result<RunningCalibration, StartError> {
    let running = RunningCalibration { max_trials, progress: Progress::default() };
    let progress = running.progress.clone();
    let shared = Arc::clone(shared);
    std::thread::Builder::new().spawn(move || {
        let reference = match job(&progress) {
            Ok(calibration) => reference_from(name, &calibration),
            Err(error) => {
                Reference::new(name, format!("No curve: {error}."), Profile::default(), 0.0)
            }
        };
        let mut workbench = shared.lock();
        if !progress.stopped.load(Relaxed) {
            workbench.reference = Some(reference);
            workbench.calibration = None;
        }
    })?;
    Ok(running)
}

/// Returns a calibration as the editor shows it. Curves that failed their check are left out.
fn reference_from(name: String, calibration: &Calibration) -> Reference {
    let has_failed = calibration.verdict() == Some(Verdict::Fail);
    let groups = if has_failed { Vec::new() } else { calibration.groups.clone() };
    let profile = Profile::new(ProfileSpec { groups, ..Default::default() }).unwrap_or_default();
    let summary = format!("{} {}", calibration.lead().join(" "), calibration.basis());
    Reference::new(name, summary, profile, calibration.reach.reachable_up_to_ms)
}

/// A reference game that refuses trials once its calibration has been stopped.
struct Stoppable<'a> {
    game: &'a (dyn Game + Sync),
    progress: &'a Progress,
}

impl Game for Stoppable<'_> {
    fn greeting(&self) -> &Greeting {
        self.game.greeting()
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        if self.progress.stopped.load(Relaxed) {
            return Err("stopped".to_owned());
        }
        self.game.play(trial)
    }
}
