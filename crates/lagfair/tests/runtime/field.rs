//! Tests how a shipped game varies its help from round to round, and the records that it keeps.

use std::time::Duration;

use lagfair::{Compensator, FieldRounds, Profile};

/// This group gives a size of 2 at 100 ms.
const GROUP: &str =
    "[[group]]\nname = 'size'\nmax = 2.4\ncurve.points = [[200, 3]]\n[[level]]\nname = 'easy'";
const SECOND: Duration = Duration::from_secs(1);

/// Returns a player whose profile has `table`, followed by [`GROUP`].
fn player_with(table: &str, latency_ms: Option<f64>) -> Compensator {
    let mut player =
        Compensator::new(Profile::from_toml(&format!("version = 1\n{table}\n{GROUP}")).unwrap());
    player.set_override(latency_ms);
    player.settle();
    player
}

/// Plays rounds as the player with this id, and returns the size in each. It also checks that each
/// record holds the size that the game really used.
fn play_rounds(player: &mut Compensator, id: u64, rounds: usize) -> Vec<f64> {
    let mut field = FieldRounds::new(id, 0);
    let mut sizes = Vec::new();
    for _ in 0..rounds {
        field.begin(player);
        field.add(player, SECOND);
        let size = player.scale("size", 1.0);
        let record = field.end(player, 1.0).unwrap();
        assert_eq!(record.help, [("size".to_owned(), size)]);
        sizes.push(size);
    }
    sizes
}

#[test]
fn each_block_of_three_rounds_has_less_usual_and_more_help_in_a_shuffled_order() {
    let mut player = player_with("[field]\nvariation = 0.5", Some(100.0));
    let mut orders = Vec::new();
    for id in 0..20 {
        for block in play_rounds(&mut player, id, 9).chunks_mut(3) {
            orders.push(format!("{block:?}"));
            block.sort_by(f64::total_cmp);
            // The largest size would be 2.5, but the group's `max` is 2.4.
            assert_eq!(block, [1.5, 2.0, 2.4]);
        }
    }
    orders.sort();
    orders.dedup();
    // Three sizes can come in six orders.
    assert_eq!(orders.len(), 6);
    player.settle();
    assert_eq!(player.scale("size", 1.0), 2.0);
}

#[test]
fn local_play_is_recorded_and_never_changed() {
    for latency_ms in [None, Some(0.0)] {
        assert_eq!(play_rounds(&mut player_with("[field]", latency_ms), 1, 3), [1.0; 3]);
    }
}

#[test]
fn without_a_field_table_nothing_varies_and_nothing_is_recorded() {
    let mut player = player_with("", Some(100.0));
    let mut field = FieldRounds::new(1, 0);
    for _ in 0..3 {
        field.begin(&mut player);
        assert_eq!(player.scale("size", 1.0), 2.0);
        assert_eq!(field.end(&mut player, 1.0), None);
    }
}

#[test]
fn a_round_in_which_the_level_or_the_profile_changes_gives_no_record() {
    let changes: [fn(&mut Compensator); 2] = [
        |player| player.set_level(Some("easy")).unwrap(),
        |player| player.reload("version = 1\n[field]").unwrap(),
    ];
    for change in changes {
        let mut player = player_with("[field]", Some(100.0));
        let mut field = FieldRounds::new(1, 0);
        field.begin(&mut player);
        change(&mut player);
        assert_eq!(field.end(&mut player, 1.0), None);
    }
}

#[test]
fn a_profile_cannot_have_both_a_field_table_and_personal_help() {
    let error = Profile::from_toml("version = 1\n[field]\n[personal]").unwrap_err();
    assert!(error.to_string().contains("[personal]"));
}

#[test]
fn a_profiles_id_depends_only_on_its_curves() {
    let id = |table: &str| player_with(table, None).profile().id();
    assert_eq!(id("[field]"), id("# A comment"));
    assert_ne!(id(""), id("[[group]]\nname = 'other'\ncurve.points = [[100, 2]]"));
}
