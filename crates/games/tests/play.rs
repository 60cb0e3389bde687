//! The reference games, played in trials by their simulated players.
#![allow(clippy::unwrap_used)]

use lagfair::Profile;
use lagfair::link::Jitter;
use lagfair::spec::{Curve, GroupSpec, ProfileSpec};
use lagfair::trial::{Following, Greeting, HelpChoice, HelpRange, Outcome, Trial, Values};
use lagfair_games::tasks::juke;
use lagfair_players::Population;
use proptest::prelude::*;

/// A game and the trial that its players repeat, built up one part at a time.
#[derive(Clone)]
struct Scenario {
    game: &'static str,
    trial: Trial,
}

/// Starts a scenario with this latency, no help and the default settings.
fn scenario(game: &'static str, latency_ms: f64) -> Scenario {
    Scenario { game, trial: Trial { latency_ms, ..Default::default() } }
}

impl Scenario {
    /// Gives an attribute this factor or offset.
    fn help(mut self, attribute: &str, factor: f64) -> Self {
        self.trial.scales.insert(attribute.to_owned(), factor);
        self
    }

    fn setting(mut self, name: &str, value: f64) -> Self {
        self.trial.settings.insert(name.to_owned(), value);
        self
    }

    fn jitter(mut self, sd_ms: f64) -> Self {
        self.trial.jitter = Some(Jitter { sd_ms, ..Default::default() });
        self
    }

    fn adaptation(mut self, share: f64) -> Self {
        self.trial.adaptation = Some(share);
        self
    }

    /// Has many players play one round each, and returns the mean of `measure`.
    fn mean_of(&self, measure: impl Fn(&Outcome) -> f64) -> f64 {
        // The games whose rounds are quick to play get more of them.
        let rounds = match self.game {
            "tanks" => 30,
            "aim" | "spectres" => 100,
            "rhythm" => 500,
            _ => 3000,
        };
        let game = lagfair_games::by_name(self.game).unwrap();
        let mut total = 0.0;
        for player in 0..rounds {
            let trial = Trial { player, seed: player, ..self.trial.clone() };
            total += measure(&game.play(&trial).unwrap());
        }
        total / f64::from(rounds)
    }

    fn mean_score(&self) -> f64 {
        self.mean_of(|outcome| outcome.score)
    }

    fn mean_metric(&self, name: &str) -> f64 {
        self.mean_of(|outcome| outcome.metrics[name])
    }
}

#[test]
fn latency_costs_score_and_each_attribute_wins_some_back() {
    let cases = [("aim", "hitbox", 2.0), ("flappy", "gap", 1.2), ("flappy", "flap", 0.9)];
    for (game, attribute, factor) in cases {
        let local = scenario(game, 0.0).mean_score();
        let lagged = scenario(game, 100.0).mean_score();
        let helped = scenario(game, 100.0).help(attribute, factor).mean_score();
        assert!(lagged < 0.8 * local, "{game}");
        assert!(helped > 1.1 * lagged, "{attribute}");
    }
}

#[test]
fn latency_counts_below_one_frame() {
    for game in ["aim", "flappy"] {
        assert_ne!(scenario(game, 61.0).mean_score(), scenario(game, 62.0).mean_score(), "{game}");
    }
}

#[test]
fn jitter_costs_score_and_next_to_none_costs_none() {
    for game in ["aim", "flappy"] {
        let steady = scenario(game, 84.0).mean_score();
        let with_jitter = |sd_ms| scenario(game, 84.0).jitter(sd_ms).mean_score();
        assert!((with_jitter(1e-3) / steady - 1.0).abs() < 0.02, "{game}");
        assert!(with_jitter(40.0) < 0.93 * steady, "{game}");
    }
}

#[test]
fn players_who_allow_for_more_of_the_delay_lose_less() {
    for game in ["aim", "flappy"] {
        let with_adaptation = |share| scenario(game, 150.0).adaptation(share).mean_score();
        assert!(with_adaptation(0.9) > 1.3 * with_adaptation(0.3), "{game}");
    }
}

#[test]
fn players_learn_to_fire_sooner_at_a_hitbox_that_they_cannot_see() {
    let usual = scenario("aim", 0.0);
    let larger = scenario("aim", 0.0).help("hitbox", 6.0);
    // If they took as much care as before, they would hardly ever miss so large a hitbox.
    let miss_rate = |scenario: &Scenario| 1.0 - scenario.mean_metric("accuracy");
    assert!(miss_rate(&larger) > 0.1);
    assert!(miss_rate(&larger) < miss_rate(&usual));
    assert!(larger.mean_score() > 1.2 * usual.mean_score());
}

#[test]
fn each_aim_setting_changes_the_game_as_its_name_says() {
    let hits_with = |name, value| scenario("aim", 60.0).setting(name, value).mean_score();
    let usual = scenario("aim", 60.0).mean_score();
    assert_eq!(hits_with("target_speed", 5.0), usual);
    assert!(hits_with("target_speed", 0.0) > usual);
    assert!(hits_with("target_size", 3.0) > usual);
    assert!(hits_with("distance", 80.0) < usual);
    assert!(hits_with("reverse_s", 0.4) < usual);
    assert!(hits_with("round_s", 60.0) > 1.8 * usual);
    assert!(hits_with("fire_interval_s", 3.0) <= 10.0);
}

#[test]
fn a_flappy_round_ends_at_a_hundred_pipes() {
    let easy = scenario("flappy", 0.0).help("gap", 2.0).setting("timing_spread_ms", 0.0);
    let share_finished = easy.mean_of(|outcome| {
        assert!(outcome.score <= 100.0);
        outcome.metrics["finished"]
    });
    assert!(share_finished > 0.5, "{share_finished}");
}

#[track_caller]
fn assert_within_a_tenth(simulated: f64, people: f64) {
    assert!((simulated / people - 1.0).abs() < 0.1, "{simulated} against people's {people}");
}

fn upper_median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[test]
fn the_aiming_traits_still_match_the_people_of_juke() {
    let people = [(0.0, 50.0, 633.0), (0.125, 114.6, 855.0), (0.25, 226.3, 1075.0)];
    for (latency_s, miss_px, time_ms) in people {
        let click =
            |number| juke::click(&Population::default().person(number), latency_s, true, number);
        let clicks: Vec<_> = (4000..12_000).map(click).collect();
        assert_within_a_tenth(upper_median(clicks.iter().map(|click| click.miss_px)), miss_px);
        assert_within_a_tenth(upper_median(clicks.iter().map(|click| click.time_ms)), time_ms);
    }
}

#[test]
fn aimers_slow_down_under_latency_as_people_do_and_none_swings_around_the_target() {
    let still_target = |latency_ms| scenario("aim", latency_ms).setting("target_speed", 0.0);
    let local = still_target(0.0).mean_score();
    for (latency_ms, share_kept) in [(75.0, 0.78), (150.0, 0.63), (225.0, 0.52)] {
        assert_within_a_tenth(still_target(latency_ms).mean_score() / local, share_kept);
    }
    let share_stuck = still_target(225.0).mean_of(|outcome| f64::from(outcome.score <= 2.0));
    assert_eq!(share_stuck, 0.0);
}

#[test]
fn rhythm_players_need_to_see_a_note_coming_as_people_do() {
    let people =
        [(1000.0, 80.0, 80.0, 0.292), (2000.0, 130.0, 0.0, 0.198), (2000.0, 130.0, 250.0, 0.873)];
    for (beat_ms, window_ms, warning_ms, hit_rate) in people {
        let task = scenario("rhythm", 0.0)
            .setting("beat_ms", beat_ms)
            .setting("window_ms", window_ms)
            .setting("warning_ms", warning_ms);
        assert_within_a_tenth(task.mean_metric("hit_rate"), hit_rate);
    }
}

#[test]
fn flappy_and_pong_players_are_as_good_as_those_of_the_papers() {
    assert_within_a_tenth(scenario("flappy", 0.0).mean_score(), 20.0);
    assert_within_a_tenth(scenario("pong", 100.0).mean_score(), 1.0);
    assert_within_a_tenth(scenario("pong", 500.0).mean_score(), 3.94);
}

#[test]
fn a_slightly_weaker_flap_changes_flappys_score_only_slightly() {
    let scores = [0.98, 0.978, 0.976, 0.974, 0.972]
        .map(|factor| scenario("flappy", 100.0).help("flap", factor).mean_score());
    assert!(scores.windows(2).all(|pair| (pair[1] / pair[0] - 1.0).abs() < 0.12), "{scores:?}");
}

/// Checks that latency costs score, and that each attribute alone wins back a tenth of that.
#[track_caller]
fn assert_each_helps(game: &'static str, latency_ms: f64, helps: &[(&str, f64)]) {
    let local = scenario(game, 0.0).mean_score();
    let lagged = scenario(game, latency_ms).mean_score();
    let lower_is_better = game == "pong";
    assert_eq!(lagged > local, lower_is_better, "{game}");
    for &(attribute, factor) in helps {
        let helped = scenario(game, latency_ms).help(attribute, factor).mean_score();
        let won_back = (helped - lagged) / (local - lagged);
        assert!(won_back > 0.1, "{game} with {attribute} at {factor}: {won_back}");
    }
}

#[test]
fn every_technique_wins_back_some_of_what_latency_costs() {
    assert_each_helps("aim", 150.0, &[("magnetism", 0.3)]);
    assert_each_helps(
        "rhythm",
        150.0,
        &[("window", 2.0), ("coyote_ms", 60.0), ("time_warp_ms", 150.0)],
    );
    assert_each_helps(
        "spectres",
        200.0,
        &[
            ("magnetism", 0.5),
            ("predictive_steering", 1.0),
            ("proximity_steering", 1.0),
            ("enemy_hitbox", 2.0),
        ],
    );
    assert_each_helps(
        "pong",
        150.0,
        &[("paddle_size", 1.5), ("ball_speed", 0.7), ("river_ms", 300.0), ("shadow", 1.0)],
    );
    assert_each_helps(
        "tanks",
        1000.0,
        &[
            ("own_shot_radius", 20.0),
            ("magnetism", 1.0),
            ("time_warp_ms", 1000.0),
            ("bucket_ms", 1000.0),
        ],
    );
}

#[test]
fn friction_and_adhesion_help_together() {
    let hits_at = |strength| {
        scenario("aim", 150.0).help("friction", strength).help("adhesion", strength).mean_score()
    };
    assert!(hits_at(0.5) > 1.1 * hits_at(0.0));
}

#[test]
fn a_whole_rewind_makes_rhythm_play_as_it_does_locally_and_no_easier() {
    let local = scenario("rhythm", 0.0).mean_score();
    for wanted_ms in [200.0, 1000.0] {
        let warped = scenario("rhythm", 200.0).help("time_warp_ms", wanted_ms).mean_score();
        assert!((warped / local - 1.0).abs() < 0.005, "{warped}");
    }
}

#[test]
fn buckets_turn_jitter_into_steady_latency() {
    let held = scenario("rhythm", 60.0).jitter(20.0).help("bucket_ms", 200.0).mean_score();
    let steady = scenario("rhythm", 200.0).mean_score();
    assert!((held / steady - 1.0).abs() < 0.005);
}

#[test]
fn personal_help_shrinks_until_an_overhelped_player_does_as_intended() {
    let overhelped = scenario("rhythm", 100.0).help("window", 4.0).setting("notes", 400.0);
    let fixed = overhelped.clone().setting("personal_rate", 0.0).mean_metric("hit_rate");
    let shrinking = overhelped.setting("personal_rate", 0.5).mean_metric("hit_rate");
    assert!(fixed > 0.98, "{fixed}");
    assert!((0.78..0.87).contains(&shrinking), "{shrinking}");
}

#[test]
fn a_shadow_that_has_faded_costs_nothing() {
    let without = scenario("pong", 500.0);
    let shown = without.clone().help("shadow", 1.0);
    let faded = shown.clone().setting("shadow_gone_ms", 400.0);
    // The score is misses, and at this latency a shadow adds to them.
    assert!(shown.mean_score() > without.mean_score());
    assert_eq!(faded.mean_score(), without.mean_score());
}

#[test]
fn equal_tanks_never_reach_a_stalemate_and_end_level() {
    let duel = scenario("tanks", 0.0).setting("tanks", 2.0).setting("match_s", 1800.0);
    let kill_share = duel.mean_of(|outcome| {
        assert!(outcome.metrics["kills"] + outcome.metrics["deaths"] > 25.0, "{outcome:?}");
        outcome.score
    });
    assert!((kill_share - 0.5).abs() < 0.04, "{kill_share}");
}

#[test]
fn a_wider_reckoning_threshold_sends_fewer_reports() {
    let reports_with = |error_m| {
        let battle = scenario("tanks", 0.0).setting("match_s", 60.0);
        battle.setting("report_error_m", error_m).mean_metric("reports_a_second")
    };
    assert!(reports_with(0.1) > 2.0 * reports_with(5.0));
}

/// Fills in every attribute and setting of a game, and the adaptation. Each takes the next of
/// `shares`, which says how far up its range it lies.
fn fill_in_trial(trial: &mut Trial, greeting: &Greeting, shares: &[f64]) {
    let mut shares = shares.iter().copied();
    let mut pick = |min: f64, max: f64| (min + (max - min) * shares.next().unwrap()).min(max);
    for attribute in &greeting.attributes {
        trial.scales.insert(attribute.name.clone(), pick(attribute.min, attribute.max));
    }
    for setting in &greeting.settings {
        // A tank match may last a day, which would make the test far too slow.
        let max = if setting.name == "match_s" { 30.0 } else { setting.max };
        trial.settings.insert(setting.name.clone(), pick(setting.min, max));
    }
    trial.adaptation = shares.next();
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        cases: 100,
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_declared_trial_ends_finite_and_repeats_exactly(
        (seed, player) in (0..1_u32 << 31, 0..1_u32 << 31),
        latency_ms in prop_oneof![0.0..400.0, 0.0..=10_000.0],
        shares in prop::array::uniform20(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]),
    ) {
        for game in lagfair_games::all() {
            let mut trial = Trial { seed, player, latency_ms, ..Default::default() };
            fill_in_trial(&mut trial, game.greeting(), &shares);
            if seed % 2 == 0 {
                trial.jitter = Some(Jitter { sd_ms: latency_ms / 4.0, ..Default::default() });
            }
            let outcome = game.play(&trial).unwrap();
            prop_assert!(outcome.score.is_finite());
            prop_assert!(outcome.metrics.values().all(|value| value.is_finite()));
            prop_assert_eq!(outcome, game.play(&trial).unwrap());
        }
    }
}

/// Returns a profile that gives no help up to 10 ms, and half of the game's range at 200 ms.
fn half_strength_profile(greeting: &Greeting) -> Profile {
    let range = HelpRange::new(greeting, &Default::default(), &HelpChoice::default()).unwrap();
    let mut groups = Vec::new();
    for (name, &factor) in &range.scales_at(0.5) {
        let attribute = greeting.attribute(name).unwrap();
        let mode = attribute.mode();
        let points = vec![[10.0, mode.neutral()], [200.0, attribute.to_profile(factor)]];
        groups.push(GroupSpec { mode, ..GroupSpec::new(name, Curve::Points(points)) });
    }
    Profile::new(ProfileSpec { groups, ..Default::default() }).unwrap()
}

#[test]
fn under_a_trace_every_games_help_follows_the_real_estimator() {
    // The trial's own latency is too low for any help. The trace lifts it to 200 ms for most of the
    // round, so the outcomes can differ only if the help follows the trace.
    let trace = [[0.0, 190.0], [9000.0, 0.0], [10_000.0, 190.0]];
    let jitter = Some(Jitter { trace: trace.into(), ..Default::default() });
    let unhelped = Trial { latency_ms: 10.0, jitter, ..Default::default() };
    for game in lagfair_games::all() {
        let profile = half_strength_profile(game.greeting());
        let following = Some(Following { profile, fixed: Values::new() });
        let helped = Trial { following, ..unhelped.clone() };
        let outcomes = |trial: &Trial| -> Vec<Outcome> {
            let play = |seed| game.play(&Trial { seed, player: seed, ..trial.clone() }).unwrap();
            (0..6).map(play).collect()
        };
        assert_ne!(outcomes(&unhelped), outcomes(&helped), "{}", game.greeting().game);
    }
}
