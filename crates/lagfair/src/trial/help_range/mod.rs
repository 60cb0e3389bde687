//! The range from no help to the most help, which calibrations, playtests and studies all search.

mod error;
mod group;
mod path;
mod wiring;

use std::collections::HashSet;

pub use error::HelpRangeError;
pub use group::GroupRange;
pub(super) use wiring::Wiring;

use super::{Attribute, Greeting, Values};
use crate::spec::{Curve, GroupSpec, Mode, TargetSpec};
use crate::{Profile, UnknownName};

/// A user's choice of what to scale. The default leaves the choice to the profile and the game.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HelpChoice {
    /// The name of one of the game's techniques, whose attributes move.
    pub technique: Option<String>,
    /// The names of the attributes or groups that move.
    pub attributes: Vec<String>,
    /// The values at each step from no help to the most, in place of the game's own path.
    pub waypoints: Vec<Values>,
    /// The game variables that blends depend on. The game's settings supply the defaults.
    pub variables: Values,
}

/// The values that a profile's groups take between no help and the most help.
///
/// An amount of help is a *share* from 0 to 1. All the groups move together as the share grows.
///
/// ```
/// use lagfair::Profile;
/// use lagfair::trial::{Attribute, Greeting, HelpChoice, HelpRange, Score};
///
/// let game = Greeting::new("darts", [Attribute::larger("board", 6.0)], Score::higher("hits"));
/// let text = "version = 1\n[[group]]\nname = 'board'\nmax = 4\ncurve.points = [[100, 1.2]]";
/// let range = HelpRange::new(&game, &Profile::from_toml(text)?, &HelpChoice::default())?;
/// // The profile's limit is tighter than the game's, and factors move by equal ratios.
/// assert_eq!(range.scales_at(0.5)["board"], 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct HelpRange {
    /// The user's profile, plus a flat group for each chosen attribute that it lacked.
    profile: Profile,
    wiring: Wiring,
    groups: Vec<GroupRange>,
    variables: Values,
    has_path: bool,
}

impl HelpRange {
    /// Builds the range from a game's attributes and a user's profile, which may be empty.
    ///
    /// Unless `choice` says otherwise, the groups that move are those of the profile that drive an
    /// attribute. For an empty profile they are the attributes of the game's first technique, or
    /// else all of them. A group whose limit is its neutral value is skipped.
    ///
    /// # Errors
    ///
    /// Fails if a name is unknown, if the profile does not fit the game, or if nothing can help.
    pub fn new(
        greeting: &Greeting,
        profile: &Profile,
        choice: &HelpChoice,
    ) -> Result<Self, HelpRangeError> {
        check_attributes(&greeting.attributes)?;
        let names = chosen_names(greeting, profile, choice)?;
        let profile = with_missing_groups(greeting, profile, &names)?;
        let wiring = Wiring::new(&greeting.attributes, &profile)?;
        if wiring.is_empty() && !profile.groups().is_empty() {
            return Err(HelpRangeError::nothing_matches(greeting));
        }

        let has_own_path = !choice.waypoints.is_empty();
        let waypoints = if has_own_path { &choice.waypoints } else { &greeting.path };
        let mut groups = Vec::new();
        let mut has_path = false;
        for (index, spec) in profile.groups().iter().enumerate() {
            let is_named = |name: &String| match wiring.wire_of(name) {
                Some((_, wire)) => wire.group == index,
                None => *name == spec.name,
            };
            if !names.is_empty() && !names.iter().any(is_named) {
                continue;
            }
            let Some(mut group) = GroupRange::new(index, spec, &wiring)? else { continue };
            // The game's own path may be for another of its techniques.
            if has_own_path || path::name_on_path(&group, &wiring, waypoints).is_some() {
                group.stops = path::stops_along(&group, &wiring, waypoints)?;
                has_path = true;
            }
            if group.moves() {
                groups.push(group);
            }
        }
        if groups.is_empty() {
            return Err(HelpRangeError::NoRoom);
        }
        let variables = greeting.variables(&choice.variables);
        Ok(Self { profile, wiring, groups, variables, has_path })
    }

    /// Describes each group of a profile as an attribute, which is what an engine plugin declares.
    ///
    /// A group helps in the direction that its curve goes. It goes as far as its `max` or `min`,
    /// or else as far as its curve does.
    #[must_use]
    pub fn attributes_of(profile: &Profile) -> Vec<Attribute> {
        profile.groups().iter().map(group::attribute_of).collect()
    }

    /// Returns the values that a plugin's game would really use, by group name, if every group of
    /// `profile` asked for `value`. They differ from it where all of a group's targets have limits.
    ///
    /// # Errors
    ///
    /// Fails if the profile gives the targets of one group different values.
    pub fn within_target_limits(profile: &Profile, value: f64) -> Result<Values, HelpRangeError> {
        let wiring = Wiring::new(&Self::attributes_of(profile), profile)?;
        Ok(wiring.scales(&vec![value; profile.groups().len()]))
    }

    /// Returns the groups that get a new curve.
    #[must_use]
    pub fn groups(&self) -> &[GroupRange] {
        &self.groups
    }

    /// Returns the attributes of the game that follow one of [`groups`](Self::groups).
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        let followers =
            self.groups.iter().flat_map(|group| self.wiring.attributes_following(group.index));
        followers.map(|(attribute, _)| attribute)
    }

    /// Returns true if the game or the user gave a path, which sets how the groups move on the way
    /// to the most help.
    #[must_use]
    pub fn has_path(&self) -> bool {
        self.has_path
    }

    /// Limits the group at the index `group` in [`groups`](Self::groups) to the value that it now
    /// has at `share`, and makes it go straight there. With a share of 0, the group gives no help.
    ///
    /// # Panics
    ///
    /// Panics if there is no group at that index.
    pub fn shorten(&mut self, group: usize, share: f64) {
        let group = &mut self.groups[group];
        group.stops = vec![group.mode.neutral(), group.value_at(share)];
    }

    /// Returns the `scales` of a trial with this share of the most help, and no other help.
    #[must_use]
    pub fn scales_at(&self, share: f64) -> Values {
        self.scales_with(&vec![share; self.groups.len()], 0.0)
    }

    /// Returns the `scales` of a trial in which each of [`groups`](Self::groups) has its own share.
    /// The profile's other groups give the help that their curves give at `latency_ms`.
    #[must_use]
    pub fn scales_with(&self, shares: &[f64], latency_ms: f64) -> Values {
        let variable = |name: &str| self.variables.get(name).copied();
        let specs = self.profile.groups().iter();
        let mut values: Vec<f64> = specs.map(|spec| spec.value_at(latency_ms, &variable)).collect();
        for (group, &share) in self.groups.iter().zip(shares) {
            values[group.index] = group.value_at(share);
        }
        self.wiring.scales(&values)
    }

    /// Returns each of [`groups`](Self::groups) as it should be saved, given the share of the most
    /// help at each latency in ms. Everything but the curve and a missing limit stays as it was.
    ///
    /// # Errors
    ///
    /// Fails for a blend whose variable has no known value, because it would lose its other stops.
    pub fn calibrated_groups(
        &self,
        curve: &[(f64, f64)],
    ) -> Result<Vec<GroupSpec>, HelpRangeError> {
        let calibrated = |group: &GroupRange| {
            let point = |&(latency_ms, share): &(f64, f64)| [latency_ms, group.value_at(share)];
            let points = if group.moves() {
                curve.iter().map(point).collect()
            } else {
                vec![[0.0, group.mode.neutral()]]
            };
            group.calibrated(self.profile.spec(), points, &self.variables)
        };
        self.groups.iter().map(calibrated).collect()
    }

    /// Returns a sentence for each group that a user might expect to be treated differently.
    #[must_use]
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for (index, spec) in self.profile.groups().iter().enumerate() {
            let name = &spec.name;
            let Some((attribute, wire)) = self.wiring.attributes_following(index).next() else {
                remarks.push(format!(
                    "The group `{name}` keeps its curve. No round varied it, so its effect is not measured."
                ));
                continue;
            };
            if self.groups.iter().all(|group| group.index != index) {
                remarks.push(format!("The group `{name}` keeps its curve."));
                continue;
            }
            if wire.is_by_name {
                remarks.push(format!(
                    "The group `{name}` matches the game's attribute by name only. The result holds if its targets do what that attribute does."
                ));
            }
            if spec.mode == Mode::Offset && attribute.neutral != 0.0 {
                remarks.push(format!(
                    "The group `{name}` adds to `{}`, whose base value the game declares as {}. If the real base value is another, remove the group's `mode` and calibrate again.",
                    attribute.name, attribute.neutral
                ));
            }
            if let Curve::Blend { variable, .. } = &spec.curve
                && let Some(value) = self.variables.get(variable)
            {
                remarks.push(format!(
                    "The group `{name}` is a blend. Only its stop at {variable} = {value} is calibrated."
                ));
            }
        }
        remarks
    }
}

fn check_attributes(attributes: &[Attribute]) -> Result<(), HelpRangeError> {
    let mut names = HashSet::new();
    for attribute in attributes {
        let name = attribute.name.clone();
        if !names.insert(&attribute.name) {
            return Err(HelpRangeError::DuplicateAttribute(name));
        }
        if !(attribute.min..=attribute.max).contains(&attribute.neutral) {
            return Err(HelpRangeError::NeutralOutOfRange(name));
        }
        if attribute.mode() == Mode::Factor && attribute.min < 0.0 {
            return Err(HelpRangeError::NegativeFactor(name));
        }
    }
    Ok(())
}

/// Returns the attributes or groups that move. An empty list stands for the profile's own groups.
fn chosen_names(
    greeting: &Greeting,
    profile: &Profile,
    choice: &HelpChoice,
) -> Result<Vec<String>, HelpRangeError> {
    let names_on = |path: &[Values]| path.iter().flat_map(Values::keys).cloned().collect();
    let names: Vec<String> = match &choice.technique {
        Some(technique) => greeting.technique(technique)?.attributes.clone(),
        None if !choice.attributes.is_empty() => choice.attributes.clone(),
        None if !choice.waypoints.is_empty() => names_on(&choice.waypoints),
        None if !profile.groups().is_empty() => Vec::new(),
        None if !greeting.techniques.is_empty() => greeting.techniques[0].attributes.clone(),
        None if !greeting.path.is_empty() => names_on(&greeting.path),
        None => greeting.attributes.iter().map(|attribute| attribute.name.clone()).collect(),
    };

    let attributes = greeting.attributes.iter().map(|attribute| attribute.name.as_str());
    let mut known: Vec<&str> = attributes.collect();
    for group in profile.groups() {
        if !known.contains(&group.name.as_str()) {
            known.push(&group.name);
        }
    }
    let on_paths = choice.waypoints.iter().chain(&greeting.path).flat_map(Values::keys);
    match names.iter().chain(on_paths).find(|name| !known.contains(&name.as_str())) {
        Some(unknown) => Err(UnknownName::new("attribute", unknown, known).into()),
        None => Ok(names),
    }
}

/// Adds a flat group for each named attribute that has room to help and follows no group yet.
fn with_missing_groups(
    greeting: &Greeting,
    profile: &Profile,
    names: &[String],
) -> Result<Profile, HelpRangeError> {
    let wiring = Wiring::new(&greeting.attributes, profile)?;
    let mut spec = profile.spec().clone();
    for attribute in &greeting.attributes {
        let name = &attribute.name;
        let is_missing = names.contains(name) && wiring.wire_of(name).is_none();
        if !is_missing || attribute.limit() == attribute.neutral {
            continue;
        }
        let mode = attribute.mode();
        let own_name = TargetSpec { attribute: Some(name.clone()), ..Default::default() };
        let targets = attribute.targets.clone().unwrap_or_else(|| vec![own_name]);
        let flat = Curve::Points(vec![[0.0, mode.neutral()]]);
        spec.groups.push(GroupSpec { mode, targets: Some(targets), ..GroupSpec::new(name, flat) });
    }
    Ok(Profile::new(spec)?)
}
