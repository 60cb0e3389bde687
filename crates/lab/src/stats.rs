//! Means, ratios and their intervals.

use serde::Serialize;

/// Standard errors to each side of a 95% interval.
pub(crate) const Z_95: f64 = 1.96;

/// A figure and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    pub(crate) fn exact(value: f64) -> Self {
        Self::around(value, 0.0)
    }

    /// With this margin to either side.
    pub fn around(value: f64, margin: f64) -> Self {
        Self { value, low: value - margin, high: value + margin }
    }

    /// The same estimate through a function that only rises or only falls.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let (a, b) = (function(self.low), function(self.high));
        Self { value: function(self.value), low: a.min(b), high: a.max(b) }
    }

    /// Half the interval's width.
    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

pub(crate) fn average(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f64::max(count, 1.0)
}

/// A running mean and variance, by Welford's method.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Tally {
    pub(crate) fn add(&mut self, value: f64) {
        let step = value - self.mean;
        self.count += 1.0;
        self.mean += step / self.count;
        self.squares += step * (value - self.mean);
    }

    pub(crate) fn value(&self) -> f64 {
        self.mean
    }

    /// Fewer than two values say nothing of the mean's error.
    pub(crate) fn mean(&self) -> Estimate {
        let freedom = self.count - 1.0;
        let margin =
            lagfair_stats::margin((self.squares / freedom / self.count).sqrt(), freedom, 0.95);
        Estimate::around(self.mean, margin)
    }
}

/// The mean of independent values.
pub(crate) fn mean(values: &[f64]) -> Estimate {
    let mut tally = Tally::default();
    values.iter().for_each(|&value| tally.add(value));
    tally.mean()
}

/// The ratio of two means over the same people, by the delta method.
pub(crate) fn ratio_of_means(above: &[f64], below: &[f64]) -> Estimate {
    let denominator = average(below.iter().copied());
    let ratio = average(above.iter().copied()) / denominator;
    let residuals: Vec<f64> =
        above.iter().zip(below).map(|(a, b)| (a - ratio * b) / denominator).collect();
    Estimate::around(ratio, mean(&residuals).margin())
}

/// Running means, variances and the covariance of a score and the same player's local score.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PairedTally {
    pub(crate) score: Tally,
    pub(crate) local: Tally,
    products: f64,
}

impl PairedTally {
    pub(crate) fn add(&mut self, score: f64, local: f64) {
        let score_step = score - self.score.mean;
        self.score.add(score);
        self.local.add(local);
        self.products += score_step * (local - self.local.mean);
    }

    pub(crate) fn count(&self) -> usize {
        self.score.count as usize
    }

    /// Returns the sum of squared deviations of `score - weight * local`.
    pub(crate) fn squares(&self, weight: f64) -> f64 {
        let squares = self.score.squares - 2.0 * weight * self.products
            + weight * weight * self.local.squares;
        squares.max(0.0)
    }

    /// Returns the mean of `score - weight * local`, with `critical` standard errors to each side.
    /// `extra_squares` is added to the squared deviations.
    pub(crate) fn difference(&self, weight: f64, critical: f64, extra_squares: f64) -> Estimate {
        let count = self.score.count;
        let variance = (self.squares(weight) + extra_squares) / (count - 1.0) / count;
        Estimate::around(self.score.mean - weight * self.local.mean, critical * variance.sqrt())
    }

    /// Returns the ratio of the two means, with Fieller's interval at the `critical` value of t.
    /// `extra_squares` is added to the squared deviations of the score.
    ///
    /// Unlike the delta method, Fieller's interval stays valid when the local mean is noisy. If
    /// that mean is not clearly above zero, the interval is unbounded and this returns `None`.
    pub(crate) fn ratio(&self, critical: f64, extra_squares: f64) -> Option<Estimate> {
        let count = self.score.count;
        let value = self.score.mean / self.local.mean;
        // The ends are the roots of a quadratic in the distance from `value`.
        let scale = critical * critical / (count - 1.0) / count / self.local.mean.powi(2);
        let quadratic = 1.0 - scale * self.local.squares;
        let linear = scale * (value * self.local.squares - self.products);
        let constant = scale * (self.squares(value) + extra_squares);
        let root = (linear * linear + quadratic * constant).sqrt();
        let is_bounded = self.local.mean > 0.0 && quadratic > 0.0 && root.is_finite();
        is_bounded.then(|| Estimate {
            value,
            low: value + (linear - root) / quadratic,
            high: value + (linear + root) / quadratic,
        })
    }
}

/// Straight lines between `points`, whose first coordinates rise, and flat beyond them.
pub(crate) fn interpolate(points: &[(f64, f64)], at: f64) -> f64 {
    let next = points.partition_point(|point| point.0 < at);
    match (points[..next].last(), points.get(next)) {
        (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (at - a.0) / (b.0 - a.0),
        (before, after) => before.or(after).map_or(f64::NAN, |point| point.1),
    }
}

/// A smooth curve through the points that never overshoots them (Steffen, 1990).
pub(crate) fn steffen_interpolate(xs: &[f64], ys: &[f64], at: f64) -> f64 {
    let last = xs.len() - 1;
    let (width, secant) =
        (|i: usize| xs[i + 1] - xs[i], |i: usize| (ys[i + 1] - ys[i]) / (xs[i + 1] - xs[i]));
    let slope = |i: usize| {
        let (before, after) = (i.max(1) - 1, i.min(last - 1));
        let (a, b) = (secant(before), secant(after));
        let parabola = (a * width(after) + b * width(before)) / (width(before) + width(after));
        if a * b > 0.0 { parabola.abs().min(2.0 * a.abs().min(b.abs())).copysign(a) } else { 0.0 }
    };
    let i = xs.partition_point(|&x| x <= at).clamp(1, last) - 1;
    let t = (at - xs[i]) / width(i);
    let bend = (1.0 - t) * (slope(i) - secant(i)) - t * (slope(i + 1) - secant(i));
    ys[i] + width(i) * t * (secant(i) + (1.0 - t) * bend)
}

/// The value that `share` of `values` lie below. Reorders them.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = (values.len() as f64 - 1.0) * share;
    let (_, &mut below, rest) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
    let above = rest.iter().copied().reduce(f64::min).unwrap_or(below);
    below + (above - below) * rank.fract()
}

/// Returns each value once, in rising order.
pub(crate) fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

/// Isotonic regression: the nearest sequence that never falls, by pooling adjacent violators.
pub(crate) fn isotonic(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for value in values {
        let (mut level, mut size) = (value, 1);
        while let Some((before, count)) = pools.pop_if(|(before, _)| *before > level) {
            level = (level * size as f64 + before * count as f64) / (size + count) as f64;
            size += count;
        }
        pools.push((level, size));
    }
    pools.into_iter().flat_map(|(level, size)| std::iter::repeat_n(level, size)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_has_students_interval() {
        // The standard error is 1/sqrt(3), and t(0.975, 2) is 4.302653.
        let estimate = mean(&[1.0, 2.0, 3.0]);
        assert!((estimate.margin() - 4.302653 / 3.0_f64.sqrt()).abs() < 1e-5);
        assert_eq!((estimate.value, mean(&[1.0]).high), (2.0, f64::INFINITY));
    }

    #[test]
    fn pairing_cancels_the_differences_between_people() {
        let ratio = ratio_of_means(&[1.0, 10.0, 100.0], &[2.0, 20.0, 200.0]);
        assert_eq!(ratio, Estimate::exact(0.5));
    }

    #[test]
    fn the_ends_of_fiellers_interval_are_where_a_t_test_just_rejects() {
        let mut tally = PairedTally::default();
        for (score, local) in [(9.0, 10.0), (14.0, 12.0), (7.0, 9.0), (12.0, 15.0), (8.0, 8.0)] {
            tally.add(score, local);
        }
        let ratio = tally.ratio(2.5, 1.0).unwrap();
        assert!(tally.difference(ratio.low, 2.5, 1.0).low.abs() < 1e-9);
        assert!(tally.difference(ratio.high, 2.5, 1.0).high.abs() < 1e-9);
        assert_eq!(tally.ratio(50.0, 0.0), None);
    }

    #[test]
    fn a_dip_is_pooled_with_its_neighbours() {
        assert_eq!(isotonic([1.0, 4.0, 3.0, 2.0, 5.0]), [1.0, 3.0, 3.0, 3.0, 5.0]);
    }

    #[test]
    fn a_smooth_curve_meets_its_points_and_never_turns_back() {
        let (xs, ys) = ([0.0, 1.0, 2.0, 4.0], [1.0, 1.0, 5.0, 5.5]);
        assert_eq!(xs.map(|x| steffen_interpolate(&xs, &ys, x)), ys);
        assert!(
            (0..=400)
                .map(|step| steffen_interpolate(&xs, &ys, f64::from(step) / 100.0))
                .is_sorted()
        );
    }

    #[test]
    fn quantiles_lie_between_ranks() {
        assert_eq!(quantile(&mut [4.0, 1.0, 3.0, 2.0], 0.5), 2.5);
        assert_eq!(quantile(&mut [4.0, 1.0], 1.0), 4.0);
    }
}
