//! The figures and cards that lie over every game.

use glam::{Vec2, vec2};
use lagfair::trial::{Greeting, Outcome};

use super::Title;
use super::canvas::{AMBER, Align, CYAN, Canvas, NIGHT, SIZE, WHITE};

const CENTRE: f32 = SIZE.x / 2.0;
const MOST_METRICS: usize = 5;

/// Labelled figures along the top.
pub(crate) fn figures(canvas: &mut Canvas, figures: &[(&str, String)]) {
    figures_at(canvas, 10.0, figures);
}

pub(crate) fn figures_at(canvas: &mut Canvas, top: f32, figures: &[(&str, String)]) {
    let (each, count) = (116.0, figures.len() as f32);
    let left = CENTRE - each * count / 2.0;
    canvas.rect(vec2(left, top), vec2(each * count, 56.0), 12.0, NIGHT.faded(0.6));
    for (index, (label, value)) in figures.iter().enumerate() {
        let x = left + each * (index as f32 + 0.5);
        canvas.text(vec2(x, top + 22.0), 24.0, Align::Center, WHITE, value);
        canvas.text(
            vec2(x, top + 43.0),
            11.0,
            Align::Center,
            WHITE.faded(0.7),
            label.to_uppercase(),
        );
    }
}

pub(crate) fn time_left(left_s: f64) -> (&'static str, String) {
    let seconds = left_s.max(0.0).ceil() as u32;
    ("time", format!("{}:{:02}", seconds / 60, seconds % 60))
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// A bar that is `share` full.
pub(crate) fn bar(canvas: &mut Canvas, at: Vec2, size: Vec2, share: f32, colour: super::Colour) {
    canvas.rect(at, size, size.y / 2.0, WHITE.faded(0.15));
    canvas.rect(at, size * vec2(share.clamp(0.0, 1.0), 1.0), size.y / 2.0, colour);
}

fn card(canvas: &mut Canvas, heading: &str, prompt: &str) {
    canvas.rect(Vec2::ZERO, SIZE, 0.0, NIGHT.faded(0.55));
    canvas.rect(vec2(CENTRE - 330.0, 185.0), vec2(660.0, 270.0), 20.0, NIGHT.faded(0.85));
    canvas.text(vec2(CENTRE, 245.0), 54.0, Align::Center, WHITE, heading);
    canvas.text(vec2(CENTRE, 412.0), 20.0, Align::Center, AMBER, prompt);
}

pub(super) fn welcome(canvas: &mut Canvas, title: &Title) {
    card(canvas, &title.name.to_uppercase(), "Click or press Space to start");
    canvas.text(vec2(CENTRE, 310.0), 21.0, Align::Center, WHITE, title.goal);
    canvas.text(vec2(CENTRE, 346.0), 17.0, Align::Center, CYAN, title.controls);
}

pub(super) fn countdown(canvas: &mut Canvas, left_s: f32) {
    let (middle, swell) = (SIZE / 2.0, left_s.fract());
    canvas.disc(middle, 70.0, NIGHT.faded(0.7));
    canvas.ring(middle, 70.0 + 40.0 * (1.0 - swell), 3.0, AMBER.faded(swell));
    canvas.text(middle + vec2(0.0, 4.0), 80.0, Align::Center, WHITE, left_s.ceil());
}

pub(super) fn results(canvas: &mut Canvas, greeting: &Greeting, outcome: &Outcome, prompt: &str) {
    let short = |value: f64| match value.fract() == 0.0 || value.abs() >= 100.0 {
        true => format!("{value:.0}"),
        false => format!("{value:.2}"),
    };
    card(
        canvas,
        &format!("{} {}", greeting.score.name.replace('_', " "), short(outcome.score)),
        prompt,
    );
    let known =
        greeting.metrics.iter().filter_map(|each| outcome.metrics.get_key_value(&each.name));
    let shown: Vec<_> = known.take(MOST_METRICS).collect();
    for (index, (name, value)) in shown.iter().enumerate() {
        let x = CENTRE + 122.0 * (index as f32 - (shown.len() - 1) as f32 / 2.0);
        canvas.text(vec2(x, 322.0), 28.0, Align::Center, CYAN, short(**value));
        canvas.text(vec2(x, 352.0), 13.0, Align::Center, WHITE.faded(0.75), name.replace('_', " "));
    }
}
