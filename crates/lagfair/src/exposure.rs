use std::time::Duration;

use crate::Compensator;

/// The mean latency and help over a stretch of play, to keep beside its score.
///
/// ```
/// # use std::time::Duration;
/// # use lagfair::{Compensator, Exposure, Profile};
/// # let profile = Profile::from_toml("version = 1\n[[group]]\nname = 'hitbox'\ncurve.points = [[100, 2]]")?;
/// # let mut player = Compensator::new(profile);
/// let mut lap = Exposure::default();
/// for (latency_ms, seconds) in [(0.0, 3), (100.0, 1)] {
///     player.set_override(Some(latency_ms));
///     player.settle();
///     lap.add(&player, Duration::from_secs(seconds)); // A game does this every frame.
/// }
/// assert_eq!(lap.latency_ms(), Some(25.0));
/// assert!(lap.help().eq([("hitbox", 1.25)]));
/// # Ok::<(), lagfair::ProfileError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Exposure {
    latency_ms: Option<Mean>,
    help: Vec<(String, Mean)>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Mean {
    value: f64,
    seconds: f64,
}

impl Mean {
    /// A value that never changes stays exact this way.
    fn add(&mut self, value: f64, seconds: f64) {
        self.seconds += seconds;
        self.value += (value - self.value) * (seconds / self.seconds);
    }
}

impl Exposure {
    /// Counts `elapsed` at the player's present latency and help. It allocates only for a new group.
    pub fn add(&mut self, player: &Compensator, elapsed: Duration) {
        if elapsed.is_zero() {
            return;
        }
        let seconds = elapsed.as_secs_f64();
        if let Some(latency_ms) = player.latency_ms() {
            self.latency_ms.get_or_insert_default().add(latency_ms, seconds);
        }
        for (place, (name, value)) in player.factors().enumerate() {
            let is_it = |(known, _): &(String, Mean)| known == name;
            let unmoved = self.help.get(place).is_some_and(is_it).then_some(place);
            match unmoved.or_else(|| self.help.iter().position(is_it)) {
                Some(known) => self.help[known].1.add(value, seconds),
                None => self.help.push((name.to_owned(), Mean { value, seconds })),
            }
        }
    }

    /// Over the time for which it was known, if it ever was.
    pub fn latency_ms(&self) -> Option<f64> {
        self.latency_ms.map(|mean| mean.value)
    }

    /// Each group's name and mean factor or offset, over the time for which the profile had it.
    pub fn help(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        self.help.iter().map(|(name, mean)| (name.as_str(), mean.value))
    }
}
