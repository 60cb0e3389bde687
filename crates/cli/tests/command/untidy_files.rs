//! Logs, traces and profiles that have been through people's hands.

use std::fmt::Write;

use crate::WorkDir;

pub const SCORE_AND_SIZE: &str = "--score-column score --scale-column size";
const PEOPLE: [&str; 6] = ["ann", "bob", "cy", "di", "ed", "flo"];

/// Returns a person's 20 rounds as `round,latency_ms,size,score`. Parity takes a size of
/// 1 + ms / 100, and the scores have up to 3% of repeatable noise.
fn rounds_of(person: usize) -> Vec<String> {
    let row = |index: usize| {
        // A step of 7 visits all 20 conditions, in an order that depends on the person.
        let condition = (7 * index + 3 * person) % 20;
        let latency_ms = 50.0 * (condition / 5) as f64;
        let size = 1.0 + 0.5 * (condition % 5) as f64;
        let noise = 1.0 + 0.03 * ((index * index + 11 * person) as f64).sin();
        let score = (90.0 + 6.0 * person as f64) * size / (1.0 + latency_ms / 100.0) * noise;
        format!("{},{latency_ms},{size},{score:.1}", index + 1)
    };
    (0..20).map(row).collect()
}

/// Returns everyone's rounds as one table. `edit` may change each row, given its number within the
/// person's rounds.
pub fn log(edit: impl Fn(&str, usize, &str) -> String) -> String {
    let mut table = "player,round,latency_ms,size,score\n".to_owned();
    for (person, name) in PEOPLE.into_iter().enumerate() {
        for (index, row) in rounds_of(person).iter().enumerate() {
            writeln!(table, "{}", edit(name, index, row)).unwrap();
        }
    }
    table
}

pub fn as_it_is(name: &str, _index: usize, row: &str) -> String {
    format!("{name},{row}")
}

#[test]
fn calibrating_again_keeps_the_authors_comments_and_replaces_its_own() {
    let profile = "version = 1\n[[group]]\nname = 'size'\nmax = 5\ncurve.points = [\n  \
        # Tested on wifi.\n  [55, 1.2], # from the playtest\n  [105, 1.4] # a guess\n]\n";
    let folder = WorkDir::new().with("log.csv", &log(as_it_is)).with("first.toml", profile);
    folder.output("calibrate --log log.csv --profile first.toml --out first");
    let first = folder.read("first/profile.toml");

    let annotated = format!("# Copyright.\n\n{}", first.replacen("\n\n", "\n# Approved.\n\n", 1));
    let folder = folder.with("second.toml", &annotated);
    folder.output("calibrate --log log.csv --profile second.toml --out second");
    let second = folder.read("second/profile.toml");
    let expected_once = [
        "# Calibrated by Lagfair",
        "# Not checked",
        "# Copyright.",
        "# Approved.",
        "# Tested on wifi.",
        "# was [55, 1.2]: from the playtest",
        "# was [105, 1.4]: a guess",
    ];
    for comment in expected_once {
        assert_eq!(second.matches(comment).count(), 1, "{comment}\n{second}");
    }
}

#[test]
fn a_percentage_without_its_sign_is_refused_unless_it_is_a_fraction() {
    let header = "player,latency_ms,score\n";
    let signed = format!("{header}ann,0,80%\nann,100,60%\nbob,0,70%\nbob,100,55%\n");
    let folder = WorkDir::new()
        .with("signed.csv", &signed)
        .with("bare.csv", &format!("{header}cy,0,75\ncy,100,50\n"))
        .with("fractions.csv", &format!("{header}cy,0,0.75\ncy,100,0.5\n"))
        .with("mixed.csv", &format!("{signed}cy,0,75\ncy,100,50%\n"));
    folder.assert_fails("report mixed.csv --by latency_ms", &["line 6", "write 75%"]);
    for files in ["signed.csv bare.csv", "bare.csv signed.csv"] {
        let expected = ["bare.csv: line 2", "no percent sign"];
        folder.assert_fails(&format!("report {files} --by latency_ms"), &expected);
    }
    // The local mean is that of 80%, 70% and 0.75.
    assert!(folder.output("report signed.csv fractions.csv --by latency_ms").contains("0.75"));

    let one_without = |name: &str, _, row: &str| {
        if name == "cy" { format!("{name},{row}") } else { format!("{name},{row}%") }
    };
    let folder = folder.with("log.csv", &log(one_without));
    folder.assert_fails(&format!("calibrate --log log.csv {SCORE_AND_SIZE}"), &["percent sign"]);
}

#[test]
fn a_few_negative_scores_do_not_make_good_rounds_look_wild() {
    let with_codes = |name: &str, index, row: &str| match row.rsplit_once(',') {
        Some((start, _)) if index == 6 && name < "d" => format!("{name},{start},-1"),
        // The best condition's score is a fifth too low here, which is no more than bad luck.
        Some((start, score)) if name == "ed" && start.ends_with(",0,3") => {
            format!("{name},{start},{}", 0.8 * score.parse::<f64>().unwrap())
        }
        _ => format!("{name},{row}"),
    };
    let folder = WorkDir::new().with("log.csv", &log(with_codes));
    let result = folder.json(&format!("calibrate --log log.csv {SCORE_AND_SIZE}"));
    assert_eq!(result["trials"], 117, "{}", result["notes"]);
}

#[test]
fn a_log_that_was_sent_again_after_more_rounds_counts_once() {
    let table = |person: usize, rounds: usize| {
        format!("round,latency_ms,size,score\n{}\n", rounds_of(person)[..rounds].join("\n"))
    };
    for (early, late) in [
        ("ann.csv", "ann (1).csv"),
        ("Ann (2).csv", "ann.csv"),
        ("Copy of ann.csv", "ann.csv"),
        ("ann_backup.csv", "ann.csv"),
    ] {
        let folder = WorkDir::new()
            .with(early, &table(0, 2))
            .with(late, &table(0, 20))
            // Browsers give such names to the files of different people, too.
            .with("log.csv", &table(1, 20))
            .with("log (1).csv", &table(2, 20));
        let result = folder.json(&format!("calibrate --log . {SCORE_AND_SIZE}"));
        assert_eq!(result["trials"], 60, "{}", result["notes"]);
    }
}

#[test]
fn an_error_about_a_whole_log_mentions_the_rows_that_were_left_out() {
    // Merged cells leave each name only on its first row.
    let merged =
        |name: &str, index, row: &str| format!("{},{row}", if index == 1 { name } else { "" });
    let folder = WorkDir::new().with("log.csv", &log(merged));
    let command = format!("calibrate --log log.csv {SCORE_AND_SIZE}");
    folder.assert_fails(&command, &["left out 114 rows"]);
}

#[test]
fn a_traces_headings_give_its_units() {
    let traces = [
        "Time (min),Ping (s)\n0,0.06\n1,0.06\n",
        "Time (s),RTT (\u{b5}s)\n0,60000\n60,60000\n",
        "timestamp_us,latency_ns\n0,60000000\n60000000,60000000\n",
    ];
    for trace in traces {
        let folder = WorkDir::new().with("trace.csv", trace);
        let lines = folder.output("eval hitbox --trace trace.csv --json");
        let last: serde_json::Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
        assert!((last["time_ms"].as_f64().unwrap() - 60_000.0).abs() < 1e-6, "{trace}");
        assert!((last["sample_ms"].as_f64().unwrap() - 60.0).abs() < 1e-6, "{trace}");
    }
}

#[test]
fn a_shipped_games_result_mentions_any_gap_in_skill_that_it_allows_for() {
    let mut table = "player,round,latency_ms,score,size\n".to_owned();
    for player in 0..400 {
        let usual_ms = if player % 3 == 0 { 0.0 } else { 30.0 + f64::from(player * 37 % 120) };
        let skill = if usual_ms > 0.0 { 70.0 } else { 100.0 };
        for round in 0..9 {
            let size = 1.0 + 0.008 * usual_ms * (0.75 + 0.25 * f64::from(round % 3));
            let noise = 1.0 + 0.04 * f64::from(player * player + 5 * round).sin();
            let score = skill * size / (1.0 + usual_ms / 100.0) * noise;
            writeln!(table, "p{player},{round},{usual_ms},{score:.1},{size:.3}").unwrap();
        }
    }
    let profile = "version = 1\n[[group]]\nname = 'size'\nmax = 4\ncurve.points = [[250, 3]]";
    let folder = WorkDir::new().with("log.csv", &table).with("profile.toml", profile);
    let output = folder.output("calibrate --log log.csv --profile profile.toml");
    assert!(output.contains("The players who stream"), "{output}");
}
