//! A curve's kind and parameters.

use lagfair::spec::{BlendStop, Curve};
use maud::{Markup, html};

use super::fields::{button, choice, name_of, number, remove, set, text};
use crate::edit::action::{Change, Field, Place};
use crate::edit::curves::{self, KINDS};

const MOST_POINTS: usize = 200;
const ABOUT_KINDS: &str = "points: straight lines. bezier: smooth, with handles. steps: each value holds until the next. \
    linear, exponential, logarithmic, power: formulas. blend: between curves, by a variable that the game sets";

/// A formula's parameters: key, value and meaning.
fn parameters(curve: &Curve) -> Vec<(&'static str, f64, &'static str)> {
    match *curve {
        Curve::Linear { gain, from_ms } => {
            vec![
                ("gain", gain, "The change for each 100 ms"),
                ("from_ms", from_ms, "The latency at which help starts"),
            ]
        }
        Curve::Exponential { gain, doubling_ms } => {
            vec![
                ("gain", gain, "The change at doubling_ms"),
                ("doubling_ms", doubling_ms, "The slope doubles over this much latency"),
            ]
        }
        Curve::Logarithmic { gain, knee_ms } => {
            vec![
                ("gain", gain, "The change at knee_ms"),
                ("knee_ms", knee_ms, "The latency at which the slope has halved"),
            ]
        }
        Curve::Power { gain, exponent } => {
            vec![
                ("gain", gain, "The change at 100 ms"),
                ("exponent", exponent, "Above 1 the curve steepens, and below 1 it flattens"),
            ]
        }
        _ => Vec::new(),
    }
}

pub(super) fn form(group: usize, stop: Option<usize>, curve: &Curve) -> Markup {
    let (place, kind) = (Place { group, stop }, name_of(curve));
    let within = stop.map(|stop| format!("/blend/stops/{stop}/curve")).unwrap_or_default();
    let path = |rest: &str| format!("/group/{group}/curve{within}/{kind}/{rest}");
    let kinds = &KINDS[..KINDS.len() - usize::from(stop.is_some() && kind != "blend")];
    let (points, add) = (curves::points(curve), Change::AddPoint { curve: place, to: None });
    html! {
        div.fields {
            (choice("Kind", ABOUT_KINDS, Change::Reshape { curve: place, text: String::new() }, kinds, &kind))
            @for (key, value, about) in parameters(curve) { (number(key, about, path(key), Some(value))) }
            @if !points.is_empty() { (button("Add a point", "Adds one past the last", &add, true)) }
            @if let (Curve::Blend { variable, .. }, None) = (curve, stop) {
                (text("Variable", "The name that the game passes to set_variable", set(path("variable"), Field::Text), variable))
                (button("Add a stop", "Adds a curve for another value of the variable", &add, true))
            }
        }
        div.points {
            @for (index, point) in points.iter().enumerate().take(MOST_POINTS) {
                @let is_handle = kind == "bezier" && index % 3 != 0;
                span.point.handle[is_handle] {
                    @for (axis, label) in ["latency", "value"].into_iter().enumerate() {
                        input type="number" step="any" value=(point[axis]) aria-label={ "Point " (index + 1) " " (label) }
                            title=(if axis == 0 { "Latency, ms" } else { "The factor or offset there" })
                            data-change=(set(path(&format!("{index}/{axis}")), Field::Number));
                    }
                    @if !is_handle { (remove(&format!("point {}", index + 1), Change::RemovePoint { curve: place, index })) }
                }
            }
        }
        @if let (Curve::Blend { stops, .. }, None) = (curve, stop) {
            @for (index, BlendStop { at, curve }) in stops.iter().enumerate() {
                div class={ "card stop series" (index % 6) } {
                    div.fields {
                        (number("Where it is", "The variable's value at which this curve applies", path(&format!("stops/{index}/at")), Some(*at)))
                        (remove(&format!("stop {}", index + 1), Change::RemovePoint { curve: place, index }))
                    }
                    (form(group, Some(index), curve))
                }
            }
        }
    }
}
