//! One attempt at a segment: the countdown, the clock, falls and the finish.

use std::time::Duration;

use bevy::prelude::*;

use super::climber::standing_on;
use super::{Climber, Course, Intent, Motion, StopKind};

/// The usual length of the countdown before a run, in seconds.
pub const COUNTDOWN_S: f32 = 3.0;
/// This far below the last stop, the climber has fallen.
const FALL_DISTANCE: f32 = 4.5;
/// After a fall, the climber cannot move for this long, while the clock runs on.
const RECOVERY_S: f32 = 0.6;
/// The view starts slightly downward, so that the next ledge is in sight.
const STARTING_PITCH: f32 = -0.12;

/// The event that puts the climber at the start of a segment.
#[derive(Event, Debug, Clone, Copy)]
pub struct StartRun {
    /// The segment, counted from 0.
    pub segment: usize,
    /// The number of seconds until the clock starts.
    pub countdown_s: f32,
}

/// The message that the climber has reached the segment's checkpoint.
#[derive(Message, Debug, Clone, Copy)]
pub struct Finished;

/// How far a run has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// No run is under way.
    #[default]
    Idle,
    /// The climber can look, but not move.
    Countdown,
    /// The clock is running.
    Running,
    /// The clock has stopped.
    Finished,
}

/// The present or last run.
#[derive(Resource, Debug, Clone, Default)]
pub struct Run {
    /// The segment, counted from 0.
    pub segment: usize,
    /// How far the run has come.
    pub phase: Phase,
    /// The time on the clock.
    pub time: Duration,
    /// The number of falls so far.
    pub falls: u32,
    /// What is left of the countdown, or of the recovery from a fall.
    pub wait_s: f32,
}

impl Run {
    /// Returns how dazed the climber is: 1 just after a fall, and 0 once they can move.
    pub fn daze(&self) -> f32 {
        if self.phase == Phase::Running { self.wait_s / RECOVERY_S } else { 0.0 }
    }
}

type Body<'a> = (&'a mut Transform, &'a mut Motion, &'a mut Climber);

/// Stands the climber on a stop, at rest and facing the next one.
fn place_on_stop(body: &mut Single<Body>, intent: &mut Intent, course: &Course, stop: usize) {
    let (transform, motion, climber) = &mut **body;
    transform.translation = standing_on(course, stop);
    **motion = Motion::default();
    **climber = Climber { previous_position: transform.translation, stop };
    let (yaw, ..) = course.pose(stop).rotation.to_euler(EulerRot::YXZ);
    *intent = Intent { yaw, pitch: STARTING_PITCH, ..default() };
}

pub(super) fn start(
    start: On<StartRun>,
    mut body: Single<Body>,
    (mut run, mut intent, course): (ResMut<Run>, ResMut<Intent>, Res<Course>),
) {
    let StartRun { segment, countdown_s } = *start;
    *run = Run { segment, phase: Phase::Countdown, wait_s: countdown_s, ..default() };
    place_on_stop(&mut body, &mut intent, &course, course.checkpoints[segment]);
}

pub(super) fn advance_clock(time: Res<Time>, mut run: ResMut<Run>) {
    run.wait_s = (run.wait_s - time.delta_secs()).max(0.0);
    if run.phase == Phase::Countdown && run.wait_s == 0.0 {
        run.phase = Phase::Running;
    }
    if run.phase == Phase::Running {
        run.time += time.delta();
    }
}

pub(super) fn can_move(run: Res<Run>) -> bool {
    run.phase == Phase::Running && run.wait_s == 0.0
}

/// Ends the run at its checkpoint, and puts a climber who has fallen back on the last stop that is
/// not a jump pad.
pub(super) fn check_finish_and_fall(
    mut body: Single<Body>,
    (mut run, mut intent, course): (ResMut<Run>, ResMut<Intent>, Res<Course>),
    mut finished: MessageWriter<Finished>,
) {
    let (transform, _, climber) = &mut *body;
    let at = transform.translation;
    let stop = climber.stop;
    if stop == course.checkpoints[run.segment + 1] {
        run.phase = Phase::Finished;
        climber.previous_position = at;
        finished.write(Finished);
    } else if at.y < course.stops[stop].at.y - FALL_DISTANCE {
        let safe_stop = course.stops[..=stop].iter().rposition(|stop| stop.kind != StopKind::Pad);
        place_on_stop(&mut body, &mut intent, &course, safe_stop.unwrap_or(0));
        run.falls += 1;
        run.wait_s = RECOVERY_S;
    }
}
