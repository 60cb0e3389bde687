//! The general statistics behind Lagfair's calibrations and reports: estimates with intervals,
//! descriptive statistics, interpolation and significance tests.
//!
//! Each test takes one value for each person and condition, and returns `None` if the data cannot
//! support it. All tests but that of equivalence are two-sided. A field called `p` is not corrected
//! for multiple comparisons; [`holm`] does that.
//!
//! ```
//! let without = [11.0, 14.0, 9.0, 12.0, 10.0];
//! let with = [15.0, 15.0, 14.0, 14.0, 13.0];
//! let test = lagfair_stats::paired_t(&with, &without).ok_or("too few people")?;
//! assert!(test.p < 0.05 && test.difference == 3.0);
//! # Ok::<(), &str>(())
//! ```

mod anova;
mod curves;
mod equivalence;
mod estimate;
mod means;
mod mixed;
mod ranks;
mod repeats;
mod running;
mod shares;
mod slopes;
mod summary;

pub use anova::{Effect, Person, Sphericity, anova};
pub use curves::{interpolate, isotonic, steffen_interpolate};
pub use equivalence::{Compared, Contrast, Equivalence};
pub use estimate::{Estimate, Z_95};
pub use means::{Correlation, TTest, correlation, holm, margin, paired_t, welch_t};
pub use mixed::{MixedData, MixedModel, MixedRow, MixedTest};
pub use ranks::{Friedman, Wilcoxon, friedman, wilcoxon};
pub use repeats::{NumberedRound, ORDER_NAMES, Repeats, repeated_rounds};
pub use running::{PairedMeans, RunningMean, mean_estimate, ratio_of_means};
pub use shares::{ChiSquare, ExactTest, fisher_exact, mantel_haenszel, mcnemar, wilson};
pub use slopes::{Slope, line_slope, mean_slope};
pub use summary::{average, distinct, mean, quantile, variance};
