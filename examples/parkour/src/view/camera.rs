//! The camera. It shows the climber's view during a run, and circles the shaft behind the menus.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;

use super::FOG_COLOUR;
use crate::game::{Climber, Footing, Intent, Motion, Phase, Run};

const EYES: Vec3 = Vec3::new(0.0, 0.72, 0.0);
/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f32 = 1.25;
/// How far the view rolls during a wall ride, in radians.
const WALL_LEAN: f32 = 0.2;
/// How far the camera dips on landing, in metres for each m/s of the fall.
const DIP_PER_SPEED: f32 = 0.035;
const MAX_DIP: f32 = 0.5;
/// How much the field of view widens, in radians for each m/s of horizontal speed.
const WIDENING_PER_SPEED: f32 = 0.012;
/// After a finish, the view turns to the middle of the shaft, this many metres higher up.
const FINISH_LOOK_HEIGHT: f32 = 9.0;
const MENU_ORBIT_S: f32 = 180.0;

// The decay rates, per second, at which each movement eases toward its goal.
const ROLL_RATE: f32 = 9.0;
const WIDENING_RATE: f32 = 6.0;
const DIP_RATE: f32 = 24.0;
const DIP_RECOVERY_RATE: f32 = 11.0;
const FINISH_TURN_RATE: f32 = 1.2;

/// The camera's small movements, which give a sense of weight and speed.
#[derive(Component, Default)]
pub(super) struct Sway {
    roll: f32,
    widening: f32,
    /// How far the camera has dipped after a landing.
    dip: f32,
    /// The depth that `dip` is easing toward.
    dip_goal: f32,
    falling_speed: f32,
}

pub(super) fn spawn(mut commands: Commands) {
    commands.spawn((
        Name::new("Camera"),
        Camera3d::default(),
        Sway::default(),
        Tonemapping::AcesFitted,
        Bloom::NATURAL,
        DistanceFog {
            color: FOG_COLOUR,
            falloff: FogFalloff::Exponential { density: 0.016 },
            ..default()
        },
    ));
}

pub(super) fn follow(
    camera: Single<(&mut Transform, &mut Projection, &mut Sway), Without<Climber>>,
    climber: Single<(&Transform, &Climber, &Motion)>,
    (run, intent): (Res<Run>, Res<Intent>),
    (time, steps): (Res<Time>, Res<Time<Fixed>>),
) {
    let (mut pose, mut projection, mut sway) = camera.into_inner();
    let (body, climber, motion) = *climber;
    let seconds = time.delta_secs();

    let right = Quat::from_rotation_y(intent.yaw) * Vec3::X;
    let lean = match motion.footing {
        Footing::Wall(normal) => -WALL_LEAN * normal.dot(right),
        _ => 0.0,
    };
    if motion.footing == Footing::Ground {
        sway.dip_goal += (sway.falling_speed * DIP_PER_SPEED).min(MAX_DIP);
    }
    sway.falling_speed = (-motion.velocity.y).max(0.0);
    sway.roll.smooth_nudge(&lean, ROLL_RATE, seconds);
    let widening = motion.velocity.xz().length() * WIDENING_PER_SPEED;
    sway.widening.smooth_nudge(&widening, WIDENING_RATE, seconds);
    let Sway { dip, dip_goal, .. } = &mut *sway;
    dip_goal.smooth_nudge(&0.0, DIP_RECOVERY_RATE, seconds);
    dip.smooth_nudge(dip_goal, DIP_RATE, seconds);

    if let Projection::Perspective(lens) = &mut *projection {
        lens.fov = FIELD_OF_VIEW + sway.widening;
    }
    let eyes = Transform::from_translation(
        climber.interpolated_position(body, &steps) + EYES - Vec3::Y * sway.dip,
    );
    *pose = match run.phase {
        Phase::Idle => menu_pose(time.elapsed_secs_wrapped()),
        Phase::Finished => {
            let way_out =
                eyes.looking_at(Vec3::Y * (eyes.translation.y + FINISH_LOOK_HEIGHT), Vec3::Y);
            let mut turning = eyes.with_rotation(pose.rotation);
            turning.rotation.smooth_nudge(&way_out.rotation, FINISH_TURN_RATE, seconds);
            turning
        }
        Phase::Countdown | Phase::Running => {
            eyes.with_rotation(Quat::from_euler(EulerRot::YXZ, intent.yaw, intent.pitch, sway.roll))
        }
    };
}

/// Returns the camera's pose behind the menus, which circles the shaft once in three minutes.
fn menu_pose(seconds: f32) -> Transform {
    let angle = seconds * std::f32::consts::TAU / MENU_ORBIT_S;
    let turn = Quat::from_rotation_y(angle);
    let height = 13.0 - 7.0 * ops::cos(angle);
    Transform::from_translation(turn * Vec3::new(25.5, height, 1.0))
        .looking_at(turn * Vec3::new(6.0, height, -10.0), Vec3::Y)
}
