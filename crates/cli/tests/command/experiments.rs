//! `compare`, `replicate`, and the grids of `simulate`.

use crate::{WorkDir, number};

#[test]
fn compare_calibrates_each_technique_as_calibrate_would() {
    let dir = WorkDir::new();
    let options = "--budget 2000 --check 0";
    let compared = dir.json(&format!("compare rhythm {options}"));
    let second = &compared["techniques"][1];
    assert_eq!(second["name"], "forgiveness");
    assert_eq!(
        second["calibration"],
        dir.json(&format!("calibrate rhythm --technique forgiveness {options}"))
    );
    assert_eq!(
        dir.read("comparison/2-forgiveness/profile.toml"),
        dir.read("calibration/profile.toml")
    );
    assert!(dir.read("comparison/report.html").contains("time-warp"));
    dir.assert_fails("compare rhythm --technique scalling", &["did you mean `scaling`?"]);
}

#[test]
fn compare_leads_with_the_technique_to_ship_and_links_its_files() {
    let dir = WorkDir::new();
    let printed = dir
        .output("compare pong --technique shadow,river --max-latency 500 --budget 5000 --check 0");
    assert!(printed.starts_with("The best candidate is river (2-river/profile.toml)"), "{printed}");
    let page = dir.read("comparison/report.html");
    assert!(page.contains("href=\"2-river/report.html\""));
    assert!(!page.contains("<details"));
}

#[test]
fn help_is_reduced_where_less_of_it_gives_a_better_score() {
    // At 300 ms, two thirds of the shadow give 2.1 misses, none 2.9 and all of it 2.7.
    // At 500 ms, anything from a third to two thirds gives 3.7, none 4.1 and all of it 4.7.
    let result = WorkDir::new()
        .json("calibrate pong --technique shadow --max-latency 500 --budget 60000 --check 0");
    let shadow = |row: usize| number(&result["rows"][row]["scales"]["shadow"]);
    assert!(shadow(1) > 0.6, "{result}");
    assert!((0.5..0.85).contains(&shadow(3)), "{result}");
    assert!((0.3..0.7).contains(&shadow(5)), "{result}");
}

#[test]
fn a_replication_shows_the_papers_figures_beside_the_simulated_ones() {
    let dir = WorkDir::new();
    assert!(dir.output("replicate pong --repeats 20").contains("(paper: 3.94)"));
    assert!(dir.read("replication/report.html").contains("<svg"));
    let parts = dir.json("replicate spectres --repeats 2")["parts"].clone();
    assert_eq!(parts[0]["rows"].as_array().unwrap().len(), 16);
}

#[test]
fn a_grid_of_two_settings_is_drawn_as_a_heat_map() {
    let dir = WorkDir::new();
    dir.output(
        "simulate tanks --latency 500 --set tank_size=0.5,1,2 --set shot_speed=0.5,1,2 --set \
         match_s=30 --rounds 2 --out .",
    );
    // There is a coloured cell for each of the three sizes at each of the three speeds.
    assert_eq!(dir.read("report.html").matches("<td style").count(), 9);
}

#[test]
fn a_metric_that_only_some_rows_have_is_shown() {
    let printed =
        WorkDir::new().output("simulate rhythm --latency 60 --set personal_rate=0,0.5 --rounds 2");
    assert!(printed.contains("help_kept"));
}

#[test]
fn under_jitter_the_help_follows_the_estimate_with_its_jitter_margin() {
    let profile = "version = 1\n[latency]\njitter_margin = 2\n\
                   [[group]]\nname = 'hitbox'\ncurve.points = [[300, 4]]";
    let dir = WorkDir::new().with("p.toml", profile);
    let row = |more: &str| {
        let line = format!("simulate aim --profile p.toml --latency 100 --rounds 200 {more}");
        dir.json(&line)["rows"][0].clone()
    };
    let with_jitter = row("--jitter 30");
    let hitbox = number(&with_jitter["scales"]["hitbox"]);
    // The estimate is 100 + 2 * 30 ms, and the curve gives 1 + ms / 100.
    assert!((hitbox - 2.6).abs() < 0.1, "{hitbox}");
    assert!(number(&with_jitter["score"]) > number(&row("--jitter 30 --set hitbox=2")["score"]));
}
