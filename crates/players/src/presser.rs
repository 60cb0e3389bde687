use crate::{Dice, Person, Timing};

const NOISE_STREAM: u32 = u32::MAX - 1;

/// A finger that tries to make presses take effect at chosen moments. Times are in seconds.
///
/// The bot decides *when* a press should land, from what was on screen
/// [`reaction_s`](Self::reaction_s) ago. This says when the finger really goes down.
#[derive(Debug, Clone)]
pub struct Presser {
    timing: Timing,
    interval_s: f64,
    believed_latency_s: f64,
    ready_at_s: f64,
    /// The next press's error. It is drawn once, so that rethinking a press cannot reroll it.
    error_s: f64,
    dice: Dice,
}

impl Presser {
    /// `person`'s finger in the round that `seed` picks.
    pub fn new(person: &Person, latency_s: f64, seed: u32) -> Self {
        let mut dice = Dice::new(seed, NOISE_STREAM);
        Self {
            timing: person.timing,
            interval_s: person.click_interval_s,
            believed_latency_s: person.timing.adaptation * latency_s,
            ready_at_s: f64::MIN,
            error_s: person.timing.spread_s * dice.normal(),
            dice,
        }
    }

    /// How old the newest thing is that the next press can answer.
    pub fn reaction_s(&self) -> f64 {
        self.timing.reaction_s
    }

    /// When they believe that a press at `pressed_at_s` takes effect.
    pub fn believed_effect_s(&self, pressed_at_s: f64) -> f64 {
        pressed_at_s + self.believed_latency_s
    }

    /// The earliest that they believe their next press can take effect.
    pub fn earliest_effect_s(&self, now_s: f64) -> f64 {
        self.believed_effect_s(now_s.max(self.ready_at_s))
    }

    /// When the finger will go down, if at `now_s` they want a press to take effect at `effect_s`.
    pub fn time_press(&self, now_s: f64, effect_s: f64) -> f64 {
        (effect_s - self.believed_latency_s + self.error_s).max(now_s).max(self.ready_at_s)
    }

    /// Records that the finger went down.
    pub fn press(&mut self, at_s: f64) {
        self.ready_at_s = at_s + self.interval_s;
        self.error_s = self.timing.spread_s * self.dice.normal();
    }
}
