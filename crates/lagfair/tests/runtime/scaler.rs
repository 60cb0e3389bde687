//! Tests `Scaler`, which scales a game's values in place while the game may also write to them.

use std::cell::Cell;
use std::collections::HashMap;

use lagfair::spec::Writes;
use lagfair::{Compensator, Scalable, Scaler, World};
use proptest::prelude::*;

use crate::{player_at, seeded_cases, set_latency};

/// Everything that a target's `writes` key can say. The empty text leaves the key out.
const WRITES_DECLARATIONS: [&str; 5] = ["", "absent", "absolute", "relative", "proportional"];

/// Returns a group that scales `speed` by 0.8 at 100 ms, and by 0.3 at 200 ms.
fn speed_profile(writes: &str) -> String {
    let writes = if writes.is_empty() { String::new() } else { format!(", writes = '{writes}'") };
    format!(
        "[[group]]\nname = 'g'\ncurve.points = [[100, 0.8], [200, 0.3]]\n\
         targets = [{{ attribute = 'speed'{writes} }}]"
    )
}

/// A game that keeps its scaled values in a list.
struct Game<V: Scalable> {
    player: Compensator,
    scaler: Scaler<usize, V>,
    values: Vec<V>,
}

impl<V: Scalable> Game<V> {
    /// Binds all of `values` at 100 ms, where the factor is 0.8.
    fn new(writes: &str, mut values: Vec<V>) -> Self {
        let player = player_at(&speed_profile(writes), 100.0);
        let mut scaler = Scaler::new();
        let rule = player.profile().attribute("speed").unwrap();
        for key in 0..values.len() {
            scaler.bind(key, rule, &player, &mut values).unwrap();
        }
        Self { player, scaler, values }
    }

    /// Runs `count` frames. In each, `game_code` runs first and the scaler then syncs.
    fn frames(&mut self, count: usize, mut game_code: impl FnMut(&mut Vec<V>)) {
        for _ in 0..count {
            game_code(&mut self.values);
            assert!(!self.scaler.sync(&self.player, &mut self.values));
        }
    }

    /// Takes the help away, and returns the values that are left.
    fn restored(mut self) -> Vec<V> {
        self.scaler.restore_all(&mut self.values);
        self.values
    }
}

#[test]
fn relative_writes_add_to_the_base_value() {
    let mut game = Game::new("relative", vec![10.0_f64]);
    game.frames(600, |speed| speed[0] += 1.0);
    assert!((game.values[0] - 610.0 * 0.8).abs() < 1e-9);
    assert!((game.restored()[0] - 610.0).abs() < 1e-9);
}

#[test]
fn absolute_and_proportional_writes_change_the_base_value() {
    let mut game = Game::new("absolute", vec![10.0]);
    game.frames(100, |speed| speed[0] = 5.0);
    assert_eq!(game.values[0], 4.0);
    assert_eq!(game.restored()[0], 5.0);

    let mut game = Game::new("proportional", vec![10.0]);
    game.frames(3, |speed| speed[0] *= -2.0);
    assert_eq!(game.values[0], -64.0);
    assert_eq!(game.restored()[0], -80.0);
}

#[test]
fn an_undeclared_value_that_keeps_growing_is_restored_and_reported() {
    for writes in ["", "absent"] {
        let mut game = Game::new(writes, vec![10.0_f64]);
        game.frames(600, |speed| speed[0] += 1.0);
        assert!((game.values[0] - 610.0).abs() < 1e-9, "{}", game.values[0]);
        let abandoned: Vec<_> = game.scaler.take_abandoned().collect();
        assert_eq!(abandoned.len(), 1);
        assert!(abandoned[0].to_string().contains("add writes = \"relative\""));
    }
}

#[test]
fn an_undeclared_value_that_keeps_being_set_keeps_the_games_value() {
    let mut game = Game::new("", vec![9.0]);
    game.frames(3, |speed| speed[0] = 9.0);
    game.frames(5, |_| {});
    assert_eq!(game.values, [9.0]);
    assert_eq!(game.scaler.take_abandoned().next().unwrap().likely, Writes::Absolute);
}

#[test]
fn a_single_undeclared_write_becomes_the_new_base_value() {
    let mut game = Game::new("", vec![10.0]);
    game.frames(1, |speed| speed[0] = 20.0);
    assert_eq!(game.values[0], 16.0);
    assert_eq!(game.restored()[0], 20.0);
}

#[test]
fn undeclared_writes_during_local_play_do_not_stop_later_scaling() {
    let mut game = Game::new("", vec![10.0]);
    set_latency(&mut game.player, 0.0);
    game.frames(1, |_| {});
    game.frames(40, |speed| speed[0] += 1.0);
    set_latency(&mut game.player, 100.0);
    game.frames(1, |_| {});
    // The game has raised the base value to 50.
    assert_eq!(game.values, [40.0]);
}

#[test]
fn a_value_that_is_ramped_and_reset_ends_as_designed_under_every_declaration() {
    for writes in WRITES_DECLARATIONS {
        let mut game = Game::new(writes, vec![100.0_f64]);
        game.frames(50, |speed| speed[0] += 1.0);
        game.frames(1, |speed| speed[0] = 100.0);
        game.frames(4, |speed| speed[0] += 1.0);
        let restored = game.restored()[0];
        assert!((restored - 104.0).abs() < 1e-9, "{writes}: {restored}");
    }
}

#[test]
fn a_scaled_value_that_is_put_back_after_a_power_up_is_not_scaled_twice() {
    for writes in WRITES_DECLARATIONS {
        for base in [123.4567_f64, 200.0] {
            let mut game = Game::new(writes, vec![base]);
            let scaled = game.values[0];
            for _ in 0..5 {
                game.frames(1, |speed| speed[0] = 500.0);
                game.frames(1, |speed| speed[0] = scaled);
                game.frames(1, |speed| speed[0] *= 2.0);
                game.frames(1, |speed| speed[0] /= 2.0);
                game.frames(1, |speed| speed[0] += 50.0);
                game.frames(1, |speed| speed[0] -= 50.0);
            }
            assert_eq!([game.values[0], game.restored()[0]], [scaled, base], "{writes}");
        }
    }
}

#[test]
fn a_size_that_is_mirrored_either_way_stays_scaled() {
    for writes in WRITES_DECLARATIONS {
        let mut game = Game::new(writes, vec![[1.0, 1.0]]);
        game.frames(7, |scale| scale[0][0] *= -1.0);
        for facing in [1.0, -1.0, 1.0, -1.0] {
            game.frames(1, |scale| scale[0][0] = facing);
        }
        assert_eq!([game.values[0], game.restored()[0]], [[-0.8, 0.8], [-1.0, 1.0]], "{writes}");
    }
}

#[test]
fn an_undeclared_value_that_is_multiplied_ends_as_designed() {
    let mut game = Game::new("", vec![1.0_f64]);
    game.frames(6, |wait| wait[0] *= 0.9);
    assert!((game.restored()[0] - 0.9_f64.powi(6)).abs() < 1e-12);
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn after_repeated_ramps_and_resets_the_restored_value_is_the_games_own(
        writes in prop::sample::select(vec!["", "absolute", "relative"]),
        start in (5..90_u32).prop_map(|tens| f64::from(tens * 10)),
        step in 0.01..0.4_f64,
        lives in prop::collection::vec(3..200_usize, 1..5),
    ) {
        // Each life resets the speed, and then raises it for that many frames.
        let mut game = Game::new(writes, vec![start]);
        let mut designed = start;
        for frames in lives {
            game.frames(1, |speed| speed[0] = start);
            game.frames(frames, |speed| speed[0] += step);
            designed = start + step * frames as f64;
        }
        let restored = game.restored()[0];
        prop_assert!((restored - designed).abs() < 1e-6, "{restored} for {designed}");
    }
}

#[test]
fn a_scaler_follows_another_player_who_is_at_the_same_revision() {
    let mut game = Game::new("", vec![10.0]);
    let [near, far] = [100.0, 200.0].map(|latency_ms| {
        let mut player = Compensator::new(game.player.profile().clone());
        set_latency(&mut player, latency_ms);
        player
    });
    assert_eq!(near.revision(), far.revision());
    for (player, expected) in [(&near, 8.0), (&far, 3.0), (&near, 8.0)] {
        assert!(!game.scaler.sync(player, &mut game.values));
        assert_eq!(game.values, [expected]);
    }
}

#[test]
fn writing_one_axis_does_not_rescale_the_others() {
    let mut game = Game::new("absolute", vec![[10.0, 10.0]]);
    game.frames(20, |size| size[0][1] = 5.0);
    assert_eq!(game.values, [[8.0, 4.0]]);
}

#[test]
fn small_additions_to_an_integer_are_not_lost_to_rounding() {
    let mut game = Game::new("relative", vec![1]);
    game.frames(99, |ammo| ammo[0] += 1);
    assert_eq!(game.values[0], 80);
    assert_eq!(game.restored()[0], 100);
}

#[test]
fn a_value_that_the_game_keeps_writing_is_scaled_in_every_frame_once_it_is_found() {
    let mut game = Game::new("absolute", vec![1.0; 5000]);
    // The scaler reads 16 values a frame, so it takes up to 313 frames to come to this one.
    game.frames(400, |values| values[4321] = 10.0);
    for _ in 0..300 {
        game.frames(1, |values| values[4321] = 10.0);
        assert_eq!(game.values[4321], 8.0);
    }
}

#[test]
fn reloading_keeps_the_bindings_unless_the_targets_change() {
    let mut game = Game::new("", vec![10.0]);
    game.player
        .reload(&format!("version = 1\n{}", speed_profile("").replace("0.8", "0.5")))
        .unwrap();
    game.player.settle();
    assert!(!game.scaler.sync(&game.player, &mut game.values));
    assert_eq!(game.values, [5.0]);

    game.player.reload("version = 1").unwrap();
    assert!(game.scaler.sync(&game.player, &mut game.values));
    assert_eq!(game.values[0], 10.0);
    assert_eq!(game.scaler.bound(), 0);
}

#[test]
fn a_rule_binds_only_under_a_profile_with_the_same_targets() {
    let rule = player_at(&speed_profile(""), 0.0).profile().attribute("speed").unwrap();
    let mut values = vec![10.0];
    let mut scaler = Scaler::new();

    let other_targets = player_at(crate::HITBOX, 120.0);
    assert!(scaler.bind(0, rule, &other_targets, &mut values).is_err());
    assert_eq!(values[0], 10.0);
    assert_eq!(scaler.bound(), 0);

    let other_curve = player_at(&speed_profile("").replace("0.8", "0.5"), 100.0);
    scaler.bind(0, rule, &other_curve, &mut values).unwrap();
    assert_eq!(values, [5.0]);
}

/// Objects that come and go. Their setter keeps a speed at 0.9 or more, and accesses are counted.
#[derive(Default)]
struct Scene {
    speeds: HashMap<u32, f32>,
    reads: Cell<usize>,
    writes: usize,
}

impl World<u32, f32> for Scene {
    fn read(&self, key: &u32) -> Option<f32> {
        self.reads.set(self.reads.get() + 1);
        self.speeds.get(key).copied()
    }

    fn write(&mut self, key: &u32, value: f32) -> f32 {
        self.writes += 1;
        *self.speeds.get_mut(key).expect("a vanished object was written") = value.max(0.9);
        value.max(0.9)
    }
}

/// Adds an object to the scene, and binds its speed.
fn spawn(
    key: u32,
    speed: f32,
    scaler: &mut Scaler<u32, f32>,
    player: &Compensator,
    scene: &mut Scene,
) {
    scene.speeds.insert(key, speed);
    scaler.bind(key, player.profile().attribute("speed").unwrap(), player, scene).unwrap();
}

#[test]
fn a_steady_frame_reads_only_16_values_and_writes_nothing() {
    let player = player_at(&speed_profile(""), 100.0);
    let mut scaler = Scaler::new();
    let mut scene = Scene::default();
    for key in 0..10_000 {
        spawn(key, 1.0, &mut scaler, &player, &mut scene);
    }
    assert!(!scaler.sync(&player, &mut scene));
    scene.reads = Cell::new(0);
    scene.writes = 0;
    assert!(!scaler.sync(&player, &mut scene));
    assert_eq!(scene.reads.get(), 16);
    assert_eq!(scene.writes, 0);
    assert_eq!(scaler.bound(), 10_000);
}

#[test]
fn vanished_objects_do_not_pile_up() {
    let player = player_at(&speed_profile(""), 100.0);
    let mut scaler = Scaler::new();
    let mut scene = Scene::default();
    for frame in 0..200 {
        // A hundred bullets appear in each frame, and each lasts for five frames.
        scene.speeds.retain(|key, _| key / 100 + 5 > frame);
        for bullet in 0..100 {
            spawn(frame * 100 + bullet, 5.0, &mut scaler, &player, &mut scene);
        }
        assert!(!scaler.sync(&player, &mut scene));
    }
    assert!(scene.speeds.values().all(|&speed| speed == 4.0));
    assert!(scaler.bound() < 3 * scene.speeds.len(), "{}", scaler.bound());
}

/// Something that can happen in a [`Scene`] between two frames.
#[derive(Debug, Clone, Copy)]
enum Action {
    Spawn,
    Remove,
    BindAgain,
    ChangeLatency,
}

/// Draws one of the actions at random.
fn any_action() -> impl Strategy<Value = Action> {
    let actions = [Action::Spawn, Action::Remove, Action::BindAgain, Action::ChangeLatency];
    (0..4_u8).prop_map(move |index| actions[usize::from(index)])
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn restores_are_exact_after_any_history(
        steps in prop::collection::vec((any_action(), 0..8_u32, 1.0..1e6_f32, 0.0..250.0), 1..80),
    ) {
        let mut player = player_at(&speed_profile(""), 100.0);
        let mut scaler = Scaler::new();
        let mut scene = Scene::default();
        let mut bases = HashMap::new();
        for (action, key, speed, latency_ms) in steps {
            match action {
                Action::Spawn => {
                    scaler.forget(&key);
                    spawn(key, speed, &mut scaler, &player, &mut scene);
                    bases.insert(key, speed);
                }
                Action::Remove => {
                    scene.speeds.remove(&key);
                    bases.remove(&key);
                }
                Action::BindAgain => {
                    let rule = player.profile().attribute("speed").unwrap();
                    scaler.bind(key, rule, &player, &mut scene).unwrap();
                }
                Action::ChangeLatency => set_latency(&mut player, latency_ms),
            }
            assert!(!scaler.sync(&player, &mut scene));
            for (key, base) in &bases {
                prop_assert_eq!(scene.speeds[key], player.scale("speed", *base).max(0.9));
            }
        }
        scaler.restore_all(&mut scene);
        prop_assert_eq!(scene.speeds, bases);
    }

    #[test]
    fn undeclared_additions_at_any_interval_end_at_the_games_own_value(
        start in 1.0..100.0_f64,
        step in 0.001..5.0_f64,
        every in 1..50_usize,
    ) {
        let mut game = Game::new("", vec![start]);
        for _ in 0..200 {
            game.frames(1, |speed| speed[0] += step);
            game.frames(every - 1, |_| {});
        }
        prop_assert!((game.values[0] - (start + 200.0 * step)).abs() < 1e-6);
    }
}

proptest! {
    #![proptest_config(seeded_cases(48))]

    #[test]
    fn a_paced_scaler_reaches_every_value_even_if_some_are_removed_on_the_way(
        count in 300_usize..9000,
        // In each frame the latency may change, and one value is removed.
        steps in prop::collection::vec(
            (prop::option::of(0.0..200.0), any::<prop::sample::Index>()),
            1..90,
        ),
    ) {
        let mut player = player_at(&speed_profile(""), 0.0);
        let mut scaler = Scaler::paced();
        let rule = player.profile().attribute("speed").unwrap();
        let mut values = vec![10.0_f64; count];
        for key in 0..count {
            scaler.bind(key, rule, &player, &mut values).unwrap();
        }
        for (frame, (latency_ms, removed)) in steps.into_iter().enumerate() {
            if frame < 20
                && let Some(latency_ms) = latency_ms
            {
                set_latency(&mut player, latency_ms);
            }
            scaler.forget(&removed.index(count));
            let before = values.clone();
            assert!(!scaler.sync(&player, &mut values));
            let written = before.iter().zip(&values).filter(|(old, new)| old != new).count();
            // The default pace is 256 values a frame, or more if that would take over 30 frames.
            prop_assert!(written <= 256.max(count.div_ceil(30)));
        }
        // This is enough to finish the pass that is under way, and then a whole new one.
        for _ in 0..62 {
            let _ = scaler.sync(&player, &mut values);
        }
        let wanted = player.scale("speed", 10.0);
        let is_removed = |key: usize| scaler.base(&key).is_none();
        prop_assert!((0..count).all(|key| is_removed(key) || values[key] == wanted));
    }
}
