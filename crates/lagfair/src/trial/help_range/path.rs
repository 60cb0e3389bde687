//! Paths on which the groups do not all go straight to their limits.

use super::{GroupRange, HelpRangeError, Wiring};
use crate::spec;
use crate::trial::Values;

/// Returns the attribute's or the group's name under which `waypoints` mention `group`.
pub(super) fn name_on_path<'a>(
    group: &GroupRange,
    wiring: &Wiring,
    waypoints: &'a [Values],
) -> Option<&'a str> {
    let means_group = |name: &&String| match wiring.wire_of(name) {
        Some((_, wire)) => wire.group == group.index,
        None => **name == group.name,
    };
    waypoints.iter().flat_map(Values::keys).find(means_group).map(String::as_str)
}

/// Returns the values of `group` at no help and at each waypoint.
///
/// A waypoint that does not mention the group leaves it where it was. One that goes past a limit
/// of the profile stops at that limit.
pub(super) fn stops_along(
    group: &GroupRange,
    wiring: &Wiring,
    waypoints: &[Values],
) -> Result<Vec<f64>, HelpRangeError> {
    let neutral = group.mode.neutral();
    let Some(name) = name_on_path(group, wiring, waypoints) else {
        return Ok(vec![neutral; 2]);
    };
    // An attribute's values are in the game's terms, which need not be the group's.
    let follower = wiring.wire_of(name);
    let mut from = follower.map_or(neutral, |(attribute, _)| attribute.neutral);
    let limit = follower.map_or(group.limit, |(attribute, _)| attribute.limit());

    let mut stops = vec![neutral];
    for waypoint in waypoints {
        let value = waypoint.get(name).copied().unwrap_or(from);
        if !(from.min(limit)..=from.max(limit)).contains(&value) {
            return Err(HelpRangeError::BadWaypoint { name: name.to_owned(), from, limit, value });
        }
        from = value;
        let stop = follower.map_or(value, |(attribute, wire)| wire.group_value(attribute, value));
        stops.push(spec::limit(
            stop,
            Some(neutral.min(group.limit)),
            Some(neutral.max(group.limit)),
        ));
    }
    Ok(stops)
}
