//! Tests playtests inside a game: the rounds that a tester gets, and the log that is written.

use std::path::Path;
use std::time::Duration;

use lagfair::trial::Score;
use lagfair_plugin::{Collider, Driver, Mode, Next, Playtest, Settings};

/// The second group's name has a comma, which the log must quote.
const GROUPS: &str = "
[[group]]
name = 'size'
curve.points = [[100, 1.2]]
max = 8.0
[[group]]
name = 'speed, of all'
curve.points = [[100, 0.5]]
";

/// Starts a playtest that logs to `file`. `development` is false for a shipped build.
fn start_playtest(file: &Path, groups: &str, development: bool) -> Driver {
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

/// Plays one round. Its score is the input delay in ms plus the size, so that the log shows whether
/// the game really had the logged latency and help.
fn play_round(driver: &mut Driver) {
    assert_eq!(driver.next_round(), Next::Play);
    // The tester must not be told the latency.
    assert!(!driver.overlay().contains("ms"));
    let delay_ms = driver.input_delay().as_millis() as f64;
    let size = driver.player.scale("size", 1.0);
    driver.end_round(Ok(delay_ms + size));
}

#[test]
fn a_playtest_logs_each_round_as_it_was_played_and_then_ends() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log.csv");
    let mut driver = start_playtest(&file, GROUPS, true);
    // The first round is practice. The next has no valid score, so it does not count either.
    play_round(&mut driver);
    assert_eq!(driver.next_round(), Next::Play);
    driver.end_round(Ok(f64::NAN));
    assert!(driver.take_notices()[0].contains("played again"));
    for round in 1..=15 {
        assert_eq!(driver.overlay(), format!("Playtest: round {round} of 15"));
        play_round(&mut driver);
    }
    assert_eq!(driver.next_round(), Next::Wait);
    assert_eq!(driver.overlay().as_str(), "Playtest finished. Thank you!");
    driver.update(Duration::from_secs(4), false);
    assert_eq!(driver.next_round(), Next::Quit);

    let log = std::fs::read_to_string(&file).unwrap();
    assert!(log.starts_with(
        "player,round,latency_ms,score,size,\"speed, of all\",attempt_count,attempt_failures\n"
    ));
    let rows = logged_rounds(&file);
    assert_eq!(rows.len(), 15);
    // Two rounds in every five are local play.
    let is_local = |row: &&LogRow| row.latency_ms == 0.0 && row.score == 1.0 && row.size == 1.0;
    assert_eq!(rows.iter().filter(is_local).count(), 6);
    for (row, round) in rows.iter().zip(1..) {
        assert_eq!(row.round, f64::from(round), "{log}");
        assert!((row.score - row.latency_ms - row.size).abs() < 1e-9, "{log}");
    }
}

/// The columns that the tests look at, in the log of a playtest of [`GROUPS`].
struct LogRow {
    round: f64,
    latency_ms: f64,
    score: f64,
    size: f64,
    attempts: f64,
    failures: f64,
}

/// Reads the log of a playtest of [`GROUPS`].
fn logged_rounds(file: &Path) -> Vec<LogRow> {
    let log = std::fs::read_to_string(file).unwrap();
    let parse = |line: &str| {
        // The first cell is the player.
        let cells: Vec<f64> = line.split(',').skip(1).map(|cell| cell.parse().unwrap()).collect();
        let [round, latency_ms, score, size, _speed, attempts, failures] = cells[..] else {
            panic!("unexpected columns in {line}")
        };
        LogRow { round, latency_ms, score, size, attempts, failures }
    };
    log.lines().skip(1).map(parse).collect()
}

#[test]
fn a_tester_who_stopped_early_resumes_where_they_left_off() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log.csv");
    let mut driver = start_playtest(&file, GROUPS, true);
    for _ in 0..10 {
        play_round(&mut driver);
    }
    // That was the practice round and nine more. The seed gives the next run the same player, who
    // starts with a practice round again.
    let mut resumed = start_playtest(&file, GROUPS, true);
    play_round(&mut resumed);
    assert_eq!(resumed.overlay(), "Playtest: round 10 of 15");
}

#[test]
fn a_new_tester_starts_near_the_curve_that_earlier_testers_found() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log.csv");
    // Earlier testers needed a size of 4 at 150 ms, where the profile has only 1.5.
    let mut earlier = "player,latency_ms,score,size\n".to_owned();
    for player in 0..5 {
        for (latency_ms, size) in [(0.0, 1.0), (150.0, 2.0), (150.0, 6.0), (75.0, 2.0), (75.0, 3.0)]
        {
            let score = size / (1.0 + latency_ms / 50.0);
            earlier += &format!("t{player},{latency_ms},{score},{size}\n");
        }
    }
    std::fs::write(&file, earlier).unwrap();
    let mut driver = start_playtest(
        &file,
        "[[group]]\nname = 'size'\ncurve.points = [[150, 1.5]]\nmax = 8",
        true,
    );
    for _ in 0..6 {
        assert_eq!(driver.next_round(), Next::Play);
        let trial = driver.trial().unwrap().clone();
        let score = trial.scales["size"] / (1.0 + trial.latency_ms / 50.0);
        assert!((0.7..1.4).contains(&score), "{trial:?}");
        driver.end_round(Ok(score));
    }
}

#[test]
fn attempts_that_the_game_reports_replace_those_found_from_its_colliders() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log.csv");
    let mut driver = start_playtest(&file, GROUPS, true);
    play_round(&mut driver);
    let ball =
        |id, x, y| Collider { id, centre: [x, y, 0.0], half_size: [1.0, 1.0, 0.0], is_round: true };
    // One bullet is removed as it hits squarely, one misses widely, and one lies still.
    let play_with_bullets = |driver: &mut Driver, help_grows| {
        assert_eq!(driver.next_round(), Next::Play);
        for step in -8..=8_i8 {
            let near_misses = driver.near_misses().unwrap();
            let missing = ball(1, step.into(), 4.0);
            let still = ball(2, 0.0, 2.5);
            let hitting = ball(3, step.into(), 0.5);
            let bullets =
                if step <= -2 { vec![missing, still, hitting] } else { vec![missing, still] };
            for other in &bullets {
                near_misses.see(&ball(0, 0.0, 0.0), help_grows, other);
            }
            near_misses.end_step();
        }
    };
    play_with_bullets(&mut driver, true);
    driver.end_round(Ok(1.0));
    play_with_bullets(&mut driver, false);
    for miss in [0.1, 0.2, -0.3] {
        driver.note_attempt(miss);
    }
    driver.end_round(Ok(1.0));
    let rows = logged_rounds(&file);
    assert_eq!(rows[0].attempts, 2.0);
    assert_eq!(rows[0].failures, 1.0);
    assert_eq!(rows[1].attempts, 3.0);
    assert_eq!(rows[1].failures, 0.0);
}

#[test]
fn a_log_without_a_round_column_is_continued_in_its_own_layout() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("log.csv");
    let earlier = "player,latency_ms,score,size,\"speed, of all\"\nab12,0,7,1,1\n";
    std::fs::write(&file, earlier).unwrap();
    let mut driver = start_playtest(&file, GROUPS, true);
    for _ in 0..2 {
        play_round(&mut driver);
    }
    let log = std::fs::read_to_string(&file).unwrap();
    // The round after the practice round adds one line, with the old five columns.
    assert_eq!(log.strip_prefix(earlier).unwrap().split(',').count(), 5);
}

#[test]
fn a_streamed_playtest_adds_only_the_delay_that_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = start_playtest(&folder.path().join("log.csv"), GROUPS, true);
    driver.player.sample(Duration::ZERO, 70.0);
    for _ in 0..16 {
        assert_eq!(driver.next_round(), Next::Play);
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
    let mut driver = start_playtest(&file, GROUPS, true);
    assert!(driver.take_notices()[0].contains("other columns"));
    assert_eq!(driver.next_round(), Next::Wait);
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 1);
}

#[test]
fn a_shipped_build_has_no_playtest_delay_or_overlay() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = start_playtest(&folder.path().join("log.csv"), GROUPS, false);
    driver.set_input_delay(100.0);
    driver.player.sample(Duration::ZERO, 70.0);
    driver.update(Duration::ZERO, false);
    assert_eq!(driver.next_round(), Next::Wait);
    assert_eq!(driver.input_delay(), Duration::ZERO);
    assert_eq!(driver.overlay().as_str(), "");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
