//! Spectres in real time. The arena is as large as the canvas, so positions need no conversion.

use std::time::Duration;

use glam::{Vec2, vec2};
use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial};

use super::arena::{Arena, Controls};
use super::bot::Bot;
use super::enemy::{Enemy, WAVES};
use super::help::Help;
use super::rules::{BULLET_RADIUS, ROUND_S, SHIP_RADIUS, SHIP_SPEED};
use crate::live::canvas::{AMBER, CORAL, CYAN, Colour, LIME, MINT, NIGHT, SIZE, VIOLET, WHITE};
use crate::live::hud::{self, Readout};
use crate::live::sparks::Sparks;
use crate::live::{Button, Canvas, Cursor, InputState, LiveGame, Pilot, StartResult};
use crate::mouse::TICK_S;
use crate::trials::TIME_TOLERANCE_S;

const WAVE_NAMES: [&str; WAVES.len()] = ["1", "2", "boss"];
const SKY_COLOUR: Colour = Colour::rgb(0x1a1033);
/// The corners of a ship that points along x.
const HULL: [Vec2; 4] = [vec2(16.0, 0.0), vec2(-10.0, 11.0), vec2(-4.0, 0.0), vec2(-10.0, -11.0)];
const SHIELD_BLINKS_PER_SECOND: f64 = 12.0;
/// A shot is drawn as a line that is as long as its travel in this time.
const SHOT_STREAK_S: f32 = 0.02;
/// Steering help is drawn as a line that is as long as its push in this time.
const PUSH_LINE_S: f32 = 0.3;

struct LiveSpectres {
    arena: Arena,
    /// This is `None` if a person plays.
    bot: Option<Bot>,
    controls: Controls,
    /// Whether there was a click since the last step. Without this, a short click could be missed.
    clicked: bool,
    now_s: f64,
    /// The arena's own time. A bot plays only whole ticks, so this can fall short of the present.
    played_s: f64,
    sparks: Sparks<Vec2>,
}

/// What is needed to draw an enemy's explosion once the enemy is gone.
struct EnemyOutline {
    id: u32,
    position: Vec2,
    radius: f32,
}

/// Starts a round in real time.
pub(super) fn start(trial: &Trial, pilot: Pilot, _: &Compensator) -> StartResult {
    Ok(Box::new(LiveSpectres {
        arena: Arena::new(super::read_rules(trial)?, trial.seed),
        bot: (pilot == Pilot::Simulated).then(|| Bot::new(trial)),
        controls: Controls { reticle: SIZE / 2.0, ..Controls::default() },
        clicked: false,
        now_s: 0.0,
        played_s: 0.0,
        sparks: Sparks::default(),
    }))
}

impl LiveSpectres {
    /// Plays one step, and adds sparks where an enemy died or the ship was hit.
    fn step(&mut self, step_s: f64, help: &Help) {
        let outline = |&Enemy { id, position, radius, .. }| EnemyOutline { id, position, radius };
        let enemies_before: Vec<_> = self.arena.enemies.iter().map(outline).collect();
        let health_before = self.arena.tally.health;
        self.arena.advance(Duration::from_secs_f64(step_s), self.controls, help);
        self.played_s += step_s;

        for before in enemies_before {
            if self.arena.enemies.iter().all(|enemy| enemy.id != before.id) {
                self.sparks.add(self.now_s, before.position, 3.0 * before.radius, VIOLET);
            }
        }
        if self.arena.tally.health < health_before {
            self.sparks.add(self.now_s, self.arena.ship, 60.0, CORAL);
        }
    }

    /// Moves a position on from the arena's time to the present, so that motion looks smooth.
    fn extrapolate(&self, position: Vec2, velocity: Vec2) -> Vec2 {
        position + velocity * (self.now_s - self.played_s).min(TICK_S) as f32
    }

    fn ship_position(&self) -> Vec2 {
        let velocity = self.controls.direction.clamp_length_max(1.0) * SHIP_SPEED;
        self.extrapolate(self.arena.ship, velocity)
    }

    fn draw_stars(&self, canvas: &mut Canvas) {
        canvas.gradient(0.0, SIZE.y, SKY_COLOUR, NIGHT);
        // The arbitrary multipliers scatter the stars, and each star drifts down at its own speed.
        let stars = (0..40_u8).map(f32::from).map(|index| {
            let drift = self.now_s as f32 * (12.0 + index);
            vec2(index * 593.3, index * index * 37.7 + drift) % SIZE
        });
        canvas.discs(stars, 1.2, WHITE.with_opacity(0.35));
    }

    fn draw_readouts(&self, canvas: &mut Canvas) {
        let Arena { tally, rules, wave, .. } = &self.arena;
        let readouts = [
            Readout::new("health", format!("{} / {}", tally.health, rules.ship_health)),
            Readout::time_left((ROUND_S - tally.time_s()).into()),
            Readout::new("wave", WAVE_NAMES[*wave]),
        ];
        hud::draw_readouts_at(canvas, SIZE.y - 62.0, &readouts);
    }

    /// Draws an enemy's round head, its rippling hem, its eyes and its health bar.
    fn draw_enemy(&self, canvas: &mut Canvas, enemy: &Enemy) {
        let centre = self.extrapolate(enemy.position, enemy.velocity);
        let radius = enemy.radius;
        let colour = if enemy.is_boss { CORAL } else { VIOLET };
        let twentieth_turn = 0.314;
        let head = (0..=10_u8).map(|corner| Vec2::from_angle(-twentieth_turn * f32::from(corner)));
        let hem = (0..=6_u8).map(f32::from).map(|corner| {
            let ripple = libm::sinf(3.1 * corner + 9.0 * self.now_s as f32);
            vec2(corner / 3.0 - 1.0, 0.85 + 0.2 * ripple)
        });
        canvas.disc(centre, 1.6 * radius, colour.with_opacity(0.12));
        canvas.polygon(head.chain(hem).map(|corner| centre + corner * radius), colour);

        let gaze = (self.arena.ship - centre).normalize_or_zero() * 0.15;
        let eyes = [-0.38, 0.38].map(|x| centre + (vec2(x, -0.15) + gaze) * radius);
        canvas.discs(eyes, 0.2 * radius, NIGHT);

        let health_left = enemy.health as f32 / enemy.full_health as f32;
        let bar_top_left = centre - vec2(radius, radius + 11.0);
        hud::draw_bar(canvas, bar_top_left, vec2(2.0 * radius, 4.0), health_left, WHITE);
    }

    fn draw_shots(&self, canvas: &mut Canvas) {
        for shot in &self.arena.shots {
            let tip = self.extrapolate(shot.position, shot.velocity);
            canvas.line([tip, tip - shot.velocity * SHOT_STREAK_S], 3.0, MINT);
        }
    }

    fn draw_ship(&self, canvas: &mut Canvas) {
        let centre = self.ship_position();
        let aim = (self.controls.reticle - centre).normalize_or(Vec2::NEG_Y);
        let is_shielded = self.arena.shielded_for_s > 0.0;
        let is_dimmed = is_shielded && (self.now_s * SHIELD_BLINKS_PER_SECOND).fract() < 0.5;
        let colour = if is_dimmed { CYAN.with_opacity(0.4) } else { CYAN };
        canvas.polygon(HULL.map(|corner| centre + aim.rotate(corner)), colour);
    }

    fn draw_bullets(&self, canvas: &mut Canvas) {
        let threats = self.arena.bullets.threats();
        let bullets = threats.positions.iter().zip(threats.velocities);
        let centres = bullets
            .map(|(&position, &velocity)| self.extrapolate(position.into(), velocity.into()));
        canvas.discs(centres, BULLET_RADIUS, AMBER);
    }

    fn draw_hitboxes(&self, canvas: &mut Canvas, help: &Help) {
        let ship = self.ship_position();
        canvas.ring(ship, help.ship_radius, 2.0, LIME);
        canvas.line([ship, ship + self.arena.steering_push * PUSH_LINE_S], 3.0, LIME);
        for enemy in &self.arena.enemies {
            let centre = self.extrapolate(enemy.position, enemy.velocity);
            canvas.ring(centre, enemy.radius * help.enemy_hitbox_factor, 2.0, LIME);
        }
    }

    fn draw_reticle(&self, canvas: &mut Canvas) {
        let colour = if self.arena.locked_on.is_some() { MINT } else { WHITE };
        canvas.ring(self.controls.reticle, 10.0, 2.0, colour);
        canvas.disc(self.controls.reticle, 2.0, WHITE);
    }
}

impl LiveGame for LiveSpectres {
    fn advance_to(&mut self, now_s: f64, input: &InputState, player: &Compensator) {
        let help = Help::new(player);
        self.now_s = now_s;
        while self.played_s < now_s - TIME_TOLERANCE_S && !self.arena.is_over() {
            let step_s = TICK_S.min(now_s - self.played_s);
            self.controls = match &mut self.bot {
                // A bot waits for a whole tick, so that it plays just as it does in a trial.
                Some(_) if step_s < TICK_S => break,
                Some(bot) => bot.tick(&self.arena),
                None => Controls {
                    direction: input.direction(),
                    reticle: input.pointer,
                    firing: std::mem::take(&mut self.clicked) || input.is_held(Button::Fire),
                },
            };
            self.step(step_s, &help);
        }
    }

    fn fire(&mut self, _: &Compensator) {
        self.clicked = true;
    }

    fn outcome(&self) -> Option<Outcome> {
        self.arena.is_over().then(|| self.arena.tally.outcome())
    }

    fn draw(&self, canvas: &mut Canvas, player: &Compensator, hitboxes: bool) {
        canvas.cursor = Cursor::Hidden;
        self.draw_stars(canvas);
        // The readouts come early, so that they never hide a bullet.
        self.draw_readouts(canvas);
        for enemy in &self.arena.enemies {
            self.draw_enemy(canvas, enemy);
        }
        self.draw_shots(canvas);
        self.draw_ship(canvas);
        self.draw_bullets(canvas);
        if hitboxes {
            self.draw_hitboxes(canvas, &Help::new(player));
        }
        self.sparks.draw_flat(canvas, self.now_s);
        self.draw_reticle(canvas);
    }

    fn ghost_anchor(&self) -> Option<Vec2> {
        Some(self.ship_position())
    }

    fn base_value(&self, attribute: &str) -> Option<f64> {
        match attribute {
            "ship_hitbox" => Some(SHIP_RADIUS.into()),
            // Enemies differ in size, so this attribute is a multiple of each one's own.
            "enemy_hitbox" => Some(1.0),
            _ => None,
        }
    }
}
