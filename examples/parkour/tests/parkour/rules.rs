//! The rules of movement and of the clock.

use bevy::prelude::*;
use parkour::game::{COUNTDOWN_S, Footing, GRAB, JUMP, Phase, StartRun};

use crate::Game;

#[test]
fn nothing_moves_for_three_seconds() {
    let mut game = Game::new();
    game.0.world_mut().trigger(StartRun { segment: 1, countdown_s: COUNTDOWN_S });
    let start = game.position();
    game.key(KeyCode::KeyW, true);
    let waited = game.wait_until(|game| game.position() != start);
    assert!((180..=181).contains(&waited) && game.run().time.as_millis() < 20, "{waited}");
}

#[test]
fn a_jump_works_for_a_tenth_of_a_second_after_the_edge() {
    assert!(Game::new().running(0).jumps_late(6));
    assert!(!Game::new().running(0).jumps_late(7));
}

#[test]
fn there_is_no_second_jump_but_an_early_one_waits_for_the_ground() {
    let mut game = Game::new().running(0);
    game.tap(JUMP);
    let upward = game.motion().velocity.y;
    game.tap(JUMP);
    assert!(game.motion().velocity.y < upward);
    game.wait_until(|game| game.motion().velocity.y < -6.5);
    game.tap(JUMP);
    assert!(game.wait_until(|game| game.motion().velocity.y > 7.0) <= 6);
}

#[test]
fn keys_steer_in_the_air_more_gently_than_on_the_ground() {
    let speed_gained = |jumps: bool| {
        let mut game = Game::new().running(0);
        game.key(JUMP, jumps);
        game.key(KeyCode::KeyD, true);
        game.wait(5);
        game.motion().velocity.xz().length()
    };
    assert!((speed_gained(true) - 1.0).abs() < 0.01 && (speed_gained(false) - 5.0).abs() < 0.01);
}

#[test]
fn a_pad_throws_and_a_fall_returns_to_the_ledge_before_it() {
    let mut game = Game::new().running(0);
    let course = game.course();
    game.drop_onto(4);
    game.wait_until(|game| game.position().y > course.stops[5].at.y + 1.5);
    game.teleport(Vec3::ZERO.with_y(course.stops[4].at.y), Vec3::ZERO);
    game.wait_until(|game| game.run().falls == 1);
    assert_eq!(game.position().xz(), course.stops[3].at.xz());
    assert_eq!(game.run().phase, Phase::Running);
}

#[test]
fn a_wall_carries_a_rider_and_a_jump_kicks_off_it() {
    let mut game = Game::new().running(0);
    game.drop_onto(6);
    let wall = game.pose("Wall 7");
    game.teleport(wall * Vec3::new(-0.8, 0.0, 4.0), wall.rotation * Vec3::new(2.0, 0.0, -7.0));
    game.wait(40);
    let at = game.position();
    let motion = game.motion();
    assert!(matches!(motion.footing, Footing::Wall(_)) && at.y > wall.translation.y, "{motion:?}");
    game.tap(JUMP);
    let velocity = game.motion().velocity;
    assert!(velocity.y > 7.0 && velocity.dot(*wall.left()) > 2.0, "{velocity}");
}

#[test]
fn a_rope_is_caught_only_near_its_knot_and_swings_until_let_go() {
    assert!(!Game::new().running(0).catches_from(1.1));
    let mut game = Game::new().running(0);
    assert!(game.catches_from(0.9));
    let low = game.position().y;
    game.wait(25);
    assert!(game.position().y > low + 1.5);
    game.key(GRAB, false);
    game.wait(1);
    assert_eq!(game.motion().footing, Footing::Air);
}

#[test]
fn only_the_next_checkpoint_stops_the_clock() {
    let mut game = Game::new().running(1);
    let checkpoints = game.course().checkpoints;
    game.drop_onto(checkpoints[2] - 1);
    assert_eq!(game.run().phase, Phase::Running);
    game.drop_onto(checkpoints[2]);
    let time = game.run().time;
    game.wait(5);
    assert_eq!((game.run().phase, game.run().time), (Phase::Finished, time));
}
