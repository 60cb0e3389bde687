//! The node that has the first look at input and the last word in each frame.

use godot::classes::{DisplayServer, InputEvent};
use godot::prelude::*;

use crate::session::Session;

/// Godot gives input to the root's last child first.
#[derive(GodotClass)]
#[class(init, base = Node, internal)]
pub struct LagfairGate {
    base: Base<Node>,
}

#[godot_api]
impl INode for LagfairGate {
    fn process(&mut self, _: f64) {
        let Some(session) = Session::current() else { return };
        session.end_frame();
        let mut delay = session.driver.borrow().input_delay();
        // A popup takes input before any node does, and could not be used with its actions rebound.
        let has_popup = || {
            self.base()
                .get_viewport()
                .is_some_and(|root| !root.get_embedded_subwindows().is_empty())
                || DisplayServer::singleton().get_window_list().len() > 1
        };
        if !delay.is_zero() && has_popup() {
            delay = std::time::Duration::ZERO;
        }
        session.input.borrow_mut().prepare(
            session.now.get() + session.frame.get(),
            delay,
            session.from_bot.take(),
        );
    }

    fn input(&mut self, event: Gd<InputEvent>) {
        let (Some(session), Some(mut viewport)) = (Session::current(), self.base().get_viewport())
        else {
            return;
        };
        if session.input.borrow_mut().intercept(&event, &viewport) {
            viewport.set_input_as_handled();
        }
    }
}
