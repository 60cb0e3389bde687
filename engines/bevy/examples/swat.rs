//! Press Space while the fly is on the plate. `docs/bevy.md` takes this game through a playtest.

use std::time::Duration;

use bevy::prelude::*;
use bevy_lagfair::prelude::*;

/// The length of the fly's path, in percent of the window's width.
const FLIGHT_LENGTH: f32 = 60.0;
/// While the fly is to the left of this offset from the plate, the player gets a new swat.
const RESET_OFFSET: f32 = -25.0;

/// How far from the plate's centre a swat still hits, in percent of the window's width.
#[derive(Resource, Reflect)]
#[reflect(Resource)]
struct Swatter {
    reach: f32,
}

#[derive(Component)]
struct Fly;

#[derive(Message)]
struct Hit;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, LagfairPlugin::default()))
        .declare_rounds(
            Rounds::counting::<Hit>(Score::higher("hits")).at_most(Duration::from_secs(10)),
        )
        .insert_resource(Swatter { reach: 3.0 })
        .add_message::<Hit>()
        .add_systems(Startup, spawn_scene)
        .add_systems(Update, play)
        .run()
}

fn spawn_scene(mut commands: Commands) {
    let square = |size: f32| Node {
        position_type: PositionType::Absolute,
        left: percent(50.0),
        top: percent(50.0),
        width: vw(size),
        height: vw(size),
        margin: UiRect::all(vw(-size / 2.0)),
        ..default()
    };
    commands.spawn(Camera2d);
    commands.spawn((square(6.0), BackgroundColor(Color::WHITE)));
    commands.spawn((square(2.0), BackgroundColor(Color::BLACK), GlobalZIndex(1), Fly));
}

fn play(
    (time, keys, swatter): (Res<Time>, Res<ButtonInput<KeyCode>>, Res<Swatter>),
    fly: Single<(&mut Node, &mut BackgroundColor), With<Fly>>,
    mut hits: MessageWriter<Hit>,
    mut has_swatted: Local<bool>,
) {
    let (mut node, mut colour) = fly.into_inner();
    // The fly crosses the plate once a second.
    let offset = time.elapsed_secs().fract() * FLIGHT_LENGTH - FLIGHT_LENGTH / 2.0;
    node.left = percent(50.0 + offset);
    if offset < RESET_OFFSET {
        *has_swatted = false;
        colour.0 = Color::BLACK;
    } else if keys.just_pressed(KeyCode::Space) && !*has_swatted {
        *has_swatted = true;
        if offset.abs() < swatter.reach {
            hits.write(Hit);
            colour.0 = Color::srgb(0.9, 0.2, 0.2);
        }
    }
}
