//! One round of Tanks: a battle, its bots, and the player's help. Trials and live play both use it.

use std::time::Duration;

use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial};

use super::battle::Battle;
use super::bot::BotSettings;
use super::controllers::{Controllers, TankDelay};
use super::orders::{DelayedOrders, Order};
use super::rules::{PLAYER, Rules, TANK_LENGTH, reckoning_ms};
use super::tally;
use crate::live::Pilot;
use crate::simulated_delay::SimulatedDelay;
use crate::trials;

/// A trial's settings.
pub(super) struct Settings {
    pub(super) rules: Rules,
    pub(super) length: Duration,
    /// Bots fire when they expect to miss by less than this many tank lengths.
    pub(super) fire_threshold: f32,
    /// The share of its delay that a bot allows for.
    pub(super) adaptation: f32,
    /// Which orders wait, in a tank that has a delay.
    pub(super) delayed: DelayedOrders,
    /// How far a tank may stray from what the others believe, or 0 if they see it exactly.
    pub(super) report_error_m: f32,
}

/// A battle with its bots.
pub(super) struct TankRound {
    pub(super) rules: Rules,
    pub(super) battle: Battle,
    pub(super) length: Duration,
    pub(super) pilot: Pilot,
    controllers: Controllers,
    /// The latency of the player's tank, if a bot drives it.
    simulated_latency_ms: f64,
}

impl TankRound {
    /// Starts a round with the seed and the latency of `trial`, and the help of `player`.
    pub(super) fn new(
        settings: Settings,
        trial: &Trial,
        pilot: Pilot,
        player: &Compensator,
    ) -> Self {
        let Settings { rules, length, fire_threshold, adaptation, delayed, report_error_m } =
            settings;
        // All bots are alike, so the trial's player only picks the map and the spawn points.
        let battle = Battle::new(&rules, trials::player_seed(trial));
        let tank_length = TANK_LENGTH * rules.tank_size;
        let bots = BotSettings { tank_length, fire_threshold, adaptation };
        let player_delay = match pilot {
            Pilot::Simulated => SimulatedDelay::for_trial(trial),
            Pilot::Person => SimulatedDelay::default(),
        };
        let controllers = Controllers::new(&battle, bots, delayed, report_error_m, player_delay);
        let simulated_latency_ms = trial.latency_ms;
        let mut round = Self { rules, battle, length, pilot, controllers, simulated_latency_ms };
        round.set_help(player);
        round
    }

    /// Applies the help that `player` gets now.
    pub(super) fn set_help(&mut self, player: &Compensator) {
        self.battle.tanks[PLAYER].spec = self.rules.helped_spec(player);
        let bucket_ms = player.strength("bucket_ms");
        let player_delay = match self.pilot {
            Pilot::Simulated => TankDelay {
                latency_ms: self.simulated_latency_ms,
                hold_ms: bucket_ms,
                reckoning_ms: reckoning_ms(player),
            },
            // A person's orders have already spent their latency on the way here.
            Pilot::Person => TankDelay::held(bucket_ms - player.latency_ms().unwrap_or(0.0)),
        };
        self.controllers.set_delays(&self.battle, player_delay, TankDelay::held(bucket_ms));
    }

    /// Plays one tick. If a person gives an order, it replaces that of the player's bot.
    #[inline]
    pub(super) fn tick(&mut self, persons_order: Option<Order>) {
        self.controllers.give_orders(&mut self.battle, persons_order);
        self.battle.advance();
    }

    #[inline]
    pub(super) fn is_over(&self) -> bool {
        self.battle.now >= self.length
    }

    pub(super) fn outcome(&self) -> Outcome {
        let tallies: Vec<_> = self.battle.tanks.iter().map(|tank| tank.tally).collect();
        let mut outcome = tally::outcome(&tallies);
        let reports = self.controllers.reports_sent();
        if reports > 0 {
            let tank_seconds = self.length.as_secs_f64() * tallies.len() as f64;
            outcome = outcome.with("reports_a_second", reports as f64 / tank_seconds);
        }
        outcome
    }
}
