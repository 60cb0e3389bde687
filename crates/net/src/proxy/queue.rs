use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use lagfair::link::DelayLine;
use spin_sleep::SpinSleeper;

/// The last stretch before a packet is due, which the system's coarse waits would overshoot.
const FINE_WAIT: Duration = Duration::from_micros(if cfg!(windows) { 17_000 } else { 300 });
/// Of that, how much is spent spinning.
const SPIN_NS: u32 = if cfg!(windows) { 700_000 } else { 300_000 };
/// What a packet costs beyond its bytes, so that empty ones count too.
const OVERHEAD_BYTES: usize = 96;

/// Packets on their way, bounded in bytes, which one thread takes out on time.
pub(super) struct Queue<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
    epoch: Instant,
    limit_bytes: usize,
}

struct State<T> {
    line: DelayLine<(usize, T)>,
    bytes: usize,
    closed: bool,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Queue<T> {
    /// Times count from `epoch`.
    pub(super) fn new(epoch: Instant, limit_bytes: usize) -> Self {
        let state = Mutex::new(State { line: DelayLine::default(), bytes: 0, closed: false });
        Self { state, changed: Condvar::new(), epoch, limit_bytes }
    }

    /// Adds a packet unless the queue is full, and says whether it did.
    pub(super) fn offer(&self, due: Duration, bytes: usize, item: T) -> bool {
        let mut state = lock(&self.state);
        let fits = state.bytes + bytes + OVERHEAD_BYTES <= self.limit_bytes;
        if fits {
            self.add(&mut state, due, bytes, item);
        }
        fits
    }

    /// Adds a packet, and then waits until there is room for more. Returns whether still open.
    pub(super) fn push(&self, due: Duration, bytes: usize, item: T) -> bool {
        let mut state = lock(&self.state);
        self.add(&mut state, due, bytes, item);
        let full = |state: &mut State<T>| state.bytes > self.limit_bytes && !state.closed;
        !self.changed.wait_while(state, full).unwrap_or_else(PoisonError::into_inner).closed
    }

    fn add(&self, state: &mut State<T>, due: Duration, bytes: usize, item: T) {
        if state.line.next_due().is_none_or(|next| due < next) {
            self.changed.notify_all();
        }
        state.bytes += bytes + OVERHEAD_BYTES;
        state.line.push(due, (bytes + OVERHEAD_BYTES, item));
    }

    /// Waits until a packet is due. Gives `None` once closed.
    pub(super) fn take(&self) -> Option<T> {
        let mut state = lock(&self.state);
        while !state.closed {
            let now = self.epoch.elapsed();
            if let Some((bytes, item)) = state.line.pop_due(now) {
                if state.bytes > self.limit_bytes {
                    self.changed.notify_all();
                }
                state.bytes -= bytes;
                return Some(item);
            }
            state = match state.line.next_due().map(|due| due - now) {
                Some(left) if left <= FINE_WAIT => {
                    drop(state);
                    SpinSleeper::new(SPIN_NS).sleep_until(self.epoch + now + left);
                    lock(&self.state)
                }
                Some(left) => {
                    self.changed
                        .wait_timeout(state, left - FINE_WAIT)
                        .unwrap_or_else(PoisonError::into_inner)
                        .0
                }
                None => self.changed.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        None
    }

    pub(super) fn close(&self) {
        lock(&self.state).closed = true;
        self.changed.notify_all();
    }
}
