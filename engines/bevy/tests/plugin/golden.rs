//! The vectors that every binding must reproduce.

use std::time::Duration;

use bevy::prelude::*;
use bevy_lagfair::technique::*;

use crate::*;

#[test]
fn the_golden_vectors_hold() {
    let in_place = "name = \"speed\"\ntargets = [{ class = 'Enemy', property = 'speed' }]";
    let mut app = app_with(plugin(
        &include_str!("../../../golden/profile.toml").replace("name = \"speed\"", in_place),
    ));
    let enemy = app.world_mut().spawn(Enemy { speed: 8.0, ..ENEMY }).id();
    let rows: Vec<&str> = include_str!("../../../golden/vectors.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 360);
    for line in rows {
        let row: Vec<f32> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        // A row has a time and a sample, and then the expected results.
        app.update();
        lagfair(&mut app).sample(row[1].into());
        let player = app.world().resource::<Lagfair>();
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
        let motion = Motion { at: player.now(), position: [1.0, 0.0], velocity: [100.0, 0.0] };
        let actual = [
            player.latency_ms().unwrap_or(-1.0) as f32,
            player.scale("hitbox", 10.0),
            speed(&app, enemy),
            warp.rewind(player.strength("warp_ms"), player.latency_ms()).as_secs_f32() * 1000.0,
            magnetism.bend([10.0, 0.0], [5.0, 5.0], Duration::from_millis(100), assist)[1],
            reticle.travel([4.0, 0.0], [30.0, 0.0], [1.0, 2.0], assist, assist)[0],
            steering.push(Body { position: [0.0; 2], velocity: [10.0, 0.0] }, threats, assist)[1],
            Decorators::default()
                .future(player, motion, assist)
                .map_or(0.0, |ghost| ghost.position[0]),
        ];
        let agrees = |(actual, expected): (&f32, &f32)| {
            (actual - expected).abs() <= 1e-6 * expected.abs().max(1.0)
        };
        assert!(actual.iter().zip(&row[2..]).all(agrees), "{line}\n{actual:?}");
    }
}
