//! The timing task of Moon et al. (2022): a target comes at a steady beat, shows for a while, and
//! must be pressed within a window.

use lagfair_players::{Person, Presser};

/// One condition of the study.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Condition {
    /// The time from one target to the next, in milliseconds.
    pub period_ms: f64,
    /// The whole width of the window in which a press is a hit, in milliseconds.
    pub window_ms: f64,
    /// How long the target shows before it is due, in milliseconds.
    pub cue_ms: f64,
}

/// Has `person` make a number of `presses` with no added latency, and returns the share that hit.
///
/// `seed` picks the person's random errors.
#[must_use]
pub fn hit_rate(person: &Person, condition: Condition, presses: u32, seed: u32) -> f64 {
    let period_s = condition.period_ms / 1000.0;
    let mut presser = Presser::new(person, 0.0, seed);
    presser.set_cue(condition.cue_ms / 1000.0, Some(period_s));
    let mut hits = 0_u32;
    for number in 1..=presses {
        let due_s = f64::from(number) * period_s;
        let pressed_s = presser.time_press(due_s - period_s, due_s);
        presser.press(pressed_s);
        let error_ms = (pressed_s - due_s).abs() * 1000.0;
        if error_ms <= condition.window_ms / 2.0 {
            hits += 1;
        }
    }
    f64::from(hits) / f64::from(presses)
}
