//! What is shown during a run.

use bevy::prelude::*;

use super::widgets::{FAINT_TEXT, GOLD, PANEL_BACKGROUND, TEXT, column, label};
use super::{Screen, board};
use crate::game::{Phase, Run, SEGMENTS};

const GO_SHOWN_S: f32 = 0.6;

#[derive(Component)]
enum Readout {
    Timer,
    Countdown,
}

/// Covers the screen after a fall.
#[derive(Component)]
struct Blackout;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Play), show).add_systems(Update, update_readouts);
}

fn centred(top: Val) -> impl Bundle {
    let node =
        Node { position_type: PositionType::Absolute, top, width: percent(100), ..default() };
    (
        node,
        TextLayout::justify(Justify::Center),
        TextShadow { offset: Vec2::splat(2.0), ..default() },
    )
}

fn show(mut commands: Commands, run: Res<Run>) {
    let corner = Node {
        position_type: PositionType::Absolute,
        left: px(16),
        top: px(16),
        padding: UiRect::all(px(14)),
        border_radius: BorderRadius::all(px(6)),
        ..column(8.0)
    };
    let dot = Node { width: px(4), height: px(4), margin: UiRect::all(auto()), ..default() };
    let standings =
        children![label(SEGMENTS[run.segment], 18.0, GOLD), board::standings(run.segment)];
    commands.spawn((
        Name::new("Screen"),
        DespawnOnExit(Screen::Play),
        Node { width: percent(100), height: percent(100), ..default() },
        Blackout,
        children![
            (corner, BackgroundColor(PANEL_BACKGROUND), standings),
            (Readout::Timer, label("", 44.0, TEXT), centred(px(16))),
            (Readout::Countdown, label("", 120.0, GOLD), centred(percent(22))),
            (label("R restart   M menu", 14.0, FAINT_TEXT), centred(percent(95))),
            (dot, BackgroundColor(TEXT.with_alpha(0.7))),
        ],
    ));
}

fn update_readouts(
    run: Res<Run>,
    mut readouts: Query<(&Readout, &mut Text)>,
    mut blackout: Single<&mut BackgroundColor, With<Blackout>>,
) {
    blackout.set_if_neq(BackgroundColor(Color::BLACK.with_alpha(run.daze())));
    for (readout, mut text) in &mut readouts {
        text.set_if_neq(Text(match (readout, run.phase) {
            (Readout::Timer, _) => board::format_time(run.time.as_millis() as u32),
            (Readout::Countdown, Phase::Countdown) => run.wait_s.ceil().to_string(),
            (Readout::Countdown, _) if run.time.as_secs_f32() < GO_SHOWN_S => "GO".to_owned(),
            (Readout::Countdown, _) => String::new(),
        }));
    }
}
