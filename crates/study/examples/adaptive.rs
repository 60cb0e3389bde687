//! Measures how many rounds the adaptive mode saves, using simulated participants.
//!
//! Each study has 16 rounds a participant, and goes through `calibrate --log`. Its error is the
//! root mean square of the true parity error at 50, 100 and 150 ms. It compares three designs,
//! which [`Design`] describes.
//!
//! Usage: adaptive [STUDIES] [FIRST_SEED]

use std::error::Error;

use lagfair::trial::{Attribute, HelpChoice, HelpRange, Trial};
use lagfair_lab::{InProcess, LogOptions, calibrate_rounds};
use lagfair_study::{Materials, Study, simulate};
use rayon::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const ROUNDS_PER_PARTICIPANT: usize = 16;
/// The highest latency that a study covers.
const MAX_LATENCY_MS: f64 = 150.0;
/// The latencies at which the true error is measured.
const TRUTH_LATENCIES_MS: [f64; 3] = [50.0, 100.0, MAX_LATENCY_MS];
/// The true scores are means over this many simulated players.
const TRUTH_PLAYERS: u32 = 1000;
/// The true scores are measured at this many steps of help, and interpolated in between.
const TRUTH_STEPS: usize = 40;

/// How a study chooses its conditions.
#[derive(Clone, Copy)]
enum Design {
    /// Four latencies from 0 to 150 ms, each with none, a third, two thirds and all of the help.
    Grid,
    /// A grid whose four rounds at 0 ms are all spent on local play. The plugins' playtests do
    /// nearly the same.
    TunedGrid,
    /// Each round is chosen from the results so far.
    Adaptive,
}

/// One game, with the true effect of latency and help on its score.
struct Case {
    game: lagfair_games::SharedGame,
    attribute: Attribute,
    range: HelpRange,
    /// The true ratio to local play, at each latency and each step of help.
    truth: Vec<Vec<f64>>,
}

fn main() -> Result<()> {
    let number =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse());
    let studies: u64 = number(1, 40)?;
    let first_seed: u64 = number(2, 1000)?;
    println!("game     rounds   grid  tuned grid  adaptive");
    for (name, attribute) in [("aim", "hitbox"), ("rhythm", "window"), ("flappy", "gap")] {
        let case = Case::new(name, attribute)?;
        for participants in [3, 6, 12] {
            let error = |design| {
                let squares = (first_seed..first_seed + studies)
                    .into_par_iter()
                    .map(|seed| case.squared_error(design, participants, seed));
                squares.sum::<Result<f64>>().map(|sum| 100.0 * (sum / studies as f64).sqrt())
            };
            let grid = error(Design::Grid)?;
            let tuned = error(Design::TunedGrid)?;
            let adaptive = error(Design::Adaptive)?;
            println!(
                "{name:8} {:6} {grid:5.1}% {tuned:10.1}% {adaptive:8.1}%",
                participants * ROUNDS_PER_PARTICIPANT
            );
        }
    }
    Ok(())
}

impl Case {
    /// Measures the true scores of a reference game, with help through one attribute.
    fn new(name: &str, attribute: &str) -> Result<Self> {
        let game = lagfair_games::by_name(name)?;
        let attribute = game.greeting().attribute(attribute)?.clone();
        let choice = HelpChoice { attributes: vec![attribute.name.clone()], ..Default::default() };
        let range = HelpRange::new(game.greeting(), &Default::default(), &choice)?;
        let total_score = |latency_ms, share| {
            let scales = range.scales_at(share);
            let trial = |player| Trial {
                player,
                seed: player,
                latency_ms,
                scales: scales.clone(),
                ..Trial::default()
            };
            (0..TRUTH_PLAYERS)
                .into_par_iter()
                .map(|player| Ok(game.play(&trial(player))?.score))
                .sum::<Result<f64>>()
        };
        let local = total_score(0.0, 0.0)?;
        let mut truth = Vec::new();
        for latency_ms in TRUTH_LATENCIES_MS {
            let mut ratios = Vec::new();
            for step in 0..=TRUTH_STEPS {
                let share = step as f64 / TRUTH_STEPS as f64;
                ratios.push(total_score(latency_ms, share)? / local);
            }
            truth.push(ratios);
        }
        Ok(Self { game, attribute, range, truth })
    }

    /// Returns the part of a study's file that sets its conditions.
    fn design(&self, design: Design) -> String {
        let name = &self.attribute.name;
        let levels = [0.0, 1.0, 2.0, 3.0].map(|thirds| self.range.scales_at(thirds / 3.0)[name]);
        let grid = |latencies| {
            format!(
                "[[factor]]\nname = 'latency_ms'\nlevels = [{latencies}]\n\
                 [[factor]]\nname = '{name}'\nlevels = {levels:?}"
            )
        };
        match design {
            Design::Grid => grid("0, 50, 100, 150"),
            Design::TunedGrid => {
                grid("50, 100, 150") + "\n[[extra]]\nname = 'local'\nlatency_ms = 0\nrounds = 4"
            }
            Design::Adaptive => format!(
                "[adaptive]\nrounds = {ROUNDS_PER_PARTICIPANT}\n\
                 max_latency_ms = {MAX_LATENCY_MS}\nattributes = ['{name}']"
            ),
        }
    }

    /// Simulates one study, calibrates from it, and returns the mean squared parity error of the
    /// result.
    fn squared_error(&self, design: Design, participants: usize, seed: u64) -> Result<f64> {
        let greeting = self.game.greeting().clone();
        let text = format!(
            "version = 1\ntitle = ''\nconsent = 'c'\ngame = '{}'\nseed = {seed}\n{}",
            greeting.game,
            self.design(design)
        );
        let study = Study::new(text, Materials::new(greeting))?;
        let log = simulate(&study, &mut InProcess(&*self.game), participants, &|| {})?
            .snapshot()?
            .round_log("study")?;
        // A study that gives no curve leaves the game without help.
        let profile = calibrate_rounds(log, &LogOptions::default())
            .map(|calibration| calibration.profile().clone())
            .unwrap_or_default();
        let mut sum = 0.0;
        for (ratios, latency_ms) in self.truth.iter().zip(TRUTH_LATENCIES_MS) {
            let group = profile.groups().first();
            let factor = group.map_or(1.0, |group| group.value_at(latency_ms, &|_| None));
            sum += (self.interpolate(ratios, factor) - 1.0).powi(2);
        }
        Ok(sum / TRUTH_LATENCIES_MS.len() as f64)
    }

    /// Returns the true ratio to local play at a factor, from the ratios at each step of help.
    fn interpolate(&self, ratios: &[f64], factor: f64) -> f64 {
        // The steps are evenly spaced in the logarithm of the factor.
        let step = TRUTH_STEPS as f64 * factor.ln() / self.attribute.max.ln();
        let step = step.clamp(0.0, TRUTH_STEPS as f64 - 1e-9);
        let below = ratios[step as usize];
        let above = ratios[step as usize + 1];
        below + (above - below) * step.fract()
    }
}
