//! Tests a hand-written bot. This program starts a copy of itself as a headless game, and asks that
//! game for trials.
#![allow(clippy::unwrap_used)]

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use bevy::input::InputPlugin;
use bevy::prelude::*;
use bevy_lagfair::Mode;
use bevy_lagfair::players::Presser;
use bevy_lagfair::prelude::*;

const PROFILE: &str = "version = 1
[[group]]
name = 'window'
curve.points = [[100, 4]]
targets = [{ object = 'Drum', property = 'window_s' }]";

/// A beat falls at every whole second.
#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Drum {
    window_s: f64,
    clock_s: f64,
    hits: f64,
}

#[derive(Resource)]
struct Bot {
    presser: Presser,
    next_beat_s: f64,
}

fn play(time: Res<Time>, keys: Res<ButtonInput<KeyCode>>, mut drum: ResMut<Drum>) {
    drum.clock_s += time.delta_secs_f64();
    let is_on_beat = (drum.clock_s - drum.clock_s.round()).abs() < drum.window_s;
    if keys.just_pressed(KeyCode::Space) && is_on_beat {
        drum.hits += 1.0;
    }
}

fn start_round(mut commands: Commands, round: Res<Round>, mut drum: ResMut<Drum>) {
    drum.clock_s = 0.0;
    drum.hits = 0.0;
    let presser = Presser::new(&round.person(), round.latency_s(), round.seed);
    commands.insert_resource(Bot { presser, next_beat_s: 1.0 });
}

fn bot(drum: Res<Drum>, mut bot: ResMut<Bot>, mut input: ResMut<BotInput>) {
    let presses = bot.presser.time_press(drum.clock_s, bot.next_beat_s) <= drum.clock_s;
    input.key(KeyCode::Space, presses);
    if presses {
        bot.presser.press(drum.clock_s);
        bot.next_beat_s += 1.0;
    }
}

fn game() -> AppExit {
    let rounds = Rounds::scored_by(Score::higher("hits"), |drum: Res<Drum>| drum.hits);
    let mut plugin =
        LagfairPlugin::with_profile(Profile::from_toml(PROFILE).unwrap()).in_development();
    plugin.settings.mode = Mode::Trials;
    App::new()
        .add_plugins((MinimalPlugins, InputPlugin, plugin))
        .register_type::<Drum>()
        .insert_resource(Drum { window_s: 0.08, ..default() })
        .declare_rounds(rounds.started_by(start_round).at_most(Duration::from_millis(20_500)))
        .add_systems(Update, (play, bot.run_if(resource_exists::<Round>)).chain())
        .run()
}

fn main() -> AppExit {
    if std::env::args().any(|arg| arg == "game") {
        return game();
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut child =
        command.arg("game").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    for (latency_ms, window) in [(0, 1), (250, 1), (250, 4), (250, 9), (250, 1), (0, 1)] {
        writeln!(input, r#"{{"id": 1, "seed": 7, "player": 3, "latency_ms": {latency_ms}, "scales": {{"window": {window}}}}}"#).unwrap();
    }
    drop(input);
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let replies: Vec<serde_json::Value> =
        lines.filter_map(|line| serde_json::from_str(&line.unwrap()).ok()).collect();
    assert!(child.wait().unwrap().success());

    let [greeting, local, late, helped, refused, late_again, local_again] = &replies[..] else {
        panic!("{replies:?}")
    };
    let score = |reply: &serde_json::Value| reply["score"].as_f64().unwrap();
    assert_eq!(greeting["attributes"][0]["max"], 4.0);
    assert!(score(late) < score(local) && score(helped) > score(late), "{replies:?}");
    assert_eq!(late, late_again);
    assert_eq!(local, local_again);
    assert!(refused["error"].as_str().unwrap().contains("from 1 to 4"));
    AppExit::Success
}
