//! Which values are scaled, and how they are restored.

use bevy::prelude::*;

use crate::*;

const SPEED: &str = "{ class = 'Enemy', property = 'speed' }";

#[derive(Resource, Reflect)]
#[reflect(Resource)]
struct Tuning {
    jump: Jump,
}

#[derive(Reflect)]
struct Jump(f64);

#[test]
fn components_resources_and_the_clock_are_scaled_and_restored_exactly() {
    let mut app = app_with(plugin(&doubling_profile(&format!(
        "{SPEED}, {{ object = 'Orc', components = ['Enemy'], property = 'lives' }},
         {{ class = 'Enemy', property = 'box_size', axes = 'y' }}, {{ class = 'Enemy', property = 'stun' }},
         {{ object = 'Tuning', property = 'jump.0' }}, {{ attribute = 'game_speed' }}"
    ))));
    app.register_type::<Tuning>().insert_resource(Tuning { jump: Jump(0.7) });
    let orc = app.world_mut().spawn((Name::new("Orc"), ENEMY)).id();
    let state = |app: &App| {
        let jump = app.world().resource::<Tuning>().jump.0;
        let time = app.world().resource::<Time<Virtual>>();
        (app.world().get::<Enemy>(orc).unwrap().clone(), jump, time.relative_speed())
    };
    set_latency(&mut app, 100.0);
    let doubled =
        Enemy { speed: 20.2, lives: 6, box_size: Vec2::new(0.1, 0.6), stun: ENEMY.stun * 2 };
    assert_eq!(state(&app), (doubled, 1.4, 2.0));
    set_latency(&mut app, 37.0);
    lagfair(&mut app).enabled = false;
    app.update();
    assert_eq!(state(&app), (ENEMY, 0.7, 1.0));
}

#[test]
fn entities_follow_the_hierarchy_as_they_spawn_move_and_die() {
    let mut app = app_with(plugin(&doubling_profile(
        "{ object = 'Level/Ledges', children = 'all', axes = 'xz' }",
    )));
    let level = app.world_mut().spawn(Name::new("Level")).id();
    let ledges = app.world_mut().spawn((Name::new("Ledges"), ChildOf(level))).id();
    set_latency(&mut app, 100.0);
    let [ledge, doomed] =
        [(); 2].map(|()| app.world_mut().spawn((Transform::IDENTITY, ChildOf(ledges))).id());
    let scale_after = |app: &mut App, change: &dyn Fn(&mut World)| {
        change(app.world_mut());
        app.update();
        app.world().get::<Transform>(ledge).unwrap().scale
    };
    let grown = Vec3::new(2.0, 1.0, 2.0);
    assert_eq!(scale_after(&mut app, &|_| {}), grown);
    assert_eq!(scale_after(&mut app, &|world| _ = world.despawn(doomed)), grown);
    assert_eq!(
        scale_after(&mut app, &|world| _ = world.entity_mut(level).insert(Name::new("Menu"))),
        Vec3::ONE
    );
    assert_eq!(
        scale_after(&mut app, &|world| _ = world.entity_mut(level).insert(Name::new("Level"))),
        grown
    );
    assert_eq!(
        scale_after(&mut app, &|world| _ = world.entity_mut(ledge).remove::<ChildOf>()),
        Vec3::ONE
    );
}

#[test]
fn a_nameless_entity_is_scaled_from_its_first_frame_and_while_it_has_its_marker() {
    #[derive(Component, Reflect)]
    struct Boss;

    let mut app = app_with(plugin(&doubling_profile("{ class = 'Boss', property = 'speed' }")));
    set_latency(app.register_type::<Boss>(), 100.0);
    for _ in 0..2 {
        let boss = app.world_mut().spawn((ENEMY, Boss)).id();
        app.update();
        assert_eq!(speed(&app, boss), 20.2);
        app.world_mut().entity_mut(boss).remove::<Boss>();
        app.update();
        assert_eq!(speed(&app, boss), 10.1);
    }
}

#[test]
fn nothing_is_marked_as_changed_at_a_steady_latency() {
    #[derive(Resource, Default)]
    struct Changes(usize);

    let mut app = app_with(plugin(&doubling_profile(SPEED)));
    let count = |changed: Query<(), Changed<Enemy>>,
                 lagfair: Res<Lagfair>,
                 mut changes: ResMut<Changes>| {
        changes.0 += changed.iter().count() + usize::from(lagfair.is_changed());
    };
    app.init_resource::<Changes>().add_systems(Last, count).world_mut().spawn(ENEMY);
    set_latency(&mut app, 100.0);
    let before = app.world().resource::<Changes>().0;
    run_frames(&mut app, 50);
    assert_eq!(before, 2);
    assert_eq!(app.world().resource::<Changes>().0, before);
}

#[test]
fn a_value_that_the_game_adds_to_follows_its_declaration_or_is_given_up() {
    for (writes, expected) in [(", writes = 'relative'", 60.0), ("", 30.0)] {
        let mut app =
            app_with(plugin(&doubling_profile(&SPEED.replace(" }", &format!("{writes} }}")))));
        let ball = app.world_mut().spawn(Enemy { speed: 10.0, ..ENEMY }).id();
        set_latency(&mut app, 100.0);
        app.add_systems(Update, |mut ball: Single<&mut Enemy>| ball.speed += 1.0);
        run_frames(&mut app, 20);
        assert_eq!(speed(&app, ball), expected);
    }
}

#[test]
fn each_player_scales_their_own_entities() {
    let mut app = app_with(plugin(&doubling_profile(SPEED)));
    let owner = app.world_mut().spawn(LagfairPlayer::default()).id();
    let own = app.world_mut().spawn((Enemy { speed: 1.0, ..ENEMY }, ChildOf(owner))).id();
    let shared = app.world_mut().spawn(Enemy { speed: 1.0, ..ENEMY }).id();
    for _ in 0..100 {
        app.world_mut().get_mut::<LagfairPlayer>(owner).unwrap().sample(50.0);
        app.update();
    }
    assert_eq!([speed(&app, own), speed(&app, shared)], [1.5, 1.0]);
    app.world_mut().entity_mut(owner).remove::<LagfairPlayer>();
    app.update();
    assert_eq!(speed(&app, own), 1.0);
}
