//! Press Space while the fly is on the plate. `docs/bevy.md` takes this game through a playtest.

use std::time::Duration;

use bevy::prelude::*;
use bevy_lagfair::prelude::*;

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
        .add_systems(Startup, set_the_table)
        .add_systems(Update, play)
        .run()
}

fn set_the_table(mut commands: Commands) {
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
    let ((mut node, mut colour), place) =
        (fly.into_inner(), time.elapsed_secs().fract() * 60.0 - 30.0);
    node.left = percent(50.0 + place);
    if place < -25.0 {
        (*has_swatted, colour.0) = (false, Color::BLACK);
    } else if keys.just_pressed(KeyCode::Space)
        && !std::mem::replace(&mut *has_swatted, true)
        && place.abs() < swatter.reach
    {
        hits.write(Hit);
        colour.0 = Color::srgb(0.9, 0.2, 0.2);
    }
}
