//! The login, the menus, the display during a run, and the end screen.

mod board;
mod hud;
mod login;
mod menu;
mod results;
mod widgets;

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use parkour_board::BoardError;

use crate::game::{COUNTDOWN_S, Phase, Run, StartRun};
use crate::records::{Outcome, Records};

/// The screen that is being shown.
#[derive(States, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Screen {
    /// Asks for a name and a password.
    Login,
    /// Offers the segments.
    Menu,
    /// Lists the keys.
    Controls,
    /// Shows a run.
    Play,
    /// Shows the result of a run.
    Results,
}

/// The resource that is present while a playtest or a study starts the runs. The player can then
/// neither restart nor leave one.
#[derive(Resource)]
pub struct Supervised;

/// What a control does.
#[derive(Component, Event, Debug, Clone, Copy, PartialEq)]
enum Action {
    Type(login::Field),
    LogIn,
    SignUp,
    LogOut,
    Play(usize),
    Show(Screen),
    Exit,
}

/// Adds the screens. [`Records`] must be there already.
pub fn plugin(app: &mut App) {
    let is_logged_in = app.world().resource::<Records>().view.name.is_some();
    let in_a_run = in_state(Screen::Play).or_else(in_state(Screen::Results));
    let is_unsupervised = || not(resource_exists::<Supervised>);
    app.insert_state(if is_logged_in { Screen::Menu } else { Screen::Login })
        .add_plugins((widgets::plugin, board::plugin, login::plugin, menu::plugin, hud::plugin))
        .add_observer(perform_action)
        .add_observer(|_: On<StartRun>, mut screen: ResMut<NextState<Screen>>| {
            screen.set(Screen::Play);
        })
        .add_systems(OnEnter(Screen::Results), results::show)
        .add_systems(
            Update,
            (switch_screen, shortcuts.run_if(in_a_run)).chain().run_if(is_unsupervised()),
        )
        .add_systems(Update, grab_cursor_during_play.run_if(state_changed::<Screen>));
}

fn perform_action(
    action: On<Action>,
    mut commands: Commands,
    records: Res<Records>,
    mut run: ResMut<Run>,
) {
    match *action {
        Action::Play(segment) => commands.trigger(StartRun { segment, countdown_s: COUNTDOWN_S }),
        Action::Show(screen) => {
            run.phase = Phase::Idle;
            commands.set_state(screen);
        }
        Action::LogOut => records.client.log_out(),
        Action::Exit => _ = commands.write_message(AppExit::Success),
        Action::Type(_) | Action::LogIn | Action::SignUp => {}
    }
}

/// Changes the screen when the player has logged in, has been logged out or has finished a run.
fn switch_screen(
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
    records: Res<Records>,
    outcome: Option<Res<Outcome>>,
) {
    let view = &records.view;
    let is_logged_in = view.name.is_some() && view.error != Some(BoardError::SessionEnded);
    match screen.get() {
        Screen::Login if is_logged_in && !view.is_logging_in && view.error.is_none() => {
            next.set(Screen::Menu);
        }
        Screen::Menu if !is_logged_in => next.set(Screen::Login),
        Screen::Play if outcome.is_some_and(|outcome| outcome.is_changed()) => {
            next.set(Screen::Results);
        }
        _ => {}
    }
}

fn shortcuts(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, run: Res<Run>) {
    if keys.just_pressed(KeyCode::KeyR) {
        commands.trigger(Action::Play(run.segment));
    } else if keys.any_just_pressed([KeyCode::KeyM, KeyCode::Escape]) {
        commands.trigger(Action::Show(Screen::Menu));
    }
}

fn grab_cursor_during_play(screen: Res<State<Screen>>, mut cursor: Single<&mut CursorOptions>) {
    cursor.visible = *screen != Screen::Play;
    cursor.grab_mode = if cursor.visible { CursorGrabMode::None } else { CursorGrabMode::Locked };
}
