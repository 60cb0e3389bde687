//! The main menu, and the list of controls.

use bevy::prelude::*;

use super::widgets::{FAINT_TEXT, GOLD, TEXT, button, control, gap, label, panel, row, title};
use super::{Action, Screen, board};
use crate::game::SEGMENTS;
use crate::records::Records;

const KEYS: [(&str, &str); 6] = [
    ("Run, and steer in the air", "W A S D"),
    ("Look", "Mouse"),
    ("Jump", "Space"),
    ("Catch and hold a rope", "Click or E"),
    ("Restart", "R"),
    ("Menu", "M"),
];
const ADVICE: &str = "Follow the lanterns to the yellow ring. Green pads throw you. \
Jump at a blue wall to ride it, and jump again to leave it. \
Press as you reach a rope's knot, and let go on the way up.";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Menu), show_menu)
        .add_systems(OnEnter(Screen::Controls), show_controls);
}

fn show_menu(mut commands: Commands, records: Res<Records>) {
    let name = records.view.name.as_deref().unwrap_or_default();
    commands.spawn(panel(Screen::Menu)).with_children(|menu| {
        menu.spawn(title());
        for (segment, name) in SEGMENTS.iter().enumerate() {
            let name = label(format!("{} {name}", segment + 1), 19.0, TEXT);
            menu.spawn(control(Action::Play(segment), name, board::best(segment)));
        }
        menu.spawn(gap(10.0));
        menu.spawn(button(Action::Show(Screen::Controls), "Controls", ""));
        menu.spawn(button(Action::LogOut, "Log out", name));
        menu.spawn(button(Action::Exit, "Exit", ""));
        menu.spawn(board::status());
    });
}

fn show_controls(mut commands: Commands) {
    commands.spawn(panel(Screen::Controls)).with_children(|list| {
        list.spawn(label("CONTROLS", 42.0, GOLD));
        list.spawn(gap(10.0));
        for (action, key) in KEYS {
            list.spawn((row(), children![label(action, 16.0, TEXT), label(key, 16.0, GOLD)]));
        }
        list.spawn(gap(10.0));
        list.spawn(label(ADVICE, 15.0, FAINT_TEXT));
        list.spawn(gap(10.0));
        list.spawn(button(Action::Show(Screen::Menu), "Back", ""));
    });
}
