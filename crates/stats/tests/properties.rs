//! Checks identities that must hold between the statistical tests. The tests of `lagfair report`
//! compare the values themselves with SciPy's and pingouin's.
#![allow(clippy::unwrap_used)]

use lagfair_stats::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Makes a person of each row of scores, all in one group.
fn people(rows: &[Vec<f64>]) -> Vec<Person> {
    rows.iter().map(|scores| Person { group: Vec::new(), scores: scores.clone() }).collect()
}

/// Draws the scores of 4 to 29 people, in this many conditions.
fn any_rows(conditions: usize) -> impl Strategy<Value = Vec<Vec<f64>>> {
    prop::collection::vec(prop::collection::vec(-50.0..50.0, conditions), 4..30)
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn with_two_conditions_f_is_the_square_of_t(rows in any_rows(2)) {
        let [a, b] = [0, 1].map(|column| rows.iter().map(|row| row[column]).collect::<Vec<_>>());
        let t = paired_t(&a, &b).unwrap();
        let effects = anova(&people(&rows), &[2], &[]);
        prop_assert!((effects[0].f - t.t * t.t).abs() < 1e-9);
        prop_assert!((effects[0].p - t.p).abs() < 1e-9);
        prop_assert_eq!(wilcoxon(&a, &b).unwrap().p, wilcoxon(&b, &a).unwrap().p);
    }

    #[test]
    fn neither_a_persons_own_level_nor_the_unit_changes_an_effect(
        rows in any_rows(6),
        unit in 1e-6..1e6,
    ) {
        let shift =
            |row: &Vec<f64>| row.iter().map(|score| (score + 100.0 * row[0]) * unit).collect();
        let shifted: Vec<Vec<f64>> = rows.iter().map(shift).collect();
        let [before, after] = [&rows, &shifted].map(|rows| anova(&people(rows), &[3, 2], &[]));
        prop_assert_eq!(before.len(), 3);
        prop_assert_eq!(after.len(), 3);
        for (before, after) in before.iter().zip(after) {
            prop_assert!((before.p - after.p).abs() < 1e-8);
            // Greenhouse-Geisser's epsilon is at least 1 / df, and no effect here has more than 2.
            prop_assert!((0.5..=1.0).contains(&after.sphericity.unwrap().epsilon));
        }
        prop_assert_eq!(friedman(&rows), friedman(&shifted));
    }

    #[test]
    fn holm_lies_between_no_correction_and_bonferronis(
        p_values in prop::collection::vec(0.0..1.0_f64, 1..20),
    ) {
        for (p, corrected) in p_values.iter().zip(holm(&p_values)) {
            prop_assert!(*p <= corrected);
            prop_assert!(corrected <= p * p_values.len() as f64);
        }
    }
}

#[test]
fn data_with_no_spread_or_one_person_gives_no_test() {
    // The people differ, but each condition changes everyone's score by the same amount.
    let flat = vec![vec![0.1, 0.4, 0.7], vec![0.2, 0.5, 0.8], vec![0.3, 0.6, 0.9]];
    assert_eq!(anova(&people(&flat), &[3], &[]), []);
    assert_eq!(anova(&people(&flat[..1]), &[3], &[]), []);
    assert_eq!(paired_t(&flat[0], &flat[1]), None);
    assert_eq!(wilcoxon(&flat[0], &flat[0]), None);
    assert_eq!(friedman(&[vec![1.0; 3], vec![2.0; 3]]), None);
    assert_eq!(welch_t(&[1.0], &[1.0, 2.0]), None);
}

#[test]
fn the_margin_is_continuous_where_its_method_changes() {
    assert!((margin(1.0, 1000.0, 0.99) - margin(1.0, 1000.0 + 1e-9, 0.99)).abs() < 1e-7);
}
