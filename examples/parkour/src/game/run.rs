//! One attempt at a segment: the countdown, the clock, falls and the finish.

use std::time::Duration;

use bevy::prelude::*;

use super::climber::standing_on;
use super::{Climber, Course, Intent, Motion, StopKind};

/// The usual wait before a run.
pub const COUNTDOWN_S: f32 = 3.0;
/// This far below the last stop, the climber has fallen.
const FALL: f32 = 4.5;
/// The clock runs on while they find their feet again.
const RECOVERY_S: f32 = 0.6;
/// Eyes a little down show the next ledge.
const STARTING_PITCH: f32 = -0.12;

/// Puts the climber at the start of a segment.
#[derive(Event, Debug, Clone, Copy)]
pub struct StartRun {
    /// Counted from 0.
    pub segment: usize,
    /// How long until the clock starts.
    pub countdown_s: f32,
}

/// The climber has reached the checkpoint.
#[derive(Message, Debug, Clone, Copy)]
pub struct Finished;

/// How far a run has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// There is none.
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
    /// Counted from 0.
    pub segment: usize,
    /// How far it has come.
    pub phase: Phase,
    /// On the clock.
    pub time: Duration,
    /// How many there have been.
    pub falls: u32,
    /// What is left of the countdown, or of the recovery from a fall.
    pub wait_s: f32,
}

impl Run {
    /// From 1 just after a fall to 0 once the climber can move.
    pub fn daze(&self) -> f32 {
        if self.phase == Phase::Running { self.wait_s / RECOVERY_S } else { 0.0 }
    }
}

type Body<'a> = (&'a mut Transform, &'a mut Motion, &'a mut Climber);

fn place(body: &mut Single<Body>, intent: &mut Intent, course: &Course, stop: usize) {
    let (transform, motion, climber) = &mut **body;
    transform.translation = standing_on(course, stop);
    (**motion, **climber) = (Motion::default(), Climber { was_at: transform.translation, stop });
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
    place(&mut body, &mut intent, &course, course.checkpoints[segment]);
}

pub(super) fn keep_time(time: Res<Time>, mut run: ResMut<Run>) {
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

pub(super) fn judge(
    mut body: Single<Body>,
    (mut run, mut intent, course): (ResMut<Run>, ResMut<Intent>, Res<Course>),
    mut finished: MessageWriter<Finished>,
) {
    let (at, stop) = (body.0.translation, body.2.stop);
    if stop == course.checkpoints[run.segment + 1] {
        (run.phase, body.2.was_at) = (Phase::Finished, at);
        finished.write(Finished);
    } else if at.y < course.stops[stop].at.y - FALL {
        let firm = course.stops[..=stop].iter().rposition(|stop| stop.kind != StopKind::Pad);
        place(&mut body, &mut intent, &course, firm.unwrap_or(0));
        (run.falls, run.wait_s) = (run.falls + 1, RECOVERY_S);
    }
}
