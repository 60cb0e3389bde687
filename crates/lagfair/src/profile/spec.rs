//! A profile as plain data, with the same keys as its file.
//!
//! Edit a [`ProfileSpec`] freely, and then validate it with [`Profile::new`](crate::Profile::new).
//!
//! ```
//! use lagfair::Profile;
//! use lagfair::spec::{Curve, GroupSpec, ProfileSpec};
//!
//! let hitbox = GroupSpec::new("hitbox", Curve::Points(vec![[0.0, 1.0], [120.0, 2.0]]));
//! assert_eq!(hitbox.value_at(60.0, &|_| None), 1.5);
//! let profile = Profile::new(ProfileSpec { groups: vec![hitbox], ..Default::default() })?;
//! # Ok::<(), lagfair::ProfileError>(())
//! ```

// The doc comments of these types and their fields are also the descriptions in the JSON Schema.
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use super::curve::{BlendStop, Curve, Point};
pub use super::target::{Axes, Children, TargetSpec, Writes};

/// The format version that this release reads and writes.
pub const VERSION: u32 = 1;

/// A Lagfair profile: how much help a game gives at each latency.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(title = "Lagfair profile"))]
#[serde(deny_unknown_fields)]
pub struct ProfileSpec {
    /// The version of the profile format, which must be 1.
    #[cfg_attr(feature = "schema", schemars(range(min = 1, max = 1)))]
    pub version: u32,
    /// The settings for estimating latency from samples.
    #[serde(default)]
    pub latency: LatencySpec,
    /// How quickly help follows a change in latency, unless a group has its own smoothing.
    #[serde(default)]
    pub smoothing: SmoothingSpec,
    /// Reduces the help of a player who does better than intended. Without this table, everyone
    /// gets the full help.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub personal: Option<PersonalSpec>,
    /// Varies each round's help slightly and records the round, for calibration from the shipped
    /// game. Without this table, nothing varies and nothing is recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<FieldSpec>,
    /// The groups. Each has one curve, and the targets that follow that curve.
    #[serde(default, rename = "group")]
    pub groups: Vec<GroupSpec>,
    /// Amounts of help that a player can pick in place of automatic help.
    #[serde(default, rename = "level", skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<LevelSpec>,
}

impl Default for ProfileSpec {
    fn default() -> Self {
        Self {
            version: VERSION,
            latency: LatencySpec::default(),
            smoothing: SmoothingSpec::default(),
            personal: None,
            field: None,
            groups: Vec::new(),
            levels: Vec::new(),
        }
    }
}

/// The settings for estimating a player's latency from samples.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct LatencySpec {
    /// A rise that lasts less than this many milliseconds is ignored.
    pub spike_ms: f64,
    /// Help ends after this many milliseconds without a sample.
    pub timeout_ms: f64,
    /// The measured jitter is multiplied by this, and added to the latency.
    pub jitter_margin: f64,
    /// This many milliseconds are added to every estimate, for delay that a round trip leaves out.
    pub offset_ms: f64,
}

impl Default for LatencySpec {
    fn default() -> Self {
        Self { spike_ms: 600.0, timeout_ms: 3000.0, jitter_margin: 0.0, offset_ms: 0.0 }
    }
}

/// The settings for how quickly help follows a change in latency.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SmoothingSpec {
    /// The time in milliseconds in which growing help covers 63% of a change.
    pub rise_ms: f64,
    /// The time in milliseconds in which shrinking help covers 63% of a change.
    pub fall_ms: f64,
    /// Changes smaller than this share of the value wait until the value has settled.
    pub dead_band: f64,
}

impl Default for SmoothingSpec {
    fn default() -> Self {
        Self { rise_ms: 200.0, fall_ms: 100.0, dead_band: 0.01 }
    }
}

/// How help adapts to each player's results.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct PersonalSpec {
    /// The share of the help that a result of twice the intended one takes away.
    pub rate: f64,
    /// The share of the help that everyone keeps.
    pub least: f64,
}

impl Default for PersonalSpec {
    fn default() -> Self {
        Self { rate: 0.25, least: 0.0 }
    }
}

/// How a shipped game varies its help, so that its own rounds can calibrate it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct FieldSpec {
    /// A third of the rounds get the help of a latency that is lower by this share, and a third
    /// get that of one that is higher by it.
    pub variation: f64,
}

impl Default for FieldSpec {
    fn default() -> Self {
        Self { variation: 0.25 }
    }
}

/// A group, which is one curve and the targets that follow it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GroupSpec {
    /// The group's name, which must be unique within the profile.
    pub name: String,
    /// The factor or offset at each latency.
    pub curve: Curve,
    /// Whether the curve multiplies base values or adds to them.
    #[serde(default)]
    pub mode: Mode,
    /// The lowest factor or offset that the group may give.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// The highest factor or offset that the group may give.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// Replaces the profile's smoothing for this group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub smoothing: Option<SmoothingSpec>,
    /// The values that follow the curve. By default, that is the attribute with the group's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub targets: Option<Vec<TargetSpec>>,
}

impl GroupSpec {
    /// Creates a group whose curve gives the factor of the attribute with the same name.
    #[must_use]
    pub fn new(name: impl Into<String>, curve: Curve) -> Self {
        let name = name.into();
        Self {
            name,
            curve,
            mode: Mode::Factor,
            min: None,
            max: None,
            smoothing: None,
            targets: None,
        }
    }

    /// Returns the group's factor or offset at a latency in ms, within its limits and without
    /// smoothing.
    ///
    /// `variable` looks up the game variables that a blend depends on. Pass `&|_| None` if there
    /// are none.
    #[must_use]
    pub fn value_at(&self, latency_ms: f64, variable: &dyn Fn(&str) -> Option<f64>) -> f64 {
        let neutral = self.mode.neutral();
        if latency_ms > 0.0 {
            self.limit(self.curve.value_at(latency_ms, neutral, variable))
        } else {
            neutral
        }
    }

    /// Returns what follows the curve: its `targets`, or else the attribute with the group's name.
    #[must_use]
    pub fn effective_targets(&self) -> Vec<TargetSpec> {
        let own_name = TargetSpec { attribute: Some(self.name.clone()), ..Default::default() };
        self.targets.clone().unwrap_or_else(|| vec![own_name])
    }

    /// Clamps a factor or offset to the group's `min` and `max`.
    pub(crate) fn limit(&self, value: f64) -> f64 {
        limit(value, self.min, self.max)
    }
}

/// Clamps `value` to whichever limits there are.
pub(crate) fn limit(value: f64, min: Option<f64>, max: Option<f64>) -> f64 {
    value.max(min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX))
}

/// How a curve's value is applied to a base value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The base value is multiplied by the curve's value.
    #[default]
    Factor,
    /// The curve's value is added to the base value. Use this if the base value may be zero.
    Offset,
}

impl Mode {
    /// Returns the value that changes nothing: 1 for a factor, and 0 for an offset.
    #[must_use]
    pub fn neutral(self) -> f64 {
        match self {
            Self::Factor => 1.0,
            Self::Offset => 0.0,
        }
    }
}

/// An amount of help that a player can pick in place of automatic help.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct LevelSpec {
    /// The level's name, which must be unique within the profile.
    pub name: String,
    /// Groups that are not in `values` give the help for this latency, in milliseconds. Without it,
    /// they give none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<f64>,
    /// The factor or offset of each group, by the group's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, f64>,
}
