//! Records a round's inputs, and whether it was played under the latency that it asked for.

use std::time::Duration;

use lagfair::trial::{Outcome, Trial};
use lagfair_games::live::{Input, Shot};
use lagfair_study::{Choices, Event, Flags, Played};

/// This is ten minutes of a 1000 Hz mouse. Beyond it, only shots are kept.
const MAX_INPUTS: usize = 600_000;

/// The connection counts as frozen while an acknowledgement is this much later than is tolerated.
const MIN_FREEZE_MS: f64 = 200.0;
/// A round is flagged if it was frozen for more than this share of its length.
const MAX_FROZEN_SHARE: f64 = 0.05;
/// A round of any length is flagged if it was frozen for longer than this.
const MAX_FROZEN_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct RoundRecorder {
    /// How far the latency may be from the trial's, in ms.
    tolerance_ms: f64,
    lost_focus: bool,
    events: Vec<Event>,
    /// The round trips that were measured, in ms.
    round_trips_ms: Vec<f64>,
    /// The latency without the condition's own jitter, in ms, at regular intervals.
    base_latencies_ms: Vec<f64>,
    time_played: Duration,
    time_frozen: Duration,
}

impl RoundRecorder {
    pub(super) fn new(tolerance_ms: f64) -> Self {
        Self { tolerance_ms, ..Self::default() }
    }

    pub(super) fn record_lost_focus(&mut self) {
        self.lost_focus = true;
    }

    pub(super) fn record_round_trip(&mut self, round_trip_ms: f64) {
        self.round_trips_ms.push(round_trip_ms);
    }

    pub(super) fn record_base_latency(&mut self, latency_ms: f64) {
        self.base_latencies_ms.push(latency_ms);
    }

    /// Records a tick of play, and how overdue the oldest acknowledgement was then.
    ///
    /// A frozen connection gives no round trips, so their mean would not show it.
    pub(super) fn record_tick(&mut self, time_played: Duration, overdue_ms: f64) {
        if overdue_ms - self.tolerance_ms > MIN_FREEZE_MS {
            self.time_frozen += time_played.saturating_sub(self.time_played);
        }
        self.time_played = time_played;
    }

    /// Records an input, and the shot that it fired if it fired one.
    pub(super) fn record_input(&mut self, time_played: Duration, input: Input, shot: Option<Shot>) {
        let time_ms = time_played.as_secs_f64() * 1000.0;
        if self.events.len() < MAX_INPUTS {
            self.events.push(input_event(time_ms, input));
        }
        if let Some(Shot { impact, target, hit }) = shot {
            let kind = if hit { "hit" } else { "miss" }.to_owned();
            self.events.push(Event { time_ms, kind, at: Some(impact), target: Some(target) });
        }
    }

    /// Returns the finished round as the results store it.
    pub(super) fn finish(self, trial: &Trial, outcome: Outcome, choices: Choices) -> Played {
        let missed = self.was_frozen() || !self.met_latency_of(trial);
        Played {
            outcome,
            achieved_ms: mean(&self.round_trips_ms).unwrap_or(0.0),
            flags: Flags { missed, lost_focus: self.lost_focus },
            choices,
            events: self.events,
        }
    }

    fn was_frozen(&self) -> bool {
        self.time_frozen > self.time_played.mul_f64(MAX_FROZEN_SHARE).min(MAX_FROZEN_TIME)
    }

    fn met_latency_of(&self, trial: &Trial) -> bool {
        // A page that acknowledged no frame cannot have met any latency.
        let Some(measured_ms) = mean(&self.round_trips_ms) else { return false };
        // Under jitter or a trace, the measured mean is meant to differ from the trial's latency.
        let latency_ms = match mean(&self.base_latencies_ms) {
            Some(base_ms) if trial.jitter.is_some() => base_ms,
            _ => measured_ms,
        };
        (latency_ms - trial.latency_ms).abs() <= self.tolerance_ms
    }
}

fn input_event(time_ms: f64, input: Input) -> Event {
    let (kind, at) = match input {
        Input::Point(position) => ("point".to_owned(), Some(position.map(f64::from))),
        Input::Look(movement) => ("look".to_owned(), Some(movement.map(f64::from))),
        Input::Press(button) => (format!("press {button:?}").to_lowercase(), None),
        Input::Release(button) => (format!("release {button:?}").to_lowercase(), None),
    };
    Event { time_ms, kind, at, target: None }
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}
