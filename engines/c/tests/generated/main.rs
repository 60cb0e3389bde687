//! Checks that the committed headers, C# declarations and golden vectors match the Rust code that
//! they are generated from. With `UPDATE=1`, it writes them again.
#![allow(clippy::unwrap_used)]

mod api;
mod cpp;
mod csharp;

use std::fs;
use std::time::Duration;

use lagfair::technique::*;
use lagfair::{Compensator, Profile};

fn assert_current(path: &str, fresh: &str) {
    if std::env::var_os("UPDATE").is_some() {
        fs::write(path, fresh).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap();
    assert!(
        committed.lines().eq(fresh.lines()),
        "{path} is out of date: run this test with UPDATE=1"
    );
}

#[test]
fn the_header_is_current() {
    let mut header = Vec::new();
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut header);
    assert_current("include/lagfair.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_csharp_declarations_are_current() {
    let file = tempfile::NamedTempFile::new().unwrap();
    api::source_files()
        .iter()
        .fold(csbindgen::Builder::new(), csbindgen::Builder::input_extern_file)
        .csharp_dll_name("lagfair")
        .csharp_namespace("Lagfair.Interop")
        .csharp_class_name("Native")
        .csharp_use_function_pointer(false)
        .generate_csharp_file(file.path())
        .unwrap();
    assert_current("csharp/Lagfair/Native.g.cs", &fs::read_to_string(file.path()).unwrap());
}

#[test]
fn the_cpp_and_csharp_methods_are_current() {
    let api = api::Api::read();
    assert_current("include/lagfair/methods.hpp", &cpp::methods(&api));
    assert_current("csharp/Lagfair/Methods.g.cs", &csharp::methods(&api));
}

/// Returns a frame's sample, or -1 for none. The trace has silence, a jittery latency with a spike,
/// a rise, a fall, and then silence until help ends.
fn sample_ms(frame: u64) -> f64 {
    let level = match frame {
        50..60 => 400,
        10..80 => 60,
        80..150 => 140,
        150..180 => 30,
        _ => return -1.0,
    };
    (level + frame * 7 % 5) as f64
}

#[test]
fn the_golden_vectors_are_current() {
    let mut player = Compensator::new(Profile::load("../golden/profile.toml").unwrap());
    let mut text =
        "time_ms,sample_ms,latency_ms,hitbox,speed,rewind_ms,bend_y,travel_x,push_y,ghost_x\n"
            .to_owned();
    for frame in 0..360 {
        let now = Duration::from_millis(20 * frame);
        player.update(now);
        player.sample(now, sample_ms(frame));
        let assist = player.strength("assist");
        let warp = TimeWarp { cap: Duration::from_millis(90) };
        let reticle = Reticle { inner: 20.0, outer: 60.0 };
        let magnetism = Magnetism { cone: 0.3, range: 100.0, turn_rate: 3.0, hysteresis: 0.0 };
        let steering = Steering {
            clearance: 40.0,
            top_speed: 200.0,
            foresight: Foresight::Predictive { horizon_s: 0.5 },
        };
        let threats = Threats { positions: &[[50.0, 10.0]], velocities: &[[-200.0, 0.0]] };
        let motion = Motion { at: now, position: [1.0, 0.0], velocity: [100.0, 0.0] };
        let cells = [
            now.as_millis() as f32,
            sample_ms(frame) as f32,
            player.latency_ms().unwrap_or(-1.0) as f32,
            player.scale("hitbox", 10.0),
            player.scale("speed", 8.0),
            warp.rewind(player.strength("warp_ms"), player.latency_ms()).as_nanos() as f32 / 1e6,
            magnetism.bend([10.0, 0.0], [5.0, 5.0], Duration::from_millis(100), assist)[1],
            reticle.travel([4.0, 0.0], [30.0, 0.0], [1.0, 2.0], assist, assist)[0],
            steering.push(Body { position: [0.0; 2], velocity: [10.0, 0.0] }, threats, assist)[1],
            Decorators::default()
                .future(&player, motion, assist)
                .map_or(0.0, |ghost| ghost.position[0]),
        ];
        text += &(cells.map(|cell| cell.to_string()).join(",") + "\n");
    }
    assert_current("../golden/vectors.csv", &text);
}
