//! The rules: a course, a climber and a clock. They run with or without a window.

mod climber;
mod controls;
mod course;
mod motion;
mod run;
mod shaft;

use avian3d::prelude::*;
use bevy::prelude::*;
pub use climber::{Climber, HALF_HEIGHT, HAND, RADIUS};
pub use controls::{GRAB, Intent, JUMP, MOVEMENT_KEYS, RADIANS_PER_COUNT};
pub use course::{Course, Leg, SEGMENTS, Stop, StopKind};
pub use motion::{Footing, Motion, Movement};
pub use run::{COUNTDOWN_S, Finished, Phase, Run, StartRun};
pub use shaft::{
    Checkpoint, JumpPad, Platform, RideWall, Rope, SHAFT_RADIUS, StopNumber, THICKNESS,
};

/// The rules move on in steps of this rate, so that times compare between machines.
pub const STEPS_PER_SECOND: u32 = 60;

/// Adds the rules.
pub fn plugin(app: &mut App) {
    let step = std::time::Duration::from_secs(1) / STEPS_PER_SECOND;
    app.add_plugins(PhysicsPlugins::default())
        .insert_resource(Time::<Fixed>::from_duration(step))
        .init_resource::<Course>()
        .init_resource::<Movement>()
        .init_resource::<Intent>()
        .init_resource::<Run>()
        .add_message::<Finished>()
        .add_observer(run::start)
        .add_systems(Startup, (shaft::build, climber::spawn))
        .add_systems(
            RunFixedMainLoop,
            controls::read.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(
            FixedUpdate,
            (
                run::advance_clock,
                (climber::grab, climber::advance, run::check_finish_and_fall)
                    .chain()
                    .run_if(run::can_move),
                controls::clear_presses,
            )
                .chain(),
        );
}
