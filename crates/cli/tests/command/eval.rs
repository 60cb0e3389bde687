//! Tests `lagfair eval`, `init` and `schema`.

use serde_json::{Value, json};

use crate::{WorkDir, number};

const PROFILE: &str = r#"version = 1

[[group]]
name = "hitbox"
curve = { points = [[0, 1.0], [60, 1.5], [120, 2.0]] }
max = 3.0
targets = [{ attribute = "hitbox" }]
"#;

/// Returns a folder with [`PROFILE`] in `p.toml`.
fn folder_with_profile() -> WorkDir {
    WorkDir::new().with("p.toml", PROFILE)
}

/// Parses output that has one JSON value on each line.
fn json_lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn eval_gives_factors_for_one_latency_and_otherwise_a_table() {
    let dir = folder_with_profile();
    assert_eq!(dir.json("eval p.toml --latency 60")["factors"], json!({"hitbox": 1.5}));
    let table = dir.output("eval p.toml");
    assert!(table.lines().any(|line| line.contains("90 ms") && line.ends_with("1.750")));
    let easiest = dir.json("eval flappy-2020 --level easiest --latency 0");
    assert_eq!(easiest["factors"]["gap"], 2.4);
}

#[test]
fn a_trace_gives_a_line_for_each_sample_after_smoothing() {
    // The latency is 20 ms with one spike, and then steps up to 120 ms.
    let latency_ms = |index| match index {
        5 => 500,
        10.. => 120,
        _ => 20,
    };
    let rows: String =
        (0..20).map(|index| format!("{},{}\n", index * 667, latency_ms(index))).collect();
    let dir = folder_with_profile().with("t.csv", &format!("time_ms,rtt_ms\n{rows}"));
    let lines = json_lines(&dir.output("eval p.toml --trace t.csv --json"));
    let at_spike = json!({
        "time_ms": 3335.0,
        "sample_ms": 500.0,
        "latency_ms": 20.0,
        "factors": lines[4]["factors"],
    });
    assert_eq!(lines[5], at_spike);
    // By the third sample after the step, the factor has covered nine tenths of its rise.
    assert!(number(&lines[12]["factors"]["hitbox"]) > 1.92);
    assert_eq!(lines[19]["factors"]["hitbox"], 2.0);
}

#[test]
fn a_trace_may_use_other_names_units_and_order() {
    let clean = folder_with_profile()
        .with("t.csv", "time_ms,rtt_ms\n0,20\n1500,62.5\n3000,62.5\n")
        .output("eval p.toml --trace t.csv --json");
    for (text, options) in [
        ("Time (s);Ping\n3;62,5\n1,5;62,5\n0;20\n", ""),
        (
            "when_ms lag_us\n0 20000\n1500 62500\n3000 62500\n",
            "--time-column when_ms --column lag_us",
        ),
    ] {
        let dir = folder_with_profile().with("t.csv", text);
        assert_eq!(dir.output(&format!("eval p.toml --trace t.csv --json {options}")), clean);
    }
}

#[test]
fn bad_input_is_named_by_file_place_and_cause() {
    let dir = folder_with_profile()
        .with("typo.toml", &PROFILE.replace("max", "maxx"))
        .with("back.csv", "time_ms,rtt_ms\n0,20\n9000,20\n10,20\n")
        .with("minus.csv", "time_ms,rtt_ms\n0,20\n10,-4\n");
    dir.assert_fails(
        "eval typo.toml",
        &["typo.toml: line 6", "did you mean `max`?", "maxx = 3.0\n  | ^^^^"],
    );
    dir.assert_fails("eval gone.toml", &["gone.toml"]);
    dir.assert_fails("eval p.toml --latency -1", &["negative"]);
    dir.assert_fails("eval p.toml --latency NaN", &["not a number"]);
    dir.assert_fails("eval p.toml --set speed=1", &["unknown variable `speed`"]);
    dir.assert_fails("eval p.toml --trace back.csv", &["back.csv: line 4", "jumps back"]);
    dir.assert_fails("eval p.toml --trace minus.csv", &["minus.csv: line 3", "-4"]);
}

#[test]
fn every_preset_loads_and_says_where_its_numbers_come_from() {
    for preset in ["hitbox", "platformer", "aim-2024", "flappy-2020"] {
        let dir = WorkDir::new();
        dir.output(&format!("init {preset}"));
        assert!(dir.read("lagfair.toml").contains("# The numbers come from"));
        assert_ne!(
            dir.json("eval lagfair.toml --latency 100")["factors"],
            dir.json("eval lagfair.toml --latency 0")["factors"]
        );
    }
}

#[test]
fn init_replaces_no_file_unless_told_to() {
    let dir = WorkDir::new().with("lagfair.toml", "mine");
    dir.assert_fails("init", &["lagfair.toml exists", "--force"]);
    assert_eq!(dir.read("lagfair.toml"), "mine");
    dir.output("init --force");
    assert_ne!(dir.read("lagfair.toml"), "mine");
}

#[test]
fn the_published_schema_and_the_manuals_profiles_are_current() {
    let doc = |name| {
        std::fs::read_to_string(format!("{}/../../docs/{name}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .replace('\r', "")
    };
    assert_eq!(
        doc("profile.schema.json"),
        WorkDir::new().output("schema"),
        "run: lagfair schema > docs/profile.schema.json"
    );
    let manual = doc("profile.md");
    let examples: Vec<&str> =
        manual.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        let version = if example.contains("version = ") { "" } else { "version = 1\n" };
        WorkDir::new().with("p.toml", &format!("{version}{example}")).output("eval p.toml");
    }
}
