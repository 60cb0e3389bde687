//! The first message of the trial protocol, in which a game describes itself.

use serde::{Deserialize, Serialize};

use super::{
    Adaptation, Attribute, Effort, HelpRangeError, Score, Setting, Supports, Technique, Trial,
    TrialError, Values, Wiring,
};
use crate::spec::{Curve, GroupSpec, ProfileSpec};
use crate::{Compensator, MAX_LATENCY_MS, Profile, UnknownName};

/// The protocol version that this release speaks.
pub const PROTOCOL: u32 = 1;

/// A game's first message, which says what can be scaled and what the score is.
///
/// ```
/// use lagfair::trial::{Attribute, Greeting, Score};
///
/// let attributes = [Attribute::larger("board", 6.0), Attribute::smaller("wind", 0.5)];
/// let mut greeting = Greeting::new("darts", attributes, Score::higher("hits"));
/// greeting.supports.jitter = true;
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Greeting {
    /// The game's name.
    pub game: String,
    /// The version of the protocol that the game speaks.
    #[serde(default = "first_protocol")]
    pub protocol: u32,
    /// The attributes that a trial can scale.
    pub attributes: Vec<Attribute>,
    /// The measure that a round is judged by.
    pub score: Score,
    /// Other measures that replies carry, any of which can stand in for the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<Score>,
    /// The attributes' values at each step from no help to the most. Left out, every attribute
    /// goes straight to its limit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Values>,
    /// The game's kinds of help, each of which uses some of the attributes. The first is the
    /// default. If there are none, all the attributes move together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub techniques: Vec<Technique>,
    /// The optional parts of a trial that the game supports.
    #[serde(default)]
    pub supports: Supports,
    /// The settings that a trial may change. Left out, a game that supports settings takes any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Setting>,
    /// The plausible range of the simulated players' adaptation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adaptation: Option<Adaptation>,
    /// The numbers of trials that suit this game, which apply unless the user chooses others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
}

fn first_protocol() -> u32 {
    1
}

impl Greeting {
    /// Creates a greeting with only the required parts.
    #[must_use]
    pub fn new(game: &str, attributes: impl Into<Vec<Attribute>>, score: Score) -> Self {
        Self {
            game: game.to_owned(),
            protocol: PROTOCOL,
            attributes: attributes.into(),
            score,
            metrics: Vec::new(),
            path: Vec::new(),
            techniques: Vec::new(),
            supports: Supports::default(),
            settings: Vec::new(),
            adaptation: None,
            effort: None,
        }
    }

    /// Returns the attribute with this name.
    ///
    /// # Errors
    ///
    /// Fails if the game declares no such attribute.
    pub fn attribute(&self, name: &str) -> Result<&Attribute, UnknownName> {
        let names = self.attributes.iter().map(|attribute| attribute.name.as_str());
        let found = self.attributes.iter().find(|attribute| attribute.name == name);
        found.ok_or_else(|| UnknownName::new("attribute", name, names))
    }

    /// Returns the technique with this name.
    ///
    /// # Errors
    ///
    /// Fails if the game declares no such technique.
    pub fn technique(&self, name: &str) -> Result<&Technique, UnknownName> {
        let names = self.techniques.iter().map(|technique| technique.name.as_str());
        let found = self.techniques.iter().find(|technique| technique.name == name);
        found.ok_or_else(|| UnknownName::new("technique", name, names))
    }

    /// Returns the value of every game variable that a blend could depend on: those that are
    /// `given`, and the default of each other setting.
    #[must_use]
    pub fn variables(&self, given: &Values) -> Values {
        let defaults = self.settings.iter().map(|setting| (setting.name.clone(), setting.default));
        defaults.chain(given.clone()).collect()
    }

    /// Returns the `scales` of a trial that gets the help which `profile` gives at `latency_ms`.
    /// A blend takes its variable from the setting of the same name.
    ///
    /// # Errors
    ///
    /// Fails if the profile drives none of the attributes, or gives one of them several values.
    pub fn scales_from(
        &self,
        profile: &Profile,
        latency_ms: f64,
        settings: &Values,
    ) -> Result<Values, HelpRangeError> {
        let wiring = Wiring::new(&self.attributes, profile)?;
        if wiring.is_empty() {
            return Err(HelpRangeError::nothing_matches(self));
        }
        // The runtime itself works the values out, as it will in the shipped game.
        let mut player = self.player_with(profile, settings);
        player.set_override(Some(latency_ms));
        player.settle();
        let group_values: Vec<f64> = player.group_factors().collect();
        Ok(wiring.scales(&group_values))
    }

    /// Returns a compensator for `profile` in a round with these settings.
    ///
    /// Unlike one from [`Compensator::new`], it knows the variables that a blend depends on.
    #[must_use]
    pub fn player_with(&self, profile: &Profile, settings: &Values) -> Compensator {
        let mut player = Compensator::new(profile.clone());
        self.set_variables(&mut player, settings);
        player
    }

    /// Sets each of the game's [`variables`](Self::variables) on `player`. Call it when the
    /// settings change, so that blends follow them and the latency estimate is kept.
    pub fn set_variables(&self, player: &mut Compensator, settings: &Values) {
        for (name, value) in self.variables(settings) {
            player.set_variable(&name, value);
        }
    }

    /// Returns the `scales` of a trial without any help.
    #[must_use]
    pub fn neutral_scales(&self) -> Values {
        self.attributes.iter().map(|each| (each.name.clone(), each.neutral)).collect()
    }

    /// Clamps each of `scales` to the range that the game has declared for its attribute.
    pub fn keep_within_limits(&self, scales: &mut Values) {
        for attribute in &self.attributes {
            if let Some(value) = scales.get_mut(&attribute.name) {
                *value = value.max(attribute.min).min(attribute.max);
            }
        }
    }

    /// Returns true if `profile` scales any of the game's attributes.
    #[must_use]
    pub fn is_driven_by(&self, profile: &Profile) -> bool {
        self.attributes.iter().any(|each| profile.attribute(&each.name).is_some())
    }

    /// Returns a compensator that gives exactly the help that `trial` asks for, so that a game can
    /// read its values in a trial just as it does in ordinary play.
    ///
    /// # Errors
    ///
    /// Fails if the trial names an unknown attribute, or asks for a factor that no profile can give.
    pub fn compensator(&self, trial: &Trial) -> Result<Compensator, TrialError> {
        let mut player = Compensator::new(self.fixed_profile(&trial.scales)?);
        // A trial may ask for help without latency, but a curve applies only above zero.
        player.set_override(Some(trial.latency_ms.max(f64::MIN_POSITIVE)));
        player.settle();
        Ok(player)
    }

    /// Returns a profile that gives these `scales` at every latency.
    fn fixed_profile(&self, scales: &Values) -> Result<Profile, TrialError> {
        let mut spec = ProfileSpec::default();
        for (name, &value) in scales {
            let attribute = self.attribute(name)?;
            if value != attribute.neutral {
                let flat = Curve::Steps(vec![[0.0, attribute.to_profile(value)]]);
                spec.groups.push(GroupSpec {
                    mode: attribute.mode(),
                    targets: attribute.targets.clone(),
                    ..GroupSpec::new(name, flat)
                });
            }
        }
        Ok(Profile::new(spec)?)
    }

    /// Checks that `trial` asks only for what this greeting declares.
    ///
    /// # Errors
    ///
    /// Fails if the trial has an unknown attribute or setting, a number outside its range, or an
    /// optional part that the game does not support.
    pub fn check_trial(&self, trial: &Trial) -> Result<(), TrialError> {
        check_range("the latency in ms", trial.latency_ms, 0.0, MAX_LATENCY_MS)?;
        for (name, &value) in &trial.scales {
            self.check_scale(name, value)?;
        }
        for (name, &value) in &trial.settings {
            self.check_setting(name, value)?;
        }
        if let Some(jitter) = &trial.jitter {
            check_supported("jitter", self.supports.jitter)?;
            check_range("the jitter in ms", jitter.sd_ms, 0.0, MAX_LATENCY_MS)?;
        }
        if let Some(adaptation) = trial.adaptation {
            check_supported("adaptation", self.supports.adaptation)?;
            check_range("adaptation", adaptation, 0.0, 1.0)?;
        }
        Ok(())
    }

    fn check_scale(&self, name: &str, value: f64) -> Result<(), TrialError> {
        let attribute = self.attribute(name)?;
        check_range(name, value, attribute.min, attribute.max)
    }

    fn check_setting(&self, name: &str, value: f64) -> Result<(), TrialError> {
        let takes_any_setting = self.supports.settings && self.settings.is_empty();
        match self.settings.iter().find(|setting| setting.name == name) {
            Some(setting) => check_range(name, value, setting.min, setting.max),
            None if takes_any_setting => Ok(()),
            None => {
                let names = self.settings.iter().map(|setting| setting.name.as_str());
                Err(UnknownName::new("setting", name, names).into())
            }
        }
    }
}

fn check_range(name: &str, value: f64, min: f64, max: f64) -> Result<(), TrialError> {
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(TrialError::OutOfRange { name: name.to_owned(), value, min, max })
    }
}

fn check_supported(part: &'static str, is_supported: bool) -> Result<(), TrialError> {
    if is_supported { Ok(()) } else { Err(TrialError::Unsupported(part)) }
}
