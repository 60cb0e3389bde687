//! Plays the blind comparison over a simulated connection, in virtual time.

use std::collections::BTreeSet;

use super::*;
use crate::play::virtual_page::VirtualPage;

#[test]
fn each_round_is_played_under_the_condition_that_the_results_name_and_none_is_told_early() {
    let game = lagfair_games::find("aim").unwrap();
    let options =
        PlayOptions { settings: [("round_s".to_owned(), 1.0)].into(), ..PlayOptions::default() };
    for seed in [1, 2] {
        let plan = game.comparison.as_ref().unwrap();
        let session = ComparisonSession::new(game, plan, &options, seed).unwrap();
        let mut page = VirtualPage::new(session, 40);
        let mut hitboxes = Vec::new();
        for _ in 0..4 {
            page.wait_for("ready");
            page.click();
            page.wait_for("playing");
            hitboxes.push(page.session.player.scale("hitbox", 1.0));
            page.wait_for("over");
            page.wait(1500);
            let shown = format!("{} {}", page.html, page.frame()).to_lowercase();
            assert!(["lag", "help", "local", "latency"].iter().all(|word| !shown.contains(word)));
            page.click();
        }
        page.wait(1000);

        assert_eq!(page.session.finished.len(), 3);
        for round in &page.session.finished {
            let expected_ms = if round.condition == Condition::Local { 40.0 } else { 190.0 };
            assert!((round.latency_ms.unwrap() - expected_ms).abs() < 0.1, "{round:?}");
            let hitbox = hitboxes[round.number];
            let expected_hitbox = match round.condition {
                Condition::LagWithHelp => {
                    page.session.profile.groups()[0].value_at(190.0, &|_| None)
                }
                _ => 1.0,
            };
            assert!((hitbox / expected_hitbox - 1.0).abs() < 0.02, "{round:?} {hitbox}");
        }
        assert!(page.html.contains("Lag with help"));
        assert!(page.html.contains("connection added 40 ms"));
    }
}

#[test]
fn all_six_orders_are_used() {
    assert_eq!((0..6).map(shuffled_conditions).collect::<BTreeSet<_>>().len(), 6);
}
