//! Plays trials on copies of another program.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use lagfair::trial::{Greeting, Outcome, PROTOCOL, Reply, Request, Trial};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::journal::Journal;
use super::process::{Process, Silence, quote};
use super::replay::{self, Replay};
use super::{Progress, Runner};
use crate::error::{Error, Result};

const FIRST_ANSWER: Duration = Duration::from_secs(90);
const LATER_ANSWERS: Duration = Duration::from_secs(30);
const TIMES_THE_SLOWEST: u32 = 10;
/// Each request carries the whole trace, and must fit in one line.
const MAX_TRACE_SAMPLES: usize = 20_000;

/// How to run a game that speaks the trial protocol.
#[derive(Debug, Clone)]
pub struct ExecOptions {
    /// A line for the system's shell.
    pub command: String,
    /// Where it runs, if not here.
    pub folder: Option<PathBuf>,
    /// A profile for an engine plugin to use in place of the game's own.
    pub profile: Option<PathBuf>,
    /// Tells an engine plugin that a person plays, and not its bot.
    pub by_person: bool,
    /// How many copies to run at once.
    pub jobs: usize,
    /// How long to wait for a greeting or a reply. Left out, it is 90 s until a trial has
    /// finished, and then ten times the slowest one, but at least 30 s.
    pub timeout: Option<Duration>,
    /// Where to keep finished trials for a rerun.
    pub journal_folder: Option<PathBuf>,
    /// Discards the trials that an unfinished run left.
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

/// What every worker needs.
struct Shared {
    options: ExecOptions,
    failed: AtomicBool,
    next_id: AtomicU32,
    /// Zero until a trial has finished.
    slowest_ms: AtomicU64,
}

impl Exec {
    /// Starts the first copy and reads its greeting. If an unfinished run left trials, this replays
    /// a few of them, and keeps the rest only if the game still answers as it did.
    pub fn start(options: ExecOptions) -> Result<Self> {
        let shared =
            Shared { options, failed: false.into(), next_id: 1.into(), slowest_ms: 0.into() };
        let (first, greeting) = shared.greet()?;
        let ExecOptions { command, jobs, journal_folder, fresh, .. } = &shared.options;
        let journal =
            journal_folder.as_ref().map(|folder| Journal::open(folder, command, &greeting, *fresh));
        let copies = std::iter::once(Some(first)).chain((1..*jobs).map(|_| None)).collect();
        let mut journal = journal.transpose()?;
        let mut exec = Self {
            copies,
            journal: None,
            greeting,
            shared,
            replay: None,
            reused: 0,
            is_checking: false,
        };
        if let Some(earlier) = journal.as_ref().map(Journal::earlier).filter(|all| !all.is_empty())
        {
            let replay = replay::compare(earlier, |trials| exec.play(trials, &|| {}))?;
            exec.replay = Some((replay, earlier.len()));
            if replay == Replay::Changed {
                journal = journal.map(Journal::set_aside).transpose()?;
            }
        }
        exec.journal = journal;
        Ok(exec)
    }

    /// Returns what replaying an unfinished run's trials showed, and how many that run had left.
    #[must_use]
    pub fn replay(&self) -> Option<(Replay, usize)> {
        self.replay
    }

    /// How many finished trials are kept for a rerun, and where.
    pub fn kept(&self) -> Option<(usize, &Path)> {
        let journal = self.journal.as_ref().filter(|journal| journal.entries() > 0)?;
        Some((journal.entries(), journal.path()))
    }

    /// Marks the run as complete, so that the next one plays its own trials.
    pub fn finish(mut self) -> Result<()> {
        self.journal.take().map_or(Ok(()), Journal::finish)
    }
}

impl Drop for Exec {
    fn drop(&mut self) {
        // Told together, the copies take their time to leave together.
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
        trials
            .iter()
            .try_for_each(|trial| self.greeting.check_trial(trial))
            .map_err(Error::Invalid)?;
        if trials
            .iter()
            .flat_map(|trial| &trial.jitter)
            .any(|jitter| jitter.trace.len() > MAX_TRACE_SAMPLES)
        {
            return Err(Error::Invalid(format!(
                "a trace for --exec may have at most {MAX_TRACE_SAMPLES} samples"
            )));
        }
        let may_reuse = !self.is_checking || matches!(self.replay, Some((Replay::Identical, _)));
        let earlier = self.journal.as_ref().filter(|_| may_reuse);
        let recall = |trial| earlier?.recall(trial).inspect(|_| progress());
        let mut outcomes: Vec<Option<Outcome>> = trials.iter().map(recall).collect();
        self.reused += outcomes.iter().flatten().count();
        let waiting =
            Mutex::new(trials.iter().zip(&mut outcomes).filter(|(_, outcome)| outcome.is_none()));
        let (journal, failure) = (Mutex::new(&mut self.journal), Mutex::new(None));
        let (shared, greeting) = (&self.shared, &self.greeting);

        let work = |copy: &mut Option<Process>| -> Result<()> {
            let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some((trial, place)) = next() {
                let outcome = place.insert(shared.play(copy, greeting, trial)?);
                let mut journal = journal.lock().unwrap_or_else(PoisonError::into_inner);
                journal.as_mut().map_or(Ok(()), |journal| journal.record(trial, outcome))?;
                progress();
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            for copy in &mut self.copies {
                scope.spawn(|| {
                    if let Err(error) = work(copy) {
                        failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                        shared.failed.store(true, Relaxed);
                    }
                });
            }
        });
        let failure = failure.into_inner().unwrap_or_else(PoisonError::into_inner);
        failure.map_or_else(|| Ok(outcomes.into_iter().flatten().collect()), Err)
    }
}

impl Shared {
    fn stopped(&self) -> bool {
        self.failed.load(Relaxed) || self.options.interrupt.load(Relaxed)
    }

    fn patience(&self) -> Duration {
        self.options.timeout.unwrap_or(match self.slowest_ms.load(Relaxed) {
            0 => FIRST_ANSWER,
            slowest => LATER_ANSWERS.max(Duration::from_millis(slowest) * TIMES_THE_SLOWEST),
        })
    }

    fn greet(&self) -> Result<(Process, Greeting)> {
        let command = &self.options.command;
        let cannot_start = |error| Error::Game(format!("cannot start `{command}`: {error}"));
        let mut process = Process::start(&self.options).map_err(cannot_start)?;
        let patience = self.options.timeout.unwrap_or(FIRST_ANSWER);
        let greeting: Greeting =
            self.receive(&mut process, patience, &|| "its greeting".to_owned())?;
        if greeting.protocol > PROTOCOL {
            let cause =
                format!("speaks protocol {}, and this release only {PROTOCOL}", greeting.protocol);
            return Err(self.blame(&process, &cause));
        }
        Ok((process, greeting))
    }

    fn play(
        &self,
        copy: &mut Option<Process>,
        greeting: &Greeting,
        trial: &Trial,
    ) -> Result<Outcome> {
        if self.stopped() {
            return Err(Error::Interrupted);
        }
        let process = match copy {
            Some(process) => process,
            None => match self.greet()? {
                (process, again) if again == *greeting => copy.insert(process),
                (process, _) => {
                    return Err(self.blame(&process, "greeted differently when started again"));
                }
            },
        };
        let (request, started) = (
            Request { id: self.next_id.fetch_add(1, Relaxed), trial: trial.clone() },
            Instant::now(),
        );
        let awaited =
            || format!("its reply to {}", quote(&serde_json::to_vec(&request).unwrap_or_default()));
        process.ask(request.clone());
        let reply: Reply = self.receive(process, self.patience(), &awaited)?;
        self.slowest_ms.fetch_max(started.elapsed().as_millis() as u64 + 1, Relaxed);
        let outcome = match reply.id {
            id if id == f64::from(request.id) => reply.into_outcome(),
            id => Err(format!("the reply has the `id` {id}")),
        };
        outcome.map_err(|cause| {
            self.blame(process, &format!("failed in {}: {}", awaited(), quote(cause.as_bytes())))
        })
    }

    fn receive<T: DeserializeOwned>(
        &self,
        process: &mut Process,
        patience: Duration,
        awaited: &dyn Fn() -> String,
    ) -> Result<T> {
        let parse = |message| {
            let message = Value::Object(message);
            let malformed = |error| format!("{error}: {}", quote(message.to_string().as_bytes()));
            T::deserialize(&message).map_err(|error| Silence::Malformed(malformed(error)))
        };
        process.wait(patience, &|| self.stopped()).and_then(parse).map_err(|silence| {
            let cause = match silence {
                Silence::Stopped => return Error::Interrupted,
                Silence::Malformed(cause) => format!("sent a malformed line as {}: {cause}", awaited()),
                Silence::Exited(Some(status)) => format!("exited ({status}) before {}", awaited()),
                Silence::Exited(None) => format!("closed its output before {}", awaited()),
                Silence::TimedOut(limit) => format!(
                    "hung: timed out after {} s waiting for {}. Does it flush each line? If it is only slow, raise --timeout",
                    limit.as_secs_f64(),
                    awaited()
                ),
            };
            self.blame(process, &cause)
        })
    }

    fn blame(&self, process: &Process, cause: &str) -> Error {
        let mut message = format!("`{}` {cause}", self.options.command);
        let log_tail = process.log_tail();
        if !log_tail.is_empty() {
            message += &format!("\nIts last output:\n    {}", log_tail.join("\n    "));
        }
        Error::Game(message)
    }
}
