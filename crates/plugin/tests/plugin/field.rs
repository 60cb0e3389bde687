//! Tests the records that a shipped game keeps of its rounds.

use std::path::Path;
use std::time::Duration;

use lagfair::FieldRecord;
use lagfair_plugin::{Driver, Settings};

const GROUP: &str = "[[group]]\nname = 'size'\ncurve.points = [[200, 3]]";

/// Starts a game that keeps its records in `folder`, and whose profile has `table`.
fn start_game(folder: &Path, table: &str) -> Driver {
    let field_folder = Some(folder.to_owned());
    let settings = Settings {
        probe_port: None,
        editor_port: None,
        development: true,
        field_folder,
        ..Default::default()
    };
    let mut driver = Driver::new(settings);
    driver.set_profile(crate::profile(&format!("{table}\n{GROUP}")));
    driver
}

/// Plays a round of one second, and returns its record if there is one.
fn play_round(driver: &mut Driver, score: f64) -> Option<FieldRecord> {
    driver.begin_field_round();
    driver.update(driver.now() + Duration::from_secs(1), false);
    driver.end_field_round(score)
}

#[test]
fn a_player_keeps_their_id_and_their_count_from_run_to_run() {
    let folder = tempfile::tempdir().unwrap();
    let first = play_round(&mut start_game(folder.path(), "[field]"), 5.0).unwrap();
    let second = play_round(&mut start_game(folder.path(), "[field]"), 6.5).unwrap();
    let FieldRecord { player, profile, .. } = first;
    assert_eq!(&second.player, &player);
    assert_eq!(second.round, 2);
    let log = std::fs::read_to_string(folder.path().join(format!("rounds-{profile}.csv"))).unwrap();
    let expected = format!(
        "player,round,latency_ms,score,profile,size\n\
         {player},1,0,5,{profile},1\n\
         {player},2,0,6.5,{profile},1\n"
    );
    assert_eq!(log, expected);
}

#[test]
fn a_game_that_has_not_opted_in_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(play_round(&mut start_game(folder.path(), ""), 5.0), None);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_round_with_an_artificial_input_delay_gives_no_record() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = start_game(folder.path(), "[field]");
    driver.set_input_delay(100.0);
    assert_eq!(play_round(&mut driver, 5.0), None);
}

#[test]
fn the_game_still_gets_its_record_if_the_folder_cannot_be_written() {
    // A file stands where the folder should be.
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(play_round(&mut start_game(file.path(), "[field]"), 5.0).is_some());
}
