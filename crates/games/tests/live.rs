//! The games in real time, played in virtual time.
#![allow(clippy::unwrap_used)]

use std::time::Duration;

use lagfair::Compensator;
use lagfair::trial::Trial;
use lagfair_games::live::{Button, Input, Overlays, Phase, Pilot, Round, Shape, TITLES, Title};
use proptest::prelude::*;

const ALL: Overlays = Overlays { hitboxes: true, gauges: true, ghosts: true };

fn helped(name: &str, trial: &Trial) -> Compensator {
    lagfair_games::by_name(name).unwrap().greeting().compensator(trial).unwrap()
}

/// A person's round, just past its countdown.
fn started(name: &str, player: &Compensator) -> Round {
    let mut round =
        Round::new(Title::named(name).unwrap(), Trial::default(), Pilot::Person, player).unwrap();
    round.input(Input::Press(Button::Fire), player);
    round.input(Input::Release(Button::Fire), player);
    round.advance_to(Duration::from_secs(3), player);
    round
}

#[test]
fn a_watched_player_scores_what_they_score_in_a_trial_at_any_frame_rate() {
    for (title, frame_us) in TITLES.into_iter().flat_map(|title| [(title, 16_667), (title, 4167)]) {
        let tanks = [("match_s", 90.0), ("full_latency", 1.0)]
            .map(|(name, value)| (name.to_owned(), value));
        let settings = tanks.into_iter().filter(|_| title.name == "tanks").collect();
        let trial = Trial { seed: 5, player: 2, latency_ms: 80.0, settings, ..Default::default() };
        let player = helped(title.name, &trial);
        let mut round = Round::new(title, trial.clone(), Pilot::Simulated, &player).unwrap();
        let frames = (0..).map(|frame| Duration::from_micros(frame * frame_us));
        let watched = frames.take(100_000).find_map(|now| {
            round.advance_to(now, &player);
            round.outcome()
        });
        let played = lagfair_games::by_name(title.name).unwrap().play(&trial).unwrap();
        assert_eq!(watched.unwrap().score, played.score, "{}", title.name);
    }
}

#[test]
fn help_turns_a_persons_miss_into_a_hit() {
    let hits = |hitbox: f64| {
        let player = helped(
            "aim",
            &Trial { scales: [("hitbox".to_owned(), hitbox)].into(), ..Default::default() },
        );
        let mut round = started("aim", &player);
        round.input(Input::Press(Button::Fire), &player);
        round.advance_to(Duration::from_secs(40), &player);
        round.outcome().unwrap().score
    };
    assert_eq!([hits(1.0), hits(30.0)], [0.0, 1.0]);
}

#[test]
fn pongs_shadow_is_left_to_the_clients_own_pointer() {
    let followers = |shadow: f64| {
        let player = helped(
            "pong",
            &Trial { scales: [("shadow".to_owned(), shadow)].into(), ..Default::default() },
        );
        let shapes = started("pong", &player).draw(&player, ALL).shapes;
        shapes.iter().filter(|shape| matches!(shape, Shape::Follower { .. })).count()
    };
    assert_eq!([followers(0.0), followers(1.0)], [0, 1]);
}

fn input() -> impl Strategy<Value = Input> {
    let pair = || {
        prop_oneof![
            prop::array::uniform2(prop::num::f32::ANY),
            prop::array::uniform2(-900.0..900.0_f32)
        ]
    };
    let button = || {
        prop::sample::select(vec![
            Button::Up,
            Button::Down,
            Button::Left,
            Button::Right,
            Button::Fire,
        ])
    };
    prop_oneof![
        pair().prop_map(Input::Point),
        pair().prop_map(Input::Look),
        button().prop_map(Input::Press),
        button().prop_map(Input::Release)
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_input_under_any_profile_gives_finite_frames_and_an_end(
        inputs in prop::collection::vec((0..300_u64, input()), 0..60),
        scale in prop_oneof![Just(0.0), Just(1e6), 0.0..3.0],
    ) {
        for title in TITLES {
            let game = lagfair_games::by_name(title.name).unwrap();
            let scales = game.greeting().attributes.iter().map(|each| (each.name.clone(), scale)).collect();
            let player = helped(title.name, &Trial { latency_ms: 100.0, scales, ..Default::default() });
            let (mut round, mut now) = (started(title.name, &player), Duration::from_secs(3));
            for &(after_ms, input) in &inputs {
                now += Duration::from_millis(after_ms);
                round.advance_to(now, &player);
                round.input(input, &player);
                let frame = format!("{:?}", round.draw(&player, ALL));
                prop_assert!(!frame.contains("NaN") && !frame.contains("inf"), "{} {frame}", title.name);
            }
            round.advance_to(now + Duration::from_secs(3000), &player);
            prop_assert_eq!(round.phase(), Phase::Over, "{}", title.name);
        }
    }
}
