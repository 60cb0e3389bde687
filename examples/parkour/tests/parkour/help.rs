//! How the shipped profile changes the game.

use bevy::prelude::*;
use parkour::game::Movement;

use crate::Game;

#[test]
fn the_rules_know_nothing_of_latency() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/game")).unwrap();
    let sources: Vec<_> =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let rules = sources.concat().to_lowercase();
    assert!(rules.contains("coyote") && !rules.contains("latency") && !rules.contains("lagfair"));
}

#[test]
fn the_shipped_profile_reaches_the_game_and_leaves_it_as_it_was() {
    let mut game = Game::new().helped_as_at(150.0).running(0);
    let ledge = game.pose("Ledge 1").scale;
    let usual = Movement::default();
    assert!(ledge.x > 1.2 && ledge.z == ledge.x && ledge.y == 1.0, "{ledge}");
    assert!(game.0.world().resource::<Movement>().air_control > 1.2 * usual.air_control);
    assert!(game.catches_from(1.5));
    assert!(Game::new().helped_as_at(150.0).running(0).jumps_late(10));

    let mut game = game.helped_as_at(0.0).running(0);
    assert_eq!(game.pose("Ledge 1").scale, Vec3::ONE);
    assert_eq!(game.0.world().resource::<Movement>().air_control, usual.air_control);
    game.key(parkour::game::GRAB, false);
    assert!(!game.catches_from(1.1));
}
