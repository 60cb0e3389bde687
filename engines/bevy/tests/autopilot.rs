//! Tests the autopilot in a walking game and a shooting game. This program starts a copy of itself
//! as each headless game, and asks that game for trials.
#![allow(clippy::unwrap_used)]

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use bevy::input::InputPlugin;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy_lagfair::prelude::*;
use bevy_lagfair::{Mode, Plane, Style};

const PROFILE: &str = "version = 1
[[group]]
name = 'reach'
curve.points = [[100, 4]]
targets = [{ class = 'Prize', property = 'reach' }]";
const PRIZE_RADIUS: f32 = 0.5;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct Prize {
    reach: f32,
}

#[derive(Resource, Default)]
struct Taken(u32);

type Player<'w, 's> = Single<'w, 's, &'static mut Transform, (With<Autopilot>, Without<Prize>)>;
type Goal<'w, 's> = Single<'w, 's, (&'static mut Transform, &'static Prize)>;

/// Returns a point on a circle in front of the player. Each prize is far from the one before.
fn prize_position(number: u32) -> Vec3 {
    let turn = Vec2::from_angle(number as f32 * 2.4) * 4.0;
    Vec3::new(turn.x, turn.y, -15.0)
}

fn start(mut player: Player, mut goal: Goal, mut taken: ResMut<Taken>) {
    **player = Transform::IDENTITY;
    goal.0.translation = prize_position(0);
    taken.0 = 0;
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    mut player: Player,
    mut goal: Goal,
    mut taken: ResMut<Taken>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let direction =
        Vec3::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW), 0.0);
    player.translation += direction.normalize_or_zero() * 0.15;
    if player.translation.xy().distance(goal.0.translation.xy()) < goal.1.reach {
        taken.0 += 1;
        goal.0.translation = prize_position(taken.0);
    }
}

fn shoot(
    motion: Res<AccumulatedMouseMotion>,
    buttons: Res<ButtonInput<MouseButton>>,
    mut player: Player,
    mut goal: Goal,
    mut taken: ResMut<Taken>,
) {
    player.rotate_y(-motion.delta.x * 0.002);
    // This player has inverted the mouse.
    player.rotate_local_x(motion.delta.y * 0.002);
    let miss = goal.0.translation.reject_from(*player.forward()).length();
    if buttons.just_pressed(MouseButton::Left) && miss < goal.1.reach {
        taken.0 += 1;
        goal.0.translation = prize_position(taken.0);
    }
}

fn play(game: &str) -> AppExit {
    let mut plugin =
        LagfairPlugin::with_profile(Profile::from_toml(PROFILE).unwrap()).in_development();
    plugin.settings.mode = Mode::Trials;
    let rounds = Rounds::scored_by(Score::higher("taken"), |taken: Res<Taken>| f64::from(taken.0));
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, InputPlugin, plugin))
        .register_type::<Prize>()
        .init_resource::<Taken>()
        .declare_rounds(rounds.started_by(start).at_most(Duration::from_secs(30)));
    let bot = if game == "walk" {
        app.add_systems(Update, walk);
        let bot = Autopilot::new(Style::Dodge, 0.3);
        bot.left_and_right(KeyCode::KeyA, KeyCode::KeyD).up_and_down(KeyCode::KeyW, KeyCode::KeyS)
    } else {
        app.add_systems(Update, shoot);
        Autopilot::new(Style::Aim, 0.0).on(Plane::FirstPerson).action_button(MouseButton::Left)
    };
    app.world_mut().spawn((bot.seeking::<Prize>(PRIZE_RADIUS), Transform::IDENTITY));
    app.world_mut().spawn((Prize { reach: PRIZE_RADIUS }, Transform::IDENTITY));
    app.run()
}

fn main() -> AppExit {
    if let Ok(game) = std::env::var("AUTOPILOT_GAME") {
        return play(&game);
    }
    for game in ["walk", "shoot"] {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let mut child = command
            .env("AUTOPILOT_GAME", game)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        for (latency_ms, reach) in [(0, 1), (200, 1), (200, 4), (0, 1)] {
            writeln!(input, r#"{{"id": 1, "seed": 7, "player": 3, "latency_ms": {latency_ms}, "scales": {{"reach": {reach}}}}}"#).unwrap();
        }
        drop(input);
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let replies =
            lines.filter_map(|line| serde_json::from_str::<serde_json::Value>(&line.unwrap()).ok());
        let scores: Vec<f64> = replies.filter_map(|reply| reply["score"].as_f64()).collect();
        assert!(child.wait().unwrap().success());

        let [local, late, helped, local_again] = scores[..] else { panic!("{game}: {scores:?}") };
        assert!(
            local > 10.0 && late < local && helped > late && local_again == local,
            "{game}: {scores:?}"
        );
    }
    AppExit::Success
}
