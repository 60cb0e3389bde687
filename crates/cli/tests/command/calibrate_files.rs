//! `calibrate` with the user's own files: profiles, earlier results and logs.

use crate::Desk;

const CAPPED: &str = "version = 1

# The art breaks above this size.
[[group]]
name = 'targets'
max = 1.5
targets = [{ attribute = 'hitbox' }]
curve.points = [[100, 1.1]]
";

#[test]
fn a_profile_keeps_its_limit_and_gives_the_values_in_the_table() {
    let desk = Desk::new().with("capped.toml", CAPPED);
    let found = desk.json("calibrate aim --profile capped.toml --budget 1500 --check 0");
    assert!(found["unreachable_from_ms"].as_f64().unwrap() < 150.0);
    assert_eq!(found["rows"][5]["scales"]["hitbox"], 1.5);
    for row in found["rows"].as_array().unwrap() {
        let saved =
            desk.json(&format!("eval calibration/profile.toml --latency {}", row["latency_ms"]));
        assert_eq!(saved["factors"]["targets"], row["scales"]["hitbox"]);
    }
    assert!(desk.read("calibration/profile.toml").contains("# The art breaks above this size."));
    assert_eq!(desk.read("capped.toml"), CAPPED);
}

#[test]
fn an_earlier_profile_is_kept_with_its_report() {
    let desk = Desk::new().with("profile.toml", "edited by hand").with("report.html", "its report");
    assert!(desk.output("calibrate aim --budget 100 --check 0 --out .").contains("without help"));
    assert_eq!(desk.read("profile.1.toml"), "edited by hand");
    assert_eq!(desk.read("report.1.html"), "its report");
}

#[test]
fn a_log_in_pixels_asks_for_its_base_and_then_gives_factors() {
    let mut text = "player,latency_ms,width_px,hits\n".to_owned();
    for round in 0..72 {
        let latency_ms = f64::from(round % 3) * 50.0;
        let width = 40.0 * f64::from(1 + round / 3 % 3);
        let wobble = 1.0 + f64::from(round * 7 % 5) / 100.0;
        let hits = width / (1.0 + latency_ms / 100.0) * wobble;
        text += &format!("p{},{latency_ms},{width},{hits}\n", round / 18);
    }
    let desk = Desk::new().with("log.csv", &text);
    let line = "calibrate --log log.csv --score-column hits --scale-column width_px";
    desk.assert_fault(line, &["--base 40"]);
    let found = desk.json(&format!("{line} --base 40 --attribute width"));
    assert!((found["rows"][2]["scales"]["width"].as_f64().unwrap() - 2.0).abs() < 0.05, "{found}");
}

#[test]
fn a_playtest_log_of_the_first_release_gives_its_curve() {
    let desk = Desk::new()
        .with("playtest.csv", include_str!("../released/playtest.csv"))
        .with("lagfair.toml", include_str!("../released/playtest.toml"));
    let found = desk.json("calibrate --log playtest.csv --profile lagfair.toml");
    assert_eq!(found["trials"], 90);
    // The score in these rounds is the size divided by 1 + ms / 100, with a little noise.
    assert!((found["rows"][3]["scales"]["size"].as_f64().unwrap() - 2.5).abs() < 0.1, "{found}");
}

#[test]
fn a_results_file_of_the_first_release_gives_its_curve() {
    let desk = Desk::new();
    let results = include_bytes!("../released/results.db");
    std::fs::write(desk.0.path().join("results.db"), results).unwrap();
    let found = desk.json("calibrate --log results.db");
    assert_eq!(found["trials"], 63);
    assert!(found["rows"][2]["scales"]["hitbox"].as_f64().unwrap() > 1.1, "{found}");
}
