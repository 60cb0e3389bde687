//! Checks that copies of rounds are found, and that real second sittings are kept.

use lagfair_stats::{NumberedRound, Repeats, repeated_rounds};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// A round and its score. The rounds of every sitting take three conditions in turn.
type Row = (NumberedRound, u32);

fn sitting(person: usize, file: usize, scores: impl IntoIterator<Item = u32>) -> Vec<Row> {
    let row = |(order, score)| (NumberedRound { person, file, order: f64::from(order) }, score);
    (0_u32..).zip(scores).map(row).collect()
}

fn find(rows: &[Row]) -> Repeats {
    let rounds: Vec<_> = rows.iter().map(|row| row.0).collect();
    repeated_rounds(&rounds, |index| (rounds[index].order as u32 % 3, rows[index].1))
}

fn seeded() -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32])
}

/// Returns ten people's twelve wins and losses, with these percentages of wins in the conditions.
fn wins(file: usize, percentages: [u32; 3], rng: &mut TestRng) -> Vec<Row> {
    let mut rows = Vec::new();
    for person in 0..10 {
        let play = |round: usize| u32::from(rng.next_u32() % 100 < percentages[round % 3]);
        rows.extend(sitting(person, file, (0..12).map(play)));
    }
    rows
}

#[test]
fn pasted_rounds_are_found_even_after_the_table_was_sorted() {
    let once = sitting(0, 0, [31, 27, 40, 22, 29, 35]);
    let mut rows = [&once[..], &once[..4]].concat();
    assert_eq!(find(&rows).copies, [6, 7, 8, 9]);
    rows.sort_by(|a, b| a.0.order.total_cmp(&b.0.order));
    assert_eq!(find(&rows).copies, [1, 3, 5, 7]);
}

#[test]
fn files_that_only_overlap_count_their_shared_rounds_once() {
    let rows = [&sitting(0, 0, 100..130)[..20], &sitting(0, 1, 100..130)[10..]].concat();
    assert_eq!(find(&rows).copies, Vec::from_iter(20..30));
}

#[test]
fn real_sittings_of_wins_and_losses_are_kept_however_predictable_they_are() {
    let mut rng = seeded();
    for percentages in [[50, 50, 50], [80, 50, 20], [95, 50, 5], [100, 100, 0]] {
        for second_file in [0, 1].repeat(50) {
            let first = wins(0, percentages, &mut rng);
            let second = wins(second_file, percentages, &mut rng);
            assert_eq!(find(&[first, second].concat()).copies, [], "{percentages:?}");
        }
    }
}

#[test]
fn a_whole_table_of_wins_and_losses_counts_once_however_often_it_was_pasted() {
    let mut rng = seeded();
    let two_sittings = [wins(0, [95; 3], &mut rng), wins(0, [90; 3], &mut rng)].concat();
    for times in 2..5 {
        assert_eq!(find(&two_sittings.repeat(times)).copies.len(), 240 * (times - 1));
    }
}

#[test]
fn a_match_that_could_be_a_coincidence_is_kept_and_mentioned() {
    let scores = [1, 1, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1];
    let repeats = find(&[sitting(0, 0, scores), sitting(0, 1, scores[..9].to_vec())].concat());
    assert_eq!((repeats.copies.len(), repeats.suspect_count), (0, 9));
}

#[test]
fn many_short_sittings_are_not_taken_for_copies_of_each_other() {
    let mut rng = seeded();
    let mut rows = Vec::new();
    for day in 0..100 {
        rows.extend(sitting(0, day, (0..3).map(|_| rng.next_u32() % 5)));
    }
    assert_eq!(find(&rows).copies, []);
}
