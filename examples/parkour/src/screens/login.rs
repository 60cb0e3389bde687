//! The login screen.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use parkour_board::Credentials;

use super::widgets::{FAINT_TEXT, Focus, TEXT, button, control, gap, label, panel, title};
use super::{Action, Screen, board};
use crate::records::Records;

/// This is more than the board accepts, so that the board is what reports a text that is too long.
const MAX_TYPED_CHARS: usize = 200;
const MAX_SHOWN_CHARS: usize = 20;

#[derive(Component, Debug, Clone, Copy, PartialEq)]
pub(super) enum Field {
    Name,
    Password,
}

/// The text of each field. It is cleared when the screen is left.
#[derive(Resource, Default)]
struct Typed([String; 2]);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Typed>()
        .add_observer(submit)
        .add_systems(OnEnter(Screen::Login), show)
        .add_systems(OnExit(Screen::Login), |mut typed: ResMut<Typed>| *typed = default())
        .add_systems(Update, (type_into_field, show_fields).chain());
}

fn show(mut commands: Commands) {
    let field = |field: Field, caption: &'static str| {
        control(
            Action::Type(field),
            (field, label("", 19.0, TEXT)),
            label(caption, 15.0, FAINT_TEXT),
        )
    };
    commands.spawn((
        panel(Screen::Login),
        children![
            title(),
            field(Field::Name, "name"),
            field(Field::Password, "password"),
            gap(10.0),
            button(Action::LogIn, "Log in", ""),
            button(Action::SignUp, "Create account", ""),
            button(Action::Exit, "Exit", ""),
            board::status(),
        ],
    ));
}

/// Types into the field that has the focus. It reads keys on every screen, so that earlier ones are
/// not typed when this screen opens.
fn type_into_field(
    mut keys: MessageReader<KeyboardInput>,
    focus: Res<Focus>,
    mut typed: ResMut<Typed>,
) {
    for key in keys.read().filter(|key| key.state.is_pressed()) {
        let Some(Action::Type(field)) = **focus else { continue };
        let text = &mut typed.0[field as usize];
        if key.logical_key == Key::Backspace {
            text.pop();
        } else if text.chars().count() < MAX_TYPED_CHARS {
            text.extend(key.text.iter().flat_map(|text| text.chars()).filter(|c| !c.is_control()));
        }
    }
}

fn show_fields(typed: Res<Typed>, focus: Res<Focus>, mut fields: Query<(&Field, &mut Text)>) {
    for (&field, mut text) in &mut fields {
        let content = &typed.0[field as usize];
        // A long text scrolls, so that its end stays in view.
        let hidden_count = content.chars().count().saturating_sub(MAX_SHOWN_CHARS);
        let mut shown: String = content
            .chars()
            .skip(hidden_count)
            .map(|character| if field == Field::Password { '*' } else { character })
            .collect();
        let has_focus = **focus == Some(Action::Type(field));
        shown.push(if has_focus { '_' } else { ' ' });
        text.set_if_neq(Text(shown));
    }
}

fn submit(action: On<Action>, typed: Res<Typed>, records: Res<Records>) {
    let [name, password] = &typed.0;
    let credentials = || Credentials { name: name.trim().to_owned(), password: password.clone() };
    match *action {
        Action::LogIn => records.client.log_in(credentials()),
        Action::SignUp => records.client.sign_up(credentials()),
        _ => {}
    }
}
