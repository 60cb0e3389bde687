//! A page and its session, joined in virtual time.

use lagfair::link::DelayLine;
use serde_json::{Value, json};

use super::*;

struct Page {
    session: Session,
    now: Duration,
    real_round_trip: Duration,
    acks: DelayLine<u64>,
    frames: Vec<(Duration, Value)>,
}

impl Page {
    fn new(game: &str, real_ms: u64, controls: Value) -> Self {
        let session = Session::new(Title::named(game).unwrap(), Arc::default(), 1).unwrap();
        let real_round_trip = Duration::from_millis(real_ms);
        let mut page = Self {
            session,
            now: Duration::ZERO,
            real_round_trip,
            acks: DelayLine::default(),
            frames: Vec::new(),
        };
        page.say(json!({ "controls": controls }));
        page
    }

    fn say(&mut self, message: Value) {
        self.session.receive(self.now, serde_json::from_value(message).unwrap());
    }

    fn wait(&mut self, ms: u64) {
        let until = self.now + Duration::from_millis(ms);
        while self.now < until {
            self.now =
                self.session.wakes_at().min(until).min(self.acks.next_due().unwrap_or(until));
            while let Some(number) = self.acks.pop_due(self.now) {
                self.say(json!({ "ack": number }));
            }
            self.session.poll(self.now, |text| {
                let frame = serde_json::from_str::<Value>(&text).unwrap()["frame"].take();
                if let Some(number) = frame["number"].as_u64() {
                    self.acks.push(self.now + self.real_round_trip, number);
                    self.frames.push((self.now, frame));
                }
            });
        }
    }

    fn player(&self) -> &Compensator {
        &self.session.players[self.session.controls.help as usize]
    }
}

#[test]
fn help_follows_the_real_round_trip_and_the_added_one_alike() {
    for (real_ms, added_ms) in [(150, 0), (0, 150), (50, 100)] {
        let mut page = Page::new(
            "aim",
            real_ms,
            json!({ "delay_ms": added_ms, "help": "automatic", "profile": "scaling" }),
        );
        page.wait(3000);
        assert!((page.player().latency_ms().unwrap() - 150.0).abs() < 0.01);
        assert!(page.player().scale("hitbox", 1.0) > 2.0);
    }
}

#[test]
fn an_input_shows_after_the_added_latency_and_at_most_a_tick() {
    let mut page = Page::new("flappy", 0, json!({ "delay_ms": 100 }));
    page.wait(1003);
    page.say(json!({ "input": { "press": "fire" } }));
    page.wait(500);
    let (shown_at, frame) =
        page.frames.iter().find(|(_, frame)| frame["phase"] == "countdown").unwrap();
    let beyond_ms = shown_at.as_secs_f64() * 1000.0 - 1103.0;
    assert!(
        (0.0..8.4).contains(&beyond_ms)
            && (beyond_ms - frame["waited_ms"].as_f64().unwrap()).abs() < 0.01
    );
}

#[test]
fn manual_help_holds_without_latency_and_within_the_attributes_limits() {
    let mut page = Page::new(
        "aim",
        0,
        json!({ "help": "manual", "manual": { "hitbox": 1e9, "magnetism": 0.5, "other": 1 } }),
    );
    page.wait(2000);
    assert_eq!(
        (page.player().scale("hitbox", 1.0), page.player().strength("magnetism")),
        (16.0, 0.5)
    );
}

#[test]
fn frames_come_a_whole_number_of_times_for_each_refresh() {
    for (screen_hz, frames) in
        [(60.0, 120), (144.0, 144), (240.0, 240), (360.0, 180), (1e300, 250), (-1.0, 5)]
    {
        let mut page = Page::new("pong", 0, json!({}));
        page.say(json!({ "screen_hz": screen_hz }));
        page.wait(999);
        assert_eq!(page.frames.len(), frames, "{screen_hz}");
    }
}

#[test]
fn a_page_that_does_not_answer_is_sent_next_to_nothing() {
    let mut page = Page::new("pong", 60_000, json!({}));
    page.wait(11_000);
    assert!(page.frames.len() < 120 + 45, "{}", page.frames.len());
}
