//! Calibrates each of a game's techniques in turn, on the same players.

use lagfair::trial::{Greeting, Technique};
use serde::Serialize;

use crate::calibrate::{Options, calibrate};
use crate::error::{Error, Result};
use crate::runner::{Progress, Runner};
use crate::{Calibration, PathChoice};

/// What each technique can do for one game.
#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    /// The game.
    pub subject: String,
    /// In the order in which they were asked for.
    pub techniques: Vec<Contender>,
}

/// One technique's result.
#[derive(Debug, Clone, Serialize)]
pub struct Contender {
    /// Its name and attributes.
    #[serde(flatten)]
    pub technique: Technique,
    /// `None` if it clearly made the game harder.
    pub calibration: Option<Calibration>,
}

/// The techniques with these names, or with none named all of them. In a game that declares none,
/// each attribute counts as one.
pub fn techniques_of(greeting: &Greeting, names: &[String]) -> Result<Vec<Technique>> {
    let mut all = greeting.techniques.clone();
    if all.is_empty() {
        all.extend(
            greeting.attributes.iter().map(|each| Technique::new(&each.name, &[&each.name])),
        );
    }
    if names.is_empty() {
        return Ok(all);
    }
    names.iter().map(|name| Ok(crate::path::technique_named(&all, name)?.clone())).collect()
}

/// Calibrates each of `techniques` as `options` say.
pub fn compare(
    runner: &mut dyn Runner,
    techniques: Vec<Technique>,
    options: &Options,
    progress: Progress,
) -> Result<Comparison> {
    let subject = runner.greeting().game.clone();
    let contender = |technique: Technique| {
        let path = PathChoice { attributes: technique.attributes.clone(), ..PathChoice::default() };
        let calibration = match calibrate(runner, &Options { path, ..options.clone() }, progress) {
            Err(Error::Backfired(_)) => None,
            calibrated => Some(calibrated?),
        };
        Ok(Contender { technique, calibration })
    };
    Ok(Comparison {
        subject,
        techniques: techniques.into_iter().map(contender).collect::<Result<_>>()?,
    })
}
