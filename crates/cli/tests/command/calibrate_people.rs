//! `calibrate` with the logs of remote testers, alone and after a bot.

use std::fmt::Write;

use crate::{WorkDir, number};

const PROFILE: &str =
    "version = 1\n[[group]]\nname = 'window'\nmax = 8\ncurve.points = [[150, 1.4]]\n";
const HEADER: &str = "player,round,latency_ms,score,window\n";

/// Returns the first rounds of a tester who needs a window of 2.5 at 150 ms.
fn tester_rounds(tester: u32, count: usize) -> String {
    let conditions = [(0.0, 1.0), (150.0, 2.0), (75.0, 1.5), (150.0, 3.0), (0.0, 1.0), (75.0, 2.0)];
    let mut text = String::new();
    // Each tester starts at a different condition.
    let schedule = conditions.iter().cycle().skip(tester as usize).take(count);
    for (round, (latency_ms, window)) in schedule.enumerate() {
        let luck = 1.0 + 0.05 * f64::sin(7.0 * round as f64 + f64::from(tester));
        let score = 20.0 * luck * f64::sqrt(window / (1.0 + latency_ms / 100.0));
        writeln!(text, "Tester {tester},{round},{latency_ms},{score:.2},{window}").unwrap();
    }
    text
}

/// Returns a folder with a profile, `mine.toml`, and three testers' 36 rounds in `all.csv`.
fn folder_with_clean_log() -> WorkDir {
    let all: String = (0..3).map(|tester| tester_rounds(tester, 12)).collect();
    WorkDir::new().with("mine.toml", PROFILE).with("all.csv", &format!("{HEADER}{all}"))
}

#[test]
fn a_folder_of_untidy_files_gives_the_curve_of_one_clean_file() {
    let dir = folder_with_clean_log();
    std::fs::create_dir_all(dir.path().join("sent/second try")).unwrap();
    // Testers send files in other formats, twice, empty, and among files that are not logs.
    let dir = dir
        .with("sent/a.csv", &format!("{HEADER}{}", tester_rounds(0, 12)))
        .with(
            "sent/B.CSV",
            &format!("{HEADER}{}", tester_rounds(1, 12)).replace(',', ";").replace('.', ","),
        )
        .with("sent/c.csv", &format!("{HEADER}{}", tester_rounds(2, 5)))
        .with("sent/second try/c.csv", &format!("{HEADER}{}", tester_rounds(2, 12).to_uppercase()))
        .with("sent/gave up.csv", HEADER)
        .with("sent/._a.csv", "\0\u{5}")
        .with("sent/notes.txt", "It felt fine.");
    let clean = dir.json("calibrate --log all.csv --profile mine.toml");
    for logs in ["sent", "sent/a.csv sent/B.CSV --log 'sent/second try' sent/a.csv"] {
        let result = dir.json(&format!("calibrate --log {logs} --profile mine.toml"));
        assert_eq!(result["rows"], clean["rows"], "{logs}");
        assert_eq!(result["trials"], 36, "{logs}");
    }
    let window = number(&clean["rows"][2]["scales"]["window"]);
    assert!((window - 2.5).abs() < 0.15);
}

#[test]
fn rounds_that_were_pasted_twice_count_once() {
    let pasted = [0, 1, 1, 2].map(|tester| tester_rounds(tester, 12)).concat();
    let dir = folder_with_clean_log().with("pasted.csv", &format!("{HEADER}{pasted}"));
    let clean = dir.json("calibrate --log all.csv --profile mine.toml");
    let result = dir.json("calibrate --log pasted.csv --profile mine.toml");
    assert_eq!(result["trials"], 36);
    assert_eq!(result["rows"], clean["rows"]);
}

#[test]
fn an_error_in_one_of_several_files_names_that_file() {
    let dir = folder_with_clean_log()
        .with("bad.csv", &format!("{HEADER}x,1,0,lots,1\n"))
        .with("other.csv", "player,latency_ms,score\nx,0,1\n");
    dir.assert_fails(
        "calibrate --log all.csv bad.csv --profile mine.toml",
        &["bad.csv: line 2", "lots"],
    );
    dir.assert_fails(
        "calibrate --log all.csv other.csv --profile mine.toml",
        &["other.csv", "window"],
    );
}

#[test]
fn peoples_rounds_correct_a_bot_and_can_borrow_another_games_shape() {
    let dir = folder_with_clean_log();
    for (game, kind) in [("rhythm", "bot"), ("pong", "shape_of")] {
        let result =
            dir.json(&format!("calibrate {game} --budget 3000 --log all.csv --profile mine.toml"));
        assert_eq!(result["source"], "logged");
        assert_eq!(result["starting_point"]["kind"], kind);
        let window = number(&result["rows"][2]["scales"]["window"]);
        assert!((window - 2.5).abs() < 0.15, "{game}");
    }
}

#[test]
fn a_bots_result_leads_with_the_scores_that_people_may_get() {
    let dir = WorkDir::new();
    let result = dir.json("calibrate rhythm --budget 20000 --check 0");
    let simulated_ratio = |share: f64| {
        let line = format!(
            "simulate rhythm --profile calibration/profile.toml --latency 0,250 --rounds 2000 \
             --adaptation {share}"
        );
        let rows = &dir.json(&line)["rows"];
        number(&rows[1]["score"]) / number(&rows[0]["score"])
    };
    // The range stands for people who allow for 50% to 80% of the latency.
    for (end, share) in [("low", 0.5), ("high", 0.8)] {
        let stated = number(&result["people"][end]);
        assert!((stated - simulated_ratio(share)).abs() < 0.06, "{}", result["people"]);
    }
    let printed = dir.output("calibrate rhythm --budget 2000 --check 0");
    assert!(printed.starts_with("With this profile at 250 ms, people may get"));
}

#[test]
fn a_games_own_direction_and_limit_apply_to_its_log() {
    let mut log = "player,latency_ms,misses,paddle_size\n".to_owned();
    let conditions = [(0.0, 1.0), (0.0, 1.0), (150.0, 2.0), (150.0, 5.0), (75.0, 3.0), (75.0, 5.0)];
    for player in 0..4 {
        for (latency_ms, size) in conditions {
            let misses = 9.0 * (1.0 + latency_ms / 20.0) / size;
            writeln!(log, "p{player},{latency_ms},{misses:.2},{size}").unwrap();
        }
    }
    let line = "calibrate pong --budget 3000 --attribute paddle_size --log log.csv --score-column \
         misses --scale-column paddle_size";
    let result = WorkDir::new().with("log.csv", &log).json(line);
    // These people need 8.5, and the game allows 6.
    assert_eq!(result["rows"][2]["scales"]["paddle_size"], 6.0);
}

#[test]
fn two_sessions_that_start_with_the_same_round_are_both_kept_whole() {
    let second =
        format!("{HEADER}{}Tester 0,1,75,15,1.2\nTester 0,2,150,16,1.8\n", tester_rounds(0, 1));
    let dir = folder_with_clean_log().with("second.csv", &second);
    // There are 36 rounds in the first file, and 3 in the second.
    assert_eq!(dir.json("calibrate --log all.csv second.csv --profile mine.toml")["trials"], 39);
    assert_eq!(dir.json("report all.csv second.csv --by latency_ms")["rounds"], 39);
}
