//! Tests replacing a profile while the game runs.

use std::time::Duration;

use lagfair::{Compensator, LoadError, Profile, ProfileWatcher};

use crate::{HITBOX, hitbox_factor, ms, player_at};

#[test]
fn after_a_reload_the_factor_moves_smoothly_from_its_present_value() {
    let mut player = player_at(HITBOX, 120.0);
    player.update(ms(0.0));
    player.reload(&format!("version = 1{}", HITBOX.replace("2.0", "3.0"))).unwrap();
    assert_eq!(hitbox_factor(&player), 2.0);
    player.update(ms(2000.0));
    assert_eq!(hitbox_factor(&player), 3.0);
}

#[test]
fn a_bad_reload_keeps_the_last_good_profile() {
    let mut player = player_at(HITBOX, 120.0);
    assert!(player.reload("version = 1\n[[group]").is_err());
    assert_eq!(hitbox_factor(&player), 2.0);
}

/// Waits for the watcher to see a change, and applies it. Panics after a minute.
fn next_change(watcher: &ProfileWatcher, player: &mut Compensator) -> Result<(), LoadError> {
    for _ in 0..6000 {
        if watcher.apply([&mut *player])? {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the watcher saw no change");
}

#[test]
fn a_watched_file_can_appear_break_and_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lagfair.toml");
    // Renaming replaces the file in one step, so the watcher never sees half of it.
    let save = |text: &str| {
        std::fs::write(folder.path().join("draft"), text).unwrap();
        std::fs::rename(folder.path().join("draft"), &path).unwrap();
    };
    let watcher = ProfileWatcher::new(&path).unwrap();
    let mut player = Compensator::new(Profile::default());
    assert!(matches!(next_change(&watcher, &mut player), Err(LoadError::Unreadable { .. })));

    save(&format!("version = 1{HITBOX}"));
    next_change(&watcher, &mut player).unwrap();
    save("version = 1\ngruop = []");
    let error = next_change(&watcher, &mut player).unwrap_err().to_string();
    assert!(error.contains("lagfair.toml: line 2"), "{error}");
    assert_eq!(player.profile().groups().len(), 1);

    save("version = 1");
    next_change(&watcher, &mut player).unwrap();
    assert!(player.profile().groups().is_empty());
}
