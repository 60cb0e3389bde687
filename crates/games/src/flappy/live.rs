//! Flappy Bird in real time. The original's tall screen is drawn in the middle of the canvas.

use glam::{Vec2, vec2};
use lagfair::Compensator;
use lagfair::trial::{Outcome, Trial};

use super::GREETING;
use super::course::{
    BIRD_HEIGHT, BIRD_LEFT, BIRD_WIDTH, Course, GROUND_Y, PIPE_SPEED, PIPE_WIDTH, Pipe,
    SCREEN_WIDTH,
};
use super::flight::{FLAP_SPEED, GRAVITY};
use super::help::{GAP, Help};
use super::replay::Replay;
use crate::live::canvas::{AMBER, CORAL, Colour, LIME, NIGHT, SIZE, WHITE};
use crate::live::hud::{self, Readout};
use crate::live::{Canvas, InputState, LiveGame, Pilot, StartResult};
use crate::trials;

const SCREEN_HEIGHT: f32 = 512.0;
/// The number of the canvas's pixels in one of the original's.
const ZOOM: f32 = SIZE.y / SCREEN_HEIGHT;
/// The width of the canvas on each side of the original's screen.
const MARGIN: f32 = (SIZE.x - ZOOM * SCREEN_WIDTH as f32) / 2.0;
const BIRD_SIZE: Vec2 = Vec2::new(BIRD_WIDTH as f32 * ZOOM, BIRD_HEIGHT as f32 * ZOOM);
const HORIZON_Y: f32 = ZOOM * GROUND_Y as f32;
/// An upper pipe starts above the screen, so that its round corners do not show.
const PIPE_TOP_Y: f64 = -20.0;

const SKY_COLOUR: Colour = Colour::rgb(0x2b3a82);
const DUSK_COLOUR: Colour = Colour::rgb(0xf7a072);
const SUN_COLOUR: Colour = Colour::rgb(0xffe3b0);
const FAR_HILLS_COLOUR: Colour = Colour::rgb(0x8a5f8f);
const NEAR_HILLS_COLOUR: Colour = Colour::rgb(0x4d4079);
const GROUND_COLOUR: Colour = Colour::rgb(0x2d2648);
const PIPE_COLOUR: Colour = Colour::rgb(0x1f8f7a);
const WING_COLOUR: Colour = Colour::rgb(0xd9822b);

struct LiveFlappy {
    course: Course,
    /// A simulated player's flaps, or `None` if a person plays.
    replay: Option<Replay>,
    /// The last pipe that the bird left behind. The course forgets it while it is still in view.
    passed_pipe: Option<Pipe>,
}

/// Starts a round in real time.
pub(super) fn start(trial: &Trial, pilot: Pilot, player: &Compensator) -> StartResult {
    let [timing_spread_ms] = trials::read_settings(&GREETING, trial)?;
    let help = Help::new(player);
    let course = Course::new(trial.seed, help);
    let replay = (pilot == Pilot::Simulated)
        .then(|| Replay::new(course.clone(), trial, timing_spread_ms, help));
    Ok(Box::new(LiveFlappy { course, replay, passed_pipe: None }))
}

/// Converts a position on the original's screen.
fn to_canvas(x: f64, y: f64) -> Vec2 {
    vec2(MARGIN + ZOOM * x as f32, ZOOM * y as f32)
}

impl LiveFlappy {
    /// Returns the bird's centre on the canvas, `ahead_s` from now if it does not flap.
    fn bird_centre(&self, ahead_s: f64) -> Vec2 {
        let view = self.course.view();
        let y = view.trajectory.y(view.physics, view.time_s + ahead_s);
        to_canvas(BIRD_LEFT, y) + BIRD_SIZE / 2.0
    }

    fn draw_landscape(&self, canvas: &mut Canvas) {
        let scroll_px = (self.course.view().time_s * PIPE_SPEED) as f32 * ZOOM;
        canvas.gradient(0.0, HORIZON_Y, SKY_COLOUR, DUSK_COLOUR);
        canvas.disc(vec2(580.0, 330.0), 46.0, SUN_COLOUR);
        // Things that are further away scroll more slowly.
        draw_hills(canvas, 0.1 * scroll_px, 130.0, FAR_HILLS_COLOUR);
        draw_hills(canvas, 0.3 * scroll_px, 70.0, NEAR_HILLS_COLOUR);
        canvas.gradient(HORIZON_Y, SIZE.y, GROUND_COLOUR, NIGHT);
        let spacing = 40.0;
        let pebbles = (0..26_u8)
            .map(|index| vec2(spacing * f32::from(index) - scroll_px % spacing, HORIZON_Y + 16.0));
        canvas.discs(pebbles, 3.0, DUSK_COLOUR.with_opacity(0.5));
    }

    fn draw_pipe(&self, canvas: &mut Canvas, pipe: &Pipe, hitboxes: bool) {
        let arrives_in_s = pipe.enter_s - self.course.view().time_s;
        let left = BIRD_LEFT + BIRD_WIDTH + arrives_in_s * PIPE_SPEED;
        let upper = PIPE_TOP_Y..pipe.highest_y;
        let lower = pipe.lowest_y + BIRD_HEIGHT..GROUND_Y;
        for extent in [upper, lower] {
            let top_left = to_canvas(left, extent.start);
            let size = ZOOM * vec2(PIPE_WIDTH as f32, (extent.end - extent.start).max(0.0) as f32);
            canvas.rect(top_left, size, 5.0, PIPE_COLOUR);
            let highlight = top_left + vec2(8.0, 0.0);
            canvas.rect(highlight, size.with_x(11.0), 0.0, WHITE.with_opacity(0.18));
            if hitboxes {
                canvas.outline(top_left, size, 2.0, LIME);
            }
        }
    }

    fn draw_bird(&self, canvas: &mut Canvas) {
        let view = self.course.view();
        let centre = self.bird_centre(0.0);
        // The bird points the way it is going, and its wing lifts after each flap.
        let sink_px = self.bird_centre(0.01).y - centre.y;
        let rotation = Vec2::from_angle((sink_px / 7.0).clamp(-0.45, 0.6));
        let since_flap_s = (view.time_s - view.trajectory.start_s) as f32;
        let wing_lift = (60.0 * since_flap_s).min(20.0);

        let on_bird = |offset: Vec2| centre + rotation.rotate(offset);
        let beak = [vec2(15.0, -3.0), vec2(28.0, 2.0), vec2(15.0, 7.0)];
        let sixteenth_turn = 0.393;
        let body = (0..16_u8)
            .map(|corner| Vec2::from_angle(sixteenth_turn * f32::from(corner)) * BIRD_SIZE / 2.0);
        let wing = [vec2(-14.0, 1.0), vec2(3.0, 1.0), vec2(-13.0, 11.0 - wing_lift)];
        let eye = vec2(9.0, -5.0);
        let pupil = vec2(11.0, -5.0);
        canvas.polygon(beak.map(on_bird), CORAL);
        canvas.polygon(body.map(on_bird), AMBER);
        canvas.polygon(wing.map(on_bird), WING_COLOUR);
        canvas.disc(on_bird(eye), 5.0, WHITE);
        canvas.disc(on_bird(pupil), 2.3, NIGHT);
    }
}

/// Draws a range of hills, whose outline is the sum of two sine waves.
fn draw_hills(canvas: &mut Canvas, scroll_px: f32, height: f32, colour: Colour) {
    let spacing = 20.0;
    let outline = (0..=49_u8).map(|index| {
        let x = spacing * f32::from(index) - scroll_px % spacing;
        let phase = (x + scroll_px + height) / height;
        let share = 0.7 + 0.25 * libm::sinf(phase) + 0.12 * libm::sinf(2.7 * phase);
        vec2(x, HORIZON_Y - height * share)
    });
    let base = [vec2(SIZE.x, HORIZON_Y), vec2(0.0, HORIZON_Y)];
    canvas.polygon(outline.chain(base), colour);
}

impl LiveGame for LiveFlappy {
    fn advance_to(&mut self, now_s: f64, _: &InputState, player: &Compensator) {
        let nearest_pipe = self.course.view().pipes.first().copied();
        let help = Help::new(player);
        match &mut self.replay {
            Some(replay) => {
                while let Some(flap_s) = replay.take_due_flap(now_s, help) {
                    self.course.advance_to(flap_s);
                    self.course.flap();
                    self.course.set_help(help);
                }
            }
            // The gaps can change at once, but gravity must wait for the person's next flap.
            None => self.course.set_gap(help.gap),
        }
        self.course.advance_to(now_s);
        if nearest_pipe.is_some_and(|pipe| pipe.leave_s <= self.course.view().time_s) {
            self.passed_pipe = nearest_pipe;
        }
    }

    fn fire(&mut self, player: &Compensator) {
        self.course.flap();
        self.course.set_help(Help::new(player));
    }

    fn outcome(&self) -> Option<Outcome> {
        self.course.is_over().then(|| super::outcome(&self.course))
    }

    fn draw(&self, canvas: &mut Canvas, _: &Compensator, hitboxes: bool) {
        self.draw_landscape(canvas);
        for pipe in self.passed_pipe.iter().chain(self.course.view().pipes) {
            self.draw_pipe(canvas, pipe, hitboxes);
        }
        self.draw_bird(canvas);
        if hitboxes {
            canvas.outline(self.bird_centre(0.0) - BIRD_SIZE / 2.0, BIRD_SIZE, 2.0, LIME);
        }
        // The margins are covered, since seeing further ahead would make it another game.
        for left in [0.0, SIZE.x - MARGIN] {
            canvas.rect(vec2(left, 0.0), SIZE.with_x(MARGIN), 0.0, NIGHT);
        }
        hud::draw_readouts(canvas, &[Readout::new("pipes", self.course.score())]);
    }

    fn ghost_anchor(&self) -> Option<Vec2> {
        Some(self.bird_centre(0.0))
    }

    fn base_value(&self, attribute: &str) -> Option<f64> {
        match attribute {
            "gravity" => Some(GRAVITY),
            "flap" => Some(FLAP_SPEED),
            "gap" => Some(GAP),
            _ => None,
        }
    }
}
