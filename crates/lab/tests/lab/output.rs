//! The saved profile, the report, compared profiles and simulated grids.

use lagfair::Profile;
use lagfair::spec::TargetSpec;
use lagfair_lab::{Grid, InProcess, Options, simulate};

use crate::synthetic::{Noise, SyntheticGame, linear};
use crate::{run, with_budget};

/// Returns a profile that doubles the size at 100 ms and above.
fn doubling() -> Profile {
    Profile::from_toml("version = 1\n[[group]]\nname = 'size'\ncurve.points = [[100, 2]]").unwrap()
}

#[test]
fn names_from_the_game_are_escaped_in_the_profile_and_the_report() {
    let markup = "<script>\"\n[[group]]'";
    let mut game = SyntheticGame::new(linear, Noise::Skewed);
    game.greeting.game = markup.to_owned();
    game.greeting.score.name = markup.to_owned();
    let mut second = lagfair::trial::Attribute::larger(markup, 2.0);
    second.targets =
        Some(vec![TargetSpec { class: Some(markup.to_owned()), ..Default::default() }]);
    game.greeting.attributes.push(second);
    let comparisons = vec![(markup.to_owned(), doubling())];
    let result =
        run(&game, &Options { check: Some(600), comparisons, ..with_budget(300) }).unwrap();

    let saved = Profile::from_toml(&result.profile_text()).unwrap();
    assert_eq!(saved.groups(), result.profile().groups());
    assert_eq!(saved.groups()[1].name, markup);
    let page = result.report_html();
    assert!(!page.contains("<script"));
    assert!(!page.contains("src="));
    assert!(!page.contains("href="));
    assert!(page.contains("&lt;script&gt;"));
    assert!(page.contains("<svg"));
}

#[test]
fn a_compared_profile_is_measured_beside_the_calibrated_one() {
    let comparisons = vec![("double".to_owned(), doubling())];
    let game = SyntheticGame::new(linear, Noise::Skewed);
    let result =
        run(&game, &Options { check: Some(8000), comparisons, ..with_budget(300) }).unwrap();
    assert!((result.comparisons[0].at(250.0).value - linear(250.0, 2.0)).abs() < 0.02);
}

#[test]
fn a_grid_has_a_row_for_each_combination_with_its_interval() {
    let game = SyntheticGame::new(linear, Noise::Skewed);
    let grid = Grid {
        latencies_ms: vec![0.0, 100.0],
        rounds: 2000,
        profile: Some(doubling()),
        ..Default::default()
    };
    let play = |grid: &Grid| simulate(&mut InProcess(&game), grid, &|| {});
    let fixed = Grid { values: vec![("size".to_owned(), vec![1.0, 3.0])], ..grid.clone() };
    let rows = [play(&grid).unwrap().rows, play(&fixed).unwrap().rows].concat();
    let sizes: Vec<f64> = rows.iter().map(|row| row.scales["size"]).collect();
    // The profile sets the size in the first two rows, and the fixed values do in the rest.
    assert_eq!(sizes, [1.0, 2.0, 1.0, 1.0, 3.0, 3.0]);
    for row in rows {
        let truth = 20.0 * linear(row.latency_ms, row.scales["size"]);
        let margin = row.score_interval.margin();
        assert!((row.score - truth).abs() < 2.0 * margin);
        assert!(margin < 0.02 * truth);
        assert!(row.metrics.contains_key("cost"));
    }
    let undeclared = Grid { values: vec![("wind".to_owned(), vec![1.0])], ..grid };
    assert!(play(&undeclared).unwrap_err().to_string().contains("unknown setting `wind`"));
}
