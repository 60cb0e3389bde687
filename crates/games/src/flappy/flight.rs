//! The bird's path as a formula of time, so that a flap can come at any instant between frames.
//!
//! A y coordinate is that of the bird's top edge, in pixels down from the top of the screen.

/// The original game runs at 30 frames a second.
const FRAME_S: f64 = 1.0 / 30.0;
/// The original bird's speed grows by 1 px a frame in each frame. This is that in px/s².
pub(super) const GRAVITY: f64 = 900.0;
/// A flap sends the original bird up at 9 px a frame. This is that in px/s.
pub(super) const FLAP_SPEED: f64 = 270.0;
/// The original bird falls no faster than 10 px a frame. This is that in px/s.
const MAX_FALL_SPEED: f64 = 300.0;

/// How the bird moves after a flap: along a parabola, and then down at its top speed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Physics {
    gravity: f64,
    /// The bird's upward speed at the instant of a flap.
    launch_speed: f64,
    time_to_apex_s: f64,
    time_to_max_fall_s: f64,
}

impl Physics {
    pub(super) fn new(gravity: f64, launch_speed: f64) -> Self {
        Self {
            gravity,
            launch_speed,
            time_to_apex_s: launch_speed / gravity,
            time_to_max_fall_s: (launch_speed + MAX_FALL_SPEED) / gravity,
        }
    }

    /// Creates the physics of a bird that rises at `flap_speed` for the first frame after a flap.
    pub(super) fn from_flap_speed(gravity: f64, flap_speed: f64) -> Self {
        // Half a frame of gravity makes the parabola pass through the original's frames.
        Self::new(gravity, flap_speed + gravity * FRAME_S / 2.0)
    }

    /// Returns the physics of the original game, with no help.
    pub(super) fn original() -> Self {
        Self::from_flap_speed(GRAVITY, FLAP_SPEED)
    }

    pub(super) fn gravity(&self) -> f64 {
        self.gravity
    }

    pub(super) fn launch_speed(&self) -> f64 {
        self.launch_speed
    }

    /// Returns how far the bird is below the place of a flap, `elapsed_s` after it.
    #[inline]
    pub(super) fn drop_after(&self, elapsed_s: f64) -> f64 {
        let parabola_s = elapsed_s.min(self.time_to_max_fall_s);
        let parabola_drop = (self.gravity * parabola_s / 2.0 - self.launch_speed) * parabola_s;
        parabola_drop + MAX_FALL_SPEED * (elapsed_s - parabola_s)
    }

    /// Returns how high one flap lifts the bird.
    pub(super) fn rise(&self) -> f64 {
        self.launch_speed * self.time_to_apex_s / 2.0
    }

    /// Returns how long after a flap the falling bird is `drop` below the place of that flap.
    ///
    /// If the bird never gets that high, this is the time of its highest point.
    #[inline]
    pub(super) fn time_to_drop(&self, drop: f64) -> f64 {
        let parabola_drop = drop.min(self.drop_after(self.time_to_max_fall_s));
        let below_apex = (parabola_drop + self.rise()).max(0.0);
        let accelerating_s = (2.0 * below_apex / self.gravity).sqrt();
        self.time_to_apex_s + accelerating_s + (drop - parabola_drop) / MAX_FALL_SPEED
    }
}

/// The bird's path after one flap.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Trajectory {
    pub(super) start_s: f64,
    pub(super) start_y: f64,
}

impl Trajectory {
    #[inline]
    pub(super) fn y(&self, physics: &Physics, time_s: f64) -> f64 {
        self.start_y + physics.drop_after(time_s - self.start_s)
    }

    /// Returns the path that follows this one, if the bird flaps at `time_s`.
    #[inline]
    pub(super) fn after_flap(&self, physics: &Physics, time_s: f64) -> Self {
        Self { start_s: time_s, start_y: self.y(physics, time_s) }
    }

    /// Returns the y coordinate of the highest point between two times.
    #[inline]
    pub(super) fn highest_y(&self, physics: &Physics, from_s: f64, to_s: f64) -> f64 {
        let apex_s = self.start_s + physics.time_to_apex_s;
        self.y(physics, apex_s.max(from_s).min(to_s))
    }

    /// Returns the y coordinate of the lowest point between two times.
    #[inline]
    pub(super) fn lowest_y(&self, physics: &Physics, from_s: f64, to_s: f64) -> f64 {
        self.y(physics, from_s).max(self.y(physics, to_s))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flap_passes_through_the_original_games_frames() {
        let physics = Physics::original();
        let mut y = 0.0;
        let mut speed = -9.0;
        for frame in 1..=19 {
            y += speed;
            speed += 1.0;
            let drop = physics.drop_after(f64::from(frame) * FRAME_S);
            assert!((drop - y).abs() < 1e-9, "frame {frame}");
        }
        let fall_in_a_late_frame = physics.drop_after(2.0) - physics.drop_after(2.0 - FRAME_S);
        assert!((fall_in_a_late_frame - 10.0).abs() < 1e-9);
        for drop in [-30.0, 0.0, 200.0] {
            assert!((physics.drop_after(physics.time_to_drop(drop)) - drop).abs() < 1e-9);
        }
    }
}
