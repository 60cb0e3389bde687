use std::collections::VecDeque;
use std::time::Duration;

use crate::Scalable;

/// At higher frame rates than this allows, states are kept further apart.
const MOST_STATES: u32 = 256;

/// The recent past of something, in fixed memory at any frame rate.
#[derive(Debug, Clone)]
pub struct Timeline<T> {
    states: VecDeque<(Duration, T)>,
    length: Duration,
    spacing: Duration,
}

impl<T> Timeline<T> {
    /// Remembers at least `length` back.
    pub fn new(length: Duration) -> Self {
        let states = VecDeque::with_capacity(MOST_STATES as usize + 4);
        Self { states, length, spacing: length / MOST_STATES + Duration::from_nanos(1) }
    }

    /// Adds the state at `now`. A clock that has gone back starts the timeline afresh.
    #[inline]
    pub fn record(&mut self, now: Duration, state: T) {
        if self.states.back().is_some_and(|last| last.0 > now) {
            self.clear();
        }
        if let [.., before, last] =
            [2, 1].map(|back| self.states.get(self.states.len().wrapping_sub(back)))
            && before.zip(last).is_some_and(|(before, last)| last.0 - before.0 < self.spacing)
        {
            self.states.pop_back();
        }
        while self.states.get(1).is_some_and(|second| now - second.0 >= self.length) {
            self.states.pop_front();
        }
        self.states.push_back((now, state));
    }

    /// Forgets the past, as after a respawn or a teleport.
    pub fn clear(&mut self) {
        self.states.clear();
    }

    /// The states to either side of `time`, and how far it lies from the first to the second.
    /// `None` before the earliest. After the latest, both are the latest.
    #[inline]
    pub fn around(&self, time: Duration) -> Option<(&T, &T, f64)> {
        let next = self.states.partition_point(|state| state.0 <= time);
        let (from, before) = self.states.get(next.checked_sub(1)?)?;
        Some(self.states.get(next).map_or((before, before, 0.0), |(to, after)| {
            (before, after, (time - *from).div_duration_f64(*to - *from))
        }))
    }
}

impl<T: Scalable> Timeline<T> {
    /// The value at `time`, on a straight line between the states to either side.
    #[inline]
    pub fn at(&self, time: Duration) -> Option<T> {
        let (before, after, share) = self.around(time)?;
        let (mut value, after) = (before.to_exact(), after.to_exact());
        for (part, end) in value.as_mut().iter_mut().zip(after.as_ref()) {
            *part += (end - *part) * share;
        }
        Some(T::from_exact(value))
    }
}
