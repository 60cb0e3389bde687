//! The aim trainer's simulated player.

use glam::DVec2;
use lagfair::trial::Trial;
use lagfair_players::{Aimer, Sight, Target};

use super::help::Help;
use super::range::ShootingRange;
use crate::mouse::{DelayedMouse, TICK_S};
use crate::trials::SimulatedPlayer;

/// The length of the unscored play before a round, in which people learn how soon they can fire.
const WARM_UP_S: f64 = 15.0;

/// A simulated person with a delayed mouse.
pub(super) struct Bot {
    aimer: Aimer,
    mouse: DelayedMouse,
    /// Half the target's drawn width. Like a person, the bot cannot see the hitbox.
    visible_radius: f64,
}

/// A shot that the bot fired.
#[derive(Clone, Copy)]
pub(super) struct BotShot {
    /// Where the target was at the start of the shot's tick.
    pub(super) target: DVec2,
    pub(super) hit: bool,
}

impl Bot {
    /// Creates a bot with the latency and jitter of `trial`, and lets it practise on `range`.
    pub(super) fn warmed_up(
        player: SimulatedPlayer,
        trial: &Trial,
        range: &mut ShootingRange,
        help: &Help,
    ) -> Self {
        let SimulatedPlayer { mut person, seed } = player;
        let rules = range.rules();
        person.click_interval_s = person.click_interval_s.max(rules.fire_interval_s);
        let aimer = Aimer::new(&person, trial.latency_ms / 1000.0, TICK_S, seed);
        let mut bot = Self {
            aimer: aimer.with_rewind(help.rewind.as_secs_f64()),
            mouse: DelayedMouse::for_trial(trial, person.aiming.local_delay_s),
            visible_radius: rules.target_size_m / 2.0,
        };
        bot.play(WARM_UP_S, range, help, &mut |_| {});
        bot
    }

    /// Plays for the whole number of ticks nearest to `length_s`, and reports each shot.
    ///
    /// `on_shot` is not generic, so that there is only one copy of this loop. The compiler then
    /// inlines the aimer and the range into it.
    pub(super) fn play(
        &mut self,
        length_s: f64,
        range: &mut ShootingRange,
        help: &Help,
        on_shot: &mut dyn FnMut(BotShot),
    ) {
        let ticks = (length_s / TICK_S).round() as u32;
        for _ in 0..ticks {
            let position = range.target();
            let target = Target {
                id: range.targets_hit(),
                position: position.into(),
                radius: self.visible_radius,
            };
            let sight = Sight { cursor: range.crosshair().into(), target: Some(target) };
            let action = self.aimer.step(sight);
            for segment in self.mouse.tick(action) {
                if segment.fire
                    && let Some(hit) = range.fire(help)
                {
                    self.aimer.learn(hit);
                    on_shot(BotShot { target: position, hit });
                }
                range.advance(segment.length_s, segment.travel, help);
            }
        }
    }
}
