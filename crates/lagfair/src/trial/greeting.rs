use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Trial, Values};
use crate::spec::{Curve, GroupSpec, Mode, ProfileSpec, TargetSpec};
use crate::{Compensator, MAX_LATENCY_MS, Profile, UnknownName};

/// The protocol version that this release speaks.
pub const PROTOCOL: u32 = 1;

/// A game's first line: what can be scaled, and what the score is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Greeting {
    /// The game's name.
    pub game: String,
    /// The protocol version.
    #[serde(default = "first_protocol")]
    pub protocol: u32,
    /// What can be scaled.
    pub attributes: Vec<Attribute>,
    /// What a round is judged by.
    pub score: Score,
    /// Other measures that replies carry, any of which can stand in for the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<Score>,
    /// The attributes' values at each step from no help to the most. Left out, every attribute
    /// goes straight to its limit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Values>,
    /// The optional parts of a trial that the game heeds.
    #[serde(default)]
    pub supports: Supports,
    /// The settings that a trial may change. Left out, a game that supports settings takes any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Setting>,
    /// The plausible range of the simulated players' adaptation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adaptation: Option<Adaptation>,
    /// How many trials suit this game, unless the user says otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
}

fn first_protocol() -> u32 {
    1
}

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

    /// The factor or offset in a profile that stands for `value` in a trial.
    pub fn to_profile(&self, value: f64) -> f64 {
        if self.neutral == 0.0 { value } else { value / self.neutral }
    }

    /// The value in a trial that stands for a profile's factor or offset.
    pub fn from_profile(&self, value: f64) -> f64 {
        if self.neutral == 0.0 { value } else { value * self.neutral }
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

impl Greeting {
    /// The least that a game must say.
    pub fn new(game: &str, attributes: impl Into<Vec<Attribute>>, score: Score) -> Self {
        Self {
            game: game.to_owned(),
            protocol: PROTOCOL,
            attributes: attributes.into(),
            score,
            metrics: Vec::new(),
            path: Vec::new(),
            supports: Supports::default(),
            settings: Vec::new(),
            adaptation: None,
            effort: None,
        }
    }

    /// The attribute of this name.
    pub fn attribute(&self, name: &str) -> Result<&Attribute, UnknownName> {
        let names = self.attributes.iter().map(|attribute| attribute.name.as_str());
        let found = self.attributes.iter().find(|attribute| attribute.name == name);
        found.ok_or_else(|| UnknownName::new("attribute", name, names))
    }

    /// A player who gets exactly the help that `trial` asks for, so that a game reads its values
    /// in a trial as it does in play.
    pub fn compensator(&self, trial: &Trial) -> Result<Compensator, String> {
        let groups = trial.scales.iter().map(|(name, &value)| {
            let attribute = self.attribute(name).map_err(|unknown| unknown.to_string())?;
            let flat = Curve::Steps(vec![[0.0, attribute.to_profile(value)]]);
            let targets = attribute.targets.clone();
            Ok(GroupSpec { mode: attribute.mode(), targets, ..GroupSpec::new(name, flat) })
        });
        let spec =
            ProfileSpec { groups: groups.collect::<Result<_, String>>()?, ..Default::default() };
        let mut player = Compensator::new(Profile::new(spec).map_err(|fault| fault.to_string())?);
        // A trial may ask for help without latency, and curves start just above zero.
        player.set_override(Some(trial.latency_ms.max(f64::MIN_POSITIVE)));
        player.settle();
        Ok(player)
    }

    /// Refuses a trial that asks for something that this greeting does not declare.
    pub fn check_trial(&self, trial: &Trial) -> Result<(), String> {
        within("the latency in ms", trial.latency_ms, 0.0, MAX_LATENCY_MS)?;
        for (name, &value) in &trial.scales {
            let attribute = self.attribute(name).map_err(|unknown| unknown.to_string())?;
            within(name, value, attribute.min, attribute.max)?;
        }
        for (name, &value) in &trial.settings {
            match self.settings.iter().find(|setting| setting.name == *name) {
                Some(setting) => within(name, value, setting.min, setting.max)?,
                None if self.supports.settings && self.settings.is_empty() => {}
                None => {
                    let names = self.settings.iter().map(|setting| setting.name.as_str());
                    return Err(UnknownName::new("setting", name, names).to_string());
                }
            }
        }
        match &trial.jitter {
            Some(_) if !self.supports.jitter => {
                return Err("the greeting does not list `jitter` under `supports`".to_owned());
            }
            Some(jitter) => within("the jitter in ms", jitter.sd_ms, 0.0, MAX_LATENCY_MS)?,
            None => {}
        }
        match trial.adaptation {
            Some(_) if !self.supports.adaptation => {
                Err("the greeting does not list `adaptation` under `supports`".to_owned())
            }
            Some(adaptation) => within("adaptation", adaptation, 0.0, 1.0),
            None => Ok(()),
        }
    }
}

fn within(name: &str, value: f64, min: f64, max: f64) -> Result<(), String> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(format!("{name} must be from {min} to {max}, but is {value}"))
    }
}
