//! The input delay, for each kind of device.

use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadEvent,
};
use bevy::input::mouse::{MouseButtonInput, MouseMotion};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use crate::*;

fn app_with_delay(delay_ms: f64) -> App {
    let mut app = app_with((
        InputPlugin,
        LagfairPlugin { input_delay_ms: delay_ms, ..plugin("version = 1") },
    ));
    run_frames(&mut app, 3);
    app
}

/// Runs five frames, and returns what `ask` finds after each.
fn poll<T>(app: &mut App, ask: impl Fn(&World) -> T) -> [T; 5] {
    [(); 5].map(|()| {
        app.update();
        ask(app.world())
    })
}

#[test]
fn a_click_and_a_bots_key_are_as_late_as_asked() {
    for (delay_ms, expected) in
        [(0.0, [true, false, false, false, false]), (60.0, [false, false, false, true, false])]
    {
        let mut app = app_with_delay(delay_ms);
        let click = MouseButtonInput {
            button: MouseButton::Left,
            state: ButtonState::Pressed,
            window: Entity::PLACEHOLDER,
        };
        app.world_mut().write_message(click);
        app.world_mut().resource_mut::<BotInput>().key(KeyCode::Space, true);
        let just_pressed = |world: &World| {
            let button =
                world.resource::<ButtonInput<MouseButton>>().just_pressed(MouseButton::Left);
            let key = world.resource::<ButtonInput<KeyCode>>().just_pressed(KeyCode::Space);
            [button, key]
        };
        assert_eq!(poll(&mut app, just_pressed), expected.map(|is_pressed| [is_pressed; 2]));
    }
}

#[test]
fn a_slow_fixed_step_reads_every_message_once() {
    #[derive(Resource, Default)]
    struct Read(Vec<f32>);

    let mut app = app_with_delay(50.0);
    let read = |mut moves: MessageReader<MouseMotion>, mut read: ResMut<Read>| {
        read.0.extend(moves.read().map(|each| each.delta.x))
    };
    app.init_resource::<Read>()
        .insert_resource(Time::<Fixed>::from_hz(10.0))
        .add_systems(FixedUpdate, read);
    for frame in 0..60 {
        app.world_mut().write_message(MouseMotion { delta: Vec2::splat(frame as f32) });
        app.update();
    }
    lagfair(&mut app).set_input_delay(0.0);
    run_frames(&mut app, 12);
    assert!(app.world().resource::<Read>().0.iter().copied().eq((0..60).map(|frame| frame as f32)));
}

#[test]
fn the_game_sees_the_cursor_late_and_the_window_never_does() {
    #[derive(Resource, Default)]
    struct Seen(Option<Vec2>);

    let mut app = app_with_delay(40.0);
    let window = app.world_mut().spawn((Window::default(), PrimaryWindow)).id();
    let look = |window: Single<&Window>, mut seen: ResMut<Seen>| seen.0 = window.cursor_position();
    app.init_resource::<Seen>().add_systems(Update, look);
    run_frames(&mut app, 4);
    app.world_mut().get_mut::<Window>(window).unwrap().set_cursor_position(Some(Vec2::ONE));
    let actual = poll(&mut app, |world| {
        (world.resource::<Seen>().0, world.get::<Window>(window).unwrap().cursor_position())
    });
    assert_eq!(actual.map(|(seen, _)| seen.is_some()), [false, false, true, true, true]);
    assert!(actual.iter().all(|(_, real)| *real == Some(Vec2::ONE)));
}

#[test]
fn a_stick_is_delayed() {
    let mut app = app_with_delay(40.0);
    let pad = app.world_mut().spawn_empty().id();
    let connection =
        GamepadConnection::Connected { name: String::new(), vendor_id: None, product_id: None };
    app.world_mut().write_message(GamepadConnectionEvent::new(pad, connection));
    app.update();
    app.world_mut().write_message(RawGamepadEvent::from(RawGamepadAxisChangedEvent::new(
        pad,
        GamepadAxis::LeftStickX,
        1.0,
    )));
    assert_eq!(
        poll(&mut app, |world| world.get::<Gamepad>(pad).unwrap().left_stick().x),
        [0.0, 0.0, 1.0, 1.0, 1.0]
    );
}
