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

/// Straight lines between `points`, whose first coordinates rise, and flat beyond them.
pub(crate) fn interpolate(points: &[(f64, f64)], at: f64) -> f64 {
    let next = points.partition_point(|point| point.0 < at);
    match (points[..next].last(), points.get(next)) {
        (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (at - a.0) / (b.0 - a.0),
        (before, after) => before.or(after).map_or(f64::NAN, |point| point.1),
    }
}

/// A smooth curve through the points that never overshoots them (Steffen, 1990).
pub(crate) fn smooth_between(xs: &[f64], ys: &[f64], at: f64) -> f64 {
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

/// The nearest sequence that never falls, by pooling adjacent violators.
pub(crate) fn never_falling(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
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
    fn a_dip_is_pooled_with_its_neighbours() {
        assert_eq!(never_falling([1.0, 4.0, 3.0, 2.0, 5.0]), [1.0, 3.0, 3.0, 3.0, 5.0]);
    }

    #[test]
    fn a_smooth_curve_meets_its_points_and_never_turns_back() {
        let (xs, ys) = ([0.0, 1.0, 2.0, 4.0], [1.0, 1.0, 5.0, 5.5]);
        assert_eq!(xs.map(|x| smooth_between(&xs, &ys, x)), ys);
        assert!(
            (0..=400).map(|step| smooth_between(&xs, &ys, f64::from(step) / 100.0)).is_sorted()
        );
    }

    #[test]
    fn quantiles_lie_between_ranks() {
        assert_eq!(quantile(&mut [4.0, 1.0, 3.0, 2.0], 0.5), 2.5);
        assert_eq!(quantile(&mut [4.0, 1.0], 1.0), 4.0);
    }
}
