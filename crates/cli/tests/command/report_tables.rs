//! Tests `report` on tables as researchers really have them, and its choice of a baseline.

use serde_json::{Value, json};

use crate::{WorkDir, number};

/// Returns a table of eight people's rounds, with the columns of `header` between the player and
/// the score. Each condition gives its cells in those columns, and what it multiplies the score by.
fn rounds(header: &str, conditions: &[(&str, f64)]) -> String {
    let mut text = format!("player,{header},score\n");
    for person in 0..8 {
        for (index, (cells, share)) in conditions.iter().enumerate() {
            let luck = [0.0, 0.002, -0.002, 0.004][(person + index) % 4];
            text += &format!("p{person},{cells},{:.4}\n", (20 + person) as f64 * (share + luck));
        }
    }
    text
}

/// Returns each condition's score as a whole percentage of the baseline, where it has one.
fn parity_percentages(report: &Value) -> Vec<Option<i64>> {
    let percent = |mean: &Value| Some((100.0 * mean["parity"]["value"].as_f64()?).round() as i64);
    report["means"].as_array().unwrap().iter().map(percent).collect()
}

/// Returns a folder with these files, each given as its relative path and its text.
fn folder_with_files(files: &[(&str, &str)]) -> WorkDir {
    let dir = WorkDir::new();
    for (name, text) in files {
        let path = dir.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    dir
}

#[test]
fn an_unclear_baseline_is_asked_for_and_a_stated_one_is_printed() {
    for (factor, helped) in [("hitbox", "2"), ("help", "0.5"), ("flag", "0")] {
        let cells =
            ["0,1".to_owned(), format!("0,{helped}"), "100,1".to_owned(), format!("100,{helped}")];
        let conditions: Vec<(&str, f64)> =
            cells.iter().map(String::as_str).zip([1.0, 1.3, 0.7, 0.99]).collect();
        let dir = WorkDir::new().with("r.csv", &rounds(&format!("latency,{factor}"), &conditions));
        let line = format!("report r.csv --by latency,{factor}");
        assert_eq!(parity_percentages(&dir.json(&line)), [None; 4]);
        assert!(dir.output(&line).contains("Which condition is local play?"));

        let stated = format!("{line} --baseline latency=0,{factor}=1.0");
        let report = dir.json(&stated);
        let is_helped =
            |mean: &&Value| mean["levels"] == json!({ "latency": "100", factor: helped });
        let helped = report["means"].as_array().unwrap().iter().find(is_helped).unwrap();
        assert!((number(&helped["parity"]["value"]) - 0.99).abs() < 0.001);
        assert_eq!(helped["equivalence"]["is_equivalent"], true);
        let printed = dir.output(&stated);
        assert!(printed.contains(&format!("against the baseline (latency 0, {factor} 1)")));
        dir.assert_fails(&format!("{line} --baseline latency=7"), &["level", "7"]);
    }
}

#[test]
fn the_lowest_latency_is_not_assumed_to_be_local_play() {
    let dir = WorkDir::new().with("r.csv", &rounds("delay", &[("60", 1.0), ("120", 0.8)]));
    assert_eq!(parity_percentages(&dir.json("report r.csv --by delay")), [None, None]);
    assert_eq!(
        parity_percentages(&dir.json("report r.csv --by delay --baseline delay=60")),
        [Some(100), Some(80)]
    );
}

#[test]
fn the_scores_of_different_games_are_never_pooled() {
    let conditions = [("a,0", 1.0), ("a,150", 0.8), ("b,0", 100.0), ("b,150", 50.0)];
    for (column, by) in [("game", "lag,game"), ("game", "lag"), ("arena", "lag,arena")] {
        let dir = WorkDir::new().with("r.csv", &rounds(&format!("{column},lag"), &conditions));
        let report = dir.json(&format!("report r.csv --by {by} --rating-column score"));
        assert!(!report["others"].to_string().contains("correlation"));
        let parts = &report["parts"];
        assert_eq!(parts[1]["split"], json!({ column: "b" }));
        assert_eq!(
            [parity_percentages(&parts[0])[1], parity_percentages(&parts[1])[1]],
            [Some(80), Some(50)]
        );
        assert!(parts[0]["others"].to_string().contains("rm_correlation"));
    }
}

#[test]
fn a_file_for_each_person_gives_what_one_table_does() {
    // The separate files hold the same real laps, as minutes and seconds and among other rows.
    let dir = folder_with_files(&[
        ("all.csv", "player,lag,score\nann,0,76\nann,100,90.5\nbo,0,61\nbo,100,3723\n"),
        ("laps/ann.csv", "lag;score;kind\n0;1:16;real\n100;1:30,500;real\n100;9:59;practice\n"),
        (
            "laps/bo.tsv",
            "Bo's laps\n\nkind\tlag\tscore\nReal\t0\t1:01\nreal\t0\t-1.0\nreal\t100\t1:02:03\n",
        ),
        ("laps/cy.csv", "lag,score,kind\n0,1:00,practice\n"),
    ]);
    let report = dir.json("report laps --by lag --where kind=real --missing -1 --lower-is-better");
    assert_eq!(report["means"], dir.json("report all.csv --by lag")["means"]);
    assert!(report["omitted"].to_string().contains("named by their files"));
    assert!(report["paragraph"].as_str().unwrap().contains("lower is better"));
    dir.assert_fails("report laps --by lag --where kind=final", &["no row passes", "kind=final"]);
    dir.assert_fails("report laps --by lag --where kind>3", &["ann.csv: line 2", "not a number"]);
    dir.assert_fails("report laps/ann.csv --by lag", &["player"]);

    let parts =
        dir.json("report laps --by lag --split kind --where lag<=100 --missing -1")["parts"]
            .clone();
    assert_eq!([&parts[0]["rounds"], &parts[1]["rounds"]], [2, 4]);
}

#[test]
fn files_are_neither_merged_dropped_nor_counted_twice_by_accident() {
    let same = "lag,score\n0,1\n100,0\n";
    let start = "player,round,lag,score\na,1,0,9\na,2,100,7\na,3,0,8\n";
    let dir = folder_with_files(&[
        ("alike/P1.csv", same),
        ("alike/P1 (1).csv", same),
        ("alike/P10.csv", same),
        ("days/ann/1.csv", "lag,score\n0,1\n"),
        ("days/ann/2.csv", "lag,score\n0,2\n"),
        ("days/bo/1.csv", "lag,score\n0,3\n"),
        ("resent/first.csv", start),
        ("resent/later.csv", &format!("{start}a,4,100,6\n")),
        ("pasted.csv", &format!("{start}{start}a,4,100,6\n")),
    ]);
    // `P1 (1).csv` is a second copy of P1's file, but P10 is another person with the same scores.
    assert_eq!(dir.json("report alike --by lag")["people"], 2);
    dir.assert_fails("report days --by lag", &["does not say whose it is"]);
    // The later file repeats the first three rounds, and adds one.
    assert_eq!(dir.json("report resent --by lag")["rounds"], 4);
    assert_eq!(dir.json("report pasted.csv --by lag")["rounds"], 4);
}

#[test]
fn an_ambiguous_number_is_an_error_until_an_option_says_how_to_read_it() {
    let dir = WorkDir::new()
        .with("code.csv", "player,lag,score,qoe\na,0,1,4\na,0,2,-1\nb,0,3,2\n")
        .with("thousands.tsv", "player\tlag\tscore\na\t0\t1.257\na\t100\t995\n")
        .with("small.tsv", "player\tlag\tscore\na\t0\t1.257\na\t100\t2\n");
    let rated = "report code.csv --by lag --rating-column qoe";
    dir.assert_fails(rated, &["`qoe`", "--missing qoe=-1"]);
    let mean = |report: &Value| number(&report["means"][0]["mean"]["value"]);
    assert_eq!(mean(&dir.json(&format!("{rated} --missing=-1"))["others"][0]), 3.0);
    assert_eq!(mean(&dir.json(&format!("{rated} --missing=none"))["others"][0]), 1.75);

    dir.assert_fails("report thousands.tsv --by lag", &["line 2", "1.257 or 1257"]);
    assert_eq!(mean(&dir.json("report thousands.tsv --by lag --decimal comma")), 1257.0);
    assert_eq!(mean(&dir.json("report small.tsv --by lag")), 1.257);
}

#[test]
fn a_median_ignores_one_slow_lap_and_a_logarithm_refuses_zero() {
    let dir = WorkDir::new().with("r.csv", "player,lag,score\na,0,10\na,0,12\na,0,500\na,50,0\n");
    assert_eq!(
        dir.json("report r.csv --by lag --average median")["means"][0]["mean"]["value"],
        12.0
    );
    dir.assert_fails("report r.csv --by lag --transform log", &["`score` is 0"]);
}

#[test]
fn a_report_replaces_all_of_the_last_one() {
    let dir = WorkDir::new().with("r.csv", &rounds("lag", &[("0", 1.0), ("60", 0.9)]));
    let figure_count = || std::fs::read_dir(dir.path().join("report/figures")).unwrap().count();
    dir.output("report r.csv --by lag --shot-columns score,lag");
    // A figure that the user added is never removed.
    std::fs::write(dir.path().join("report/figures/01-mine.svg"), "<svg/>").unwrap();
    assert_eq!(figure_count(), 7);
    dir.output("report r.csv --by lag");
    assert_eq!(figure_count(), 5);
    dir.assert_fails("report r.csv --by lag --where player=nobody", &["no row"]);
    assert_eq!(figure_count(), 1);
    assert!(dir.read("report/report.html").contains("no rounds"));
}

/// Returns one person's lap times in two games, as minutes and seconds. At 100 ms, game `a` needs a
/// size of 1.5 and game `b` a size of 2.5. The first row has the code for a missing score.
fn laps_in_two_games(person: usize) -> String {
    let conditions = [0.0, 50.0, 100.0].map(|ms| [1.0, 2.0, 3.0].map(|size| (ms, size))).concat();
    let mut text = "game,latency_ms,size,score\na,100,2,999\n".to_owned();
    for (game, needed_at_100) in [("a", 1.5_f64), ("b", 2.5)] {
        for (index, (ms, size)) in conditions.iter().enumerate() {
            let luck = 1.0 + 0.01 * ((person * 5 + index) % 3) as f64;
            let needed = 1.0 + (needed_at_100 - 1.0) * ms / 100.0;
            let time_s = (60 + person) as f64 * luck * (needed / size).sqrt();
            let minutes = (time_s / 60.0) as u32;
            let seconds = time_s % 60.0;
            text += &format!("{game},{ms},{size},{minutes}:{seconds:05.2}\n");
        }
    }
    text
}

#[test]
fn a_log_is_filtered_and_split_for_calibration_too() {
    let mut dir = WorkDir::new();
    std::fs::create_dir(dir.path().join("logs")).unwrap();
    for person in 0..6 {
        dir = dir.with(&format!("logs/p{person}.csv"), &laps_in_two_games(person));
    }
    let line = "calibrate --log logs --score-column score --scale-column size --lower-is-better \
         --missing 999";
    let parts = dir.json(&format!("{line} --split game"))["parts"].clone();
    assert_eq!(parts[1]["rows"], dir.json(&format!("{line} --where game=b"))["rows"]);
    for (game, needed) in [("a", 1.5), ("b", 2.5)] {
        let report = dir.json(&format!("eval calibration/game-{game}/profile.toml --latency 100"));
        assert!((number(&report["factors"]["size"]) - needed).abs() < 0.15, "{report}");
    }
}

#[test]
fn rows_that_share_a_rounds_score_but_differ_in_a_rating_are_all_kept() {
    let mut table = "player,round,lag,score,fun\n".to_owned();
    for round in 0..12 {
        for fun in [2, 4] {
            table += &format!("a,{round},{},{},{fun}\n", round % 2 * 100, 50 + round);
        }
    }
    let dir = WorkDir::new().with("r.csv", &table);
    assert_eq!(dir.json("report r.csv --by lag --rating-column fun")["rounds"], 24);
}
