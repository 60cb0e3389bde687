//! The aim trainer in real time.

use glam::{DVec2, Vec2};
use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial};

use super::ShotTally;
use super::bot::Bot;
use super::help::Help;
use super::range::ShootingRange;
use super::view::{self, View};
use crate::live::canvas::{CORAL, MINT};
use crate::live::hud::{self, Readout};
use crate::live::sparks::Sparks;
use crate::live::{Canvas, Cursor, InputState, LiveGame, Pilot, Shot, StartResult};
use crate::mouse::TICK_S;
use crate::reference::Unit;
use crate::trials::{SimulatedPlayer, TIME_TOLERANCE_S};

/// The mouse's sensitivity.
const RADIANS_PER_COUNT: f64 = 0.0012;
/// An arrow key turns the view as fast as a mouse that moves by this many counts a second.
const KEY_COUNTS_PER_SECOND: f32 = 400.0;
/// The furthest that the view turns to each side, and up or down, in radians.
const MAX_TURN: DVec2 = DVec2::new(1.2, 0.9);
/// How long the muzzle flash and the recoil last.
const FLASH_S: f64 = 0.09;

struct LiveAim {
    range: ShootingRange,
    help: Help,
    /// This is `None` if a person plays.
    bot: Option<Bot>,
    now_s: f64,
    last_tick: BotTick,
    tally: ShotTally,
    last_fired_s: f64,
    /// The person's latest shot, until the caller takes it.
    last_shot: Option<Shot>,
    sparks: Sparks<DVec2>,
}

/// The bot's latest tick. It ends a little after the present, so frames are interpolated within it.
struct BotTick {
    end_s: f64,
    crosshair_at_start: DVec2,
    target_at_start: DVec2,
}

impl BotTick {
    /// Describes a tick that is about to be played on `range`.
    fn new(range: &ShootingRange, end_s: f64) -> Self {
        Self { end_s, crosshair_at_start: range.crosshair(), target_at_start: range.target() }
    }
}

/// Starts a round in real time.
pub(super) fn start(trial: &Trial, pilot: Pilot, player: &Compensator) -> StartResult {
    let rules = super::read_rules(trial)?;
    let mut range = ShootingRange::new(rules, trial.seed);
    let help = Help::new(player, &rules);
    let bot = (pilot == Pilot::Simulated)
        .then(|| Bot::warmed_up(SimulatedPlayer::for_trial(trial), trial, &mut range, &help));
    Ok(Box::new(LiveAim {
        last_tick: BotTick::new(&range, 0.0),
        range,
        help,
        bot,
        now_s: 0.0,
        tally: ShotTally::default(),
        last_fired_s: f64::NEG_INFINITY,
        last_shot: None,
        sparks: Sparks::default(),
    }))
}

impl LiveAim {
    /// Plays whole ticks of the bot until they cover the present.
    fn play_bot(&mut self) {
        while let Some(bot) = &mut self.bot
            && self.last_tick.end_s < self.now_s - TIME_TOLERANCE_S
        {
            self.last_tick = BotTick::new(&self.range, self.last_tick.end_s + TICK_S);
            let mut fired = None;
            bot.play(TICK_S, &mut self.range, &self.help, &mut |shot| fired = Some(shot));
            if let Some(shot) = fired {
                self.record_shot(shot.target, shot.hit);
            }
        }
    }

    /// Counts a shot, and marks the target that it hit or the place where it missed.
    fn record_shot(&mut self, target: DVec2, hit: bool) {
        self.tally.add(hit);
        self.last_fired_s = self.now_s;
        if hit {
            let radius_m = 1.6 * self.range.rules().target_size_m as f32;
            self.sparks.add(self.now_s, target, radius_m, MINT);
        } else {
            self.sparks.add(self.now_s, self.range.crosshair(), 0.3, CORAL);
        }
    }

    /// Returns what the player sees at present.
    fn view(&self) -> View {
        let tick = &self.last_tick;
        let share_unplayed = ((tick.end_s - self.now_s) / TICK_S).max(0.0);
        let crosshair = self.range.crosshair().lerp(tick.crosshair_at_start, share_unplayed);
        // A new target must not be seen to slide from where the old one was.
        let may_have_respawned = self.last_fired_s >= tick.end_s - TICK_S;
        let target = if may_have_respawned {
            self.range.target()
        } else {
            self.range.target().lerp(tick.target_at_start, share_unplayed)
        };
        View::new(self.range.rules().distance_m, crosshair, target)
    }
}

impl LiveGame for LiveAim {
    fn advance_to(&mut self, now_s: f64, input: &InputState, player: &Compensator) {
        let now_s = now_s.min(self.range.rules().round_s);
        let length_s = now_s - self.now_s;
        self.now_s = now_s;
        self.help = Help::new(player, self.range.rules());
        if self.bot.is_some() {
            self.play_bot();
        } else {
            self.range.advance(length_s, DVec2::ZERO, &self.help);
            self.look(input.direction() * (KEY_COUNTS_PER_SECOND * length_s as f32));
        }
    }

    fn fire(&mut self, _: &Compensator) {
        let target = self.range.target();
        if let Some(hit) = self.range.fire(&self.help) {
            self.record_shot(target, hit);
            let impact = self.range.crosshair().into();
            self.last_shot = Some(Shot { impact, target: target.into(), hit });
        }
    }

    fn take_shot(&mut self) -> Option<Shot> {
        self.last_shot.take()
    }

    fn look(&mut self, counts: Vec2) {
        // A mouse turns the view by an angle, but the rules move a point on the wall.
        let distance_m = self.range.rules().distance_m;
        let from = self.range.crosshair();
        let yaw = libm::atan2(from.x, distance_m);
        let pitch = libm::atan2(from.y, libm::hypot(from.x, distance_m));
        let turn = counts.as_dvec2() * RADIANS_PER_COUNT;
        let angles = (DVec2::new(yaw, pitch) + turn).clamp(-MAX_TURN, MAX_TURN);
        let x = distance_m * libm::tan(angles.x);
        let y = libm::hypot(x, distance_m) * libm::tan(angles.y);
        self.range.advance(0.0, DVec2::new(x, y) - from, &self.help);
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.now_s >= self.range.rules().round_s).then(|| self.tally.outcome())
    }

    fn draw(&self, canvas: &mut Canvas, player: &Compensator, hitboxes: bool) {
        let rules = self.range.rules();
        let view = self.view();
        canvas.cursor = Cursor::Locked;
        view.draw_room(canvas);
        view.draw_target(canvas, rules.target_size_m);
        if hitboxes {
            view.draw_hitbox(canvas, Help::new(player, rules).hitbox_m);
        }
        self.sparks.draw(canvas, self.now_s, |position| view.project(position));
        let recoil = (1.0 - (self.now_s - self.last_fired_s) / FLASH_S).max(0.0) as f32;
        view::draw_weapon(canvas, recoil);
        view::draw_crosshair(canvas);
        let readouts = [
            Readout::new("hits", self.tally.hits),
            Readout::time_left(rules.round_s - self.now_s),
            Readout::new("accuracy", Unit::Share.format(self.tally.accuracy())),
        ];
        hud::draw_readouts(canvas, &readouts);
    }

    fn ghost_anchor(&self) -> Option<Vec2> {
        // A shot may have replaced the target, so the trail starts again after each one.
        if self.now_s - self.last_fired_s <= FLASH_S {
            return None;
        }
        self.view().target_on_canvas()
    }

    fn base_value(&self, attribute: &str) -> Option<f64> {
        (attribute == "hitbox").then_some(self.range.rules().target_size_m)
    }
}
