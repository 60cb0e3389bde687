//! Bayesian regression of effects within blocks.
//!
//! Where effects multiply, this is quasi-Poisson regression with each block's level profiled out.
//! Its equations match sums of scores, so it estimates a ratio of means whatever the noise's shape.

use nalgebra::{DMatrix, DVector};

use super::basis::ANY_EFFECT;
use super::{Link, Observation};
use crate::stats::{Estimate, Z_95};

/// Practice gains a quarter to a third in a sitting, mostly early on.
const PRACTICE_PRIOR: [f64; 2] = [0.3, 0.1];
/// Keeps a game with no noise at all from making the equations singular.
const LEAST_VARIANCE: f64 = 1e-7;
/// Roughly how many degrees of freedom a smooth fit uses up.
const FITTED_FREEDOM: f64 = 4.0;

/// What is believed about the weights of some features.
#[derive(Debug, Clone)]
pub(super) struct Posterior {
    mean: DVector<f64>,
    covariance: DMatrix<f64>,
}

impl Posterior {
    /// The effect at `features`, which may stop short of the last ones.
    pub(super) fn value(&self, features: &[f64]) -> f64 {
        features.iter().zip(self.mean.iter()).map(|(feature, weight)| feature * weight).sum()
    }

    pub(super) fn estimate(&self, features: &[f64]) -> Estimate {
        let padded =
            DVector::from_fn(self.mean.len(), |row, _| features.get(row).copied().unwrap_or(0.0));
        let variance = padded.dot(&(&self.covariance * &padded));
        Estimate::around(self.value(features), Z_95 * variance.max(0.0).sqrt())
    }
}

/// Iteratively reweighted least squares, one step at a time, so that the caller can change
/// features and weights between steps.
pub(super) struct Regression<'a> {
    observations: &'a [Observation],
    link: Link,
    most_practice: f64,
    /// Each observation's effect after the last step.
    effects: Vec<f64>,
    /// The standard error of a mean over all the weighted observations, after the last step.
    pub(super) pooled_error: f64,
}

/// Sums over the observations, with each block's own level taken out.
struct Sums {
    information: DMatrix<f64>,
    response: DVector<f64>,
    /// The spread of whole blocks' residuals, which shows when players respond differently.
    block_spread: DMatrix<f64>,
    blocks: f64,
    squared_residuals: f64,
    freedom: f64,
    weight: f64,
}

impl<'a> Regression<'a> {
    pub(super) fn new(observations: &'a [Observation], link: Link) -> Self {
        let most_practice =
            observations.iter().map(|observation| observation.practice).fold(0.0, f64::max);
        Self {
            observations,
            link,
            most_practice,
            effects: vec![0.0; observations.len()],
            pooled_error: 1.0,
        }
    }

    /// Takes one step. `features` writes those of the observation at an index; `relevance` scales
    /// each observation's weight; each of `priors` lists the features' standard deviations, and
    /// the result averages over them by how well each explains the data.
    pub(super) fn step(
        &mut self,
        features: &dyn Fn(usize, &mut [f64]),
        relevance: &[f64],
        priors: &[Vec<f64>],
    ) -> Posterior {
        let own = priors[0].len();
        let practice_prior = if self.most_practice > 0.0 { &PRACTICE_PRIOR[..] } else { &[] };
        let (observations, most_practice) = (self.observations, self.most_practice);
        let all_features = |index: usize, row: &mut DVector<f64>| {
            let (row, practice) = row.as_mut_slice().split_at_mut(own);
            features(index, row);
            if let [early, steady] = practice {
                *early = libm::log1p(observations[index].practice) / libm::log1p(most_practice);
                *steady = observations[index].practice / most_practice;
            }
        };
        let mut row = DVector::zeros(own + practice_prior.len());
        let sums = self.sums(&all_features, relevance, row.len());
        let variance =
            (sums.squared_residuals / (sums.freedom - FITTED_FREEDOM).max(0.5)).max(LEAST_VARIANCE);
        // With too few rounds to show the noise, assume that there is plenty.
        let variance =
            if sums.freedom < 2.0 * FITTED_FREEDOM { variance.max(0.1) } else { variance };
        self.pooled_error = (variance / sums.weight.max(1e-9)).sqrt();

        let priors = priors.iter().map(|prior| [prior, practice_prior].concat());
        let mut posterior =
            average_over(priors, &(&sums.information / variance), &(&sums.response / variance));
        if sums.blocks >= 4.0 {
            let expected =
                variance * posterior.covariance.dot(&sums.information) * (1.0 - 1.0 / sums.blocks);
            posterior.covariance *=
                f64::max(1.0, posterior.covariance.dot(&sums.block_spread) / expected);
        }
        for (index, effect) in self.effects.iter_mut().enumerate() {
            all_features(index, &mut row);
            let fitted = posterior.value(row.as_slice());
            // Full steps overshoot where scores differ many times over.
            let damped = fitted
                .clamp(*effect - 1.5, *effect + 1.5)
                .clamp(-2.0 * ANY_EFFECT, 2.0 * ANY_EFFECT);
            *effect = if self.link.multiplies { damped } else { fitted };
        }
        posterior
    }

    fn sums(
        &self,
        features: &dyn Fn(usize, &mut DVector<f64>),
        relevance: &[f64],
        size: usize,
    ) -> Sums {
        let mut sums = Sums {
            information: DMatrix::zeros(size, size),
            response: DVector::zeros(size),
            block_spread: DMatrix::zeros(size, size),
            blocks: 0.0,
            squared_residuals: 0.0,
            freedom: 0.0,
            weight: 0.0,
        };
        let mut start = 0;
        for block in self.observations.chunk_by(|a, b| a.block == b.block) {
            self.add_block(start..start + block.len(), features, relevance, &mut sums);
            start += block.len();
        }
        sums.information.fill_upper_triangle_with_lower_triangle();
        sums.block_spread.fill_upper_triangle_with_lower_triangle();
        sums
    }

    fn add_block(
        &self,
        block: std::ops::Range<usize>,
        features: &dyn Fn(usize, &mut DVector<f64>),
        relevance: &[f64],
        sums: &mut Sums,
    ) {
        let rounds = |index: usize| relevance[index] * self.observations[index].rounds;
        let score = |index: usize| self.observations[index].score / self.link.unit;
        let ratio = |index: usize| self.link.ratio(self.effects[index]);
        let total = |value: &dyn Fn(usize) -> f64| {
            block.clone().map(|index| rounds(index) * value(index)).sum::<f64>()
        };
        let (scored, expected, played) = (total(&score), total(&ratio), total(&|_| 1.0));
        let block_weight = if self.link.multiplies { scored } else { played };
        if block_weight <= 1e-12 {
            return;
        }

        let size = sums.response.len();
        let [mut row, mut centre, mut pull] = [(); 3].map(|()| DVector::zeros(size));
        let mut mean_effect = 0.0;
        for index in block.clone() {
            let (weight, residual) = if self.link.multiplies {
                let mean = ratio(index) * scored / expected;
                (rounds(index) * mean, score(index) / mean - 1.0)
            } else {
                (rounds(index), score(index) - ratio(index) - (scored - expected) / played)
            };
            features(index, &mut row);
            sums.information.syger(weight, &row, &row, 1.0);
            sums.response.axpy(weight * (self.effects[index] + residual), &row, 1.0);
            centre.axpy(weight / block_weight, &row, 1.0);
            pull.axpy(weight * residual, &row, 1.0);
            mean_effect += weight / block_weight * self.effects[index];
            sums.squared_residuals += weight * residual * residual;
            sums.freedom += relevance[index] * (1.0 - weight / block_weight);
        }
        sums.information.syger(-block_weight, &centre, &centre, 1.0);
        sums.response.axpy(-block_weight * mean_effect, &centre, 1.0);
        sums.block_spread.syger(1.0, &pull, &pull, 1.0);
        sums.blocks += 1.0;
        sums.weight += block_weight;
    }
}

/// The mixture of the posteriors under each prior, weighted by its marginal likelihood.
fn average_over(
    priors: impl Iterator<Item = Vec<f64>>,
    information: &DMatrix<f64>,
    response: &DVector<f64>,
) -> Posterior {
    let size = response.len();
    // In units of the prior's standard deviations, the system is always well posed.
    let solve = |prior: Vec<f64>| {
        let spread = DVector::from_vec(prior);
        let scale = &spread * spread.transpose();
        let factor =
            (information.component_mul(&scale) + DMatrix::identity(size, size)).cholesky()?;
        let mean = factor.solve(&response.component_mul(&spread)).component_mul(&spread);
        let log_determinant: f64 =
            factor.l_dirty().diagonal().iter().map(|&root| 2.0 * libm::log(root)).sum();
        Some(((mean.dot(response) - log_determinant) / 2.0, mean, factor, scale))
    };
    let fits: Vec<_> = priors.filter_map(solve).filter(|fit| fit.0.is_finite()).collect();
    let best = fits.iter().map(|fit| fit.0).fold(f64::MIN, f64::max);
    let likely =
        || fits.iter().map(|fit| (libm::exp(fit.0 - best), fit)).filter(|(odds, _)| *odds > 0.01);
    let total: f64 = likely().map(|(odds, _)| odds).sum();
    if total == 0.0 {
        return Posterior {
            mean: DVector::zeros(size),
            covariance: DMatrix::identity(size, size) * ANY_EFFECT.powi(2),
        };
    }
    let mean =
        likely().fold(DVector::zeros(size), |sum, (odds, fit)| sum + &fit.1 * (odds / total));
    let covariance =
        likely().fold(DMatrix::zeros(size, size), |sum, (odds, (_, own_mean, factor, scale))| {
            let offset = own_mean - &mean;
            sum + (factor.inverse().component_mul(scale) + &offset * offset.transpose())
                * (odds / total)
        });
    Posterior { mean, covariance }
}
