//! `report`: its statistics against reference values from R, SciPy and pingouin, and its errors.

use serde_json::Value;

use crate::WorkDir;

/// The folder of made-up studies, and of the values that other programs give for them.
const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference");
const HEADER: &str = "player,latency,help,score\n";

/// Returns true if `found` has everything that `expected` has, with each number within the relative
/// `tolerance`.
fn agrees_within(tolerance: f64, expected: &Value, found: &Value) -> bool {
    match expected {
        Value::Object(keys) => {
            keys.iter().all(|(key, value)| agrees_within(tolerance, value, &found[key]))
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .all(|(index, item)| agrees_within(tolerance, item, &found[index])),
        Value::Number(number) => match (found.as_f64(), number.as_f64()) {
            (Some(found), Some(expected)) => (found - expected).abs() <= tolerance * expected.abs(),
            _ => false,
        },
        other => other == found,
    }
}

/// Returns true if `found` has everything that `expected` has, to one part in a million.
fn agrees(expected: &Value, found: &Value) -> bool {
    agrees_within(1e-6, expected, found)
}

#[test]
fn models_slopes_equivalence_and_shares_agree_with_r() {
    let cases = std::fs::read_to_string(format!("{REFERENCE}/models.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 19);
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let [design, options, place] =
            ["design", "options", "place"].map(|key| case[key].as_str().unwrap());
        let report = WorkDir::new().json(&format!("report '{REFERENCE}/{design}.csv' {options}"));
        // `place` points either to the value itself, or to a list that must include it.
        let found = report.pointer(place).unwrap();
        let candidates = found.as_array().map_or(std::slice::from_ref(found), Vec::as_slice);
        // Both programs find a mixed model's degrees of freedom by numerical derivatives.
        let is_mixed = case["expected"]["test"] == "mixed_model" || place == "/order_effect";
        let tolerance = if is_mixed { 1e-4 } else { 1e-6 };
        assert!(
            candidates.iter().any(|each| agrees_within(tolerance, &case["expected"], each)),
            "{line}\n{found}"
        );
    }
}

#[test]
fn statistics_agree_with_scipy_and_pingouin() {
    let mut compared = 0;
    for line in std::fs::read_to_string(format!("{REFERENCE}/values.jsonl")).unwrap().lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let [design, by] = ["design", "by"].map(|key| expected[key].as_str().unwrap());
        let found = WorkDir::new().json(&format!(
            "report '{REFERENCE}/{design}.csv' --by {by} --rating-column fun --confidence 90"
        ));
        let contains_test =
            |tests: &Value, test| tests.as_array().unwrap().iter().any(|each| agrees(test, each));
        for test in expected["tests"].as_array().unwrap() {
            let same_kind: Vec<_> = found["tests"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|each| each["test"] == test["test"] && each["effect"] == test["effect"])
                .collect();
            assert!(
                contains_test(&found["tests"], test),
                "{design}: {test}\n{}",
                serde_json::json!(same_kind)
            );
            compared += 1;
        }
        assert!(contains_test(&found["others"][0]["tests"], &expected["rating"]), "{design}");
        assert!(agrees(&expected["mean"], &found["means"][0]["mean"]), "{design}");
    }
    assert!(compared > 80, "{compared}");
}

/// Returns a table of six people's rounds in these conditions.
fn table(conditions: &[(&str, &str)]) -> String {
    let mut text = HEADER.to_owned();
    for person in 0..6 {
        for (index, (latency, help)) in conditions.iter().enumerate() {
            let score = 20 + person - 2 * index + (person * index * 7) % 3;
            text += &format!("p{person},{latency},{help},{score}\n");
        }
    }
    text
}

#[test]
fn missing_conditions_people_and_rows_are_left_out_with_a_note() {
    // Nobody played 0 ms with help, and the seventh person has one usable round.
    let rounds =
        table(&[("0", "off"), ("60", "off"), ("60.0", "on"), ("120 ms", "OFF"), ("120", "on")])
            + "late,60,on,9\nlate,NA,on,9\n";
    let found = WorkDir::new().with("r.csv", &rounds).json("report r.csv --by latency,help");
    assert_eq!(found["people"], 7);
    assert_eq!(found["tests"][0]["df"], serde_json::json!([1, 5]));
    let notes = format!("{} {}", found["notes"], found["omitted"]);
    for part in ["leave out latency 0", "1 of 7 people", "1 rows whose condition"] {
        assert!(notes.contains(part), "{notes}");
    }
    let parity = |index: usize| found["means"][index]["parity"]["value"].as_f64().unwrap();
    assert_eq!(parity(0), 1.0);
    // These are the table's mean scores without help, at 60 ms and at 0 ms.
    assert_eq!(parity(1), 21.5 / 22.5);
}

#[test]
fn three_conditions_that_do_not_cross_are_one_factor() {
    let found = WorkDir::new()
        .with("r.csv", &table(&[("0", "off"), ("60", "off"), ("60", "on")]))
        .json("report r.csv --by latency,help");
    assert_eq!(found["tests"][0]["effect"], "condition");
    assert_eq!(found["tests"][0]["df"][0], 2);
}

#[test]
fn names_are_escaped_in_the_page_and_its_figures() {
    let rounds = table(&[("0", "<script>"), ("0", "a&b"), ("60", "<script>"), ("60", "a&b")]);
    let dir = WorkDir::new().with("r.csv", &rounds);
    dir.output("report r.csv --by latency,help");
    for text in [
        dir.read("report/report.html"),
        dir.read("report/figures/01-mean-score-with-95-intervals.svg"),
    ] {
        assert!(text.contains("&lt;script&gt;"));
        assert!(!text.contains("<script"));
        assert!(!text.contains("a&b"));
    }
}

#[test]
fn errors_name_their_cause() {
    let rows: String = (0..99).map(|latency| format!("p,{latency},x,1\n")).collect();
    let dir = WorkDir::new().with("r.csv", &format!("{HEADER}{rows}"));
    dir.assert_fails("report r.csv --by latency", &["`latency` has 99 different values"]);
    dir.assert_fails("report r.csv --by halp", &["r.csv", "halp"]);
    dir.assert_fails("report r.csv --by help --rating-column help", &["line 2", "`x`"]);
    dir.assert_fails("report r.csv", &["--by"]);
}
