//! The rules. Places are in metres on the wall, from the point straight ahead of the player.

use glam::DVec2;
use lagfair::Compensator;
use lagfair_players::Dice;

const HALF_WALL: DVec2 = DVec2::new(75.0, 50.0);
/// Targets appear within about 25 degrees to each side, and 12 up or down.
const SPAWN_AREA_PER_METRE: DVec2 = DVec2::new(0.47, 0.21);

/// The target and the weapon.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rules {
    /// The side of the square target.
    pub target_size_m: f64,
    /// Its speed along the wall, in m/s.
    pub target_speed: f64,
    /// How long it travels before turning back.
    pub reverse_s: f64,
    /// From the player to the wall.
    pub distance_m: f64,
    /// The least time between two shots.
    pub fire_interval_s: f64,
}

/// A shooting range with one target.
#[derive(Debug, Clone)]
pub struct Range {
    rules: Rules,
    crosshair: DVec2,
    target: DVec2,
    velocity: f64,
    reverses_in_s: f64,
    ready_in_s: f64,
    targets_hit: u32,
    dice: Dice,
}

impl Range {
    /// The range whose targets `seed` places.
    pub fn new(rules: Rules, seed: u32) -> Self {
        let mut range = Self {
            rules,
            crosshair: DVec2::ZERO,
            target: DVec2::ZERO,
            velocity: 0.0,
            reverses_in_s: 0.0,
            ready_in_s: 0.0,
            targets_hit: 0,
            dice: Dice::new(seed, 0),
        };
        range.spawn();
        range
    }

    /// Where a shot would land.
    pub fn crosshair(&self) -> [f64; 2] {
        self.crosshair.into()
    }

    /// The target's centre.
    pub fn target(&self) -> [f64; 2] {
        self.target.into()
    }

    /// How many targets have been hit.
    pub fn targets_hit(&self) -> u32 {
        self.targets_hit
    }

    /// Lets `length_s` pass, during which the player moves the crosshair by `travel`.
    #[inline]
    pub fn advance(&mut self, mut length_s: f64, travel: [f64; 2]) {
        self.crosshair = (self.crosshair + DVec2::from(travel)).clamp(-HALF_WALL, HALF_WALL);
        self.ready_in_s -= length_s;
        while length_s >= self.reverses_in_s {
            self.target.x += self.velocity * self.reverses_in_s;
            length_s -= self.reverses_in_s;
            (self.velocity, self.reverses_in_s) = (-self.velocity, self.rules.reverse_s);
        }
        self.target.x += self.velocity * length_s;
        self.reverses_in_s -= length_s;
    }

    /// Fires, and says whether the shot hit; `None` if the weapon is not ready.
    pub fn fire(&mut self, player: &Compensator) -> Option<bool> {
        // Summed ticks can fall a hair short of the interval.
        if self.ready_in_s > 1e-9 {
            return None;
        }
        self.ready_in_s = self.rules.fire_interval_s;
        let hitbox_m = player.scale("hitbox", self.rules.target_size_m);
        let hit = (self.crosshair - self.target).abs().max_element() <= hitbox_m / 2.0;
        if hit {
            self.targets_hit += 1;
            self.spawn();
        }
        Some(hit)
    }

    fn spawn(&mut self) {
        let area = (SPAWN_AREA_PER_METRE * self.rules.distance_m).min(HALF_WALL / 2.0);
        self.target =
            DVec2::new(self.dice.between(-area.x..area.x), self.dice.between(-area.y..area.y));
        self.velocity = self.rules.target_speed.copysign(self.dice.between(-1.0..1.0));
        // The first turn comes at any point of the cycle, as though the target had been moving.
        self.reverses_in_s = self.dice.between(0.0..self.rules.reverse_s);
    }
}
