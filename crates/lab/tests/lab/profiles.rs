//! Calibrating into a user's own profile: what is saved must be what was checked.

use std::sync::Mutex;

use lagfair::spec::Curve;
use lagfair::trial::{Game, Greeting, Outcome, Trial, Values};
use lagfair::{Compensator, Profile};
use lagfair_lab::{Calibration, InProcess, Options, ProfileFile, calibrate};
use proptest::prelude::*;

use crate::synthetic::{Noise, SyntheticGame, linear};
use crate::{run, with_budget};

/// Returns a game in which parity takes a size of 1 + ms / 120.
fn game() -> SyntheticGame {
    SyntheticGame::new(linear, Noise::Skewed)
}

/// Returns `options` with a profile that has these groups.
fn with_profile(groups: &str, options: Options) -> Options {
    let text = format!("version = 1\n{groups}");
    Options { profile: ProfileFile::parse(text).unwrap(), ..options }
}

/// Returns the size that a game would get from the saved file, for a base value of 1.
fn saved_size(result: &Calibration, latency_ms: f64) -> f64 {
    let mut player = Compensator::new(Profile::from_toml(&result.profile_text()).unwrap());
    player.set_override(Some(latency_ms));
    player.settle();
    player.scale("size", 1.0)
}

#[test]
fn a_limit_of_the_group_or_of_its_target_bounds_the_reach() {
    // Parity takes a size of 1.5 at 60 ms.
    let limits = ["max = 1.5", "targets = [{ attribute = 'size', max = 1.5 }]"];
    for limit in limits {
        let group = format!("[[group]]\nname = 'size'\n{limit}\ncurve.points = [[100, 1.1]]");
        let result = run(&game(), &with_profile(&group, with_budget(3000))).unwrap();
        assert_eq!(saved_size(&result, 250.0), 1.5);
        assert_eq!(result.rows[5].scales["size"], 1.5);
        assert!((50.0..=70.0).contains(&result.reach.reachable_up_to_ms), "{:?}", result.reach);
        assert!((result.rows[5].compensated - linear(250.0, 1.5)).abs() < 0.03);
    }
}

#[test]
fn a_group_in_offset_mode_gets_offsets() {
    let group = "[[group]]\nname = 'size'\nmode = 'offset'\ncurve.points = [[100, 0.1]]";
    let result = run(&game(), &with_profile(group, with_budget(4000))).unwrap();
    for latency_ms in [50.0, 150.0, 250.0] {
        assert!((linear(latency_ms, saved_size(&result, latency_ms)) - 1.0).abs() < 0.025);
    }
}

#[test]
fn a_group_is_matched_by_its_target_and_keeps_its_name_and_comments() {
    let group = "# Ask before changing.\n[[group]]\nname = 'aim help'\n\
                 targets = [{ attribute = 'size' }]\ncurve.points = [[100, 1.1]]";
    let result = run(&game(), &with_profile(group, with_budget(3000))).unwrap();
    let names: Vec<_> = result.profile().groups().iter().map(|group| &group.name).collect();
    assert_eq!(names, ["aim help"]);
    assert!(result.profile_text().contains("# Ask before changing."));
    assert!((linear(250.0, saved_size(&result, 250.0)) - 1.0).abs() < 0.03);
}

#[test]
fn calibrating_the_saved_profile_again_has_the_same_range() {
    let group = "[[group]]\nname = 'size'\ncurve.points = [[100, 1.1]]";
    let short = Options { max_latency_ms: 50.0, ..with_budget(1000) };
    let first = run(&game(), &with_profile(group, short)).unwrap();
    let profile = ProfileFile::parse(first.profile_text()).unwrap();
    let second = run(&game(), &Options { profile, ..with_budget(3000) }).unwrap();
    assert_eq!(second.reach.reachable_up_to_ms, 250.0);
    assert!((linear(250.0, saved_size(&second, 250.0)) - 1.0).abs() < 0.03);
}

#[test]
fn a_blend_needs_its_variable_set_and_keeps_its_other_stops() {
    let group = "[[group]]\nname = 'size'\ncurve.blend.variable = 'level'\ncurve.blend.stops = [\
                 { at = 1, curve.points = [[100, 1.1]] }, { at = 2, curve.points = [[100, 1.2]] }]";
    let error = run(&game(), &with_profile(group, with_budget(300))).unwrap_err();
    assert!(error.to_string().contains("`level`"), "{error}");

    let settings = Values::from([("level".to_owned(), 2.0)]);
    let result =
        run(&game(), &with_profile(group, Options { settings, ..with_budget(3000) })).unwrap();
    let saved = &result.profile().groups()[0];
    assert!(matches!(saved.curve, Curve::Blend { .. }));
    assert_eq!(saved.value_at(100.0, &|_| Some(1.0)), 1.1);
    assert!((linear(100.0, saved.value_at(100.0, &|_| Some(2.0))) - 1.0).abs() < 0.03);
}

#[test]
fn the_report_shows_the_profile_that_is_saved() {
    let groups = "[[group]]\nname = 'size'\nmax = 5\ncurve.points = [[100, 1.1]]\n\
                  [[group]]\nname = 'untouched'\ncurve.points = [[100, 1.25]]";
    let result = run(&game(), &with_profile(groups, with_budget(300))).unwrap();
    let escaped = maud::html! { (result.profile_text()) }.into_string();
    assert!(escaped.contains("untouched"));
    assert!(result.report_html().contains(&escaped));
}

/// Keeps the latency and the size of every trial that it plays.
struct Recording {
    game: SyntheticGame,
    played: Mutex<Vec<(f64, f64)>>,
}

impl Game for Recording {
    fn greeting(&self) -> &Greeting {
        &self.game.greeting
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        self.played.lock().unwrap().push((trial.latency_ms, trial.scales["size"]));
        self.game.play(trial)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_saved_file_gives_exactly_the_values_that_were_checked(
        name in prop::sample::select(vec!["size", "aim"]),
        mode in prop::sample::select(vec!["factor", "offset"]),
        group_max in prop::option::of(1.2..8.0),
        target_max in prop::option::of(1.2..8.0),
        max_latency_ms in 30.0..400.0,
        seed: u64,
    ) {
        let limit = |prefix, max: Option<f64>| max.map(|max| format!("{prefix}max = {max}"));
        let group = format!(
            "[[group]]\nname = '{name}'\nmode = '{mode}'{}\n\
             targets = [{{ attribute = 'size'{} }}]\ncurve.points = [[100, 1.1]]",
            limit("\n", group_max).unwrap_or_default(),
            limit(", ", target_max).unwrap_or_default(),
        );
        let game = Recording { game: game(), played: Mutex::default() };
        let chosen = Options { max_latency_ms, seed, check: Some(1500), ..with_budget(300) };
        let result =
            calibrate(&mut InProcess(&game), &with_profile(&group, chosen), &|| {}).unwrap();

        let check = result.check.as_ref().unwrap();
        let played = game.played.into_inner().unwrap();
        prop_assert!(check.trials > 100);
        // The check's trials are the last ones that were played.
        let mut checked = played[played.len() - check.trials..].to_vec();
        checked.sort_by(|a, b| a.partial_cmp(b).unwrap());
        checked.dedup();
        for (latency_ms, size) in checked {
            prop_assert_eq!(size, saved_size(&result, latency_ms), "at {} ms", latency_ms);
        }
    }
}
