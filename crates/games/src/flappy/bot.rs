//! Flappy Bird's simulated player.

use std::collections::VecDeque;
use std::sync::Arc;

use lagfair::trial::Trial;
use lagfair_players::{Dice, Presser};

use super::course::{Course, View};
use super::strategy::Strategy;
use crate::simulated_delay::SimulatedDelay;
use crate::trials::SimulatedPlayer;

/// The random stream that picks the player's strategy.
const STRATEGY_STREAM: u32 = 1;
/// Room for this many presses is set aside at the start of a round.
const EXPECTED_PRESSES: usize = 64;

/// Has the player whom `trial` names fly `course` to its end.
///
/// `on_flap` is called after each flap with the flap's time, and may change the course's help.
pub(super) fn play_round(
    course: &mut Course,
    trial: &Trial,
    timing_spread_ms: f64,
    mut on_flap: impl FnMut(f64, &mut Course),
) {
    let mut bot = Bot::new(trial, timing_spread_ms, course);
    let mut delay = SimulatedDelay::for_trial(trial);
    // The course's time runs one reaction time behind the player's. It is what they can react to.
    let reaction_s = bot.presser.reaction_s();
    let mut now_s = 0.0;
    let mut pending_flaps_s = VecDeque::new();
    // Each pass handles whichever comes first: they see an earlier press take effect, and so plan
    // again, or they make the press that they planned.
    while !course.is_over() {
        let press_s = bot.next_press_s(now_s, &course.view());
        let seen_flap_s = pending_flaps_s.pop_front_if(|flap_s| *flap_s + reaction_s <= press_s);
        if let Some(flap_s) = seen_flap_s {
            now_s = flap_s + reaction_s;
            course.advance_to(flap_s);
            course.flap();
            on_flap(flap_s, course);
        } else {
            now_s = press_s;
            course.advance_to(press_s - reaction_s);
            bot.press(press_s);
            pending_flaps_s.push_back(delay.send(press_s));
        }
    }
}

/// A simulated person who has practised the game.
struct Bot {
    presser: Presser,
    strategy: Arc<Strategy>,
    /// The time of every press so far.
    presses_s: Vec<f64>,
}

impl Bot {
    fn new(trial: &Trial, timing_spread_ms: f64, course: &Course) -> Self {
        let player = SimulatedPlayer::for_trial(trial).with_timing_spread(timing_spread_ms);
        let dither = Dice::new(player.seed, STRATEGY_STREAM).between(0.0..1.0);
        Self {
            presser: Presser::new(&player.person, trial.latency_ms / 1000.0, player.seed),
            strategy: Strategy::for_world(course.view().physics, course.clearance_px(), dither),
            presses_s: Vec::with_capacity(EXPECTED_PRESSES),
        }
    }

    fn press(&mut self, time_s: f64) {
        self.presser.press(time_s);
        self.presses_s.push(time_s);
    }

    /// Returns when they will press next, unless they first see something that changes their mind.
    fn next_press_s(&self, now_s: f64, view: &View) -> f64 {
        // They picture the bird's path after the presses whose flaps they have not seen yet.
        let mut trajectory = view.trajectory;
        for &pressed_s in &self.presses_s[view.flaps..] {
            // A flap that should have shown by now, and has not, must be just about to.
            let flap_s = self.presser.believed_effect_s(pressed_s).max(view.time_s);
            trajectory = trajectory.after_flap(view.physics, flap_s);
        }
        let earliest_s = self.presser.earliest_effect_s(now_s).max(trajectory.start_s);
        let wanted_flap_s = self.strategy.next_flap_s(view, trajectory, earliest_s);
        self.presser.time_press(now_s, wanted_flap_s)
    }
}
