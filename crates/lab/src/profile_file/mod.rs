//! The one place where a profile's text is changed, for the calibrator and the editor alike.

mod comments;
mod lists;
mod patch;

use lagfair::spec::{Axes, Curve, GroupSpec, ProfileSpec, VERSION};
use lagfair::{Profile, ProfileError};

/// The text of a profile together with what that text says.
///
/// The profile always comes from parsing the text, so what is checked is what is saved. A change
/// keeps the author's comments and layout.
#[derive(Debug, Clone)]
pub struct ProfileFile {
    text: String,
    profile: Profile,
}

/// The reason why a profile's text could not be changed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ProfileFileError {
    /// The change would make the profile invalid.
    #[error("{}", .0.message)]
    Invalid(#[from] ProfileError),
    /// The file uses a TOML layout in which the change cannot be made.
    #[error("this change cannot be written in the file's layout; make it in a text editor")]
    Layout,
    /// A single curve would replace all the stops of this group's blend.
    #[error("the group `{0}` is a blend, and this curve would replace all of its stops")]
    WouldReplaceBlend(String),
    /// One of the two groups holds factors and the other holds offsets.
    #[error("the group `{0}` has another `mode` than its calibrated curve")]
    OtherMode(String),
}

impl Default for ProfileFile {
    /// Returns a profile without groups.
    fn default() -> Self {
        Self { text: format!("version = {VERSION}\n"), profile: Profile::default() }
    }
}

impl ProfileFile {
    /// Reads the text of a profile.
    ///
    /// # Errors
    ///
    /// Fails if the text is not a valid profile.
    pub fn parse(text: String) -> Result<Self, ProfileError> {
        let profile = Profile::from_toml(&text)?;
        Ok(Self { text, profile })
    }

    /// Returns the text to save.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns what a game gets when it loads the text.
    #[must_use]
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Returns this file with as few changes as make it say `spec`.
    ///
    /// # Errors
    ///
    /// Fails if `spec` is invalid, or cannot be written in this file's layout.
    pub fn changed_to(&self, spec: ProfileSpec) -> Result<Self, ProfileFileError> {
        let wanted = Profile::new(spec)?;
        let text = patch::patched(&self.text, self.profile.spec(), wanted.spec());
        let changed = text.and_then(|text| Self::parse(text).ok());
        changed.filter(|file| file.profile.spec() == wanted.spec()).ok_or(ProfileFileError::Layout)
    }

    /// Returns this file with the curves of `calibrated`.
    ///
    /// Each curve goes to its [`counterpart`], which keeps its name, its targets and any tighter
    /// limit. A calibrated group that has no counterpart is added.
    ///
    /// # Errors
    ///
    /// Fails rather than replace a blend, or put factors in a group of offsets or the reverse.
    pub fn with_curves(&self, calibrated: &[GroupSpec]) -> Result<Self, ProfileFileError> {
        let mut spec = self.profile.spec().clone();
        let mut taken = Vec::new();
        for new in calibrated {
            let found = counterpart(new, self.profile.groups());
            let Some(index) = found.filter(|index| !taken.contains(index)) else {
                spec.groups.push(new.clone());
                continue;
            };
            taken.push(index);
            let group = &mut spec.groups[index];
            if group.mode != new.mode {
                return Err(ProfileFileError::OtherMode(group.name.clone()));
            }
            let is_blend = |group: &GroupSpec| matches!(group.curve, Curve::Blend { .. });
            if is_blend(group) && !is_blend(new) {
                return Err(ProfileFileError::WouldReplaceBlend(group.name.clone()));
            }
            group.curve = new.curve.clone();
            group.min = group.min.into_iter().chain(new.min).reduce(f64::max);
            group.max = group.max.into_iter().chain(new.max).reduce(f64::min);
        }
        self.changed_to(spec)
    }
}

/// Returns the index of the one of `others` that scales what `group` scales, or else has its name.
#[must_use]
pub fn counterpart(group: &GroupSpec, others: &[GroupSpec]) -> Option<usize> {
    let targets = group.effective_targets();
    let shares_a_target = |other: &GroupSpec| {
        other.effective_targets().iter().any(|theirs| {
            // Two groups may scale different axes of one object.
            let same_axes =
                |axes: Option<Axes>| axes == theirs.axes || axes.is_none() || theirs.axes.is_none();
            targets.iter().any(|own| own.has_subject_of(theirs) && same_axes(own.axes))
        })
    };
    let has_name = |other: &GroupSpec| other.name == group.name;
    let by_both = others.iter().position(|other| has_name(other) && shares_a_target(other));
    by_both
        .or_else(|| others.iter().position(shares_a_target))
        .or_else(|| others.iter().position(has_name))
}
