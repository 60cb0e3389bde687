//! The pipes, and how the bird scores and crashes.
//!
//! The measurements are those of FlapPyBird, the version that the paper altered. They are in its
//! pixels, with y pointing down.

use std::ops::Range;

use lagfair_players::Dice;

use super::flight::{Physics, Trajectory};
use super::help::{GAP, Help};
use crate::trials::GAME_STREAM;

pub(super) const SCREEN_WIDTH: f64 = 288.0;
pub(super) const GROUND_Y: f64 = 404.48;
pub(super) const BIRD_LEFT: f64 = 57.0;
pub(super) const BIRD_WIDTH: f64 = 34.0;
pub(super) const BIRD_HEIGHT: f64 = 24.0;
const START_Y: f64 = 244.0;
const FIRST_PIPE_LEFT: f64 = SCREEN_WIDTH + 200.0;
pub(super) const PIPE_WIDTH: f64 = 52.0;
/// How fast the pipes move toward the bird, in pixels a second.
pub(super) const PIPE_SPEED: f64 = 120.0;
/// The highest and the lowest that the top edge of an unscaled gap can lie.
const GAP_TOPS: Range<f64> = 80.0..221.0;
/// The furthest that a gap can lie above or below the one before it.
pub(super) const MAX_GAP_SHIFT: f64 = GAP_TOPS.end - GAP_TOPS.start;
/// The range of distances from one pipe to the next.
const SPACINGS: Range<f64> = 144.0..152.0;
pub(super) const MIN_SPACING_S: f64 = SPACINGS.start / PIPE_SPEED;
/// The time for which the bird is between the lips of a pipe.
pub(super) const CROSSING_S: f64 = (BIRD_WIDTH + PIPE_WIDTH) / PIPE_SPEED;
/// A pipe comes on screen this long before the bird reaches it.
const IN_VIEW_S: f64 = (SCREEN_WIDTH - BIRD_LEFT - BIRD_WIDTH) / PIPE_SPEED;
/// The lowest that the bird's top edge can go.
const LOWEST_Y: f64 = GROUND_Y - BIRD_HEIGHT;
/// The score that ends a round.
pub(super) const MAX_SCORE: u32 = 100;

/// A pair of pipes, as the times and heights between which the bird's top edge must pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Pipe {
    /// The time at which the bird's front reaches the pipes.
    pub(super) enter_s: f64,
    /// The time at which the bird's back has passed them.
    pub(super) leave_s: f64,
    pub(super) highest_y: f64,
    pub(super) lowest_y: f64,
    /// The height of the middle of the gap, from which a scaled gap grows.
    gap_middle: f64,
}

/// What is on screen at one moment.
#[derive(Debug, Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) time_s: f64,
    pub(super) physics: &'a Physics,
    pub(super) trajectory: Trajectory,
    /// The number of flaps so far.
    pub(super) flaps: usize,
    /// The pipes on screen that the bird has not left behind, nearest first.
    pub(super) pipes: &'a [Pipe],
}

/// One round: a bird and the pipes ahead of it.
#[derive(Debug, Clone)]
pub(super) struct Course {
    physics: Physics,
    gap: f64,
    now_s: f64,
    trajectory: Trajectory,
    /// The next pipes that the bird has not left behind.
    pipes: [Pipe; 3],
    pipes_left_behind: u32,
    score: u32,
    flaps: usize,
    crashed: bool,
    dice: Dice,
}

impl Course {
    /// Creates a course that starts with this `help`. `seed` picks where the pipes and gaps lie.
    pub(super) fn new(seed: u32, help: Help) -> Self {
        let mut dice = Dice::new(seed, GAME_STREAM);
        let Help { physics, gap } = help;
        let mut next_enter_s = (FIRST_PIPE_LEFT - BIRD_LEFT - BIRD_WIDTH) / PIPE_SPEED;
        let pipes = std::array::from_fn(|_| {
            let pipe = Pipe::new(next_enter_s, gap, &mut dice);
            next_enter_s += random_spacing_s(&mut dice);
            pipe
        });
        let trajectory = Trajectory { start_s: 0.0, start_y: START_Y };
        Self {
            physics,
            gap,
            now_s: 0.0,
            trajectory,
            pipes,
            pipes_left_behind: 0,
            score: 0,
            flaps: 0,
            crashed: false,
            dice,
        }
    }

    /// Returns how far the bird can move up and down within a gap.
    pub(super) fn clearance_px(&self) -> f64 {
        self.gap - BIRD_HEIGHT
    }

    /// Returns the number of pipes whose middle the bird has passed.
    pub(super) fn score(&self) -> u32 {
        self.score
    }

    /// Returns how often the bird has flapped.
    pub(super) fn flaps(&self) -> usize {
        self.flaps
    }

    /// Returns whether the bird has crashed or passed the last pipe.
    pub(super) fn is_over(&self) -> bool {
        self.crashed || self.score == MAX_SCORE
    }

    /// Flaps at the time last advanced to.
    pub(super) fn flap(&mut self) {
        if !self.is_over() {
            self.trajectory = self.trajectory.after_flap(&self.physics, self.now_s);
            self.flaps += 1;
        }
    }

    /// Changes the help if the bird has just flapped, and otherwise does nothing. If gravity
    /// changed at any other moment, the bird would jump to another path.
    pub(super) fn set_help(&mut self, help: Help) {
        if self.trajectory.start_s == self.now_s {
            self.physics = help.physics;
            self.set_gap(help.gap);
        }
    }

    /// Gives every pipe ahead this gap. The pipe that the bird is in may widen, but never closes on
    /// it.
    pub(super) fn set_gap(&mut self, gap: f64) {
        self.gap = gap;
        for pipe in &mut self.pipes {
            let resized = pipe.with_gap(gap);
            let is_ahead = pipe.enter_s > self.now_s;
            let widens = resized.highest_y < pipe.highest_y;
            if is_ahead || widens {
                *pipe = resized;
            }
        }
    }

    /// Flies on until `time_s` after the start, or until the round ends.
    pub(super) fn advance_to(&mut self, time_s: f64) {
        while self.now_s < time_s && !self.is_over() {
            let pipe = self.pipes[0];
            let is_past_middle = self.score > self.pipes_left_behind;
            let next_event_s =
                if is_past_middle { pipe.leave_s } else { pipe.enter_s + CROSSING_S / 2.0 };
            let until_s = time_s.min(next_event_s);
            let hits_ground = self.trajectory.y(&self.physics, until_s) > LOWEST_Y;
            self.crashed = hits_ground || self.hits_pipe(&pipe, until_s);
            self.now_s = until_s;
            if self.crashed || until_s < next_event_s {
                return;
            }
            if is_past_middle {
                self.replace_pipe();
            } else {
                self.score += 1;
            }
        }
    }

    /// Returns what is on screen at the time last advanced to.
    pub(super) fn view(&self) -> View<'_> {
        let in_view = self.pipes.partition_point(|pipe| pipe.enter_s - IN_VIEW_S <= self.now_s);
        View {
            time_s: self.now_s,
            physics: &self.physics,
            trajectory: self.trajectory,
            flaps: self.flaps,
            pipes: &self.pipes[..in_view],
        }
    }

    /// Returns whether the bird touches `pipe` between now and `until_s`.
    fn hits_pipe(&self, pipe: &Pipe, until_s: f64) -> bool {
        let from_s = self.now_s.max(pipe.enter_s);
        from_s <= until_s
            && (self.trajectory.highest_y(&self.physics, from_s, until_s) < pipe.highest_y
                || self.trajectory.lowest_y(&self.physics, from_s, until_s) > pipe.lowest_y)
    }

    /// Forgets the pipe that the bird has left behind, and adds a new one at the far end.
    fn replace_pipe(&mut self) {
        let enter_s = self.pipes[2].enter_s + random_spacing_s(&mut self.dice);
        self.pipes = [self.pipes[1], self.pipes[2], Pipe::new(enter_s, self.gap, &mut self.dice)];
        self.pipes_left_behind += 1;
    }
}

/// Draws the time from one pipe to the next.
fn random_spacing_s(dice: &mut Dice) -> f64 {
    dice.between(SPACINGS) / PIPE_SPEED
}

impl Pipe {
    /// Returns the height at which the bird is in the middle of the gap.
    pub(super) fn middle_y(&self) -> f64 {
        (self.highest_y + self.lowest_y) / 2.0
    }

    fn new(enter_s: f64, gap: f64, dice: &mut Dice) -> Self {
        let gap_middle = dice.between(GAP_TOPS) + GAP / 2.0;
        let leave_s = enter_s + CROSSING_S;
        Self { enter_s, leave_s, highest_y: gap_middle, lowest_y: gap_middle, gap_middle }
            .with_gap(gap)
    }

    fn with_gap(self, gap: f64) -> Self {
        Self {
            highest_y: self.gap_middle - gap / 2.0,
            lowest_y: (self.gap_middle + gap / 2.0 - BIRD_HEIGHT).min(LOWEST_Y),
            ..self
        }
    }
}
