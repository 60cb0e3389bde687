//! A target as plain data: the entry that picks which values a group changes.

use serde::{Deserialize, Serialize};

/// Something that follows a group's curve. It names an `attribute`, or else an `object`, a `class`
/// or both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TargetSpec {
    /// A name that the game's code asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    /// A pattern for an object's name or, if it has a `/`, its whole path. `*` and `?` stay within
    /// one name; `**` crosses any number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// Picks every object of this class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// Scales children in place of the object: "all", or a list of name patterns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub children: Option<Children>,
    /// Scales the components with these name patterns in place of the object.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<String>,
    /// The numeric property to scale. By default, the object's physical size is scaled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    /// The axes of a vector that are scaled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub axes: Option<Axes>,
    /// The lowest factor or offset for this target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// The highest factor or offset for this target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// How the game itself writes the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes: Option<Writes>,
}

impl TargetSpec {
    /// Returns true if both targets pick the same values, whatever their axes and limits.
    #[must_use]
    pub fn has_subject_of(&self, other: &Self) -> bool {
        self.attribute == other.attribute
            && self.object == other.object
            && self.class == other.class
            && self.children == other.children
            && self.components == other.components
            && self.property == other.property
    }
}

/// Which direct children of an object are scaled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", expecting = "expected \"all\" or a list of names")]
pub enum Children {
    /// Every child.
    All,
    /// The children whose names match any of these patterns.
    #[serde(untagged)]
    Named(Vec<String>),
}

/// A choice of axes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is named after its axes")]
pub enum Axes {
    X,
    Y,
    Z,
    Xy,
    Xz,
    Yz,
    Xyz,
}

impl Axes {
    /// Returns whether each of x, y and z is among the axes.
    pub(crate) fn mask(self) -> [bool; 3] {
        use Axes::*;
        [
            matches!(self, X | Xy | Xz | Xyz),
            matches!(self, Y | Xy | Yz | Xyz),
            matches!(self, Z | Xz | Yz | Xyz),
        ]
    }
}

/// How a game writes a value that is scaled in place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Writes {
    /// The game assigns the value, as in `speed = 9`. What it writes becomes the new base value.
    Absolute,
    /// The game adds to the value, as in `speed += 1`. The base value changes by as much.
    Relative,
    /// The game multiplies the value, as in `speed *= -1.1`. The base value is multiplied likewise.
    Proportional,
    /// The game never writes the value.
    Absent,
}
