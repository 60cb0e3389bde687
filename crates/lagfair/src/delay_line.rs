use std::collections::VecDeque;
use std::time::Duration;

/// Holds things until they are due. Those due at the same time leave in the order they came.
#[derive(Debug, Clone)]
pub struct DelayLine<T> {
    waiting: VecDeque<(Duration, T)>,
}

impl<T> Default for DelayLine<T> {
    fn default() -> Self {
        Self { waiting: VecDeque::new() }
    }
}

impl<T> DelayLine<T> {
    /// A line that holds this many without allocating.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { waiting: VecDeque::with_capacity(capacity) }
    }

    /// How many are held.
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Holds `item` until `due`.
    pub fn push(&mut self, due: Duration, item: T) {
        if self.waiting.back().is_none_or(|last| last.0 <= due) {
            self.waiting.push_back((due, item));
        } else {
            self.waiting.insert(self.waiting.partition_point(|held| held.0 <= due), (due, item));
        }
    }

    /// When the next item is due.
    pub fn next_due(&self) -> Option<Duration> {
        self.waiting.front().map(|next| next.0)
    }

    /// The next item, if it is due by `now`.
    pub fn pop_due(&mut self, now: Duration) -> Option<T> {
        self.waiting.pop_front_if(|next| next.0 <= now).map(|next| next.1)
    }
}
