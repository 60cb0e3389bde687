//! Tests the game's side of the trial protocol.

use lagfair::trial::{Game, Greeting, Outcome, Reply, Trial, respond};
use serde_json::{Value, json};

const MINIMAL_GREETING: &str = r#"{"game": "darts", "score": {"name": "hits", "better": "higher"},
    "attributes": [{"name": "board", "easier": "larger", "min": 1, "max": 6}]}"#;

/// A game whose score is the size of its board, which is 10 without help.
struct Darts(Greeting);

impl Game for Darts {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        Ok(Outcome::new(self.0.compensator(trial)?.scale("board", 10.0)))
    }
}

/// Sends the game one request, and returns its reply.
fn reply_to(request: Value) -> Value {
    let game = Darts(serde_json::from_str(MINIMAL_GREETING).unwrap());
    let mut output = Vec::new();
    respond(&game, request.to_string().as_bytes(), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    // The first line is the greeting.
    let reply = output.lines().nth(1).unwrap();
    serde_json::from_str(reply).unwrap()
}

#[test]
fn a_trials_factors_reach_the_game_even_without_latency() {
    let request =
        json!({"id": 4, "seed": 1, "player": 1, "latency_ms": 0, "scales": {"board": 1.5}});
    assert_eq!(reply_to(request), json!({"id": 4, "score": 15.0}));
}

#[test]
fn asking_for_what_was_not_declared_is_an_error() {
    for (key, value, cause) in [
        ("scales", json!({"bored": 2}), "did you mean `board`?"),
        ("scales", json!({"board": 7}), "from 1 to 6"),
        ("settings", json!({"wind": 1}), "unknown setting `wind`"),
        ("adaptation", json!(0.5), "`supports`"),
    ] {
        let mut request = json!({"id": 1, "seed": 1, "player": 1, "latency_ms": 60});
        request[key] = value;
        assert!(reply_to(request)["error"].as_str().unwrap().contains(cause), "{cause}");
    }
}

#[test]
fn supports_can_be_a_list_or_an_object_of_flags() {
    for supports in [json!(["adaptation"]), json!({"adaptation": true, "settings": false})] {
        let mut greeting: Value = serde_json::from_str(MINIMAL_GREETING).unwrap();
        greeting["supports"] = supports;
        let supports = serde_json::from_value::<Greeting>(greeting).unwrap().supports;
        assert!(supports.adaptation);
        assert!(!supports.settings);
    }
}

#[test]
fn a_reply_may_have_a_float_id_and_metrics_that_are_not_numbers() {
    let line = r#"{"id": 3.0, "score": 2, "metrics": {"map": "cave", "shots": 9}}"#;
    let reply: Reply = serde_json::from_str(line).unwrap();
    assert_eq!(reply.id, 3.0);
    assert_eq!(reply.into_outcome(), Ok(Outcome::new(2.0).with("shots", 9.0)));
}
