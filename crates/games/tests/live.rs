//! The games in real time, played in virtual time.
#![allow(clippy::unwrap_used)]

use std::time::Duration;

use lagfair::spec::{LevelSpec, Mode, ProfileSpec};
use lagfair::trial::Trial;
use lagfair::{Compensator, Profile};
use lagfair_games::live::{Button, Input, Overlays, Phase, Pilot, Round, Shape};
use lagfair_games::{GAMES, ReferenceGame, Unit};
use proptest::prelude::*;

const ALL_OVERLAYS: Overlays = Overlays { hitboxes: true, gauges: true, ghosts: true };
/// Every round counts down for this long before it starts.
const COUNTDOWN: Duration = Duration::from_secs(3);

/// Returns a compensator that gives the help which `trial` asks for.
fn player_for(game: &str, trial: &Trial) -> Compensator {
    lagfair_games::find(game).unwrap().greeting().compensator(trial).unwrap()
}

/// Returns a compensator that gives one attribute this factor or offset, without latency.
fn player_with(game: &str, attribute: &str, factor: f64) -> Compensator {
    let scales = [(attribute.to_owned(), factor)].into();
    player_for(game, &Trial { scales, ..Default::default() })
}

fn click(round: &mut Round, player: &Compensator) {
    round.input(Input::Press(Button::Fire), player);
    round.input(Input::Release(Button::Fire), player);
}

/// Returns a person's round whose countdown has just ended.
fn started_round(game: &str, player: &Compensator) -> Round {
    let game = lagfair_games::find(game).unwrap();
    let mut round = Round::new(game, Trial::default(), Pilot::Person, player).unwrap();
    click(&mut round, player);
    round.advance_to(COUNTDOWN, player);
    round
}

/// Plays a round until `until_s` after its countdown, and returns its picture with the hitboxes.
fn picture_at(round: &mut Round, until_s: f64, player: &Compensator) -> Vec<Shape> {
    round.advance_to(COUNTDOWN + Duration::from_secs_f64(until_s), player);
    round.draw(player, Overlays { hitboxes: true, ..Default::default() }).shapes
}

#[test]
fn a_watched_player_scores_what_they_score_in_a_trial_at_any_frame_rate() {
    for game in GAMES {
        let mut trial = Trial { seed: 5, player: 2, latency_ms: 80.0, ..Default::default() };
        if game.name == "tanks" {
            // These two settings have other defaults in live play than in a trial.
            trial.settings.insert("match_s".to_owned(), 90.0);
            trial.settings.insert("full_latency".to_owned(), 1.0);
        }
        let player = player_for(game.name, &trial);
        let played = lagfair_games::by_name(game.name).unwrap().play(&trial).unwrap();

        // These frames come 60 and 240 times a second.
        for frame_us in [16_667, 4167] {
            let mut round = Round::new(game, trial.clone(), Pilot::Simulated, &player).unwrap();
            let watched = (0..100_000).find_map(|frame| {
                round.advance_to(Duration::from_micros(frame * frame_us), &player);
                round.outcome()
            });
            assert_eq!(watched.unwrap().score, played.score, "{}", game.name);
        }
    }
}

#[test]
fn help_turns_a_persons_miss_into_a_hit() {
    let hits_with_hitbox = |factor: f64| {
        let player = player_with("aim", "hitbox", factor);
        let mut round = started_round("aim", &player);
        round.input(Input::Press(Button::Fire), &player);
        round.advance_to(Duration::from_secs(40), &player);
        round.outcome().unwrap().score
    };
    assert_eq!(hits_with_hitbox(1.0), 0.0);
    assert_eq!(hits_with_hitbox(30.0), 1.0);
}

#[test]
fn pongs_shadow_is_left_to_the_clients_own_pointer() {
    let followers_with_shadow = |strength: f64| {
        let player = player_with("pong", "shadow", strength);
        let shapes = started_round("pong", &player).draw(&player, ALL_OVERLAYS).shapes;
        shapes.iter().filter(|shape| matches!(shape, Shape::Follower { .. })).count()
    };
    assert_eq!(followers_with_shadow(0.0), 0);
    assert_eq!(followers_with_shadow(1.0), 1);
}

#[test]
fn every_game_describes_all_that_its_greeting_declares() {
    for game in GAMES {
        let greeting = game.greeting();
        assert_eq!(greeting.game, game.name);
        for attribute in &greeting.attributes {
            let unit = game.attribute(&attribute.name).unwrap().unit;
            assert_eq!(unit == Unit::Times, attribute.mode() == Mode::Factor, "{}", attribute.name);
        }
        for technique in &greeting.techniques {
            assert!(game.technique(&technique.name).is_some());
        }
        for technique in game.techniques {
            let profile = Profile::from_toml(technique.profile).unwrap();
            assert!(profile.attributes().all(|name| greeting.attribute(name).is_ok()));
            let helps = profile
                .groups()
                .iter()
                .any(|group| group.value_at(200.0, &|_| None) != group.mode.neutral());
            assert!(helps, "{} {}", game.name, technique.name);
        }
        let outcome = lagfair_games::by_name(game.name).unwrap().play(&Trial::default()).unwrap();
        assert!(game.figures.iter().all(|figure| figure.value_in(&outcome).is_some()));
    }
}

#[test]
fn help_that_is_switched_on_during_a_round_acts_as_if_it_had_been_there_from_the_start() {
    for (game, attribute, value) in [("flappy", "gap", 2.0), ("tanks", "bucket_ms", 600.0)] {
        let unhelped = Compensator::new(Profile::default());
        let player = player_with(game, attribute, value);
        let last_picture = |at_start: &Compensator, later: &Compensator| {
            let mut round = started_round(game, at_start);
            for press in 1..=5 {
                picture_at(&mut round, 0.55 * f64::from(press), later);
                click(&mut round, later);
            }
            picture_at(&mut round, 2.8, later)
        };
        assert_eq!(last_picture(&unhelped, &player), last_picture(&player, &player), "{game}");
        assert_eq!(last_picture(&player, &unhelped), last_picture(&unhelped, &unhelped), "{game}");
        assert_ne!(last_picture(&player, &player), last_picture(&unhelped, &unhelped), "{game}");
    }
}

#[test]
fn a_watched_bird_uses_help_that_arrives_during_its_round() {
    let unhelped = Compensator::new(Profile::default());
    let total_score = |later: &Compensator| -> f64 {
        let score = |seed| {
            let trial = Trial { seed, latency_ms: 250.0, ..Default::default() };
            let game = lagfair_games::find("flappy").unwrap();
            let mut round = Round::new(game, trial, Pilot::Simulated, &unhelped).unwrap();
            picture_at(&mut round, 1.0, &unhelped);
            picture_at(&mut round, 200.0, later);
            round.outcome().unwrap().score
        };
        (0..10).map(score).sum()
    };
    assert!(total_score(&player_with("flappy", "gap", 2.4)) > 5.0 * total_score(&unhelped));
}

#[test]
fn manual_time_warp_applies_without_latency_and_automatic_time_warp_does_not() {
    let mut player = player_with("rhythm", "time_warp_ms", 300.0);
    let picture =
        |player: &Compensator| picture_at(&mut started_round("rhythm", player), 1.0, player);
    let unhelped = picture(&Compensator::new(Profile::default()));
    assert_eq!(picture(&player), unhelped);

    let level =
        LevelSpec { name: "own".to_owned(), latency_ms: Some(1.0), values: Default::default() };
    let spec = ProfileSpec { levels: vec![level], ..player.profile().spec().clone() };
    player.set_profile(Profile::new(spec).unwrap());
    player.set_level(Some("own")).unwrap();
    player.settle();
    assert_ne!(picture(&player), unhelped);
}

#[test]
fn a_strong_player_keeps_as_little_help_live_as_in_a_trial() {
    let trial = Trial {
        latency_ms: 20.0,
        scales: [("window".to_owned(), 4.0)].into(),
        settings: [("personal_rate".to_owned(), 0.5)].into(),
        ..Default::default()
    };
    let mut player = player_for("rhythm", &trial);
    let game = lagfair_games::find("rhythm").unwrap();
    let mut round = Round::new(game, trial.clone(), Pilot::Simulated, &player).unwrap();
    for now in (0..5000).map(|frame| Duration::from_millis(10 * frame)) {
        player.update(now);
        round.advance_to(now, &player);
        round.report_results(&mut player);
    }
    let played = lagfair_games::by_name("rhythm").unwrap().play(&trial).unwrap();
    assert!(player.personal_share() < 0.7);
    assert_eq!(player.personal_share(), played.metrics["help_kept"]);
}

/// Generates any input, including numbers that are huge or not finite.
fn any_input() -> impl Strategy<Value = Input> {
    let pair = || {
        prop_oneof![
            prop::array::uniform2(prop::num::f32::ANY),
            prop::array::uniform2(-900.0..900.0_f32)
        ]
    };
    let buttons = [Button::Up, Button::Down, Button::Left, Button::Right, Button::Fire];
    let button = || prop::sample::select(buttons.to_vec());
    prop_oneof![
        pair().prop_map(Input::Point),
        pair().prop_map(Input::Look),
        button().prop_map(Input::Press),
        button().prop_map(Input::Release)
    ]
}

/// Returns a compensator with 100 ms of latency, which gives all of a game's attributes one factor.
fn player_with_all(game: &ReferenceGame, factor: f64) -> Compensator {
    let attributes = &game.greeting().attributes;
    let scales = attributes.iter().map(|attribute| (attribute.name.clone(), factor)).collect();
    player_for(game.name, &Trial { latency_ms: 100.0, scales, ..Default::default() })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_input_under_any_profile_gives_finite_frames_and_an_end(
        inputs in prop::collection::vec((0..300_u64, any_input()), 0..60),
        factor in prop_oneof![Just(0.0), Just(1e6), 0.0..3.0],
    ) {
        for game in GAMES {
            let player = player_with_all(game, factor);
            let mut round = started_round(game.name, &player);
            let mut now = COUNTDOWN;
            for &(after_ms, input) in &inputs {
                now += Duration::from_millis(after_ms);
                round.advance_to(now, &player);
                round.input(input, &player);
                let frame = format!("{:?}", round.draw(&player, ALL_OVERLAYS));
                let is_finite = !frame.contains("NaN") && !frame.contains("inf");
                prop_assert!(is_finite, "{} {frame}", game.name);
            }
            round.advance_to(now + Duration::from_secs(3000), &player);
            prop_assert_eq!(round.phase(), Phase::Over, "{}", game.name);
        }
    }
}
