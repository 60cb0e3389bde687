//! How close a shipped game's own rounds bring its curve, release after release.

use lagfair::Profile;
use lagfair::trial::{Game, HelpRange};
use lagfair_lab::{LogOptions, LoggedScale, ProfileFile, RoundLog, RoundRecord, calibrate_rounds};
use lagfair_stats::quantile;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use crate::games::{GROUP, Kind, Scenario, normal, size_under};

const PLAYERS: usize = 3000;
const ROUNDS_EACH: usize = 8;
const RELEASES: usize = 3;
/// The share of players who never stream.
const LOCAL_SHARE: f64 = 0.4;
/// The default of a profile's `[field]` table.
const VARIATION: f64 = 0.25;

/// How the players who stream differ from the rest.
#[derive(Clone, Copy)]
struct Audience {
    /// How much less skilled those who stream are, in standard deviations.
    handicap: f64,
    /// The share of them who also play locally.
    share_both: f64,
}

/// Prints a row for each kind of game and audience. Each seed is one simulated game.
pub fn run(seeds: std::ops::Range<u64>) {
    println!(
        "The worst parity error up to 150 ms: median over games (and 90th percentile), as \
         shipped and after each release"
    );
    let equally_skilled = Audience { handicap: 0.0, share_both: 0.0 };
    for kind in [Kind::Hits, Kind::Time, Kind::Survival] {
        for help_multiple in [0.5, 2.0] {
            let name = format!("{kind:?}, from {help_multiple} times the help");
            print_row(&name, kind, help_multiple, equally_skilled, seeds.clone());
        }
    }
    for (share_both, name) in [
        (0.2, "Hits, weaker streamers, a fifth of whom also play locally"),
        (0.0, "Hits, weaker streamers, none of whom play locally"),
    ] {
        let audience = Audience { handicap: 1.0, share_both };
        print_row(name, Kind::Hits, 0.5, audience, seeds.clone());
    }
}

/// Prints the median and the 90th percentile of the worst error, for each release.
fn print_row(
    name: &str,
    kind: Kind,
    help_multiple: f64,
    audience: Audience,
    seeds: std::ops::Range<u64>,
) {
    let runs: Vec<_> = seeds
        .into_par_iter()
        .map(|seed| simulate_releases(kind, help_multiple, audience, seed))
        .collect();
    print!("{name:60}");
    for release in 0..=RELEASES {
        let mut errors: Vec<f64> =
            runs.iter().map(|run| 100.0 * run[release].worst_error).collect();
        print!("{:6.1}% ({:5.1}%)", quantile(&mut errors, 0.5), quantile(&mut errors, 0.9));
    }
    println!(
        "  first log could not tell: {} of {}",
        runs.iter().filter(|run| run[1].is_unchanged).count(),
        runs.len()
    );
}

/// The profile that one release shipped with.
struct Release {
    /// The largest true parity error up to 150 ms.
    worst_error: f64,
    /// Whether the last release's log said too little to change the curve.
    is_unchanged: bool,
}

/// Ships `help_multiple` times the right help, and then recalibrates from each release's log.
fn simulate_releases(
    kind: Kind,
    help_multiple: f64,
    audience: Audience,
    seed: u64,
) -> Vec<Release> {
    let mut rng = Pcg64Mcg::seed_from_u64(seed);
    let scenario = Scenario::of_people(kind, &mut rng);
    let worst = |profile: &Profile| {
        (1..=15)
            .map(|step| scenario.error(profile, f64::from(step) * 10.0).abs())
            .fold(0.0, f64::max)
    };
    let mut file = straight_profile(1.0 + help_multiple * (right_size(&scenario) - 1.0));
    let mut releases = vec![Release { worst_error: worst(file.profile()), is_unchanged: false }];
    for _ in 0..RELEASES {
        let log = play_release(&scenario, file.profile(), audience, &mut rng);
        let options = LogOptions { profile: file, ..Default::default() };
        let result = calibrate_rounds(log, &options).expect("the log has local play and help");
        let worst_error = worst(result.profile());
        releases.push(Release { worst_error, is_unchanged: result.unchanged });
        file = ProfileFile::parse(result.profile_text()).expect("a saved profile loads");
    }
    releases
}

/// Returns a profile that rises in a straight line, through this size at 150 ms.
fn straight_profile(size: f64) -> ProfileFile {
    let text = format!(
        "version = 1\n[[group]]\nname = '{GROUP}'\nmax = 12\ncurve.points = [[300, {}]]",
        2.0 * size - 1.0
    );
    ProfileFile::parse(text).expect("the profile is valid")
}

/// Returns the size that restores the score at 150 ms, searching in steps of 0.02.
fn right_size(scenario: &Scenario) -> f64 {
    let miss = |size: &f64| scenario.error(straight_profile(*size).profile(), 150.0).abs();
    let sizes = (100..600).step_by(2).map(|hundredths| f64::from(hundredths) / 100.0);
    sizes
        .map(|size| (miss(&size), size))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(1.0, |best| best.1)
}

/// Returns the log that one release's players produce.
fn play_release(
    scenario: &Scenario,
    profile: &Profile,
    audience: Audience,
    rng: &mut Pcg64Mcg,
) -> RoundLog {
    let scale =
        LoggedScale { name: GROUP.to_owned(), declared: HelpRange::attributes_of(profile).pop() };
    let mut log = RoundLog::new("field", scenario.greeting().score.clone(), vec![scale]);
    for player in 0..PLAYERS {
        log.players.push(player.to_string());
        let streams = !rng.random_bool(LOCAL_SHARE);
        let does_both = rng.random_bool(audience.share_both);
        let skill = normal(rng) - audience.handicap * f64::from(streams);
        // The median streaming player has 60 ms, and their own latency varies a little.
        let usual_ms = 60.0 * (0.55 * normal(rng)).exp();
        for round in 0..ROUNDS_EACH {
            let is_streamed = streams && !(does_both && rng.random_bool(0.5));
            let latency_ms = f64::from(is_streamed) * usual_ms * (0.08 * normal(rng)).exp();
            // The game gives less, the usual or more help, by looking it up at another latency.
            let help_ms = latency_ms * (1.0 + VARIATION * f64::from(rng.random_range(-1..=1)));
            let size = size_under(profile, help_ms);
            let score = scenario.play_round(skill, round, latency_ms, size, rng).score;
            let order = Some(round as f64);
            log.add(&RoundRecord {
                player,
                order,
                latency_ms,
                scales: vec![size],
                score,
                ..Default::default()
            });
        }
    }
    log
}
