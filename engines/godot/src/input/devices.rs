//! Binds the input map's actions to private devices, so that real events no longer trigger them.

use godot::classes::{Input, InputEvent, InputMap};
use godot::prelude::*;

const ALL_DEVICES: i32 = -1;
/// The keyboard and the mouse. Each joypad's number is added to the next.
const PRIVATE: i32 = 7100;
const JOYPADS: i32 = 8;
/// Notes a binding's own device. A binding for every joypad becomes several, and the extra ones
/// have no device to go back to.
const ORIGINAL_DEVICE: &str = "lagfair_device";

pub fn is_joypad(event: &Gd<InputEvent>) -> bool {
    event.is_class("InputEventJoypadButton") || event.is_class("InputEventJoypadMotion")
}

fn on_device(event: &Gd<InputEvent>, device: i32) -> Gd<InputEvent> {
    let mut copy = event.duplicate_resource();
    copy.set_device(device);
    copy
}

pub fn from_private_device(event: &Gd<InputEvent>) -> Gd<InputEvent> {
    on_device(event, if is_joypad(event) { PRIVATE + 1 + event.get_device() } else { PRIVATE })
}

fn bindings() -> Vec<(StringName, Gd<InputEvent>)> {
    let mut map = InputMap::singleton();
    let of_action = |action: StringName| {
        map.action_get_events(&action)
            .iter_shared()
            .map(|event| (action.clone(), event))
            .collect::<Vec<_>>()
    };
    InputMap::singleton().get_actions().iter_shared().flat_map(of_action).collect()
}

pub fn bind_privately() {
    for (action, mut event) in bindings() {
        // Actions may share one event.
        if event.has_meta(ORIGINAL_DEVICE) {
            continue;
        }
        let device = event.get_device();
        event.set_meta(ORIGINAL_DEVICE, &device.to_variant());
        let private = if is_joypad(&event) { PRIVATE + 1 + device.max(0) } else { PRIVATE };
        event.set_device(private);
        if is_joypad(&event) && device == ALL_DEVICES {
            for joypad in 1..JOYPADS {
                let mut extra = on_device(&event, PRIVATE + 1 + joypad);
                extra.set_meta(ORIGINAL_DEVICE, &false.to_variant());
                InputMap::singleton().action_add_event(&action, &extra);
            }
        }
    }
}

pub fn bind_as_before() {
    let rebound = bindings().into_iter().filter(|(_, event)| event.has_meta(ORIGINAL_DEVICE));
    // The extra ones go first: a binding for every joypad would be taken for any of them.
    for (action, mut event) in rebound.collect::<Vec<_>>().into_iter().rev() {
        match event
            .get_meta_ex(ORIGINAL_DEVICE)
            .default(&event.get_device().to_variant())
            .done()
            .try_to::<i32>()
        {
            Ok(device) => event.set_device(device),
            Err(_) => InputMap::singleton().action_erase_event(&action, &event),
        }
        event.remove_meta(ORIGINAL_DEVICE);
    }
}

/// An action held on one device would never hear its release on the other.
pub fn release_actions() {
    let mut input = Input::singleton();
    for action in InputMap::singleton().get_actions().iter_shared() {
        if input.is_action_pressed(&action) {
            input.action_release(&action);
        }
    }
}
