//! The scaling of Avian's colliders.

use bevy::prelude::*;

use crate::*;

#[test]
fn a_hitbox_grows_and_neither_its_mesh_nor_a_shared_shape_does() {
    use avian2d::prelude::*;

    let mut app =
        app_with(plugin(&doubling_profile("{ object = 'Target', components = ['Collider'] }")));
    let shared = Collider::circle(7.3);
    let target =
        app.world_mut().spawn((Name::new("Target"), shared.clone(), Transform::IDENTITY)).id();
    let shape = |app: &App| app.world().get::<Collider>(target).unwrap().shape_scaled().clone();
    set_latency(&mut app, 100.0);
    assert_eq!(
        [shape(&app), shared.shape().clone()].map(|shape| shape.as_ball().unwrap().radius),
        [14.6, 7.3]
    );
    assert_eq!(app.world().get::<Transform>(target).unwrap().scale, Vec3::ONE);
    set_latency(&mut app, 0.0);
    assert!(std::sync::Arc::ptr_eq(
        &app.world().get::<Collider>(target).unwrap().shape().0,
        &shared.shape().0
    ));
}

#[test]
fn a_solid_waits_for_the_player_to_leave_its_way() {
    use avian3d::prelude::*;

    for target in [
        "{ object = 'Wall', axes = 'xz' }",
        "{ object = 'Wall', components = ['Collider'], axes = 'xz' }",
    ] {
        let mut app = app_with((
            TransformPlugin,
            PhysicsPlugins::default(),
            plugin(&doubling_profile(target)),
        ));
        let cube = Collider::cuboid(1.0, 1.0, 1.0);
        let wall = app.world_mut().spawn((Name::new("Wall"), RigidBody::Static, cube.clone())).id();
        let beside = app
            .world_mut()
            .spawn((RigidBody::Kinematic, cube.clone(), Transform::from_xyz(1.2, 0.0, 0.0)))
            .id();
        let on_top = app
            .world_mut()
            .spawn((RigidBody::Dynamic, cube, Transform::from_xyz(0.0, 1.0, 0.0)))
            .id();
        let width = |app: &App| {
            let shape = app.world().get::<Collider>(wall).unwrap().shape_scaled();
            shape.as_cuboid().unwrap().half_extents.x * 2.0
        };
        run_frames(&mut app, 30);
        set_latency(&mut app, 100.0);
        run_frames(&mut app, 5);
        assert_eq!(width(&app), 1.0);
        app.world_mut().get_mut::<Transform>(beside).unwrap().translation.x = 2.0;
        run_frames(&mut app, 5);
        assert_eq!(width(&app), 2.0);
        assert!(app.world().get::<Position>(on_top).unwrap().distance(Vec3::Y) < 0.02);
    }
}

#[test]
fn a_trigger_grows_once_with_its_own_or_its_parents_size_whether_or_not_it_has_a_body() {
    use avian3d::prelude::*;

    for (object, has_body) in [("Grab", false), ("Rope", false), ("Grab", true), ("Rope", true)] {
        let profile = doubling_profile(&format!("{{ object = '{object}' }}"));
        let mut app = app_with((TransformPlugin, PhysicsPlugins::default(), plugin(&profile)));
        let rope = app.world_mut().spawn((Name::new("Rope"), Transform::IDENTITY)).id();
        if has_body {
            app.world_mut().entity_mut(rope).insert(RigidBody::Static);
        }
        let grab = (Name::new("Grab"), Collider::sphere(1.0), Sensor, ChildOf(rope));
        let grab = app.world_mut().spawn(grab).id();
        for (latency_ms, radius) in [(0.0, 1.0), (100.0, 2.0), (0.0, 1.0)] {
            set_latency(&mut app, latency_ms);
            run_frames(&mut app, 5);
            let shape = app.world().get::<Collider>(grab).unwrap().shape_scaled();
            assert_eq!(shape.as_ball().unwrap().radius, radius, "{object} {has_body}");
        }
    }
}

#[test]
fn a_collider_that_comes_later_grows_with_its_parent() {
    use avian3d::prelude::*;

    for body in [None, Some(RigidBody::Static), Some(RigidBody::Kinematic)] {
        for is_entity_new in [true, false] {
            let profile = doubling_profile("{ object = 'Rope' }");
            let mut app = app_with((TransformPlugin, PhysicsPlugins::default(), plugin(&profile)));
            let rope = app.world_mut().spawn((Name::new("Rope"), Transform::IDENTITY)).id();
            if let Some(body) = body {
                app.world_mut().entity_mut(rope).insert(body);
            }
            let mut grab = app.world_mut().spawn((Transform::IDENTITY, ChildOf(rope))).id();
            set_latency(&mut app, 100.0);
            run_frames(&mut app, 5);
            if is_entity_new {
                grab = app.world_mut().spawn((Collider::sphere(1.0), ChildOf(rope))).id();
            } else {
                app.world_mut().entity_mut(grab).insert(Collider::sphere(1.0));
            }
            for (latency_ms, radius) in [(100.0, 2.0), (0.0, 1.0), (100.0, 2.0)] {
                set_latency(&mut app, latency_ms);
                run_frames(&mut app, 5);
                let shape = app.world().get::<Collider>(grab).unwrap().shape_scaled();
                let actual = shape.as_ball().unwrap().radius;
                assert_eq!(actual, radius, "{body:?} {is_entity_new} at {latency_ms} ms");
            }
        }
    }
}

#[test]
fn a_body_keeps_its_mass_while_its_collider_grows() {
    use avian3d::prelude::*;

    for target in
        ["{ object = 'Crate' }", "{ object = 'Crate', components = ['Collider'], axes = 'xz' }"]
    {
        let mut app = app_with((
            TransformPlugin,
            PhysicsPlugins::default(),
            plugin(&doubling_profile(target)),
        ));
        let parts = (RigidBody::Dynamic, Collider::cuboid(1.0, 2.0, 1.0), ColliderDensity(3.0));
        let body = app.world_mut().spawn((Name::new("Crate"), parts)).id();
        for latency_ms in [0.0, 100.0, 30.0, 0.0] {
            set_latency(&mut app, latency_ms);
            run_frames(&mut app, 5);
            let mass = app.world().get::<ComputedMass>(body).unwrap().value();
            assert!((mass - 6.0).abs() < 1e-4, "{target} at {latency_ms} ms: {mass}");
        }
        assert_eq!(app.world().get::<ColliderDensity>(body), Some(&ColliderDensity(3.0)));
    }
}
