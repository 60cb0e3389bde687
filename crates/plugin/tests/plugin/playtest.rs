use std::path::Path;
use std::time::Duration;

use lagfair::trial::Score;
use lagfair_plugin::{Driver, Mode, Next, Playtest, Settings};

const GROUPS: &str = "
[[group]]
name = 'size'
curve.points = [[100, 1.2]]
max = 8.0
[[group]]
name = 'speed, of all'
curve.points = [[100, 0.5]]
";

fn sitting(file: &Path, groups: &str, development: bool) -> Driver {
    let playtest = Playtest { file: file.to_owned(), seed: Some(1), ..Default::default() };
    let settings = Settings {
        development,
        mode: Mode::Playtest,
        probe_port: None,
        playtest,
        ..Default::default()
    };
    let mut driver = Driver::new(settings);
    driver.set_profile(crate::profile(groups));
    driver.declare_rounds(Score::higher("hits"));
    driver
}

/// The score tells what the round was really like.
fn play(driver: &mut Driver) {
    assert_eq!(driver.next_round(), Next::Play);
    assert!(!driver.overlay().contains("ms"));
    driver
        .end_round(Ok(driver.input_delay().as_millis() as f64 + driver.player.scale("size", 1.0)));
}

#[test]
fn a_block_logs_every_condition_as_it_was_played_and_not_the_practice() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log.csv");
    let mut driver = sitting(&file, GROUPS, true);
    play(&mut driver);
    driver.next_round();
    driver.end_round(Ok(f64::NAN));
    assert!(driver.take_notices()[0].contains("played again"));
    (0..15).for_each(|_| play(&mut driver));

    let log = std::fs::read_to_string(&file).unwrap();
    assert!(log.starts_with("player,round,latency_ms,score,size,\"speed, of all\"\n"));
    let cells =
        |column| log.lines().skip(1).map(move |row| row.splitn(3, ',').nth(column).unwrap());
    assert!(cells(1).eq((1..=15).map(|round| round.to_string())));
    let mut rows: Vec<&str> = cells(2).collect();
    assert!(!rows.is_sorted());
    rows.sort();
    assert_eq!(rows[..5], ["0,1,1,1", "0,1,1,1", "0,1,1,1", "100,101,1,1", "100,102,2,0.7937"]);
    assert_eq!((rows.len(), rows[10]), (15, "150,158,8,0.5"));

    let mut again = sitting(&file, GROUPS, true);
    (0..2).for_each(|_| play(&mut again));
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 17);
}

#[test]
fn a_log_without_a_round_column_is_continued_in_its_own_layout() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log.csv");
    let earlier = "player,latency_ms,score,size,\"speed, of all\"\nab12,0,7,1,1\n";
    std::fs::write(&file, earlier).unwrap();
    let mut driver = sitting(&file, GROUPS, true);
    (0..2).for_each(|_| play(&mut driver));
    let log = std::fs::read_to_string(&file).unwrap();
    assert_eq!(log.strip_prefix(earlier).unwrap().split(',').count(), 5);
}

#[test]
fn a_streamed_playtest_adds_only_the_delay_that_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = sitting(&folder.path().join("log.csv"), GROUPS, true);
    driver.player.sample(Duration::ZERO, 70.0);
    for _ in 0..16 {
        driver.next_round();
        let wanted_ms = (driver.trial().unwrap().latency_ms - 70.0).max(0.0);
        assert_eq!(driver.input_delay(), lagfair::millis(wanted_ms));
        driver.end_round(Ok(1.0));
    }
}

#[test]
fn another_profiles_log_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log.csv");
    std::fs::write(&file, "player,latency_ms,score,other\n").unwrap();
    let mut driver = sitting(&file, GROUPS, true);
    assert!(driver.take_notices()[0].contains("other columns"));
    assert_eq!(driver.next_round(), Next::Wait);
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 1);
}

#[test]
fn a_shipped_build_has_no_playtest_delay_or_overlay() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = sitting(&folder.path().join("log.csv"), GROUPS, false);
    driver.set_input_delay(100.0);
    driver.player.sample(Duration::ZERO, 70.0);
    driver.update(Duration::ZERO, false);
    assert_eq!((driver.next_round(), driver.input_delay()), (Next::Wait, Duration::ZERO));
    assert_eq!((driver.overlay().as_str(), folder.path().read_dir().unwrap().count()), ("", 0));
}
