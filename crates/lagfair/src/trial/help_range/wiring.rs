//! Works out which group of a profile scales each attribute of a game.

use super::HelpRangeError;
use crate::Profile;
use crate::spec::{self, GroupSpec, Mode, TargetSpec};
use crate::trial::{Attribute, Values};

/// A relative difference of up to this much is only a rounding error.
const ROUNDING_TOLERANCE: f64 = 1e-12;

/// Connects each attribute of a game to the group of a profile that scales it, and so turns the
/// groups' factors into the `scales` of a trial.
///
/// Calibration, its check and `simulate` all use this, so a trial gets the help that the shipped
/// game would give: in the group's mode, and within the limits of the target.
#[derive(Debug, Clone)]
pub(crate) struct Wiring {
    /// Each attribute, with its connection to a group if it has one.
    wires: Vec<(Attribute, Option<Wire>)>,
}

/// The connection from one group to one attribute.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Wire {
    /// The index of the group in the profile.
    pub(super) group: usize,
    pub(super) mode: Mode,
    /// The limits of the target, unless the game applies them itself.
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
    /// Whether only the names match, so that the group's targets may do something other than the
    /// attribute does.
    pub(super) is_by_name: bool,
}

impl Wiring {
    /// Matches each attribute to the group that has its targets, or else to the group of its name.
    ///
    /// # Errors
    ///
    /// Fails if the profile gives the targets of one attribute different values.
    pub(crate) fn new(attributes: &[Attribute], profile: &Profile) -> Result<Self, HelpRangeError> {
        let by_target: Vec<Vec<Option<Wire>>> =
            attributes.iter().map(|attribute| wires_by_target(attribute, profile)).collect();
        let agreed: Vec<Option<Wire>> = by_target.iter().map(|wires| agreed_wire(wires)).collect();
        let is_taken = |wire: &Wire| agreed.iter().flatten().any(|other| other.group == wire.group);

        let mut wires = Vec::new();
        for (index, attribute) in attributes.iter().enumerate() {
            let by_name = || wire_by_name(attribute, profile).filter(|wire| !is_taken(wire));
            let wire = agreed[index].or_else(by_name);
            if wire.is_none() && by_target[index].iter().any(Option::is_some) {
                return Err(HelpRangeError::SplitAttribute(attribute.name.clone()));
            }
            wires.push((attribute.clone(), wire));
        }
        Ok(Self { wires })
    }

    /// Returns true if no attribute follows any group.
    #[must_use]
    pub(crate) fn is_empty(&self) -> bool {
        self.wires.iter().all(|(_, wire)| wire.is_none())
    }

    /// Returns the value of every attribute, given the value of every group in the profile's order.
    #[must_use]
    pub(crate) fn scales(&self, group_values: &[f64]) -> Values {
        let mut scales = Values::new();
        for (attribute, wire) in &self.wires {
            let scale = match wire {
                Some(wire) => wire.scale(attribute, group_values[wire.group]),
                None => attribute.neutral,
            };
            scales.insert(attribute.name.clone(), scale);
        }
        scales
    }

    /// Returns the attribute of this name with its wire, if it follows a group.
    pub(super) fn wire_of(&self, name: &str) -> Option<(&Attribute, Wire)> {
        let (attribute, wire) = self.wires.iter().find(|(attribute, _)| attribute.name == name)?;
        Some((attribute, (*wire)?))
    }

    /// Returns the attributes that follow the group at this index.
    pub(super) fn attributes_following(
        &self,
        group: usize,
    ) -> impl Iterator<Item = (&Attribute, Wire)> {
        self.wires.iter().filter_map(move |(attribute, wire)| {
            wire.filter(|wire| wire.group == group).map(|wire| (attribute, wire))
        })
    }
}

impl Wire {
    /// Returns the value of `attribute` in a trial when the group has this value.
    pub(super) fn scale(&self, attribute: &Attribute, group_value: f64) -> f64 {
        let value = spec::limit(group_value, self.min, self.max);
        let scale = match self.mode {
            Mode::Factor => attribute.neutral * value,
            Mode::Offset => attribute.neutral + value,
        };
        // Converting a limit to the group's terms and back can overshoot it by a rounding error,
        // and the game would refuse that trial.
        let allowed = scale.max(attribute.min).min(attribute.max);
        let is_rounding = (allowed - scale).abs() <= ROUNDING_TOLERANCE * scale.abs().max(1.0);
        if is_rounding { allowed } else { scale }
    }

    /// Returns the value of the group that gives `attribute` this value in a trial.
    pub(super) fn group_value(&self, attribute: &Attribute, scale: f64) -> f64 {
        match self.mode {
            Mode::Factor => scale / attribute.neutral,
            Mode::Offset => scale - attribute.neutral,
        }
    }
}

/// Returns the one wire that all the targets of an attribute have, if they have the same.
fn agreed_wire(wires: &[Option<Wire>]) -> Option<Wire> {
    let first = (*wires.first()?)?;
    wires.iter().all(|wire| *wire == Some(first)).then_some(first)
}

/// Returns, for each target of `attribute`, the group of the profile that scales it.
fn wires_by_target(attribute: &Attribute, profile: &Profile) -> Vec<Option<Wire>> {
    let wire = |group: usize, min, max| {
        let mode = profile.groups()[group].mode;
        Wire { group, mode, min, max, is_by_name: false }
    };
    // An engine plugin declares the profile's own groups, and applies their limits itself.
    let is_declared_whole = |group: &GroupSpec| {
        group.name == attribute.name
            && group.targets.is_some()
            && group.targets == attribute.targets
    };
    if let Some(group) = profile.groups().iter().position(is_declared_whole) {
        let TargetLimits { min, max } = widest_target_limits(&profile.groups()[group]);
        return vec![Some(wire(group, min, max))];
    }

    let own_name = TargetSpec { attribute: Some(attribute.name.clone()), ..Default::default() };
    let declared = attribute.targets.clone().unwrap_or_else(|| vec![own_name]);
    let find = |declared: &TargetSpec| {
        let candidates = profile.targets().filter(|(_, target)| target.has_subject_of(declared));
        // Where groups split a value by axis, a plain number follows the first of x, y and z.
        let (group, target) = candidates.min_by_key(|(_, target)| {
            let first_axis = target.axes.and_then(|axes| axes.mask().iter().position(|&on| on));
            (target.axes != declared.axes, first_axis)
        })?;
        let min = target.min.filter(|_| target.min != declared.min);
        let max = target.max.filter(|_| target.max != declared.max);
        Some(wire(group, min, max))
    };
    declared.iter().map(find).collect()
}

fn wire_by_name(attribute: &Attribute, profile: &Profile) -> Option<Wire> {
    let index = profile.groups().iter().position(|group| group.name == attribute.name)?;
    let group = &profile.groups()[index];
    if group.targets.as_ref().is_some_and(Vec::is_empty) {
        return None;
    }
    let TargetLimits { min, max } = widest_target_limits(group);
    Some(Wire { group: index, mode: group.mode, min, max, is_by_name: true })
}

/// The lowest and the highest factor at which any target of a group still changes.
#[derive(Default)]
pub(super) struct TargetLimits {
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
}

/// Returns the widest limits among the targets of `group`. One target without a limit is enough for
/// there to be none.
pub(super) fn widest_target_limits(group: &GroupSpec) -> TargetLimits {
    let Some(targets) = &group.targets else { return TargetLimits::default() };
    let neutral = group.mode.neutral();
    TargetLimits {
        min: targets.iter().try_fold(neutral, |lowest, target| Some(lowest.min(target.min?))),
        max: targets.iter().try_fold(neutral, |highest, target| Some(highest.max(target.max?))),
    }
}
