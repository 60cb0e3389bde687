//! The look of the screens, and controls that work by mouse and by keyboard.

use bevy::prelude::*;

use super::login::Field;
use super::{Action, Screen};

pub(super) const TEXT: Color = Color::srgb(0.93, 0.94, 0.98);
pub(super) const FAINT_TEXT: Color = Color::srgb(0.62, 0.65, 0.76);
pub(super) const GOLD: Color = Color::srgb(1.0, 0.82, 0.25);
pub(super) const GOOD: Color = Color::srgb(0.4, 0.95, 0.65);
pub(super) const BAD: Color = Color::srgb(1.0, 0.52, 0.48);
pub(super) const PANEL_BACKGROUND: Color = Color::srgba(0.03, 0.03, 0.08, 0.88);
const CONTROL_BACKGROUND: Color = Color::srgba(0.3, 0.32, 0.5, 0.16);
const FOCUSED_BACKGROUND: Color = Color::srgba(0.45, 0.42, 0.5, 0.3);

/// The control that Enter and typing go to. With none, it is the screen's first.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Focus(Option<Action>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Focus>()
        .add_systems(Update, (handle_pointer, handle_keys, highlight).chain());
}

pub(super) fn label(text: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size), TextColor(colour))
}

pub(super) fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() }
}

pub(super) fn row() -> Node {
    Node { justify_content: JustifyContent::SpaceBetween, column_gap: px(16), ..default() }
}

pub(super) fn gap(height: f32) -> Node {
    Node { height: px(height), ..default() }
}

/// Returns a panel down the left of the window, which lasts as long as its screen.
pub(super) fn panel(screen: Screen) -> impl Bundle {
    let node = Node {
        width: px(470),
        height: percent(100),
        padding: UiRect::horizontal(px(48)),
        justify_content: JustifyContent::Center,
        ..column(8.0)
    };
    (Name::new("Screen"), DespawnOnExit(screen), node, BackgroundColor(PANEL_BACKGROUND))
}

pub(super) fn title() -> impl Bundle {
    let lines = children![
        label("PARKOUR ESCAPE", 42.0, GOLD),
        label("Climb out of the crystal mine.", 16.0, FAINT_TEXT),
        gap(18.0),
    ];
    (column(4.0), lines)
}

/// Returns a control that triggers `action`, with text at its left and at its right.
pub(super) fn control(action: Action, left: impl Bundle, right: impl Bundle) -> impl Bundle {
    let node = Node {
        padding: UiRect::axes(px(14), px(10)),
        border: UiRect::left(px(4)),
        align_items: AlignItems::Center,
        overflow: Overflow::clip(),
        ..row()
    };
    (Button, action, node, children![left, right])
}

pub(super) fn button(action: Action, text: &str, note: &str) -> impl Bundle + use<> {
    control(action, label(text.to_owned(), 19.0, TEXT), label(note.to_owned(), 15.0, FAINT_TEXT))
}

/// Focuses the control under the pointer, and triggers one that is clicked.
fn handle_pointer(
    mut commands: Commands,
    touched: Query<(Ref<Interaction>, &Action), Changed<Interaction>>,
    mut focus: ResMut<Focus>,
) {
    for (interaction, &action) in &touched {
        // A resting pointer must not take the focus from someone who is typing.
        let is_typing = matches!(**focus, Some(Action::Type(_)));
        match *interaction {
            Interaction::Pressed if !interaction.is_added() => {
                **focus = Some(action);
                commands.trigger(action);
            }
            Interaction::Hovered if !is_typing => **focus = Some(action),
            _ => {}
        }
    }
}

/// Moves the focus with Tab and the arrow keys, and triggers the focused control with Enter.
fn handle_keys(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    panels: Query<Entity, With<DespawnOnExit<Screen>>>,
    (children, actions): (Query<&Children>, Query<&Action>),
    mut focus: ResMut<Focus>,
) {
    let parts = panels.iter().flat_map(|panel| children.iter_descendants_depth_first(panel));
    let order: Vec<Action> = actions.iter_many(parts).copied().collect();
    if order.is_empty() {
        **focus = None;
        return;
    }
    let mut index = order.iter().position(|&action| Some(action) == **focus).unwrap_or(0);
    let is_shift_held = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]);
    let pressed_tab = keys.just_pressed(KeyCode::Tab);
    let previous = (index + order.len() - 1) % order.len();
    let next = (index + 1) % order.len();

    if keys.just_pressed(KeyCode::ArrowUp) || (pressed_tab && is_shift_held) {
        index = previous;
    } else if keys.just_pressed(KeyCode::ArrowDown) || pressed_tab {
        index = next;
    } else if keys.any_just_pressed([KeyCode::Enter, KeyCode::NumpadEnter]) {
        match order[index] {
            Action::Type(Field::Name) => index = next,
            Action::Type(Field::Password) => commands.trigger(Action::LogIn),
            action => commands.trigger(action),
        }
    }
    **focus = Some(order[index]);
}

fn highlight(
    focus: Res<Focus>,
    mut controls: Query<(&Action, &mut BackgroundColor, &mut BorderColor)>,
) {
    for (&action, mut background, mut border) in &mut controls {
        let is_focused = Some(action) == **focus;
        background.set_if_neq(BackgroundColor(if is_focused {
            FOCUSED_BACKGROUND
        } else {
            CONTROL_BACKGROUND
        }));
        border.set_if_neq(BorderColor::all(if is_focused { GOLD } else { Color::NONE }));
    }
}
