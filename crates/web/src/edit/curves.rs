//! Changes to a curve that leave it valid, and as near to its old shape as they can.

use lagfair::MAX_LATENCY_MS;
use lagfair::spec::{BlendStop, Curve, GroupSpec, Mode, Point};

use crate::plot::tidy;

pub(super) const KINDS: [&str; 8] =
    ["points", "bezier", "steps", "linear", "exponential", "logarithmic", "power", "blend"];

pub(super) fn at_stop(curve: &mut Curve, stop: Option<usize>) -> Option<&mut Curve> {
    match (stop, curve) {
        (None, curve) => Some(curve),
        (Some(index), Curve::Blend { stops, .. }) => Some(&mut stops.get_mut(index)?.curve),
        _ => None,
    }
}

pub(super) fn points(curve: &Curve) -> &[Point] {
    match curve {
        Curve::Points(points) | Curve::Steps(points) | Curve::Bezier(points) => points,
        _ => &[],
    }
}

/// The stride from one anchor to the next, and the points.
fn anchors(curve: &mut Curve) -> Option<(usize, &mut Vec<Point>)> {
    match curve {
        Curve::Points(points) | Curve::Steps(points) => Some((1, points)),
        Curve::Bezier(points) => Some((3, points)),
        _ => None,
    }
}

pub(super) fn reshape(group: &mut GroupSpec, stop: Option<usize>, kind: &str) -> Option<()> {
    let mut old = group.clone();
    old.curve = at_stop(&mut group.curve, stop)?.clone();
    let neutral = group.mode.neutral();
    let point = |ms: f64| [ms, tidy(old.value_at(ms, &|_| None))];
    let gain = tidy(point(100.0)[1] - neutral);
    let curve = match kind {
        "points" => Curve::Points([60.0, 120.0, 180.0, 250.0].map(point).into()),
        "steps" => Curve::Steps([60.0, 120.0, 180.0, 250.0].map(point).into()),
        "bezier" => Curve::Bezier([0.0, 80.0, 170.0, 250.0].map(point).into()),
        "linear" => Curve::Linear { gain, from_ms: 0.0 },
        "exponential" => Curve::Exponential { gain, doubling_ms: 100.0 },
        "logarithmic" => Curve::Logarithmic { gain, knee_ms: 100.0 },
        "power" => Curve::Power { gain, exponent: 1.0 },
        _ => {
            let stops = [0.0, 1.0].map(|at| BlendStop { at, curve: old.curve.clone() });
            Curve::Blend { variable: "target_speed".to_owned(), stops: stops.into() }
        }
    };
    // A formula never levels off by itself.
    if points(&curve).is_empty() && kind != "blend" && gain != 0.0 {
        let (limit, furthest) =
            (if gain > 0.0 { &mut group.max } else { &mut group.min }, point(MAX_LATENCY_MS)[1]);
        limit.get_or_insert(if (furthest - neutral) / gain >= 1.0 {
            furthest
        } else {
            neutral + gain
        });
    }
    *at_stop(&mut group.curve, stop)? = curve;
    Some(())
}

/// Keeps the amount of help, as a distance from the new mode's neutral value.
pub(super) fn set_mode(group: &mut GroupSpec, mode: Mode) {
    fn shift(curve: &mut Curve, by: f64) {
        match curve {
            Curve::Blend { stops, .. } => {
                stops.iter_mut().for_each(|stop| shift(&mut stop.curve, by))
            }
            _ => anchors(curve)
                .into_iter()
                .flat_map(|(_, points)| points)
                .for_each(|point| point[1] = tidy(point[1] + by)),
        }
    }
    let by = mode.neutral() - std::mem::replace(&mut group.mode, mode).neutral();
    shift(&mut group.curve, by);
    let of_targets =
        group.targets.iter_mut().flatten().flat_map(|target| [&mut target.min, &mut target.max]);
    of_targets
        .chain([&mut group.min, &mut group.max])
        .flatten()
        .for_each(|limit| *limit = tidy(*limit + by));
}

/// Adds a point `at` a place, or else past the last. To a blend it adds a stop.
pub(super) fn add_point(curve: &mut Curve, at: Option<Point>) {
    if let Curve::Blend { stops, .. } = curve {
        stops.extend(stops.last().cloned().map(|last| BlendStop { at: last.at + 1.0, ..last }));
    }
    let Some((stride, points)) = anchors(curve) else { return };
    let Some(&last) = points.last() else { return };
    let [ms, value] = at.unwrap_or([last[0] + 60.0, last[1]]);
    let new = [ms.round().max(1.0), tidy(value)];
    let next =
        points.iter().step_by(stride).take_while(|anchor| anchor[0] < new[0]).count() * stride;
    let toward =
        |other: Point| [0, 1].map(|axis| tidy(new[axis] + (other[axis] - new[axis]) / 3.0));
    if stride == 1 {
        points.insert(next, new);
    } else if next >= points.len() {
        points.extend([toward(last), toward(last), new]);
    } else if next > 0 {
        let (before, after) = (points[next - 3], points[next]);
        (points[next - 2][0], points[next - 1][0]) =
            (points[next - 2][0].min(new[0]), points[next - 1][0].max(new[0]));
        points.splice(next - 1..next - 1, [toward(before), new, toward(after)]);
    }
}

/// Removes a point, an anchor with its handles, or a blend's stop.
pub(super) fn remove_point(curve: &mut Curve, index: usize) {
    if let Curve::Blend { stops, .. } = curve
        && index < stops.len()
    {
        stops.remove(index);
    }
    if let Some((stride, points)) =
        anchors(curve).filter(|(stride, points)| index < points.len() && points.len() >= *stride)
    {
        let first = index.saturating_sub(stride / 2).min(points.len() - stride);
        points.drain(first..first + stride);
    }
}

/// Moves a point as near to `to` as its neighbours allow. An anchor takes its handles along.
pub(super) fn drag(curve: &mut Curve, mode: Mode, index: usize, to: Point) -> Option<()> {
    let (stride, points) = anchors(curve)?;
    let (was, lowest) = (*points.get(index)?, if mode == Mode::Factor { 0.0 } else { f64::MIN });
    let (anchor, is_anchor) = (index - index % stride, index.is_multiple_of(stride));
    let gap = f64::from(is_anchor);
    let before = if is_anchor { index.checked_sub(stride) } else { Some(anchor) };
    let low = before.map_or(was[0].min(1.0), |before| points[before][0] + gap);
    let high = points.get(anchor + stride).map_or(MAX_LATENCY_MS, |after| after[0] - gap);
    // At no latency, a line must start from no help.
    let now = if was[0] == 0.0 && is_anchor && stride == 3 {
        was
    } else {
        [to[0].round().max(low).min(high), tidy(to[1]).max(lowest)]
    };
    points[index] = now;
    if is_anchor && stride == 3 {
        for handle in [index.wrapping_sub(1), index + 1] {
            let Some(point) = points.get_mut(handle) else { continue };
            *point = [point[0] + now[0] - was[0], tidy(point[1] + now[1] - was[1]).max(lowest)];
        }
        for handle in (0..points.len()).filter(|handle| !handle.is_multiple_of(3)) {
            let from = handle - handle % 3;
            points[handle][0] = points[handle][0].max(points[from][0]).min(points[from + 3][0]);
        }
    }
    Some(())
}
