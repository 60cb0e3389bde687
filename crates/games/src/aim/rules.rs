//! The parts of the aim trainer that a trial can set.

/// The target, the weapon and the length of a round.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rules {
    /// The length of a side of the square target.
    pub(super) target_size_m: f64,
    /// The target's speed along the wall, in m/s.
    pub(super) target_speed: f64,
    /// How long the target travels before it turns back.
    pub(super) reverse_s: f64,
    /// The distance from the player to the wall.
    pub(super) distance_m: f64,
    /// The shortest time between two shots.
    pub(super) fire_interval_s: f64,
    pub(super) round_s: f64,
}

impl Rules {
    /// The paper's rules. The size of the target is Lagfair's own choice.
    pub(super) const DEFAULT: Self = Self {
        target_size_m: 1.0,
        target_speed: 5.0,
        reverse_s: 2.0,
        distance_m: 25.0,
        fire_interval_s: 0.0,
        round_s: 30.0,
    };
}
