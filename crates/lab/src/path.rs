//! The way from no help to the most, along which several attributes move as one.

use std::collections::HashSet;

use lagfair::spec::{Curve, GroupSpec, Mode, ProfileSpec};
use lagfair::trial::{Attribute, Easier, Greeting, Technique, Values};
use lagfair::{Compensator, Profile, UnknownName};

use crate::error::{Error, Result, require};

/// A choice of what to scale, where the game's own will not do.
#[derive(Debug, Clone, Default)]
pub struct PathChoice {
    /// One of the game's techniques, whose attributes move.
    pub technique: Option<String>,
    /// The attributes that move. With none named, those on the path do, or else those of the
    /// game's first technique, or else all.
    pub attributes: Vec<String>,
    /// The attributes' values at each step from no help to the most.
    pub waypoints: Vec<Values>,
}

/// Maps a *position*, from 0 for no help to 1 for the most, to each attribute's value.
#[derive(Debug, Clone)]
pub(crate) struct HelpPath {
    attributes: Vec<Attribute>,
    /// For each attribute, its values at evenly spaced positions.
    stops: Vec<Vec<f64>>,
}

impl PathChoice {
    /// The names of the attributes that may move; none means all.
    fn moving<'a>(&'a self, greeting: &'a Greeting) -> Result<&'a [String]> {
        let techniques = &greeting.techniques;
        if let Some(name) = &self.technique {
            return Ok(&technique_named(techniques, name)?.attributes);
        }
        let usual =
            techniques.first().filter(|_| self.attributes.is_empty() && self.waypoints.is_empty());
        Ok(usual.map_or(&self.attributes, |technique| &technique.attributes))
    }
}

pub(crate) fn technique_named<'a>(all: &'a [Technique], name: &str) -> Result<&'a Technique> {
    let unknown = || UnknownName::new("technique", name, all.iter().map(|each| each.name.as_str()));
    Ok(all.iter().find(|each| each.name == name).ok_or_else(unknown)?)
}

fn check_attribute(attribute: &Attribute) -> Result<()> {
    let Attribute { name, min, max, neutral, .. } = attribute;
    let message = format_args!(
        "`{name}` runs from {min} to {max}, which leaves out its neutral value, {neutral}"
    );
    require(min <= neutral && neutral <= max, message)?;
    let sound = attribute.mode() == Mode::Offset || *min >= 0.0;
    require(
        sound,
        format_args!(
            "`{name}` is a factor, so its `min` cannot be below 0; an offset has `neutral` 0"
        ),
    )
}

impl HelpPath {
    /// Every attribute goes straight to its limit.
    pub(crate) fn straight(attributes: Vec<Attribute>) -> Self {
        let stops =
            attributes.iter().map(|attribute| vec![attribute.neutral, attribute.limit()]).collect();
        Self { attributes, stops }
    }

    pub(crate) fn of_game(greeting: &Greeting, choice: &PathChoice) -> Result<Self> {
        let mut names = HashSet::new();
        for attribute in &greeting.attributes {
            require(
                names.insert(&attribute.name),
                format_args!("the game declares `{}` twice", attribute.name),
            )?;
            check_attribute(attribute)?;
        }
        let waypoints =
            if choice.waypoints.is_empty() { &greeting.path } else { &choice.waypoints };
        let moving = choice.moving(greeting)?;
        for name in moving.iter().chain(waypoints.iter().flat_map(Values::keys)) {
            greeting.attribute(name)?;
        }
        let mut path = Self::straight(greeting.attributes.clone());
        for (attribute, stops) in path.attributes.iter().zip(&mut path.stops) {
            // The game's own path may be for another of its techniques.
            let on_path = waypoints.iter().any(|waypoint| waypoint.contains_key(&attribute.name));
            if !moving.is_empty() && !moving.contains(&attribute.name) {
                stops.fill(attribute.neutral);
            } else if on_path
                || !choice.waypoints.is_empty()
                || (!waypoints.is_empty() && moving.is_empty())
            {
                *stops = stops_along(attribute, waypoints)?;
            }
        }
        let moves = path.stops.iter().any(|stops| stops.first() != stops.last());
        require(moves, "no attribute has room to help: each one's limit is its neutral value")?;
        // Faulty names and targets must show before the trials, not after them.
        path.profile(&[(1.0, 1.0)])?;
        Ok(path)
    }

    /// The attributes that move.
    pub(crate) fn moving(&self) -> impl Iterator<Item = (&Attribute, &[f64])> {
        let all = self.attributes.iter().zip(self.stops.iter().map(Vec::as_slice));
        all.filter(|(_, stops)| stops.first() != stops.last())
    }

    /// The logarithm of the largest factor between the path's ends, kept within what games use.
    pub(crate) fn log_range(&self) -> f64 {
        let ranges =
            self.stops.iter().map(|stops| libm::log(stops[stops.len() - 1] / stops[0]).abs());
        ranges.filter(|range| range.is_finite()).reduce(f64::max).unwrap_or(1.0).clamp(0.1, 7.0)
    }

    /// Every attribute's value at `position`.
    pub(crate) fn scales(&self, position: f64) -> Values {
        let all = self.attributes.iter().zip(&self.stops);
        all.map(|(attribute, stops)| (attribute.name.clone(), value_along(stops, position)))
            .collect()
    }

    /// Where the first attribute has this value. Below 0 it makes the game harder.
    pub(crate) fn position(&self, value: f64) -> f64 {
        let (neutral, limit) = (self.attributes[0].neutral, self.attributes[0].limit());
        if neutral > 0.0 && limit > 0.0 {
            libm::log(value / neutral) / libm::log(limit / neutral)
        } else {
            (value - neutral) / (limit - neutral)
        }
    }

    /// The profile that takes each latency in `curve` to its position.
    pub(crate) fn profile(&self, curve: &[(f64, f64)]) -> Result<Profile> {
        let groups = self.moving().map(|(attribute, stops)| {
            let value = |position| attribute.to_profile(value_along(stops, position));
            let points =
                curve.iter().map(|&(latency_ms, position)| [latency_ms, value(position)]).collect();
            let limit = Some(value(1.0));
            let (min, max) =
                if attribute.easier == Easier::Larger { (None, limit) } else { (limit, None) };
            let (mode, targets) = (attribute.mode(), attribute.targets.clone());
            GroupSpec {
                mode,
                min,
                max,
                targets,
                ..GroupSpec::new(&attribute.name, Curve::Points(points))
            }
        });
        let spec = ProfileSpec { groups: groups.collect(), ..Default::default() };
        Profile::new(spec).map_err(|fault| {
            Error::Invalid(format!("these attributes make no valid profile: {fault}"))
        })
    }
}

/// A waypoint that does not mention an attribute leaves it where it was.
fn stops_along(attribute: &Attribute, waypoints: &[Values]) -> Result<Vec<f64>> {
    let mut stops = vec![attribute.neutral];
    for waypoint in waypoints {
        let (name, from, to) = (&attribute.name, stops[stops.len() - 1], attribute.limit());
        let value = waypoint.get(name).copied().unwrap_or(from);
        let message = format_args!(
            "on the path, `{name}` must go on from {from} toward {to}, but goes to {value}"
        );
        require((from.min(to)..=from.max(to)).contains(&value), message)?;
        stops.push(value);
    }
    Ok(stops)
}

/// Factors move by equal ratios, and offsets by equal steps.
fn value_along(stops: &[f64], position: f64) -> f64 {
    let scaled = position.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let index = scaled as usize;
    let (from, Some(&to)) = (stops[index], stops.get(index + 1)) else { return stops[index] };
    let share = scaled.fract();
    if share == 0.0 || from == to {
        return from;
    }
    let is_factor = stops[0] > 0.0 && to > 0.0;
    let value =
        if is_factor { from * libm::pow(to / from, share) } else { from + (to - from) * share };
    // Four decimals, or more on a very short path, keep profiles and requests readable.
    let unit = libm::exp10(4.0 - libm::log10((to - from).abs().min(1.0)).floor().min(-1.0) - 1.0);
    ((value * unit).round() / unit).clamp(from.min(to), from.max(to))
}

/// What `profile` gives each of a game's attributes at a latency. Curves that depend on a game
/// variable take it from the setting of that name.
pub fn scales_from_profile(
    greeting: &Greeting,
    profile: &Profile,
    latency_ms: f64,
    settings: &Values,
) -> Result<Values> {
    let mut player = Compensator::new(profile.clone());
    let defaults = greeting.settings.iter().map(|setting| (&setting.name, &setting.default));
    defaults.chain(settings).for_each(|(name, &value)| player.set_variable(name, value));
    player.set_override(Some(latency_ms));
    player.settle();

    let (mut scales, mut driven) = (Values::new(), false);
    for attribute in &greeting.attributes {
        let group = || player.factors().find(|(name, _)| *name == attribute.name);
        let value = match profile.attribute(&attribute.name) {
            Some(_) => Some(player.scale(&attribute.name, attribute.neutral)),
            None => group().map(|(_, value)| attribute.from_profile(value)),
        };
        driven |= value.is_some();
        scales.insert(attribute.name.clone(), value.unwrap_or(attribute.neutral));
    }
    let names: Vec<&str> = scales.keys().map(String::as_str).collect();
    let message = format_args!(
        "the profile drives none of {}'s attributes: {}",
        greeting.game,
        names.join(", ")
    );
    require(driven, message)?;
    Ok(scales)
}
