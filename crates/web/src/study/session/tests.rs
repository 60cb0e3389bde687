//! Plays whole rounds over a simulated connection, in virtual time.

use std::ops::Range;

use lagfair::link::{DelayLine, Jitter};
use lagfair_games::live::Button;
use lagfair_study::{Event, Links, Materials, Record, Results, Step, Study};

use super::*;
use crate::game_stream::StreamMessage;

/// The start of a study's file. Each test adds one factor with one level.
const STUDY: &str = "
version = 1
title = 't'
game = 'aim'
consent = 'c'
every_round.settings = { round_s = 2, target_speed = 0 }
every_round.offer = [{ name = 'sensitivity', text = 's', min = 0.5, max = 2, default = 1 }]
";

/// At 100 ms, this profile's factor goes from 1 for a still target to 3 for one at 10 m/s.
const BLEND_PROFILE: &str = "
version = 1
[[group]]
name = 'hitbox'
curve.blend.variable = 'target_speed'
curve.blend.stops = [{ at = 0, curve.points = [[100, 1]] }, { at = 10, curve.points = [[100, 3]] }]
";

/// The keys of a level whose help follows a trace, by [`BLEND_PROFILE`].
const FOLLOWS_BLEND: &str = "trace = 'steady', profile = 'blend', settings.target_speed = 5";

/// What a round left behind.
struct Finished {
    record: Record,
    events: Vec<Event>,
    /// The factor of the hitbox at the end of the round.
    hitbox: f64,
}

/// Opens the first round of a study whose only level has the keys in `level`.
fn open_session(level: &str) -> StudySession {
    let mut materials = Materials::new(lagfair_games::find("aim").unwrap().greeting().clone());
    materials.profiles.insert("blend".to_owned(), BLEND_PROFILE.to_owned());
    materials.traces.insert("steady".to_owned(), (100.0, Jitter::default()));
    let text = format!("{STUDY}[[factor]]\nname = 'f'\nlevels = [{{ name = 'secret', {level} }}]");
    let study = Study::new(text, materials).unwrap();

    let mut results = Results::in_memory(&study).unwrap();
    let participant = results.join(0).unwrap();
    let links = Links::random().unwrap();
    let server = StudyServer::new(results, links, 0, None, |error| panic!("{error}"));
    let Step::Round(round, _) = server.conductor.lock().step(&participant).unwrap() else {
        panic!("the study must start with a round")
    };
    StudySession::new(server, participant, *round).unwrap()
}

fn input(input: Input) -> Option<FromPage> {
    Some(FromPage::Stream(StreamMessage::Input(input)))
}

fn choose(name: &str, value: f64) -> Option<FromPage> {
    Some(FromPage::Choose([(name.to_owned(), value)].into()))
}

/// Plays a level over a connection whose own round trip is `own_ms`.
///
/// The countdown starts at about 500 ms, and play lasts from about 3500 to 5500 ms. `script` is
/// given each millisecond in turn, and returns what the page sends then.
fn play(level: &str, own_ms: u64, script: impl Fn(u64) -> Option<FromPage>) -> Finished {
    play_with_loss(level, own_ms, 0..0, script)
}

/// Plays as [`play`] does, except that the frames sent during `lost_ms` are never acknowledged.
fn play_with_loss(
    level: &str,
    own_ms: u64,
    lost_ms: Range<u64>,
    script: impl Fn(u64) -> Option<FromPage>,
) -> Finished {
    let mut session = open_session(level);
    let server = session.server.clone();
    let mut acks = DelayLine::default();
    for ms in 0..7000 {
        let now = Duration::from_millis(ms);
        while let Some(number) = acks.pop_due(now) {
            session.receive(now, FromPage::Stream(StreamMessage::Ack(number)));
        }
        let starting_click = match ms {
            500 => input(Input::Press(Button::Fire)),
            600 => input(Input::Release(Button::Fire)),
            _ => None,
        };
        for message in starting_click.into_iter().chain(script(ms)) {
            session.receive(now, message);
        }
        session.poll(now, |text| {
            let reveals_condition = text.contains("secret") || text.contains("latency");
            assert!(!reveals_condition, "{text}");
            let message: serde_json::Value = serde_json::from_str(&text).unwrap();
            if message["frame"]["phase"] == "over" {
                let participants = server.conductor.lock().results.participants().unwrap();
                assert_eq!(participants[0].played, 1, "results show only once they are saved");
            }
            if let Some(number) = message["frame"]["number"].as_u64()
                && !lost_ms.contains(&ms)
            {
                acks.push(now + Duration::from_millis(own_ms), number);
            }
        });
    }

    let results = &server.conductor.lock().results;
    let mut events = Vec::new();
    results.each_event(false, |_, _, event| events.push(event)).unwrap();
    let record = results.snapshot().unwrap().records.remove(0);
    Finished { record, events, hitbox: session.player.scale("hitbox", 1.0) }
}

#[test]
fn latency_is_added_up_to_the_condition_or_else_the_round_is_flagged() {
    for (level, own_ms, achieved_ms, missed) in [
        ("latency_ms = 120", 2, 120.0, false),
        ("latency_ms = 120", 70, 120.0, false),
        ("latency_ms = 30", 70, 70.0, true),
        ("latency_ms = 30, jitter_ms = 0.5", 70, 70.0, true),
    ] {
        let played = play(level, own_ms, |_| None).record.played;
        assert!((played.achieved_ms - achieved_ms).abs() < 1.5, "{}", played.achieved_ms);
        assert_eq!(played.flags.missed, missed, "{level}");
        assert!(!played.flags.lost_focus);
    }
}

#[test]
fn a_connection_that_freezes_during_play_is_flagged() {
    for level in ["latency_ms = 60", "latency_ms = 60, jitter_ms = 20"] {
        let is_flagged =
            |lost_ms| play_with_loss(level, 2, lost_ms, |_| None).record.played.flags.missed;
        assert!(is_flagged(3800..5300), "{level}: frozen for most of the round");
        assert!(is_flagged(4000..7000), "{level}: frozen until the end");
        assert!(!is_flagged(4000..4100), "{level}: frozen for a moment");
        assert!(!is_flagged(800..2000), "{level}: frozen during the countdown");
    }
}

#[test]
fn focus_counts_only_during_play() {
    let is_flagged = |away_ms: Range<u64>| {
        let script = |ms| match ms {
            _ if ms == away_ms.start => Some(FromPage::Focus(false)),
            _ if ms == away_ms.end => Some(FromPage::Focus(true)),
            _ => None,
        };
        play("", 2, script).record.played.flags.lost_focus
    };
    assert!(!is_flagged(1000..2000));
    assert!(is_flagged(3000..4000));
}

#[test]
fn a_choice_locks_when_the_round_starts_and_scales_the_mouse() {
    let turn_and_shoot = |sensitivity: f64| {
        let finished = play("", 2, |ms| match ms {
            100 => choose(SENSITIVITY, sensitivity),
            // This comes during the countdown, which is too late.
            2000 => choose(SENSITIVITY, 0.5),
            4000 => input(Input::Look([10.0, 0.0])),
            4100 => input(Input::Press(Button::Fire)),
            _ => None,
        });
        let kinds: Vec<&str> = finished.events.iter().map(|event| event.kind.as_str()).collect();
        assert_eq!(kinds, ["look", "press fire", "miss"]);
        finished
    };
    let shot_x = |finished: &Finished| finished.events[2].at.unwrap()[0];

    let usual = turn_and_shoot(1.0);
    let beyond_limit = turn_and_shoot(99.0);
    assert_eq!(beyond_limit.record.played.choices[SENSITIVITY], 2.0);
    let ratio = shot_x(&beyond_limit) / shot_x(&usual);
    assert!((ratio - 2.0).abs() < 0.01, "{ratio}");
}

#[test]
fn a_blend_under_a_trace_gives_a_person_the_factor_of_the_scheduled_trial() {
    let finished = play(FOLLOWS_BLEND, 2, |_| None);
    assert_eq!(finished.record.round.trial.scales["hitbox"], 2.0);
    assert!((finished.hitbox - 2.0).abs() < 0.05, "{}", finished.hitbox);
}

#[test]
fn a_blend_under_a_trace_follows_a_setting_that_the_participant_chooses() {
    let offer = "{ name = 'target_speed', text = 's', min = 0, max = 10, default = 5 }";
    let level = format!("{FOLLOWS_BLEND}, offer = [{offer}]");
    let finished = play(&level, 2, |ms| if ms == 100 { choose("target_speed", 2.5) } else { None });
    assert!((finished.hitbox - 1.5).abs() < 0.05, "{}", finished.hitbox);
}

#[test]
fn help_follows_a_trace_again_when_a_pick_of_fixed_help_is_taken_back() {
    let offer = "{ name = 'pick', text = 'p', default = 1, choices = [{}, { hitbox = 4 }] }";
    let level = format!("{FOLLOWS_BLEND}, offer = [{offer}]");
    let picked = play(&level, 2, |ms| if ms == 100 { choose("pick", 2.0) } else { None });
    assert_eq!(picked.hitbox, 4.0);

    let taken_back = play(&level, 2, |ms| match ms {
        100 => choose("pick", 2.0),
        200 => choose("pick", 1.0),
        _ => None,
    });
    assert!((taken_back.hitbox - 2.0).abs() < 0.05, "{}", taken_back.hitbox);
}
