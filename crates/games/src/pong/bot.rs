//! Pong's simulated player.

use std::collections::VecDeque;

use lagfair::trial::Trial;
use lagfair_players::{Glance, Interceptor, ShadowUse};

use super::court::Court;
use super::help::Help;
use super::rules::{COURT_SIZE, Side};
use crate::simulated_delay::SimulatedDelay;
use crate::trials::SimulatedPlayer;

/// A simulated person with a mouse, which moves both the shadow and the delayed paddle.
#[derive(Debug, Clone)]
pub(super) struct Bot {
    interceptor: Interceptor,
    local_delay_s: f64,
    /// How long they must have seen a new flight before they react to it.
    notice_s: f64,
    delay: SimulatedDelay,
    /// The time at which their hand ends its current stroke, and they plan the next.
    next_plan_s: f64,
    pointer_y: f64,
    shadow: Keyframes,
    paddle: Keyframes,
    /// The start time of the last flight whose slope they judged.
    judged_flight_s: Option<f64>,
    /// They take that flight to be this many times as steep as it is.
    slope_factor: f64,
    travel_px: f64,
}

impl Bot {
    /// Creates the player whom `trial` names, who relies on the shadow as much as `help` shows it.
    pub(super) fn new(trial: &Trial, shadow_trust: f64, help: &Help) -> Self {
        let SimulatedPlayer { person, seed } = SimulatedPlayer::for_trial(trial);
        let shadow_use = ShadowUse { reliance: help.shadow, trust: shadow_trust };
        let middle = COURT_SIZE.y / 2.0;
        Self {
            interceptor: Interceptor::new(&person, trial.latency_ms / 1000.0, shadow_use, seed),
            local_delay_s: person.aiming.local_delay_s,
            notice_s: person.timing.reaction_s - person.aiming.perception_s,
            delay: SimulatedDelay::for_trial(trial),
            next_plan_s: person.aiming.perception_s,
            pointer_y: middle,
            shadow: Keyframes::resting_at(middle),
            paddle: Keyframes::resting_at(middle),
            judged_flight_s: None,
            slope_factor: 1.0,
            travel_px: 0.0,
        }
    }

    /// Returns the middle of the paddle. `time_s` must be the time last played to.
    pub(super) fn paddle_y(&self, time_s: f64) -> f64 {
        self.paddle.y_at(time_s)
    }

    /// Returns the middle of the shadow. `time_s` must be the time last played to.
    pub(super) fn shadow_y(&self, time_s: f64) -> f64 {
        self.shadow.y_at(time_s)
    }

    /// Returns how far the pointer has moved in all.
    pub(super) fn travel_px(&self) -> f64 {
        self.travel_px
    }

    /// Plays on `court` until `time_s`.
    pub(super) fn play_to(&mut self, time_s: f64, court: &mut Court, help: &Help) {
        // People see late, so the court's time runs behind the hand's. It is what they can see.
        while self.next_plan_s - self.interceptor.perception_s() <= time_s {
            let seen_s = self.next_plan_s - self.interceptor.perception_s();
            court.advance_to(seen_s, help, |at_s| self.paddle.advance_to(at_s));
            let glance = self.look_at_court(seen_s, court, help);
            let stroke = self.interceptor.plan(glance);

            let pointer_y = help.clamp_paddle(self.pointer_y + stroke.travel);
            self.travel_px += (pointer_y - self.pointer_y).abs();
            self.pointer_y = pointer_y;
            self.next_plan_s += stroke.length_s;

            // The shadow has only the local delay, and the paddle has the latency too.
            let shown_s = self.next_plan_s + self.local_delay_s;
            self.shadow.push(shown_s, pointer_y);
            self.paddle.push(self.delay.send(shown_s), pointer_y);
        }
        court.advance_to(time_s, help, |at_s| self.paddle.advance_to(at_s));
    }

    /// Returns what they make of the court as it was at `seen_s`.
    #[inline]
    fn look_at_court(&mut self, seen_s: f64, court: &Court, help: &Help) -> Glance {
        let flight = court.flight();
        let paddle = self.paddle.advance_to(seen_s);
        let shadow = self.shadow.advance_to(seen_s);
        let sees_ball_coming =
            flight.ends_at_paddle(Side::Player) && seen_s - flight.start_s >= self.notice_s;
        if !sees_ball_coming {
            // Between balls they drift back to the middle, in about the time that a ball takes.
            let time_left_s = COURT_SIZE.x / flight.velocity.x.abs();
            return Glance { paddle, shadow, goal: COURT_SIZE.y / 2.0, time_left_s };
        }
        if self.judged_flight_s != Some(flight.start_s) {
            self.judged_flight_s = Some(flight.start_s);
            self.slope_factor = self.interceptor.misjudge(1.0);
        }
        let goal = help.clamp_paddle(flight.predict_end_y(seen_s, self.slope_factor));
        Glance { paddle, shadow, goal, time_left_s: flight.end_s - seen_s }
    }
}

/// A y coordinate that moves at a steady speed from each keyframe to the next. It is never empty.
#[derive(Debug, Clone)]
struct Keyframes(VecDeque<Keyframe>);

#[derive(Debug, Clone, Copy)]
struct Keyframe {
    time_s: f64,
    y: f64,
}

impl Keyframes {
    /// Starts with one keyframe in the distant past.
    fn resting_at(y: f64) -> Self {
        Self([Keyframe { time_s: f64::MIN, y }].into())
    }

    fn push(&mut self, time_s: f64, y: f64) {
        self.0.push_back(Keyframe { time_s, y });
    }

    /// Returns the coordinate at `time_s`, and drops the keyframes that only earlier times need.
    #[inline]
    fn advance_to(&mut self, time_s: f64) -> f64 {
        while self.0.get(1).is_some_and(|next| next.time_s <= time_s) {
            self.0.pop_front();
        }
        self.y_at(time_s)
    }

    #[inline]
    fn y_at(&self, time_s: f64) -> f64 {
        let index = self.0.iter().skip(1).take_while(|next| next.time_s <= time_s).count();
        let from = self.0[index];
        match self.0.get(index + 1) {
            Some(to) => to.y + (from.y - to.y) * (to.time_s - time_s) / (to.time_s - from.time_s),
            None => from.y,
        }
    }
}
