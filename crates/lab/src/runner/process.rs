//! One running copy of a game that speaks the trial protocol.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{ChildStdin, ExitStatus};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use lagfair::trial::{MAX_LINE_BYTES, MODE_VARIABLE, PROFILE_VARIABLE, Request, send};
use parking_lot::Mutex;
use serde_json::{Map, Value};

use super::ExecOptions;
use super::shell::{self, Job};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long a game may take to exit once its input has closed.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);
const LOG_LINES_KEPT: usize = 12;
const MAX_QUOTE_BYTES: usize = 300;

type Message = Map<String, Value>;

/// The reason why a line that starts like a message cannot be read as one.
#[derive(Debug, thiserror::Error)]
pub(super) enum MalformedLine {
    #[error("it is over {} MiB long", MAX_LINE_BYTES >> 20)]
    TooLong,
    #[error("it is not JSON ({cause}): {quote}")]
    NotJson { cause: serde_json::Error, quote: String },
    #[error("{cause}: {quote}")]
    WrongFields { cause: serde_json::Error, quote: String },
}

/// Why no message came.
pub(super) enum WaitError {
    Malformed(MalformedLine),
    Exited(Option<ExitStatus>),
    TimedOut(Duration),
    Stopped,
}

/// The last lines of the game's own logging, which usually explain a failure.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<VecDeque<String>>>);

impl Log {
    fn push(&self, line: &[u8]) {
        let mut lines = self.0.lock();
        lines.push_back(quote(line));
        if lines.len() > LOG_LINES_KEPT {
            lines.pop_front();
        }
    }
}

/// Prepares a game's text for an error message: cuts it short, and removes control characters.
pub(super) fn quote(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(&line[..line.len().min(MAX_QUOTE_BYTES)]);
    text.trim_end().replace(char::is_control, " ")
}

pub(super) struct Process {
    job: Job,
    requests: Option<Sender<Request>>,
    messages: Receiver<Result<Message, MalformedLine>>,
    log: Log,
    /// Whether it has answered every request. If so, it is given time to exit by itself.
    idle: bool,
}

impl Process {
    /// Starts the command in the system's shell, in a group of its own so that all of it can be
    /// ended.
    pub(super) fn start(options: &ExecOptions) -> io::Result<Self> {
        let mut command = shell::command(&options.command);
        command.env(MODE_VARIABLE, if options.by_person { "study" } else { "trials" });
        command.envs(options.profile.iter().map(|path| (PROFILE_VARIABLE, path)));
        if let Some(folder) = &options.folder {
            command.current_dir(folder);
        }
        let mut job = Job::start(command)?;
        let (input, output, errors) = job.take_pipes().ok_or(io::ErrorKind::BrokenPipe)?;
        let (requests, pending_requests) = mpsc::channel();
        let (replies, messages) = mpsc::channel();
        let process =
            Self { job, requests: Some(requests), messages, log: Log::default(), idle: false };
        let output_log = process.log.clone();
        let error_log = process.log.clone();
        thread::Builder::new().spawn(move || {
            exchange_messages(input, lines(output), &pending_requests, &replies, &output_log)
        })?;
        thread::Builder::new()
            .spawn(move || lines(errors).for_each(|line| error_log.push(&line)))?;
        Ok(process)
    }

    pub(super) fn ask(&mut self, request: Request) {
        self.idle = false;
        // If the game has gone, `wait` says how.
        if let Some(requests) = &self.requests {
            let _ = requests.send(request);
        }
    }

    /// Waits for the greeting, or for the reply to the last request.
    pub(super) fn wait(
        &mut self,
        limit: Duration,
        stopped: &dyn Fn() -> bool,
    ) -> Result<Message, WaitError> {
        let started = Instant::now();
        let mut exited_at = None;
        loop {
            match self.messages.recv_timeout(POLL_INTERVAL) {
                Ok(message) => {
                    self.idle = message.is_ok();
                    return message.map_err(WaitError::Malformed);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(WaitError::Exited(self.exit_status()));
                }
                Err(RecvTimeoutError::Timeout) if stopped() => return Err(WaitError::Stopped),
                Err(RecvTimeoutError::Timeout) if started.elapsed() > limit => {
                    return Err(WaitError::TimedOut(limit));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            // Something that it started may be holding its output open.
            if let Ok(Some(status)) = self.job.try_wait()
                && exited_at.get_or_insert_with(Instant::now).elapsed() > TIME_TO_EXIT
            {
                return Err(WaitError::Exited(Some(status)));
            }
        }
    }

    /// Returns the last lines that it printed which were not messages.
    pub(super) fn log_tail(&self) -> Vec<String> {
        // The thread that reads its errors may be a moment behind.
        thread::sleep(2 * POLL_INTERVAL);
        self.log.0.lock().iter().cloned().collect()
    }

    /// Closes its input, which tells it to exit.
    pub(super) fn dismiss(&mut self) {
        self.requests = None;
    }

    /// Waits a short while for it to exit, and returns its status if it does.
    fn exit_status(&mut self) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            match self.job.try_wait() {
                Ok(None) if started.elapsed() < TIME_TO_EXIT => {
                    thread::sleep(Duration::from_millis(2))
                }
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.dismiss();
        if self.idle {
            self.exit_status();
        }
    }
}

/// Reads lines, and cuts each one at the protocol's limit.
fn lines(stream: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length =
            stream.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line).ok()?;
        if length == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            stream.skip_until(b'\n').ok()?;
        }
        (length > 0).then_some(line)
    })
}

/// Passes requests to the game and its messages back. This runs on its own thread, so that a game
/// which stops reading or writing blocks nothing else.
fn exchange_messages(
    mut input: ChildStdin,
    mut output: impl Iterator<Item = Vec<u8>>,
    pending_requests: &Receiver<Request>,
    replies: &Sender<Result<Message, MalformedLine>>,
    log: &Log,
) {
    let mut greeted = false;
    while let Some(message) = output.find_map(|line| parse_message(&line, greeted, log)) {
        greeted = true;
        if replies.send(message).is_err() {
            break;
        }
        let Ok(request) = pending_requests.recv() else { break };
        // A game that has died shows as the end of its output.
        let _ = send(&mut input, &request);
    }
    drop(input);
    for line in output {
        log.push(&line);
    }
}

/// Parses a line as a message, or returns `None` and adds it to `log` if it is the game's own
/// logging.
fn parse_message(line: &[u8], greeted: bool, log: &Log) -> Option<Result<Message, MalformedLine>> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    match line.starts_with(b"{").then(|| serde_json::from_slice::<Message>(line)) {
        Some(Ok(message)) if !greeted || message.contains_key("id") => Some(Ok(message)),
        Some(Err(_)) if line.len() >= MAX_LINE_BYTES => Some(Err(MalformedLine::TooLong)),
        Some(Err(cause)) => Some(Err(MalformedLine::NotJson { cause, quote: quote(line) })),
        Some(Ok(_)) | None => {
            log.push(line);
            None
        }
    }
}
