//! Tests on ranks, which assume nothing of the scores' distribution.

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

/// With up to this many people the p-value is exact, as in SciPy: without ties or zeros, and with them.
const MOST_EXACT: [usize; 2] = [50, 13];

/// Ranks from 1, with ties sharing their mean, and the sum of t^3 - t over those ties.
/// Values within `noise` of each other are tied: means of the same numbers can differ by rounding.
fn ranks(values: &[f64], noise: f64) -> (Vec<f64>, f64) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below, mut ties) = (vec![0.0; values.len()], 0.0, 0.0);
    for tied in order.chunk_by(|&a, &b| values[b] - values[a] <= noise) {
        let count = tied.len() as f64;
        tied.iter().for_each(|&index| ranks[index] = below + (count + 1.0) / 2.0);
        (below, ties) = (below + count, ties + count.powi(3) - count);
    }
    (ranks, ties)
}

fn noise_in<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().fold(0.0, |most: f64, value| most.max(value.abs())) * 1e-13
}

/// Wilcoxon's signed-rank test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Wilcoxon {
    /// The smaller of the two sums of ranks.
    pub w: f64,
    /// Uncorrected.
    pub p: f64,
    /// From -1, where the first condition was always lower, to 1.
    pub rank_biserial: f64,
}

/// Compares the same people in two conditions. Those with no difference are left out.
pub fn wilcoxon(a: &[f64], b: &[f64]) -> Option<Wilcoxon> {
    let noise = noise_in(a.iter().chain(b));
    let differences: Vec<f64> =
        a.iter().zip(b).map(|(a, b)| a - b).filter(|each| each.abs() > noise).collect();
    let (ranks, ties) =
        ranks(&differences.iter().map(|each| each.abs()).collect::<Vec<_>>(), noise);
    let count = Some(ranks.len() as f64).filter(|&count| count > 0.0)?;
    let total = count * (count + 1.0) / 2.0;
    let above: f64 = ranks
        .iter()
        .zip(&differences)
        .filter(|(_, difference)| **difference > 0.0)
        .map(|(rank, _)| rank)
        .sum();
    let w = above.min(total - above);
    let tail = if a.len() <= MOST_EXACT[usize::from(ties > 0.0 || ranks.len() < a.len())] {
        share_of_signs_up_to(w, &ranks)
    } else {
        Normal::standard()
            .cdf((w - total / 2.0) / (total * (2.0 * count + 1.0) / 12.0 - ties / 48.0).sqrt())
    };
    Some(Wilcoxon { w, p: (2.0 * tail).min(1.0), rank_biserial: 2.0 * above / total - 1.0 })
}

/// The share of all choices of signs whose sum of ranks is at most `w`.
fn share_of_signs_up_to(w: f64, ranks: &[f64]) -> f64 {
    // Twice a rank is whole, even in a tie.
    let mut ways = vec![0.0; (2.0 * w) as usize + 1];
    ways[0] = 1.0;
    for step in ranks.iter().map(|rank| (2.0 * rank) as usize) {
        (step..ways.len()).rev().for_each(|sum| ways[sum] += ways[sum - step]);
    }
    ways.iter().sum::<f64>() / 2_f64.powi(ranks.len() as i32)
}

/// Friedman's test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Friedman {
    /// The statistic, corrected for ties.
    pub chi_square: f64,
    /// Its degrees of freedom.
    pub df: f64,
    /// Uncorrected.
    pub p: f64,
    /// How far people agree on the order of the conditions, from 0 to 1.
    pub kendall_w: f64,
}

/// Compares the same people in several conditions. Each row is one person.
pub fn friedman(people: &[Vec<f64>]) -> Option<Friedman> {
    let (n, k) = (people.len() as f64, people.get(1)?.len() as f64);
    let (mut sums, mut all_ties) = (vec![0.0; k as usize], 0.0);
    for (ranks, ties) in people.iter().map(|scores| ranks(scores, noise_in(scores))) {
        sums.iter_mut().zip(ranks).for_each(|(sum, rank)| *sum += rank - (k + 1.0) / 2.0);
        all_ties += ties;
    }
    let spread = Some(n * (k.powi(3) - k) - all_ties).filter(|&spread| spread > 0.0)?;
    let chi_square = 12.0 * (k - 1.0) * sums.iter().map(|sum| sum * sum).sum::<f64>() / spread;
    let p = ChiSquared::new(k - 1.0).ok()?.sf(chi_square);
    Some(Friedman { chi_square, df: k - 1.0, p, kendall_w: chi_square / (n * (k - 1.0)) })
}
