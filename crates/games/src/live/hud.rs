//! The heads-up display that every game shares: its readouts, bars and cards.

use glam::{Vec2, vec2};
use lagfair::trial::Outcome;

use super::canvas::{AMBER, Align, CYAN, Canvas, Colour, NIGHT, SIZE, WHITE};
use crate::reference::ReferenceGame;

const CENTRE_X: f32 = SIZE.x / 2.0;
const READOUT_WIDTH_PX: f32 = 116.0;
/// The distance between two figures on the card of results.
const FIGURE_SPACING_PX: f32 = 170.0;

/// A value with its label, such as the score so far.
#[derive(Default)]
pub(crate) struct Readout {
    label: &'static str,
    value: String,
}

impl Readout {
    pub(crate) fn new(label: &'static str, value: impl ToString) -> Self {
        Self { label, value: value.to_string() }
    }

    /// Creates a readout of the time that is left, in minutes and seconds.
    pub(crate) fn time_left(left_s: f64) -> Self {
        let seconds = left_s.max(0.0).ceil() as u32;
        Self { label: "time", value: format!("{}:{:02}", seconds / 60, seconds % 60) }
    }
}

/// Draws a row of readouts at the top of the canvas.
pub(crate) fn draw_readouts(canvas: &mut Canvas, readouts: &[Readout]) {
    draw_readouts_at(canvas, 10.0, readouts);
}

/// Draws a row of readouts whose top edge has the y coordinate `top`.
pub(crate) fn draw_readouts_at(canvas: &mut Canvas, top: f32, readouts: &[Readout]) {
    let width = READOUT_WIDTH_PX * readouts.len() as f32;
    let left = CENTRE_X - width / 2.0;
    canvas.rect(vec2(left, top), vec2(width, 56.0), 12.0, NIGHT.with_opacity(0.6));
    for (index, readout) in readouts.iter().enumerate() {
        let x = left + READOUT_WIDTH_PX * (index as f32 + 0.5);
        let label = readout.label.to_uppercase();
        canvas.text(vec2(x, top + 22.0), 24.0, Align::Center, WHITE, &readout.value);
        canvas.text(vec2(x, top + 43.0), 11.0, Align::Center, WHITE.with_opacity(0.7), label);
    }
}

/// Draws a progress bar that is `share` full, from 0 to 1.
pub(crate) fn draw_bar(
    canvas: &mut Canvas,
    top_left: Vec2,
    size: Vec2,
    share: f32,
    colour: Colour,
) {
    let radius = size.y / 2.0;
    canvas.rect(top_left, size, radius, WHITE.with_opacity(0.15));
    canvas.rect(top_left, size * vec2(share.clamp(0.0, 1.0), 1.0), radius, colour);
}

/// Draws the card before a round, with the game's goal and controls.
pub(super) fn draw_title_card(canvas: &mut Canvas, game: &ReferenceGame, heading: &str) {
    draw_card(canvas, heading, "Click or press Space to start");
    canvas.text(vec2(CENTRE_X, 315.0), 21.0, Align::Center, WHITE, game.goal);
    canvas.text(vec2(CENTRE_X, 355.0), 17.0, Align::Center, CYAN, game.controls);
}

/// Draws the seconds that are left, inside a ring that grows and fades once a second.
pub(super) fn draw_countdown(canvas: &mut Canvas, left_s: f32) {
    let centre = SIZE / 2.0;
    let fraction_left = left_s.fract();
    let ring_radius = 70.0 + 40.0 * (1.0 - fraction_left);
    canvas.disc(centre, 70.0, NIGHT.with_opacity(0.7));
    canvas.ring(centre, ring_radius, 3.0, AMBER.with_opacity(fraction_left));
    canvas.text(centre + vec2(0.0, 4.0), 80.0, Align::Center, WHITE, left_s.ceil());
}

/// Draws the card at the end of a round. `conditions` says what the round was played under.
pub(super) fn draw_results(
    canvas: &mut Canvas,
    game: &ReferenceGame,
    outcome: &Outcome,
    conditions: &str,
    prompt: &str,
) {
    let mut readouts = game.figures.iter().filter_map(|figure| {
        let value = figure.value_in(outcome)?;
        Some(Readout::new(figure.label, figure.unit.format(value)))
    });
    let score = readouts.next().unwrap_or_default();
    draw_card(canvas, &format!("{}: {}", capitalise(score.label), score.value), prompt);
    canvas.text(vec2(CENTRE_X, 288.0), 19.0, Align::Center, WHITE, conditions);

    let metrics: Vec<_> = readouts.collect();
    let left = CENTRE_X - FIGURE_SPACING_PX * (metrics.len() as f32 - 1.0) / 2.0;
    for (index, metric) in metrics.into_iter().enumerate() {
        let x = left + FIGURE_SPACING_PX * index as f32;
        canvas.text(vec2(x, 348.0), 28.0, Align::Center, CYAN, metric.value);
        canvas.text(vec2(x, 378.0), 15.0, Align::Center, WHITE.with_opacity(0.75), metric.label);
    }
}

/// Dims the game, and draws a card with a heading at its top and a prompt at its bottom.
fn draw_card(canvas: &mut Canvas, heading: &str, prompt: &str) {
    let size = vec2(660.0, 300.0);
    canvas.rect(Vec2::ZERO, SIZE, 0.0, NIGHT.with_opacity(0.55));
    canvas.rect(vec2(CENTRE_X - size.x / 2.0, 175.0), size, 20.0, NIGHT.with_opacity(0.85));
    canvas.text(vec2(CENTRE_X, 235.0), 50.0, Align::Center, WHITE, heading);
    canvas.text(vec2(CENTRE_X, 438.0), 20.0, Align::Center, AMBER, prompt);
}

fn capitalise(text: &str) -> String {
    let (first_letter, rest) = text.split_at(text.ceil_char_boundary(1));
    first_letter.to_uppercase() + rest
}
