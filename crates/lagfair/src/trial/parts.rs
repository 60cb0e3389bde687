//! What a greeting declares.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Trial;
use crate::spec::{Mode, TargetSpec};

/// Something that can be scaled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    /// Its key in a trial's `scales`, and the name of its group in the profile.
    pub name: String,
    /// The way in which it helps.
    pub easier: Easier,
    /// The lowest value that a trial may ask for.
    pub min: f64,
    /// The highest value that a trial may ask for.
    pub max: f64,
    /// The value that changes nothing: 1 for a factor, 0 for an offset.
    #[serde(default = "unit_factor")]
    pub neutral: f64,
    /// What its group in the profile should drive, if not the attribute of this name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub targets: Option<Vec<TargetSpec>>,
}

fn unit_factor() -> f64 {
    1.0
}

/// The way in which an attribute helps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Easier {
    /// As with a hitbox.
    Larger,
    /// As with an enemy's speed.
    Smaller,
}

impl Attribute {
    /// A factor that helps as it grows from 1 to `max`.
    pub fn larger(name: &str, max: f64) -> Self {
        let name = name.to_owned();
        Self { name, easier: Easier::Larger, min: 1.0, max, neutral: 1.0, targets: None }
    }

    /// A factor that helps as it shrinks from 1 to `min`.
    pub fn smaller(name: &str, min: f64) -> Self {
        Self { easier: Easier::Smaller, min, ..Self::larger(name, 1.0) }
    }

    /// An offset, such as a technique's strength, that helps as it grows from 0 to `max`.
    pub fn offset(name: &str, max: f64) -> Self {
        Self { min: 0.0, neutral: 0.0, ..Self::larger(name, max) }
    }

    /// The value that helps most.
    pub fn limit(&self) -> f64 {
        match self.easier {
            Easier::Larger => self.max,
            Easier::Smaller => self.min,
        }
    }

    /// Whether its group holds factors or offsets.
    pub fn mode(&self) -> Mode {
        if self.neutral == 0.0 { Mode::Offset } else { Mode::Factor }
    }

    /// Returns the factor or offset in a profile that stands for `value` in a trial.
    pub fn to_profile(&self, value: f64) -> f64 {
        if self.neutral == 0.0 { value } else { value / self.neutral }
    }

    /// Returns the value in a trial that stands for a profile's factor or offset.
    pub fn from_profile(&self, value: f64) -> f64 {
        if self.neutral == 0.0 { value } else { value * self.neutral }
    }
}

/// One way to help.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Technique {
    /// What it is called.
    pub name: String,
    /// The attributes that move together in it.
    pub attributes: Vec<String>,
}

impl Technique {
    /// The technique that moves these attributes.
    pub fn new(name: &str, attributes: &[&str]) -> Self {
        Self {
            name: name.to_owned(),
            attributes: attributes.iter().map(|&name| name.into()).collect(),
        }
    }
}

/// A measure of a round.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// What it counts.
    pub name: String,
    /// The way in which it improves.
    pub better: Better,
    /// For a score that can average zero or less: the difference that counts as 100%.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<f64>,
}

/// The way in which a score improves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    /// As with hits.
    Higher,
    /// As with misses or lap times.
    Lower,
}

impl Score {
    /// A score of which more is better.
    pub fn higher(name: &str) -> Self {
        Self { name: name.to_owned(), better: Better::Higher, span: None }
    }

    /// A score of which less is better.
    pub fn lower(name: &str) -> Self {
        Self { better: Better::Lower, ..Self::higher(name) }
    }
}

/// A number that a trial may change, other than the help.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// Its key in a trial's `settings`.
    pub name: String,
    /// Its value where a trial does not say.
    pub default: f64,
    /// The lowest value that the game takes.
    pub min: f64,
    /// The highest value that the game takes.
    pub max: f64,
    /// Its meaning and unit.
    #[serde(default)]
    pub about: String,
}

impl Setting {
    /// The setting's value in `trial`.
    pub fn value_in(&self, trial: &Trial) -> f64 {
        trial.settings.get(&self.name).copied().unwrap_or(self.default)
    }
}

/// The optional parts of a trial that a game heeds: in JSON, a list of names or an object of flags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "SupportsJson")]
pub struct Supports {
    /// A trial's `settings`.
    pub settings: bool,
    /// A trial's `adaptation`.
    pub adaptation: bool,
    /// A trial's `jitter`.
    pub jitter: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`supports` must be a list of names or an object of flags")]
enum SupportsJson {
    Names(Vec<String>),
    Flags(BTreeMap<String, serde_json::Value>),
}

impl From<SupportsJson> for Supports {
    fn from(json: SupportsJson) -> Self {
        let has = |part: &str| match &json {
            SupportsJson::Names(names) => names.iter().any(|name| name == part),
            SupportsJson::Flags(flags) => {
                flags.get(part).is_some_and(|flag| !flag.is_null() && *flag != false)
            }
        };
        Self { settings: has("settings"), adaptation: has("adaptation"), jitter: has("jitter") }
    }
}

/// The share of the added latency that simulated players allow for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Adaptation {
    /// The least that is plausible.
    pub low: f64,
    /// What they use where a trial does not say.
    pub default: f64,
    /// The most that is plausible.
    pub high: f64,
}

/// Numbers of trials.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effort {
    /// For the fit.
    pub budget: usize,
    /// For checking it.
    pub check: usize,
}
