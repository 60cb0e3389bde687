//! The curves that turn a latency into a factor or an offset.

use serde::{Deserialize, Deserializer, Serialize};

/// A latency in milliseconds, and the factor or offset there.
pub type Point = [f64; 2];

/// Formulas give their gain for this much latency.
const GAIN_LATENCY_MS: f64 = 100.0;
/// A formula's shape is capped at this, so that multiplying it by 0 gives 0 and never NaN.
const MAX_SHAPE: f64 = 1e100;
/// Finding a point on a Bezier segment halves the interval this many times.
const BISECTION_STEPS: u32 = 48;

/// The factor or offset at each latency. In the formulas, `n` is 1 for factors and 0 for offsets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Curve {
    /// Straight lines join these `[ms, value]` points. The curve is flat after the last one.
    #[serde(deserialize_with = "deserialize_points")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<Point>"))]
    Points(Vec<Point>),
    /// Each `[ms, value]` holds from that latency until the next.
    #[serde(deserialize_with = "deserialize_points")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<Point>"))]
    Steps(Vec<Point>),
    /// A chain of cubic Bezier segments. The list starts with an anchor, and then has two handles and
    /// an anchor for each segment. The curve is flat after the last anchor.
    #[serde(deserialize_with = "deserialize_points")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<Point>"))]
    Bezier(Vec<Point>),
    /// A straight line that starts at `from_ms`: n + gain x (ms - from_ms) / 100.
    Linear {
        /// The change for each 100 ms.
        gain: f64,
        /// The latency at which help starts.
        #[serde(default)]
        from_ms: f64,
    },
    /// A curve that gets ever steeper: n + gain x (2^(ms / doubling_ms) - 1).
    Exponential {
        /// The change at `doubling_ms`.
        gain: f64,
        /// The slope doubles each time latency grows by this much.
        doubling_ms: f64,
    },
    /// A curve that gets ever flatter: n + gain x log2(1 + ms / knee_ms).
    Logarithmic {
        /// The change at `knee_ms`.
        gain: f64,
        /// The latency at which the slope has halved.
        knee_ms: f64,
    },
    /// A power of the latency: n + gain x (ms / 100)^exponent.
    Power {
        /// The change at 100 ms.
        gain: f64,
        /// An exponent above 1 makes the curve get steeper, and one below 1 makes it get flatter.
        exponent: f64,
    },
    /// Blends between curves by a game variable. Until the game sets it, the least help applies.
    Blend {
        /// The variable's name, such as "target_speed".
        variable: String,
        /// A curve for each of several rising values of the variable.
        stops: Vec<BlendStop>,
    },
}

/// The curve that applies at one value of a game variable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct BlendStop {
    /// The variable's value.
    pub at: f64,
    /// The curve that applies at that value.
    pub curve: Curve,
}

/// Reads a list of points, and rejects any that does not have exactly two numbers. The default for
/// an array would silently drop the last number of a mistyped `[60, 1,5]`.
fn deserialize_points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Point>, D::Error> {
    let points = Vec::<CheckedPoint>::deserialize(deserializer)?;
    Ok(points.into_iter().map(|CheckedPoint(point)| point).collect())
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct CheckedPoint(Point);

#[derive(Debug, thiserror::Error)]
#[error("a point is [ms, value], but this has {0} numbers")]
struct WrongPointLength(usize);

impl TryFrom<Vec<f64>> for CheckedPoint {
    type Error = WrongPointLength;

    fn try_from(numbers: Vec<f64>) -> Result<Self, WrongPointLength> {
        let length = numbers.len();
        numbers.try_into().map(Self).map_err(|_| WrongPointLength(length))
    }
}

impl Curve {
    /// Returns the curve's value at a latency of `ms`, before the group's limits.
    ///
    /// `neutral` is the value that gives no help, and `variable` looks up a game variable by name.
    pub(super) fn value_at(
        &self,
        ms: f64,
        neutral: f64,
        variable: &dyn Fn(&str) -> Option<f64>,
    ) -> f64 {
        let formula = |gain: f64, shape: f64| neutral + gain * shape.min(MAX_SHAPE);
        match self {
            Self::Points(points) => {
                let next = points.partition_point(|point| point[0] <= ms);
                let before = points[..next].last().copied().unwrap_or([0.0, neutral]);
                points.get(next).map_or(before[1], |&after| interpolate(before, after, ms))
            }
            Self::Steps(steps) => {
                let reached = steps.partition_point(|step| step[0] <= ms);
                steps[..reached].last().map_or(neutral, |step| step[1])
            }
            Self::Bezier(points) => bezier(points, ms, neutral),
            Self::Linear { gain, from_ms } => {
                formula(*gain, (ms - from_ms).max(0.0) / GAIN_LATENCY_MS)
            }
            Self::Exponential { gain, doubling_ms } => {
                formula(*gain, libm::exp2(ms / doubling_ms) - 1.0)
            }
            Self::Logarithmic { gain, knee_ms } => formula(*gain, libm::log2(1.0 + ms / knee_ms)),
            Self::Power { gain, exponent } => {
                formula(*gain, libm::pow(ms / GAIN_LATENCY_MS, *exponent))
            }
            Self::Blend { variable: name, stops } => {
                let value_of = |stop: &BlendStop| stop.curve.value_at(ms, neutral, variable);
                match variable(name) {
                    Some(at) => blend(stops, at, value_of).unwrap_or(neutral),
                    None => least_help(stops.iter().map(value_of), neutral),
                }
            }
        }
    }

    /// Returns the names of the game variables that this curve depends on.
    #[must_use]
    pub fn variables(&self) -> Vec<&str> {
        let Self::Blend { variable, stops } = self else { return Vec::new() };
        let nested = stops.iter().flat_map(|stop| stop.curve.variables());
        std::iter::once(variable.as_str()).chain(nested).collect()
    }
}

/// Returns the height at `x` of the straight line through two points.
fn interpolate([x0, y0]: Point, [x1, y1]: Point, x: f64) -> f64 {
    y0 + (y1 - y0) * ((x - x0) / (x1 - x0))
}

/// Interpolates between the two stops around `at`, or takes the nearest if `at` is beyond them all.
fn blend(stops: &[BlendStop], at: f64, value_of: impl Fn(&BlendStop) -> f64) -> Option<f64> {
    let next = stops.partition_point(|stop| stop.at <= at);
    match (stops[..next].last(), stops.get(next)) {
        (Some(before), Some(after)) => {
            Some(interpolate([before.at, value_of(before)], [after.at, value_of(after)], at))
        }
        (before, after) => before.or(after).map(value_of),
    }
}

/// Returns the value that is nearest to `neutral`.
fn least_help(values: impl Iterator<Item = f64>, neutral: f64) -> f64 {
    let help = |value: &f64| (value - neutral).abs();
    values.min_by(|a, b| help(a).total_cmp(&help(b))).unwrap_or(neutral)
}

/// Returns the value of a chain of cubic Bezier segments at a latency of `ms`.
fn bezier(points: &[Point], ms: f64, neutral: f64) -> f64 {
    let (Some(&first), Some(last)) = (points.first(), points.last()) else { return neutral };
    if ms < first[0] {
        return interpolate([0.0, neutral], first, ms);
    }
    let Some(segment) = points.windows(4).step_by(3).find(|segment| ms < segment[3][0]) else {
        return last[1];
    };
    let along = |axis: usize, t: f64| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| segment[index][axis]);
        let s = 1.0 - t;
        s * s * s * a + 3.0 * s * t * (s * b + t * c) + t * t * t * d
    };
    // Handles stay between their anchors, so latency rises along the segment, and bisection finds
    // the parameter at which it reaches `ms`.
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..BISECTION_STEPS {
        let middle = (low + high) / 2.0;
        if along(0, middle) <= ms {
            low = middle;
        } else {
            high = middle;
        }
    }
    along(1, low)
}
