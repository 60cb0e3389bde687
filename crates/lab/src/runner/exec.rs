//! Plays trials on copies of another program.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use lagfair::trial::{Greeting, Outcome, PROTOCOL, Reply, Request, Trial};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::journal::Journal;
use super::process::{MalformedLine, Process, WaitError, quote};
use super::replay::{self, Replay};
use super::{Progress, Runner};
use crate::error::{Error, GameError, OptionsError, ProgramError, ProgramProblem, Result, require};

/// How long to wait until a first trial has finished. An engine may have assets to import.
const FIRST_TIMEOUT: Duration = Duration::from_secs(90);
/// After that, the wait is at least this long.
const MIN_LATER_TIMEOUT: Duration = Duration::from_secs(30);
/// The wait is also at least this many times as long as the slowest trial so far.
const TIMEOUT_PER_SLOWEST_TRIAL: u32 = 10;
/// Each request carries the whole trace, and must fit in one line.
const MAX_TRACE_SAMPLES: usize = 20_000;

/// How to run a game that speaks the trial protocol.
#[derive(Debug, Clone)]
pub struct ExecOptions {
    /// The command line that starts the game. It is run by the system's shell.
    pub command: String,
    /// The working directory of the game. By default it is the current one.
    pub folder: Option<PathBuf>,
    /// A profile for an engine plugin to use in place of the game's own.
    pub profile: Option<PathBuf>,
    /// Whether to tell an engine plugin that a person will play, and not its bot.
    pub by_person: bool,
    /// How many copies to run at once.
    pub jobs: usize,
    /// How long to wait for a greeting or a reply. By default it is 90 s until a trial has
    /// finished, and then ten times as long as the slowest trial, but at least 30 s.
    pub timeout: Option<Duration>,
    /// The folder in which to keep finished trials, so that a failed run can be continued.
    pub journal_folder: Option<PathBuf>,
    /// Whether to discard the trials that an unfinished run left there.
    pub fresh: bool,
    /// Set this from any thread to stop the run.
    pub interrupt: Arc<AtomicBool>,
}

/// Plays trials on copies of another program, which end when this is dropped.
pub struct Exec {
    copies: Vec<Option<Process>>,
    journal: Option<Journal>,
    greeting: Greeting,
    shared: Shared,
    /// What replaying an unfinished run's trials showed, and how many that run had left.
    replay: Option<(Replay, usize)>,
    reused: usize,
    is_checking: bool,
}

/// The state that all worker threads share.
struct Shared {
    options: ExecOptions,
    failed: AtomicBool,
    next_id: AtomicU32,
    /// The duration of the slowest trial. It is zero until a trial has finished.
    slowest_ms: AtomicU64,
}

impl Exec {
    /// Starts the first copy and reads its greeting. If an unfinished run left trials, this replays
    /// a few of them, and keeps the rest only if the game still answers as it did.
    ///
    /// # Errors
    ///
    /// Fails if the game cannot be started or does not greet, or if the journal cannot be opened.
    pub fn start(options: ExecOptions) -> Result<Self> {
        let shared =
            Shared { options, failed: false.into(), next_id: 1.into(), slowest_ms: 0.into() };
        let (first, greeting) = shared.start_copy()?;
        let ExecOptions { command, jobs, journal_folder, fresh, .. } = &shared.options;
        let journal = match journal_folder {
            Some(folder) => Some(Journal::open(folder, command, &greeting, *fresh)?),
            None => None,
        };
        // The other copies are started when they are first needed.
        let copies = std::iter::once(Some(first)).chain((1..*jobs).map(|_| None)).collect();
        let mut exec = Self {
            copies,
            journal: None,
            greeting,
            shared,
            replay: None,
            reused: 0,
            is_checking: false,
        };
        // The journal is attached only afterwards, so that the replays are really played.
        if let Some(journal) = journal {
            exec.journal = Some(exec.revalidate(journal)?);
        }
        Ok(exec)
    }

    /// Replays a few of a journal's trials, and sets them all aside if the game has changed.
    fn revalidate(&mut self, journal: Journal) -> Result<Journal> {
        let earlier = journal.earlier();
        if earlier.is_empty() {
            return Ok(journal);
        }
        let replay = replay::compare(earlier, |trials| self.play(trials, &|| {}))?;
        self.replay = Some((replay, earlier.len()));
        if replay == Replay::Changed { journal.set_aside() } else { Ok(journal) }
    }

    /// Returns what replaying an unfinished run's trials showed, and how many that run had left.
    #[must_use]
    pub fn replay(&self) -> Option<(Replay, usize)> {
        self.replay
    }

    /// Returns how many finished trials are kept for a rerun, and the file that holds them.
    pub fn kept(&self) -> Option<(usize, &Path)> {
        let journal = self.journal.as_ref().filter(|journal| journal.entries() > 0)?;
        Some((journal.entries(), journal.path()))
    }

    /// Marks the run as complete, so that the next one plays its own trials.
    ///
    /// # Errors
    ///
    /// Fails if the journal cannot be renamed.
    pub fn finish(mut self) -> Result<()> {
        self.journal.take().map_or(Ok(()), Journal::finish)
    }
}

impl Drop for Exec {
    fn drop(&mut self) {
        // All copies are told first, so that they shut down in parallel as each is dropped.
        self.copies.iter_mut().flatten().for_each(Process::dismiss);
    }
}

impl Runner for Exec {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn reused(&self) -> usize {
        self.reused
    }

    fn set_checking(&mut self, is_checking: bool) {
        self.is_checking = is_checking;
    }

    fn play(&mut self, trials: &[Trial], progress: Progress) -> Result<Vec<Outcome>> {
        for trial in trials {
            self.greeting.check_trial(trial).map_err(Error::unsupported_trial)?;
            let samples = trial.jitter.as_ref().map_or(0, |jitter| jitter.trace.len());
            require(samples <= MAX_TRACE_SAMPLES, OptionsError::TraceTooLong(MAX_TRACE_SAMPLES))?;
        }

        // A verdict must be about the game as it is today, so a check reuses only exact repeats.
        let may_reuse = !self.is_checking || matches!(self.replay, Some((Replay::Identical, _)));
        let earlier = self.journal.as_ref().filter(|_| may_reuse);
        let recall = |trial| earlier?.recall(trial).inspect(|_| progress());
        let mut outcomes: Vec<Option<Outcome>> = trials.iter().map(recall).collect();
        self.reused += outcomes.iter().flatten().count();
        let waiting =
            Mutex::new(trials.iter().zip(&mut outcomes).filter(|(_, outcome)| outcome.is_none()));
        let journal = Mutex::new(&mut self.journal);
        let failure = Mutex::new(None);
        let shared = &self.shared;
        let greeting = &self.greeting;

        let work = |copy: &mut Option<Process>| -> Result<()> {
            let next = || waiting.lock().next();
            while let Some((trial, place)) = next() {
                let outcome = place.insert(shared.play(copy, greeting, trial)?);
                if let Some(journal) = journal.lock().as_mut() {
                    journal.record(trial, outcome)?;
                }
                progress();
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            for copy in &mut self.copies {
                scope.spawn(|| {
                    if let Err(error) = work(copy) {
                        failure.lock().get_or_insert(error);
                        shared.failed.store(true, Relaxed);
                    }
                });
            }
        });
        match failure.into_inner() {
            Some(error) => Err(error),
            None => Ok(outcomes.into_iter().flatten().collect()),
        }
    }
}

impl Shared {
    fn is_stopped(&self) -> bool {
        self.failed.load(Relaxed) || self.options.interrupt.load(Relaxed)
    }

    fn timeout(&self) -> Duration {
        self.options.timeout.unwrap_or(match self.slowest_ms.load(Relaxed) {
            0 => FIRST_TIMEOUT,
            slowest => {
                MIN_LATER_TIMEOUT.max(Duration::from_millis(slowest) * TIMEOUT_PER_SLOWEST_TRIAL)
            }
        })
    }

    /// Starts a copy of the game, and reads its greeting.
    fn start_copy(&self) -> Result<(Process, Greeting)> {
        let command = &self.options.command;
        let cannot_start = |cause| GameError::CannotStart { command: command.clone(), cause };
        let mut process = Process::start(&self.options).map_err(cannot_start)?;
        let timeout = self.options.timeout.unwrap_or(FIRST_TIMEOUT);
        let greeting: Greeting =
            self.receive(&mut process, timeout, &|| "its greeting".to_owned())?;
        if greeting.protocol > PROTOCOL {
            return Err(
                self.program_error(&process, ProgramProblem::NewerProtocol(greeting.protocol))
            );
        }
        Ok((process, greeting))
    }

    /// Plays one trial on a copy, which is started first if need be.
    fn play(
        &self,
        copy: &mut Option<Process>,
        greeting: &Greeting,
        trial: &Trial,
    ) -> Result<Outcome> {
        if self.is_stopped() {
            return Err(Error::Interrupted);
        }
        let process = match copy {
            Some(process) => process,
            None => match self.start_copy()? {
                (process, again) if again == *greeting => copy.insert(process),
                (process, _) => {
                    return Err(self.program_error(&process, ProgramProblem::GreetingChanged));
                }
            },
        };
        let request = Request { id: self.next_id.fetch_add(1, Relaxed), trial: trial.clone() };
        let started = Instant::now();
        let awaited =
            || format!("its reply to {}", quote(&serde_json::to_vec(&request).unwrap_or_default()));
        process.ask(request.clone());
        let reply: Reply = self.receive(process, self.timeout(), &awaited)?;
        self.slowest_ms.fetch_max(started.elapsed().as_millis() as u64 + 1, Relaxed);
        let outcome = if reply.id == f64::from(request.id) {
            reply.into_outcome().map_err(|error| quote(error.to_string().as_bytes()))
        } else {
            Err(format!("the reply has the `id` {}", reply.id))
        };
        outcome.map_err(|detail| {
            self.program_error(process, ProgramProblem::BadReply { awaited: awaited(), detail })
        })
    }

    /// Waits for the next message. `awaited` describes it, for an error.
    fn receive<T: DeserializeOwned>(
        &self,
        process: &mut Process,
        timeout: Duration,
        awaited: &dyn Fn() -> String,
    ) -> Result<T> {
        let parse = |message| {
            let message = Value::Object(message);
            T::deserialize(&message).map_err(|cause| {
                let quote = quote(message.to_string().as_bytes());
                WaitError::Malformed(MalformedLine::WrongFields { cause, quote })
            })
        };
        let failure = match process.wait(timeout, &|| self.is_stopped()).and_then(parse) {
            Ok(message) => return Ok(message),
            Err(failure) => failure,
        };
        let awaited = awaited();
        let problem = match failure {
            WaitError::Stopped => return Err(Error::Interrupted),
            WaitError::Malformed(line) => {
                ProgramProblem::Malformed { awaited, detail: line.to_string() }
            }
            WaitError::Exited(Some(status)) => ProgramProblem::Exited { awaited, status },
            WaitError::Exited(None) => ProgramProblem::ClosedOutput { awaited },
            WaitError::TimedOut(timeout) => ProgramProblem::TimedOut { awaited, timeout },
        };
        Err(self.program_error(process, problem))
    }

    /// Builds the error for a copy that broke the protocol, with its last output.
    fn program_error(&self, process: &Process, problem: ProgramProblem) -> Error {
        let command = self.options.command.clone();
        let error = ProgramError { command, problem, log_tail: process.log_tail() };
        GameError::Program(Box::new(error)).into()
    }
}
