//! Fits traits of the simulated people to studies, by the Levenberg-Marquardt method.

use lagfair_players::Population;
use nalgebra::{DMatrix, DVector};

use crate::figures::Study;

/// Each evaluation simulates this many people.
const PEOPLE: u32 = 300;
const ITERATIONS: usize = 12;
/// The step of the finite differences, in the logarithm of a trait. It is large because a simulated
/// figure changes in small jumps.
const DIFFERENCE_STEP: f64 = 0.1;
/// The weight of a ridge penalty. It draws each trait gently toward its starting value, in case no
/// study says much about it.
const RIDGE_WEIGHT: f64 = 0.04;
/// Each iteration tries all of these amounts of damping, and keeps the best result.
const DAMPINGS: [f64; 4] = [0.003, 0.03, 0.3, 3.0];

/// A trait that is free to be fitted.
pub struct Trait {
    pub name: &'static str,
    /// The value from which a fit starts. It is not a fitted one, so that a study that is left out
    /// leaves no trace in the result.
    pub start: f64,
    /// Finds the trait within a population.
    pub field: fn(&mut Population) -> &mut f64,
}

/// Returns the population whose figures come closest to those of the studies' people.
pub fn fit(traits: &[Trait], studies: &[Study]) -> Population {
    // Each parameter is the logarithm of a trait over its starting value, which keeps it positive.
    let mut parameters = DVector::zeros(traits.len());
    let mut current = residuals(traits, studies, &parameters);
    for iteration in 0..ITERATIONS {
        // Taking differences to either side in turn keeps their own error from building up.
        let step = if iteration % 2 == 0 { DIFFERENCE_STEP } else { -DIFFERENCE_STEP };
        let derivative = |index: usize| {
            let mut moved = parameters.clone();
            moved[index] += step;
            (residuals(traits, studies, &moved) - &current) / step
        };
        let columns: Vec<_> = (0..traits.len()).map(derivative).collect();
        let jacobian = DMatrix::from_columns(&columns);
        let downhill = -jacobian.tr_mul(&current);

        let start = parameters.clone();
        for damping in DAMPINGS {
            let diagonal = DMatrix::identity(traits.len(), traits.len()) * damping;
            let Some(system) = (jacobian.tr_mul(&jacobian) + diagonal).cholesky() else { continue };
            let candidate = &start + system.solve(&downhill);
            let candidate_residuals = residuals(traits, studies, &candidate);
            if candidate_residuals.norm() < current.norm() {
                parameters = candidate;
                current = candidate_residuals;
            }
        }
    }
    population(traits, &parameters)
}

/// Returns the population whose traits these parameters give.
fn population(traits: &[Trait], parameters: &DVector<f64>) -> Population {
    let mut population = Population::default();
    for (fitted, parameter) in traits.iter().zip(parameters) {
        *(fitted.field)(&mut population) = fitted.start * parameter.exp();
    }
    // Adaptation is a share of the latency, so it cannot pass 1.
    population.typical.aiming.adaptation = population.typical.aiming.adaptation.min(1.0);
    population
}

/// Returns the weighted logarithm of each figure's ratio to people's, and then the ridge penalties.
fn residuals(traits: &[Trait], studies: &[Study], parameters: &DVector<f64>) -> DVector<f64> {
    let population = population(traits, parameters);
    let mut residuals = Vec::new();
    for study in studies {
        for row in (study.simulate)(&population, 0..PEOPLE) {
            residuals.extend(row.ratios.iter().map(|ratio| row.weight * ratio.ln()));
        }
    }
    residuals.extend(parameters.iter().map(|parameter| RIDGE_WEIGHT * parameter));
    DVector::from_vec(residuals)
}
