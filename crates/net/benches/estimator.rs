//! Scores the runtime's estimator beside a moving average and ENet's filter.
//!
//! It runs made-up patterns, and then each trace that is named on the command line:
//! `cargo bench -p lagfair-net --bench estimator -- [TRACE...]`.

use std::collections::VecDeque;
use std::time::Duration;

use lagfair::{Compensator, Profile};
use lagfair_net::{Trace, TraceFormat, TraceSample};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

/// The moving average covers this much time.
const AVERAGED_MS: f64 = 2000.0;
/// ENet moves its figure by an eighth of each sample's difference from it.
const ENET_SMOOTHING: f64 = 8.0;
/// Estimates are not scored until this long after the first sample.
const WARM_UP_MS: f64 = 10_000.0;
/// A trace's true level is the mean of the samples within this time, before and after.
const TRUTH_SPAN_MS: f64 = 5000.0;

/// Gives a made-up latency in ms for a time in ms.
type Pattern = fn(f64, &mut Pcg64Mcg) -> f64;

/// Returns the estimates of Lagfair, of the moving average and of ENet, after each sample.
fn estimates(samples: &[TraceSample]) -> Vec<[f64; 3]> {
    let mut player = Compensator::new(Profile::default());
    let mut window: VecDeque<TraceSample> = VecDeque::new();
    let mut sum = 0.0;
    let mut enet_ms = samples[0].rtt_ms;
    let step = |sample: &TraceSample| {
        let now = Duration::from_secs_f64((sample.time_ms - samples[0].time_ms) / 1000.0);
        player.sample(now, sample.rtt_ms);
        window.push_back(*sample);
        sum += sample.rtt_ms;
        while let Some(old) = window.pop_front_if(|old| old.time_ms <= sample.time_ms - AVERAGED_MS)
        {
            sum -= old.rtt_ms;
        }
        enet_ms += (sample.rtt_ms - enet_ms) / ENET_SMOOTHING;
        [player.latency_ms().unwrap_or(0.0), sum / window.len() as f64, enet_ms]
    };
    samples.iter().map(step).collect()
}

/// Prints each estimator's bias, its mean error, and how far it moves in a second, as percentages
/// of the truth.
fn print_scores(name: &str, samples: &[TraceSample], truth: impl Fn(&TraceSample) -> f64) {
    let rows = estimates(samples);
    let first =
        samples.partition_point(|sample| sample.time_ms < samples[0].time_ms + WARM_UP_MS).max(1);
    let count = (samples.len() - first) as f64;
    let seconds = (samples[samples.len() - 1].time_ms - samples[first].time_ms) / 1000.0;
    let truths: Vec<f64> = samples.iter().map(truth).collect();
    print!("{name:<34}");
    let columns =
        [0, 1, 2].map(|estimator| rows.iter().map(|row| row[estimator]).collect::<Vec<_>>());
    for estimated_ms in columns {
        let total = |term: &dyn Fn(usize) -> f64| {
            (first..samples.len()).map(|index| 100.0 * term(index) / truths[index]).sum::<f64>()
        };
        let bias = total(&|index| estimated_ms[index] - truths[index]) / count;
        let error = total(&|index| (estimated_ms[index] - truths[index]).abs()) / count;
        let movement =
            total(&|index| (estimated_ms[index] - estimated_ms[index - 1]).abs()) / seconds;
        print!(" | {bias:>+5.1} {error:>5.1} {movement:>6.1}");
    }
    println!();
}

fn main() -> Result<(), lagfair_net::Error> {
    println!("Bias, mean error, and movement in a second, in %: Lagfair | the mean of 2 s | ENet");
    let patterns: [(&str, Pattern); 5] = [
        ("normal", |_, rng| (80.0 + 30.0 * rng.sample::<f64, _>(StandardNormal)).max(0.0)),
        ("log-normal", |_, rng| 57.0 * (0.8 * rng.sample::<f64, _>(StandardNormal)).exp()),
        ("150 four times in five", |_, rng| if rng.random_bool(0.8) { 150.0 } else { 30.0 }),
        ("150 one time in five", |_, rng| if rng.random_bool(0.2) { 150.0 } else { 30.0 }),
        ("saw-tooth", |time_ms, _| 40.0 + 360.0 * (time_ms / 1000.0).fract()),
    ];
    for (name, pattern) in patterns {
        for rate in [1.5, 10.0, 1000.0] {
            let mut rng = Pcg64Mcg::seed_from_u64(1);
            let times = (0..(600.0 * rate) as u32).map(|index| f64::from(index) * 1000.0 / rate);
            let samples: Vec<_> = times
                .map(|time_ms| TraceSample { time_ms, rtt_ms: pattern(time_ms, &mut rng) })
                .collect();
            let mean_ms =
                samples.iter().map(|sample| sample.rtt_ms).sum::<f64>() / samples.len() as f64;
            print_scores(&format!("{name}, {rate} a second"), &samples, |_| mean_ms);
        }
    }
    for path in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let path = std::path::Path::new(&path);
        let samples = Trace::open(path, &TraceFormat::default())?.samples;
        let local_mean = |sample: &TraceSample| {
            let edge = |offset_ms: f64| {
                samples.partition_point(|other| other.time_ms < sample.time_ms + offset_ms)
            };
            let near = &samples[edge(-TRUTH_SPAN_MS)..edge(TRUTH_SPAN_MS)];
            near.iter().map(|other| other.rtt_ms).sum::<f64>() / near.len() as f64
        };
        print_scores(&path.file_name().unwrap_or_default().to_string_lossy(), &samples, local_mean);
    }
    Ok(())
}
