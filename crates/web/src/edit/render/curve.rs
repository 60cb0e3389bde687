//! The form for a curve's kind and numbers, and for the curves inside a blend.

use lagfair::spec::{BlendStop, Curve, Point};
use lagfair_editor::{CurveKind, FieldKind, GroupChange, points_of};
use maud::{Markup, html};

use super::fields::{button, choice, name_of, number, remove_button, set, text};
use crate::edit::action::Action;

const MAX_POINTS_SHOWN: usize = 200;
/// No new blend is offered inside this many others. Each level doubles the size of the form.
const MAX_BLEND_DEPTH: usize = 4;
const KINDS_TOOLTIP: &str = "points: straight lines. bezier: smooth, with handles. \
    steps: each value holds until the next. linear, exponential, logarithmic, power: formulas. \
    blend: between curves, by a variable that the game sets";

/// Where a curve lies within its group.
struct Position<'a> {
    /// The stop to take in each of the blends around the curve, from the outermost in.
    stops: &'a [usize],
    /// The JSON pointer to the curve's own keys.
    path: String,
}

impl Position<'_> {
    fn path_of(&self, key: &str) -> String {
        format!("{}/{key}", self.path)
    }
}

/// Returns the form for the curve that is reached by taking each of `stops` in turn.
pub(super) fn form(stops: &[usize], curve: &Curve) -> Markup {
    let kind = CurveKind::of(curve);
    let blends: String = stops.iter().map(|stop| format!("/blend/stops/{stop}/curve")).collect();
    let position = Position { stops, path: format!("/curve{blends}/{}", name_of(&kind)) };
    let mut kinds = CurveKind::ALL.to_vec();
    kinds.retain(|&other| {
        other != CurveKind::Blend || other == kind || stops.len() < MAX_BLEND_DEPTH
    });
    let reshape = GroupChange::Reshape { stops: stops.to_vec(), text: kind };
    html! {
        div.fields {
            (choice("Kind", KINDS_TOOLTIP, reshape, &kinds, &kind))
            (parameters(&position, curve))
        }
        div.points {
            @for (index, &point) in points_of(curve).iter().enumerate().take(MAX_POINTS_SHOWN) {
                (point_fields(&position, index, point, anchor_of_handle(curve, index).is_some()))
            }
        }
        @if let Curve::Blend { stops, variable } = curve {
            @for (index, stop) in stops.iter().enumerate() {
                (stop_card(&position, variable, index, stop))
            }
        }
    }
}

/// Returns the index of the anchor that a point belongs to, if that point is a Bezier handle.
pub(super) fn anchor_of_handle(curve: &Curve, index: usize) -> Option<usize> {
    // The points of a Bezier curve go anchor, handle, handle, anchor, and so on.
    match (curve, index % 3) {
        (Curve::Bezier(_), 1) => Some(index - 1),
        (Curve::Bezier(_), 2) => Some(index + 1),
        _ => None,
    }
}

fn parameters(position: &Position, curve: &Curve) -> Markup {
    let field = |key: &str, value: f64, tooltip: &str| {
        number(key, tooltip, &position.path_of(key), Some(value))
    };
    let add = GroupChange::AddPoint { stops: position.stops.to_vec(), to: None };
    match curve {
        Curve::Points(_) | Curve::Steps(_) | Curve::Bezier(_) => {
            button("Add a point", "Adds one past the last", add)
        }
        Curve::Linear { gain, from_ms } => html! {
            (field("gain", *gain, "The change for each 100 ms"))
            (field("from_ms", *from_ms, "The latency at which help starts"))
        },
        Curve::Exponential { gain, doubling_ms } => html! {
            (field("gain", *gain, "The change at doubling_ms"))
            (field("doubling_ms", *doubling_ms, "The slope doubles over this much latency"))
        },
        Curve::Logarithmic { gain, knee_ms } => html! {
            (field("gain", *gain, "The change at knee_ms"))
            (field("knee_ms", *knee_ms, "The latency at which the slope has halved"))
        },
        Curve::Power { gain, exponent } => html! {
            (field("gain", *gain, "The change at 100 ms"))
            (field("exponent", *exponent, "Above 1 the curve steepens, and below 1 it flattens"))
        },
        Curve::Blend { variable, .. } => {
            let rename = set(&position.path_of("variable"), FieldKind::Text);
            let tooltip = "The name that the game passes to set_variable";
            html! {
                (text("Variable", tooltip, rename, variable))
                (button("Add a stop", "Adds a curve for another value of the variable", add))
            }
        }
    }
}

fn point_fields(position: &Position, index: usize, point: Point, is_handle: bool) -> Markup {
    let coordinate_field = |axis: usize, label: &str, tooltip: &str| {
        let change = set(&position.path_of(&format!("{index}/{axis}")), FieldKind::Number);
        html! {
            input type="number" step="any" value=(point[axis]) title=(tooltip)
                aria-label={ "Point " (index + 1) " " (label) } data-change=(Action::from(change));
        }
    };
    let removal = GroupChange::RemovePoint { stops: position.stops.to_vec(), index };
    html! {
        span.point.handle[is_handle] {
            (coordinate_field(0, "latency", "Latency, ms"))
            (coordinate_field(1, "value", "The factor or offset there"))
            @if !is_handle { (remove_button(&format!("point {}", index + 1), removal)) }
        }
    }
}

/// Returns the form for one stop of a blend, including that stop's own curve.
fn stop_card(blend: &Position, variable: &str, index: usize, stop: &BlendStop) -> Markup {
    let variable_field = number(
        &format!("Where {variable} is"),
        "The variable's value at which this curve applies",
        &blend.path_of(&format!("stops/{index}/at")),
        Some(stop.at),
    );
    let removal = GroupChange::RemovePoint { stops: blend.stops.to_vec(), index };
    let inner_stops = [blend.stops, &[index]].concat();
    html! {
        div.card.stop {
            div.fields {
                (variable_field)
                (remove_button(&format!("stop {}", index + 1), removal))
            }
            (form(&inner_stops, &stop.curve))
        }
    }
}
