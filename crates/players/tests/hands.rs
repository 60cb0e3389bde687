//! Checks that simulated people have the limits of real ones.

use lagfair_players::{Aimer, Population, Presser, Sight, Target};

const TICK_S: f64 = 0.01;

/// Returns the default population's typical person.
fn typical() -> lagfair_players::Person {
    Population::default().typical
}

/// Returns the view of a cursor at the origin, and a target of radius 1 at `x`.
fn sight(x: f64) -> Sight {
    Sight { cursor: [0.0; 2], target: Some(Target { id: 0, position: [x, 0.0], radius: 1.0 }) }
}

#[test]
fn a_number_is_always_the_same_person_and_people_differ() {
    let population = Population::default();
    assert_eq!(population.person(7), population.person(7));
    assert_ne!(population.person(7), population.person(8));

    let uniform = Population { variety: 0.0, ..population };
    assert_eq!(uniform.person(7).aiming.first_move_s, typical().aiming.first_move_s);

    // Even in a population that adapts almost fully, nobody's share goes past 1.
    let adaptable = population.with_adaptation(0.95);
    for number in 0..1000 {
        assert!((0.0..=1.0).contains(&adaptable.person(number).aiming.adaptation));
    }
}

#[test]
fn presses_land_late_by_the_share_of_latency_not_allowed_for() {
    let person = typical();
    let latency_s = 0.2;
    let mut presser = Presser::new(&person, latency_s, 1);
    let errors_s: Vec<f64> = (1..=4000)
        .map(f64::from)
        .map(|beat_s| {
            let pressed_s = presser.time_press(beat_s - 0.9, beat_s);
            presser.press(pressed_s);
            pressed_s + latency_s - beat_s
        })
        .collect();
    let mean = errors_s.iter().sum::<f64>() / 4000.0;
    let spread = (errors_s.iter().map(|error| (error - mean).powi(2)).sum::<f64>() / 4000.0).sqrt();
    assert!((mean - latency_s * (1.0 - person.timing.adaptation)).abs() < 0.003, "{mean}");
    let expected = person.timing.spread_s.hypot(person.timing.spread_per_latency * latency_s);
    assert!((spread / expected - 1.0).abs() < 0.05, "{spread}");
}

#[test]
fn nobody_presses_or_clicks_faster_than_a_person_can() {
    // The typical person presses at most 7.7 times a second.
    let mut presser = Presser::new(&typical(), 0.0, 1);
    presser.press(1.0);
    assert!(presser.time_press(1.0, 0.0) >= 1.0 + 1.0 / 7.7);

    let mut aimer = Aimer::new(&typical(), 0.0, TICK_S, 1);
    let mut clicks = 0;
    for _ in 0..1000 {
        if aimer.step(sight(0.0)).fire {
            aimer.learn(true);
            clicks += 1;
        }
    }
    // That was ten seconds with the cursor on the target.
    assert!((50..=77).contains(&clicks));
}

#[test]
fn the_hand_waits_out_its_reaction_time_and_then_moves_toward_the_target() {
    let mut aimer = Aimer::new(&typical(), 0.0, TICK_S, 1);
    let actions: Vec<_> = (0..100).map(|_| aimer.step(sight(20.0))).collect();
    let first = actions.iter().position(|action| action.velocity != [0.0; 2]).unwrap();
    assert!((first as f64 * TICK_S - typical().aiming.first_move_s).abs() <= TICK_S);
    assert!(actions[first].velocity[0] > 0.0);
    assert!(!actions[first].fire);
}
