//! A game's side of the trial protocol, through a whole calibration: a greeting, and then replies
//! that repeat.
#![no_main]

use lagfair::trial::{Greeting, Outcome, Reply, Trial};
use lagfair_lab::{Error, MIN_BUDGET, Options, Progress, Result, Runner, calibrate};

struct Recording(Greeting, Vec<Outcome>);

impl Runner for Recording {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn play(&mut self, trials: &[Trial], _: Progress) -> Result<Vec<Outcome>> {
        trials.iter().try_for_each(|trial| self.0.check_trial(trial)).map_err(Error::Invalid)?;
        Ok(self.1.iter().cycle().take(trials.len()).cloned().collect())
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let Some(Ok(greeting)) = lines.next().map(serde_json::from_str) else { return };
    let outcome = |line| serde_json::from_str::<Reply>(line).ok()?.into_outcome().ok();
    let mut game = Recording(greeting, lines.filter_map(outcome).collect());
    let options = Options { budget: Some(MIN_BUDGET), check: Some(24), ..Default::default() };
    if !game.1.is_empty() {
        calibrate(&mut game, &options, &|| ()).iter().for_each(lagfair_fuzz::check_calibration);
    }
});
