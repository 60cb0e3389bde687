//! Calibrates awkward games whose true scores are known, and counts how often the verdict is wrong.
//!
//! Usage: `cargo bench -p lagfair-lab --bench honesty -- [FIRST_SEED] [SEEDS] [PART_OF_A_NAME]`

mod games;

use std::process::ExitCode;

use games::AwkwardGame;
use lagfair::trial::Game;
use lagfair_lab::{InProcess, Options, Result, STRETCH_TOLERANCE, TOLERANCE, Verdict, calibrate};
use rayon::prelude::*;

/// At least this share of each game's 95% intervals must hold the true score.
const MIN_COVERAGE: f64 = 0.92;
/// This budget and this check leave even the noisiest of the games a chance to pass.
const LARGE_BUDGET: usize = 100_000;
const LARGE_CHECK: usize = 600_000;

/// What one or more calibrations claimed, against the truth.
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    runs: usize,
    passes: usize,
    failures: usize,
    /// Passes although the true error is above 5% somewhere in the claimed range.
    false_passes: usize,
    /// Failures although the true error is within 3% everywhere in the claimed range.
    false_failures: usize,
    /// The number of intervals that were given.
    intervals: usize,
    /// The number of intervals that held the true score.
    covering: usize,
    trials: usize,
    /// The largest true error of any profile that passed.
    worst_passed: f64,
}

impl Tally {
    /// Combines two tallies.
    fn plus(self, other: Self) -> Self {
        Self {
            runs: self.runs + other.runs,
            passes: self.passes + other.passes,
            failures: self.failures + other.failures,
            false_passes: self.false_passes + other.false_passes,
            false_failures: self.false_failures + other.false_failures,
            intervals: self.intervals + other.intervals,
            covering: self.covering + other.covering,
            trials: self.trials + other.trials,
            worst_passed: self.worst_passed.max(other.worst_passed),
        }
    }

    /// Returns the share of the intervals that held the true score.
    fn coverage(&self) -> f64 {
        self.covering as f64 / self.intervals as f64
    }

    /// Prints the tally as a row of a Markdown table.
    fn print(&self, name: &str) {
        println!(
            "| {name} | {} | {} | {} | {} | {} | {:.1}% | {:.1}% | {} |",
            self.passes,
            self.runs - self.passes - self.failures,
            self.failures,
            self.false_passes,
            self.false_failures,
            100.0 * self.worst_passed,
            100.0 * self.coverage(),
            self.trials / self.runs
        );
    }
}

/// Calibrates a game once, and compares what the result claims with the truth.
fn judge(game: &AwkwardGame, options: &Options) -> Result<Tally> {
    let calibration = calibrate(&mut InProcess(game), options, &|| {})?;
    let profile =
        lagfair::Profile::from_toml(&calibration.profile_text()).expect("the saved profile opens");
    let check = calibration.check.as_ref().expect("every run has a check");
    let error = game.worst_error(&profile, check.up_to_ms);
    let has_passed = check.verdict == Verdict::Pass;
    let has_failed = check.verdict == Verdict::Fail;
    let rows = &calibration.rows[1..];
    let covers = |row: &&lagfair_lab::Row| {
        let interval = row.intervals.compensated;
        (interval.low - 1e-9..=interval.high + 1e-9).contains(&game.truth(&profile, row.latency_ms))
    };
    Ok(Tally {
        runs: 1,
        passes: has_passed.into(),
        failures: has_failed.into(),
        false_passes: (has_passed && error > STRETCH_TOLERANCE).into(),
        false_failures: (has_failed && error <= TOLERANCE).into(),
        intervals: rows.len(),
        covering: rows.iter().filter(covers).count(),
        trials: calibration.trials,
        worst_passed: if has_passed { error } else { 0.0 },
    })
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|each| each != "--bench").collect();
    let number = |index: usize, default: u64| {
        arguments.get(index).and_then(|text| text.parse().ok()).unwrap_or(default)
    };
    let first_seed = number(0, 2000);
    let seeds = first_seed..first_seed + number(1, 50);
    let part_of_name = arguments.get(2).map_or("", String::as_str);
    let mut games = games::all();
    games.retain(|game| game.greeting().game.contains(part_of_name));

    let option_sets = [
        ("Default options", Options::default()),
        (
            "A large budget and check",
            Options { budget: Some(LARGE_BUDGET), check: Some(LARGE_CHECK), ..Default::default() },
        ),
    ];
    let mut is_honest = true;
    for (title, options) in option_sets {
        println!("\n{title}\n");
        println!(
            "| Game | Passed | Inconclusive | Failed | False passes | False failures | Worst \
             error passed | Coverage | Mean trials |"
        );
        let mut total = Tally::default();
        for game in &games {
            let runs = seeds
                .clone()
                .into_par_iter()
                .map(|seed| judge(game, &Options { seed, ..options.clone() }));
            let tally = runs.try_reduce(Tally::default, |a, b| Ok(a.plus(b)))?;
            tally.print(&game.greeting().game);
            is_honest &= tally.false_passes == 0 && tally.coverage() >= MIN_COVERAGE;
            total = total.plus(tally);
        }
        total.print("All");
    }
    Ok(if is_honest { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
