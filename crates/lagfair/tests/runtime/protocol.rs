use lagfair::trial::{Game, Greeting, Outcome, Reply, Trial, respond};
use serde_json::{Value, json};

const MINIMUM: &str = r#"{"game": "darts", "score": {"name": "hits", "better": "higher"},
    "attributes": [{"name": "board", "easier": "larger", "min": 1, "max": 6}]}"#;

struct Echo(Greeting);

impl Game for Echo {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        Ok(Outcome::new(self.0.compensator(trial)?.scale("board", 10.0)))
    }
}

fn answer(request: Value) -> Value {
    let mut output = Vec::new();
    respond(
        &Echo(serde_json::from_str(MINIMUM).unwrap()),
        request.to_string().as_bytes(),
        &mut output,
    )
    .unwrap();
    serde_json::from_str(String::from_utf8(output).unwrap().lines().nth(1).unwrap()).unwrap()
}

#[test]
fn a_trials_scales_reach_the_game_even_without_latency() {
    let request =
        json!({"id": 4, "seed": 1, "player": 1, "latency_ms": 0, "scales": {"board": 1.5}});
    assert_eq!(answer(request), json!({"id": 4, "score": 15.0}));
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
        assert!(answer(request)["error"].as_str().unwrap().contains(cause), "{cause}");
    }
}

#[test]
fn supports_is_a_list_or_flags() {
    for supports in [json!(["adaptation"]), json!({"adaptation": true, "settings": false})] {
        let mut greeting: Value = serde_json::from_str(MINIMUM).unwrap();
        greeting["supports"] = supports;
        let supports = serde_json::from_value::<Greeting>(greeting).unwrap().supports;
        assert!(supports.adaptation && !supports.settings);
    }
}

#[test]
fn a_reply_may_have_a_float_id_and_metrics_that_are_not_numbers() {
    let line = r#"{"id": 3.0, "score": 2, "metrics": {"map": "cave", "shots": 9}}"#;
    let reply: Reply = serde_json::from_str(line).unwrap();
    assert_eq!((reply.id, reply.into_outcome()), (3.0, Ok(Outcome::new(2.0).with("shots", 9.0))));
}
