//! The scaling of an entity's motion.

use bevy::prelude::*;

use crate::*;

const HALF_SPEED: &str = "version = 1
[[group]]
name = 'g'
curve.points = [[100, 0.5]]
targets = [{ object = 'Rock', property = '@motion' }]";

fn position(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

#[test]
fn a_constant_speed_is_halved_and_a_teleport_is_not() {
    let mut app = app_with(plugin(HALF_SPEED));
    let rock = app.world_mut().spawn((Name::new("Rock"), Transform::IDENTITY)).id();
    set_latency(&mut app, 100.0);
    app.add_systems(Update, |mut rock: Single<&mut Transform>| rock.translation.x += 2.0);
    run_frames(&mut app, 50);
    assert_eq!(position(&app, rock).x, 50.0);

    app.world_mut().get_mut::<Transform>(rock).unwrap().translation.x = -502.0;
    run_frames(&mut app, 11);
    assert_eq!(position(&app, rock).x, -490.0);
}

#[test]
fn a_thrown_body_flies_the_same_arc_in_twice_the_time() {
    use avian3d::prelude::*;

    let position_after = |latency_ms, frame_count| {
        let mut app = app_with((TransformPlugin, PhysicsPlugins::default(), plugin(HALF_SPEED)));
        set_latency(&mut app, latency_ms);
        let parts =
            (RigidBody::Dynamic, Collider::sphere(0.1), LinearVelocity(Vec3::new(4.0, 8.0, 0.0)));
        let rock = app.world_mut().spawn((Name::new("Rock"), parts)).id();
        run_frames(&mut app, frame_count);
        position(&app, rock)
    };
    let plain = position_after(0.0, 70);
    let slowed = position_after(100.0, 140);
    assert!(plain.x > 5.0 && plain.distance(slowed) < 0.3, "{plain} {slowed}");
}
