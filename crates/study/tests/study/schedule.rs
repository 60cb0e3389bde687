//! Checks the order of each participant's rounds, and what those rounds are.

use std::collections::HashMap;

use lagfair_study::{Choices, ScheduledRound, Study};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{LATENCY, study};

/// Returns true if there are exactly `kinds` different items, and each occurs equally often.
fn is_balanced<K: Eq + std::hash::Hash>(items: impl IntoIterator<Item = K>, kinds: usize) -> bool {
    let mut counts: HashMap<K, usize> = HashMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts.len() == kinds && counts.values().min() == counts.values().max()
}

/// Returns the conditions that the participant in this place plays, in order.
fn describe_schedule(study: &Study, place: usize) -> Vec<String> {
    study.schedule(place).iter().map(ScheduledRound::describe).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_cycle_of_participants_is_balanced_in_every_group(
        order in prop::sample::select(&["shuffle", "latin-square", "balanced-latin-square"][..]),
        conditions in 2_usize..9,
        groups in 1_usize..4,
    ) {
        let levels = |count: usize| format!("{:?}", (1..=count).collect::<Vec<_>>());
        let study = study(&format!(
            "order = '{order}'\n[[factor]]\nname = 'latency_ms'\nlevels = {}\n\
             [[factor]]\nname = 'hitbox'\nbetween = true\nlevels = {}",
            levels(conditions),
            levels(groups),
        ));
        let schedules: Vec<Vec<String>> =
            (0..study.cycle()).map(|place| describe_schedule(&study, place)).collect();
        // Every condition is played equally often.
        prop_assert!(is_balanced(schedules.iter().flatten(), groups * conditions));
        if order != "shuffle" {
            // Every condition comes equally often at each position.
            let positions = schedules.iter().flat_map(|schedule| schedule.iter().enumerate());
            prop_assert!(is_balanced(positions, groups * conditions * conditions));
        }
        if order == "balanced-latin-square" {
            // Every condition follows each of the others equally often.
            let pairs = schedules.iter().flat_map(|schedule| schedule.windows(2));
            prop_assert!(is_balanced(pairs, groups * conditions * (conditions - 1)));
        }
    }
}

#[test]
fn a_shuffle_repeats_with_its_seed_and_differs_between_places() {
    let order = |seed, place| {
        describe_schedule(&study(&format!("seed = {seed}\nrepeats = 9\n{LATENCY}")), place)
    };
    assert_eq!(order(1, 0), order(1, 0));
    assert_ne!(order(1, 0), order(1, 1));
    assert_ne!(order(1, 0), order(0, 1));
}

#[test]
fn extra_conditions_are_labelled_with_the_levels_that_they_match() {
    let study = study(&format!(
        "{LATENCY}[[factor]]\nname = 'help'
         levels = [{{ name = 'off' }}, {{ name = 'on', profile = 'double' }}]
         [[extra]]\nname = 'far'\nlatency_ms = 300\nrounds = 2
         [[extra]]\nname = 'huge'\nscales.hitbox = 9"
    ));
    let summarise = |round: &ScheduledRound| {
        let levels = format!("{} {}", round.levels["latency_ms"], round.levels["help"]);
        (levels, round.repeat, round.trial.scales["hitbox"])
    };
    let mut rounds: Vec<_> = study.schedule(0).iter().map(summarise).collect();
    rounds.sort_by(|a, b| a.partial_cmp(b).unwrap());
    // Each row has the latency and the help, the repeat, and the hitbox's factor.
    let expected = [
        ("0 huge", 1, 9.0),
        ("0 off", 1, 1.0),
        ("0 on", 1, 1.0),
        ("300 off", 1, 1.0),
        ("300 off", 2, 1.0),
        ("60 off", 1, 1.0),
        ("60 on", 1, 1.5),
    ];
    assert_eq!(rounds, expected.map(|(levels, repeat, scale)| (levels.to_owned(), repeat, scale)));
}

#[test]
fn a_number_that_is_set_in_practice_carries_over_and_a_choice_from_a_list_does_not() {
    let study = study(&format!(
        "[practice]\noffer = [{{ name = 'target_size', text = '', min = 1, max = 3, default = 1 }},
         {{ name = 'ease', text = '', default = 1, choices = [{{}}, {{ hitbox = 4 }}] }}]
         {LATENCY}"
    ));
    let schedule = study.schedule(0);
    let mut choices = Choices::new();
    let mut play = |round: &ScheduledRound, wanted: f64| {
        let values = ["target_size", "ease"].map(|name| (name.to_owned(), wanted));
        round.choose(&mut choices, &values.into());
        study.trial_with(round, &choices)
    };

    // The practice round takes both requests, limited to what is on offer.
    let (trial, in_force) = play(&schedule[0], 99.0);
    assert_eq!(trial.settings["target_size"], 3.0);
    assert_eq!(trial.scales["hitbox"], 4.0);
    assert_eq!(in_force.len(), 2);

    // The next round offers nothing, so it ignores new requests.
    let (trial, in_force) = play(&schedule[1], 2.0);
    assert_eq!(trial.settings["target_size"], 3.0);
    assert_eq!(trial.scales["hitbox"], 1.0);
    assert_eq!(in_force.len(), 1);
}

#[test]
fn a_blend_follows_the_setting_that_the_participant_chose() {
    let hitbox_at_speed = |more_keys: &str, speed: f64| {
        let study = study(&format!(
            "[every_round]\nprofile = 'blended'\n{more_keys}
             offer = [{{ name = 'target_speed', text = '', min = 0, max = 4, default = 0 }}]
             [[factor]]\nname = 'latency_ms'\nlevels = [60, 90]"
        ));
        let choices = [("target_speed".to_owned(), speed)].into();
        let (trial, _) = study.trial_with(&study.schedule(0)[0], &choices);
        trial.scales["hitbox"]
    };
    assert_eq!(hitbox_at_speed("", 0.0), 1.5);
    assert_eq!(hitbox_at_speed("", 2.0), 2.25);
    assert_eq!(hitbox_at_speed("scales.hitbox = 1.25", 2.0), 1.25);
}
