//! Slips in tables and studies that must not change a result without a word.

use crate::untidy_files::{SCORE_AND_SIZE, as_it_is, log};
use crate::{WorkDir, number};

/// Returns the rounds of four people, who lose 15 points for each 100 ms. `cell` writes a latency.
fn rounds(heading: &str, cell: impl Fn(f64) -> String) -> String {
    let mut rows = vec![format!("player,{heading},score,fun")];
    for (person, name) in ["ann", "bob", "cy", "di"].into_iter().enumerate() {
        let loss_per_100_ms = 12.0 + 2.0 * person as f64;
        for latency_ms in [0.0, 100.0, 200.0] {
            let score = 99.0 - person as f64 - loss_per_100_ms * latency_ms / 100.0;
            rows.push(format!("{name},{},{score},{}", cell(latency_ms), person + 1));
        }
    }
    rows.join("\n") + "\n"
}

fn clean_rounds() -> String {
    rounds("lag", |ms| ms.to_string())
}

/// Asserts that a report on `table` has the true slope, and returns the report's text.
#[track_caller]
fn assert_true_slope(table: &str, options: &str) -> String {
    let folder = WorkDir::new().with("rounds.csv", table);
    let command = format!("report rounds.csv {options}");
    let report = folder.json(&command);
    let slope = number(&report["slopes"][0]["slope"]);
    assert!((slope + 15.0).abs() < 1e-9, "{report}");
    let text = folder.output(&command);
    assert!(text.contains("12 rounds by 4 people"), "{text}");
    text
}

#[test]
fn a_report_takes_the_unit_of_latency_from_its_heading() {
    for (heading, unit_ms) in [
        ("lag (\u{b5}s)", 1e-3),
        ("lag_ns", 1e-6),
        ("lagSeconds", 1e3),
        ("player\u{2019}s lag", 1.0),
    ] {
        let table = rounds(heading, |ms| (ms / unit_ms).to_string());
        assert_true_slope(&table, &format!("--by {}", heading.replace(' ', "_")));
    }
}

#[test]
fn a_calibration_converts_seconds_and_refuses_frames() {
    let in_seconds = |name: &str, _, row: &str| {
        let mut cells: Vec<String> = row.split(',').map(str::to_owned).collect();
        cells[1] = (cells[1].parse::<f64>().unwrap() / 1000.0).to_string();
        format!("{name},{}", cells.join(","))
    };
    let folder = WorkDir::new()
        .with("ms.csv", &log(as_it_is))
        .with("s.csv", &log(in_seconds).replace("latency_ms", "lag_s"))
        .with("frames.csv", &log(as_it_is).replace("latency_ms", "lag_frames"));
    let command =
        |file, column| format!("calibrate --log {file} {SCORE_AND_SIZE} --latency-column {column}");
    let expected = folder.json(&command("ms.csv", "latency_ms"));
    assert!(expected["rows"].is_array());
    assert_eq!(folder.json(&command("s.csv", "lag_s"))["rows"], expected["rows"]);
    folder.assert_fails(&command("frames.csv", "lag_frames"), &["`lag_frames` counts frames"]);
}

#[test]
fn a_cell_and_its_heading_may_not_have_different_units() {
    let folder = WorkDir::new()
        .with("rounds.csv", &rounds("lag_s", |ms| format!("{ms} ms")))
        .with("trace.csv", "time_ms,rtt (s)\n0,5 ms\n");
    for command in ["report rounds.csv --by lag_s", "eval hitbox --trace trace.csv"] {
        folder.assert_fails(command, &["line 2", "has another unit"]);
    }
}

#[test]
fn rows_that_are_not_rounds_do_not_count() {
    for ending in [
        "-,0,70,1\n?,100,60,2\n",
        "Total,1200,990,30\nSD,85,13,1\nMax,200,99,4\n",
        // This row was cut off in the middle of its score.
        "di,0,9",
    ] {
        assert_true_slope(&(clean_rounds() + ending), "--by lag");
    }
    // Without a total above it, Max is a person. Where other rows stop short too, none is cut off.
    let table = clean_rounds().replace("di,", "Max,").replace(",4\n", "\n");
    assert_true_slope(&table, "--by lag");
}

#[test]
fn a_code_can_be_missing_in_one_column_and_real_in_another() {
    // The first person really scores 99.
    let table = clean_rounds().replacen(",2\n", ",99\n", 1);
    let folder = WorkDir::new().with("rounds.csv", &table);
    let options = "--by lag --rating-column fun";
    folder.assert_fails(&format!("report rounds.csv {options}"), &["--missing fun=99"]);
    folder.assert_fails(&format!("report rounds.csv {options} --missing fin=99"), &["`fin`"]);
    assert_true_slope(&table, &format!("{options} --missing fun=99"));
}

#[test]
fn a_code_among_latencies_or_factors_is_questioned() {
    let table = clean_rounds() + "ann,-1,50,1\n";
    let folder = WorkDir::new().with("rounds.csv", &table);
    folder.assert_fails("report rounds.csv --by lag", &["--missing lag=-1"]);
    assert_true_slope(&table, "--by lag --missing lag=-1");

    for (row, advice) in [("ann,21,999,1,50", "latency_ms=999"), ("ann,21,50,-1,50", "size=-1")] {
        let folder = WorkDir::new().with("log.csv", &(log(as_it_is) + row));
        let command = format!("calibrate --log log.csv {SCORE_AND_SIZE}");
        folder.assert_fails(&command, &[advice]);
        assert_eq!(folder.json(&format!("{command} --missing {advice}"))["trials"], 120);
    }
}

#[test]
fn a_traces_lost_pings_are_left_out_and_its_times_must_make_sense() {
    let trace = |heading: &str, time: fn(u32) -> String| {
        let row = |index| format!("{},{}\n", time(index), if index % 5 == 4 { 9999 } else { 100 });
        format!("{heading},rtt_ms\n{}", (0..50).map(row).collect::<String>())
    };
    let folder = WorkDir::new()
        .with("lost.csv", &trace("time_s", |index| index.to_string()))
        .with("rounded.csv", &trace("time_ms", |_| "1.7E+12".to_owned()))
        .with("seconds.csv", &trace("time", |index| index.to_string()));
    let lines = folder.output("eval hitbox --trace lost.csv --json");
    assert_eq!(lines.matches("\"sample_ms\":100.0").count(), 40);
    assert_eq!(lines.matches("sample_ms").count(), 40);
    folder.assert_fails("eval hitbox --trace rounded.csv", &["every `time_ms` is the same"]);
    folder
        .assert_fails("eval hitbox --trace seconds.csv --time-column time", &["may not be in ms"]);
}

/// Returns what `simulate` says of a study that has two latencies, and then the text of `rest`.
fn simulate_study(rest: &str) -> String {
    let study = format!(
        "version = 1\ntitle = 'T'\ngame = 'rhythm'\nconsent = 'Yes.'\nparticipants = 4\n\
         [[factor]]\nname = 'latency_ms'\nlevels = [100, 200]\n{rest}"
    );
    let folder = WorkDir::new()
        .with("study.toml", &study)
        .with("wifi.csv", "time_ms,rtt_ms\n0,20\n500,90\n1000,30\n");
    folder.output("simulate study.toml")
}

#[test]
fn a_condition_that_differs_from_its_name_is_pointed_out() {
    let with_first_level = |keys: &str| {
        simulate_study(&format!(
            "[[factor]]\nname = 'kind'\nlevels = [{{ name = 'a', {keys} }}, {{ name = 'b' }}]\n\
             [[extra]]\nname = 'local'\nlatency_ms = 0\n"
        ))
    };
    assert!(with_first_level("latency_ms = 50").contains("really played with latency_ms 50"));
    assert!(with_first_level("scales = { window = 2 }").contains("inherits fixed help"));
    let with_trace = with_first_level("trace = 'wifi.csv'");
    assert!(with_trace.contains("inherits jitter or a trace"), "{with_trace}");
    assert!(!with_trace.contains("There is no slope"), "{with_trace}");
    let sound = with_first_level("technique = 'scaling'");
    assert!(!sound.contains("inherits") && !sound.contains("really played"), "{sound}");
}
