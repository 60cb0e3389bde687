//! Pong in real time.

use glam::{Vec2, vec2};
use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial};

use super::Settings;
use super::bot::Bot;
use super::court::Court;
use super::help::Help;
use super::rules::{BALL_RADIUS, COURT_SIZE, RIVER_LEFT, RIVER_RIGHT, Side};
use crate::live::canvas::{AMBER, CORAL, CYAN, Colour, LIME, NIGHT, SIZE, WHITE};
use crate::live::hud::{self, Readout};
use crate::live::sparks::Sparks;
use crate::live::{Canvas, Cursor, InputState, LiveGame, Pilot, Shape, StartResult};

/// The number of the canvas's pixels in one of the court's.
const ZOOM: f32 = SIZE.x / COURT_SIZE.x as f32;
/// The width of a paddle, in the canvas's pixels.
const PADDLE_WIDTH: f32 = 12.0;
/// How fast the keys move the paddle, in the court's pixels a second.
const KEY_SPEED: f64 = 260.0;
/// A river that delays the ball by no more than this is not drawn.
const MIN_VISIBLE_RIVER_S: f64 = 0.005;
/// The ball's tail is this many of its earlier positions.
const TAIL_LENGTH: u8 = 5;
const TAIL_INTERVAL_S: f64 = 0.012;
const COURT_COLOUR: Colour = Colour::rgb(0x0f2a3a);

struct LivePong {
    court: Court,
    /// This is `None` if a person plays.
    bot: Option<Bot>,
    now_s: f64,
    /// Where the person's pointer was on the canvas in the last frame.
    last_pointer: Vec2,
    /// The middle of the player's paddle, in the court's pixels.
    paddle_y: f64,
    /// How far the player has moved their paddle in all.
    travel_px: f64,
    sparks: Sparks<Vec2>,
}

/// Starts a round in real time.
pub(super) fn start(trial: &Trial, pilot: Pilot, player: &Compensator) -> StartResult {
    let Settings { rules, shadow_trust } = Settings::read(trial)?;
    let help = Help::new(player, &rules);
    Ok(Box::new(LivePong {
        court: Court::new(rules, trial.seed, &help),
        bot: (pilot == Pilot::Simulated).then(|| Bot::new(trial, shadow_trust, &help)),
        now_s: 0.0,
        last_pointer: SIZE / 2.0,
        paddle_y: COURT_SIZE.y / 2.0,
        travel_px: 0.0,
        sparks: Sparks::default(),
    }))
}

/// A paddle's rectangle on the canvas.
struct PaddleRect {
    top_left: Vec2,
    size: Vec2,
}

impl PaddleRect {
    /// Places a paddle whose middle and length are in the court's pixels.
    fn new(side: Side, middle_y: f64, length: f64) -> Self {
        let left = match side {
            Side::Player => ZOOM * (side.paddle_x() - BALL_RADIUS) as f32 - PADDLE_WIDTH,
            Side::Computer => ZOOM * (side.paddle_x() + BALL_RADIUS) as f32,
        };
        let top = ZOOM * (middle_y - length / 2.0) as f32;
        Self { top_left: vec2(left, top), size: vec2(PADDLE_WIDTH, ZOOM * length as f32) }
    }

    fn draw(&self, canvas: &mut Canvas, colour: Colour) {
        canvas.rect(self.top_left, self.size, PADDLE_WIDTH / 2.0, colour);
    }

    /// Outlines the area in which the ball's centre touches the paddle.
    fn draw_hitbox(&self, canvas: &mut Canvas) {
        let margin = Vec2::splat(ZOOM * BALL_RADIUS as f32);
        canvas.outline(self.top_left - margin, self.size + 2.0 * margin, 2.0, LIME);
    }
}

impl LivePong {
    fn ball_on_canvas(&self, time_s: f64) -> Vec2 {
        self.court.flight().position(time_s).as_vec2() * ZOOM
    }

    /// Moves a person's paddle to their pointer if that has moved, and otherwise by their keys.
    fn move_paddle(&mut self, input: &InputState, length_s: f64, help: &Help) {
        let wanted_y = if input.pointer == self.last_pointer {
            self.paddle_y + f64::from(input.direction().y) * KEY_SPEED * length_s
        } else {
            f64::from(input.pointer.y / ZOOM)
        };
        let paddle_y = help.clamp_paddle(wanted_y);
        self.travel_px += (paddle_y - self.paddle_y).abs();
        self.paddle_y = paddle_y;
        self.last_pointer = input.pointer;
    }

    fn draw_shadow(&self, canvas: &mut Canvas, paddle: &PaddleRect, help: &Help) {
        let colour = WHITE.with_opacity(0.4 * help.shadow as f32);
        match &self.bot {
            Some(bot) => {
                let shadow_y = bot.shadow_y(self.now_s);
                PaddleRect::new(Side::Player, shadow_y, help.paddle_px).draw(canvas, colour);
            }
            // Only the client knows where a person's pointer is without delay.
            None => canvas.shapes.push(Shape::Follower {
                x: paddle.top_left.x,
                y: ZOOM * self.paddle_y as f32,
                size: paddle.size.into(),
                key_speed: ZOOM * KEY_SPEED as f32,
                colour,
            }),
        }
    }

    fn draw_ball(&self, canvas: &mut Canvas) {
        let radius = ZOOM * BALL_RADIUS as f32;
        for age in (1..=TAIL_LENGTH).rev().map(f32::from) {
            let centre = self.ball_on_canvas(self.now_s - TAIL_INTERVAL_S * f64::from(age));
            canvas.disc(centre, radius - age, AMBER.with_opacity(0.5 - 0.08 * age));
        }
        canvas.disc(self.ball_on_canvas(self.now_s), radius, WHITE);
    }
}

/// Draws the floor, the centre line and circle, and the river.
fn draw_court(canvas: &mut Canvas, help: &Help) {
    canvas.gradient(0.0, SIZE.y, COURT_COLOUR, NIGHT);
    let centre_line = (0..20_u8).map(|dot| vec2(SIZE.x / 2.0, 16.0 + 32.0 * f32::from(dot)));
    canvas.discs(centre_line, 3.0, WHITE.with_opacity(0.2));
    canvas.ring(SIZE / 2.0, 90.0, 2.0, WHITE.with_opacity(0.12));
    if help.river_s > MIN_VISIBLE_RIVER_S {
        let left = RIVER_LEFT as f32 * ZOOM;
        let right = RIVER_RIGHT as f32 * ZOOM;
        canvas.rect(vec2(left, 0.0), SIZE.with_x(right - left), 0.0, CYAN.with_opacity(0.18));
    }
}

impl LiveGame for LivePong {
    fn advance_to(&mut self, now_s: f64, input: &InputState, player: &Compensator) {
        let now_s = now_s.min(self.court.rules().round_s);
        let help = Help::new(player, self.court.rules());
        let before = self.court.tally();
        if let Some(bot) = &mut self.bot {
            bot.play_to(now_s, &mut self.court, &help);
            self.paddle_y = help.clamp_paddle(bot.paddle_y(now_s));
            self.travel_px = bot.travel_px();
        } else {
            self.move_paddle(input, now_s - self.now_s, &help);
            self.court.advance_to(now_s, &help, |_| self.paddle_y);
        }
        self.now_s = now_s;

        let after = self.court.tally();
        let ball = self.ball_on_canvas(now_s);
        if after.player_misses > before.player_misses
            || after.computer_misses > before.computer_misses
        {
            self.sparks.add(now_s, ball, 70.0, CORAL);
        } else if after.player_returns > before.player_returns {
            self.sparks.add(now_s, ball, 30.0, CYAN);
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let is_over = self.now_s >= self.court.rules().round_s;
        is_over.then(|| super::outcome(&self.court, self.travel_px))
    }

    fn draw(&self, canvas: &mut Canvas, player: &Compensator, hitboxes: bool) {
        let rules = self.court.rules();
        let help = Help::new(player, rules);
        canvas.cursor = Cursor::Hidden;
        draw_court(canvas, &help);

        let paddle = PaddleRect::new(Side::Player, self.paddle_y, help.paddle_px);
        if help.shadow != 0.0 {
            self.draw_shadow(canvas, &paddle, &help);
        }
        paddle.draw(canvas, CYAN);
        if hitboxes {
            paddle.draw_hitbox(canvas);
        }
        let computer_y = self.court.computer_y(self.now_s);
        PaddleRect::new(Side::Computer, computer_y, rules.paddle_px).draw(canvas, CORAL);
        self.draw_ball(canvas);
        self.sparks.draw_flat(canvas, self.now_s);

        let tally = self.court.tally();
        let readouts = [
            Readout::new("your misses", tally.player_misses),
            Readout::time_left(rules.round_s - self.now_s),
            Readout::new("theirs", tally.computer_misses),
        ];
        hud::draw_readouts(canvas, &readouts);
    }

    fn ghost_anchor(&self) -> Option<Vec2> {
        Some(self.ball_on_canvas(self.now_s))
    }

    fn base_value(&self, attribute: &str) -> Option<f64> {
        match attribute {
            "paddle_size" => Some(self.court.rules().paddle_px),
            "ball_speed" => Some(self.court.rules().ball_px_s),
            _ => None,
        }
    }
}
