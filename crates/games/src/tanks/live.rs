//! Tanks in real time, seen from the player's turret.

use std::time::Duration;

use glam::Vec2;
use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial};

use super::instruments;
use super::orders::Order;
use super::round::TankRound;
use super::rules::{PLAYER, TICK, TURN_RATE, reckoning_ms};
use super::view::{View, team_colour};
use crate::live::hud::{self, Readout};
use crate::live::sparks::Sparks;
use crate::live::{Button, Canvas, InputState, LiveGame, Pilot, StartResult};

/// The default length of a live match. A trial's five minutes would be long for a first try.
const DEFAULT_MATCH_S: f64 = 90.0;
const EXPLOSION_RADIUS_M: f32 = 9.0;

struct LiveTanks {
    round: TankRound,
    /// The present, which is up to a tick later than the battle's own time.
    now: Duration,
    /// Whether there was a click since the last tick. Without this, a short click could be missed.
    clicked: bool,
    /// How fast the player's tank turned in the last tick, in radians a second.
    turn_rate: f32,
    sparks: Sparks<Vec2>,
}

/// Starts a round in real time.
pub(super) fn start(trial: &Trial, pilot: Pilot, player: &Compensator) -> StartResult {
    let mut trial = trial.clone();
    trial.settings.entry("match_s".to_owned()).or_insert(DEFAULT_MATCH_S);
    // Streaming delays all of a person's input, and not only their shots.
    trial.settings.entry("full_latency".to_owned()).or_insert(1.0);
    let settings = super::read_settings(&trial)?;
    Ok(Box::new(LiveTanks {
        round: TankRound::new(settings, &trial, pilot, player),
        now: Duration::ZERO,
        clicked: false,
        turn_rate: 0.0,
        sparks: Sparks::default(),
    }))
}

impl LiveTanks {
    fn view(&self) -> View<'_> {
        let since_tick_s = self.now.saturating_sub(self.round.battle.now).min(TICK).as_secs_f32();
        View::new(&self.round.battle, &self.round.rules, since_tick_s, self.turn_rate)
    }

    /// Plays one tick, and adds an explosion for each tank that dies in it.
    fn tick(&mut self, input: &InputState) {
        let keys = input.direction();
        let fire = std::mem::take(&mut self.clicked) || input.is_held(Button::Fire);
        let order = Order { throttle: -keys.y, turn: keys.x, fire };
        let tanks_before = self.round.battle.tanks.clone();
        self.round.tick((self.round.pilot == Pilot::Person).then_some(order));

        let tanks = &self.round.battle.tanks;
        let turned = tanks_before[PLAYER].pose.heading.perp_dot(tanks[PLAYER].pose.heading);
        self.turn_rate = (turned / TICK.as_secs_f32()).clamp(-TURN_RATE, TURN_RATE);
        let now_s = self.now.as_secs_f64();
        for (before, tank) in tanks_before.iter().zip(tanks) {
            if before.is_alive() && !tank.is_alive() {
                self.sparks.add(
                    now_s,
                    tank.pose.position,
                    EXPLOSION_RADIUS_M,
                    team_colour(tank.team),
                );
            }
        }
    }
}

impl LiveGame for LiveTanks {
    fn advance_to(&mut self, now_s: f64, input: &InputState, player: &Compensator) {
        self.now = Duration::from_secs_f64(now_s);
        self.round.set_help(player);
        while self.round.battle.now + TICK <= self.now && !self.round.is_over() {
            self.tick(input);
        }
    }

    fn fire(&mut self, _: &Compensator) {
        self.clicked = true;
    }

    fn outcome(&self) -> Option<Outcome> {
        self.round.is_over().then(|| self.round.outcome())
    }

    fn draw(&self, canvas: &mut Canvas, player: &Compensator, hitboxes: bool) {
        let battle = &self.round.battle;
        let view = self.view();
        let reckoning_s = (reckoning_ms(player) / 1000.0) as f32;
        view.draw(canvas, reckoning_s, hitboxes);
        self.sparks.draw(canvas, self.now.as_secs_f64(), |position| view.project(position));
        instruments::draw(canvas, battle, view.pose());

        let tally = battle.tanks[PLAYER].tally;
        let readouts = [
            Readout::new("kills", tally.kills),
            Readout::time_left(self.round.length.saturating_sub(self.now).as_secs_f64()),
            Readout::new("deaths", tally.deaths),
        ];
        hud::draw_readouts(canvas, &readouts);
    }

    fn ghost_anchor(&self) -> Option<Vec2> {
        self.view().nearest_enemy_on_canvas()
    }

    fn base_value(&self, attribute: &str) -> Option<f64> {
        let base = self.round.rules.base_spec();
        match attribute {
            "own_size" => Some(base.hit_radius.into()),
            "own_speed" => Some(base.speed.into()),
            "own_shot_speed" => Some(base.shot_speed.into()),
            "own_shot_radius" => Some(base.shot_radius.into()),
            _ => None,
        }
    }
}
