//! Calibrating from people's rounds: starting from a profile or a bot, using attempts, and reading
//! the logs of shipped games. The people are simulated.

use lagfair::trial::{Attempts, Attribute, Game, Greeting, HelpRange, Outcome, Score, Trial};
use lagfair_lab::{
    Calibration, Guide, InProcess, LogOptions, LoggedScale, Options, ProfileFile, RoundLog,
    RoundRecord, StartingPoint, calibrate, calibrate_rounds,
};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

/// Draws a standard normal number.
fn normal(rng: &mut Pcg64Mcg) -> f64 {
    rng.sample(StandardNormal)
}

/// Returns a profile whose size rises in a straight line, through `size` at 150 ms.
fn profile_with_size(size: f64) -> ProfileFile {
    let text = format!(
        "version = 1\n[[group]]\nname = 'size' # Mine.\nmax = 8\ncurve.points = [[300, {}]]\n",
        2.0 * size - 1.0
    );
    ProfileFile::parse(text).unwrap()
}

/// Returns the factor of a profile's first group at a latency.
fn size_at(profile: &lagfair::Profile, latency_ms: f64) -> f64 {
    profile.groups()[0].value_at(latency_ms, &|_| None)
}

/// Returns the mean score as a ratio to local play. These people need a size of 2 at 150 ms.
fn true_ratio(latency_ms: f64, size: f64) -> f64 {
    (size / (1.0 + latency_ms / 150.0)).powf(0.7)
}

/// Returns the largest true parity error of a result, over four latencies up to 150 ms.
fn worst_error(result: &Calibration) -> f64 {
    let error = |ms: f64| (true_ratio(ms, size_at(result.profile(), ms)) - 1.0).abs();
    [25.0, 50.0, 100.0, 150.0].map(error).into_iter().fold(0.0, f64::max)
}

/// Returns a log that has this many players and no rounds yet.
fn empty_log(players: usize) -> RoundLog {
    let scale = LoggedScale {
        name: "size".to_owned(),
        declared: HelpRange::attributes_of(profile_with_size(2.0).profile()).pop(),
    };
    let mut log = RoundLog::new("log", Score::higher("score"), vec![scale]);
    log.players = (0..players).map(|player| player.to_string()).collect();
    log
}

/// The pairs of a latency in ms and a size that testers play in turn.
const CONDITIONS: [(f64, f64); 6] =
    [(0.0, 1.0), (150.0, 1.5), (75.0, 1.5), (0.0, 1.0), (150.0, 2.6), (150.0, 2.0)];

/// Returns the log of a playtest. `play` gives a round's score and attempts from its latency and
/// size.
fn playtest(
    players: usize,
    rounds: usize,
    play: impl Fn(f64, f64, &mut Pcg64Mcg) -> (f64, Attempts),
) -> RoundLog {
    let mut rng = Pcg64Mcg::seed_from_u64(3);
    let mut log = empty_log(players);
    for player in 0..players {
        for round in 0..rounds {
            let (latency_ms, size) = CONDITIONS[(player + round) % CONDITIONS.len()];
            let (score, attempts) = play(latency_ms, size, &mut rng);
            let order = Some(round as f64);
            log.add(&RoundRecord {
                player,
                order,
                latency_ms,
                scales: vec![size],
                score,
                attempts,
                ..Default::default()
            });
        }
    }
    log
}

/// Returns a `play` function for [`playtest`], whose scores have this much log-normal noise and
/// which reports no attempts.
fn with_noise(noise: f64) -> impl Fn(f64, f64, &mut Pcg64Mcg) -> (f64, Attempts) {
    move |latency_ms, size, rng| {
        let score = 20.0 * true_ratio(latency_ms, size) * (noise * normal(rng)).exp();
        (score, Attempts::default())
    }
}

/// Calibrates from a log, starting from `profile`.
fn calibrated_from(profile: ProfileFile, log: RoundLog) -> Calibration {
    calibrate_rounds(log, &LogOptions { profile, ..Default::default() }).unwrap()
}

#[test]
fn too_few_rounds_leave_the_users_file_exactly_as_it_was() {
    let result = calibrated_from(profile_with_size(1.7), playtest(1, 5, with_noise(0.7)));
    assert!(result.unchanged);
    assert!(result.headline().contains("keeps it"));
    assert_eq!(result.profile_text(), profile_with_size(1.7).text());
    assert!(result.precision.unwrap().more_people > 3);
}

#[test]
fn enough_rounds_overrule_the_profile_and_the_curve_continues_past_the_played_latencies() {
    for size in [1.2, 3.5] {
        let result = calibrated_from(profile_with_size(size), playtest(30, 12, with_noise(0.14)));
        assert!(worst_error(&result) < 0.04, "{size}: {}", worst_error(&result));
        // Nobody played above 150 ms. The right size at 300 ms is 3.
        let size = size_at(result.profile(), 300.0);
        assert!((2.4..3.9).contains(&size), "{}", result.profile_text());
        assert_eq!(result.starting_point, Some(StartingPoint::Profile));
        assert_eq!(result.precision.unwrap().more_rounds, 0);
    }
}

#[test]
fn help_that_clearly_does_nothing_is_removed_from_the_profile() {
    let useless = |latency_ms, _, rng: &mut Pcg64Mcg| with_noise(0.1)(latency_ms, 1.0, rng);
    let result = calibrated_from(profile_with_size(2.0), playtest(30, 12, useless));
    assert_eq!(size_at(result.profile(), 150.0), 1.0);
    assert!(!result.unchanged);
}

#[test]
fn adding_as_many_people_as_the_result_asks_for_brings_the_margin_to_about_a_tenth() {
    for start in [profile_with_size(2.0), ProfileFile::default()] {
        let precision_with = |people| {
            let log = playtest(people, 12, with_noise(0.4));
            calibrated_from(start.clone(), log).precision.unwrap()
        };
        let few = precision_with(6);
        let margin = precision_with(6 + few.more_people).margin.unwrap();
        assert!(few.margin.unwrap() > 0.13, "{few:?} and then {margin}");
        assert!((0.07..0.13).contains(&margin), "{few:?} and then {margin}");
    }
}

/// Returns thirty shots, each of which misses by a normally distributed distance.
fn shots(latency_ms: f64, size: f64, rng: &mut Pcg64Mcg) -> Attempts {
    (0..30).map(|_| normal(rng) * (1.0 + latency_ms / 150.0) / size).collect()
}

#[test]
fn attempts_give_the_curve_where_the_score_is_mostly_luck() {
    let play = |latency_ms, size, rng: &mut Pcg64Mcg| {
        let attempts = shots(latency_ms, size, rng);
        let hits = attempts.count - attempts.failures;
        let luck = (0.5 * normal(rng)).exp();
        (hits.powi(2) * luck, attempts)
    };
    let result = calibrated_from(profile_with_size(1.5), playtest(8, 12, play));
    assert!(result.notes[0].contains("attempts"), "{:?} {}", result.notes, worst_error(&result));
    assert!(worst_error(&result) < 0.05, "{:?} {}", result.notes, worst_error(&result));
}

#[test]
fn attempts_that_do_not_explain_the_score_are_ignored() {
    let unrelated = |latency_ms, size, rng: &mut Pcg64Mcg| {
        let (score, _) = with_noise(0.2)(latency_ms, size, rng);
        // Latency troubles these shots only a third as much as it does the score.
        (score, shots(latency_ms / 3.0, size, rng))
    };
    let result = calibrated_from(profile_with_size(1.5), playtest(12, 12, unrelated));
    assert!(result.notes.iter().all(|note| !note.contains("attempts")));
    assert!(worst_error(&result) < 0.08);
}

/// A game that is won or lost by chance, with better odds the more shots hit.
struct Duel(Greeting);

impl Game for Duel {
    fn greeting(&self) -> &Greeting {
        &self.0
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, String> {
        let size = trial.scales["size"];
        // The noise depends on the whole trial, so sharing a seed cancels none of it.
        let mut rng = Pcg64Mcg::seed_from_u64(
            u64::from(trial.seed) ^ size.to_bits() ^ trial.latency_ms.to_bits().rotate_left(9),
        );
        let attempts = shots(trial.latency_ms, size, &mut rng);
        let wins = rng.random_bool((1.0 - attempts.failures / attempts.count).powi(3));
        Ok(Outcome::new(wins.into()).with_attempts(attempts))
    }
}

/// Calibrates [`Duel`] with a bot.
fn calibrate_duel() -> Calibration {
    let game = Duel(Greeting::new("duel", [Attribute::larger("size", 6.0)], Score::higher("wins")));
    let options =
        Options { max_latency_ms: 150.0, budget: Some(1000), check: Some(0), ..Default::default() };
    calibrate(&mut InProcess(&game), &options, &|| {}).unwrap()
}

#[test]
fn a_bot_that_only_wins_or_loses_is_calibrated_by_its_attempts() {
    let result = calibrate_duel();
    assert!(result.notes[0].contains("attempts"), "{:?} {}", result.notes, worst_error(&result));
    assert!(worst_error(&result) < 0.04, "{:?} {}", result.notes, worst_error(&result));
    let people = result.people.unwrap();
    assert!(people.low < 0.8, "{people:?}");
    assert!(people.high > 1.15, "{people:?}");
    assert!(result.lead()[0].contains("people may get"), "{people:?}");
    // One coin toss a round, which comes up a third of the time, takes thousands of rounds.
    let more_rounds = result.precision.unwrap().more_rounds;
    assert!((2000..8000).contains(&more_rounds), "{more_rounds}");
}

#[test]
fn a_few_rounds_stay_near_a_bots_curve() {
    let options = LogOptions { guide: Some(Guide::from(&calibrate_duel())), ..Default::default() };
    let result = calibrate_rounds(playtest(1, 6, with_noise(0.7)), &options).unwrap();
    assert!(worst_error(&result) < 0.15, "{}", worst_error(&result));
    assert!(result.basis().contains("duel's simulated players"), "{}", worst_error(&result));
}

/// Returns a shipped game's log of 3,000 players with eight rounds each. Three in five stream.
///
/// The game varies its help by up to the share `variation`. Those who stream score `skill` times as
/// much as those who do not, and `share_both` of them also play locally.
fn field_log(shipped: &lagfair::Profile, variation: f64, skill: f64, share_both: f64) -> RoundLog {
    let mut rng = Pcg64Mcg::seed_from_u64(4);
    let mut log = empty_log(3000);
    for player in 0..3000 {
        let streams = player % 5 > 1;
        let level = (0.25 * normal(&mut rng)).exp() * if streams { skill } else { 1.0 };
        let usual_ms = 65.0 * (0.5 * normal(&mut rng)).exp();
        let does_both = rng.random_bool(share_both);
        for round in 0..8 {
            let is_streamed = streams && !(does_both && round % 2 == player % 2);
            let latency_ms = f64::from(is_streamed) * usual_ms * (0.05 * normal(&mut rng)).exp();
            let help_ms = latency_ms * (1.0 + variation * f64::from(rng.random_range(-1..=1)));
            let size = size_at(shipped, help_ms);
            // One round has an absurd score, which must not move the curve.
            let cheat = if (player, round) == (7, 3) { 1e6 } else { 1.0 };
            let practice = 1.0 + 0.02 * round as f64;
            let (typical_score, _) = with_noise(0.2)(latency_ms, size, &mut rng);
            let score = cheat * level * practice * typical_score;
            let order = Some(round as f64);
            log.add(&RoundRecord {
                player,
                order,
                latency_ms,
                scales: vec![size],
                score,
                ..Default::default()
            });
        }
    }
    log
}

/// Returns the log of a game that shipped with this profile and the default variation, and whose
/// streaming players are as skilled as the rest.
fn usual_field_log(shipped: &lagfair::Profile) -> RoundLog {
    field_log(shipped, 0.25, 1.0, 0.0)
}

#[test]
fn a_shipped_games_rounds_correct_half_and_twice_the_right_help() {
    for size in [1.5, 3.0] {
        let log = usual_field_log(profile_with_size(size).profile());
        let error = worst_error(&calibrated_from(ProfileFile::default(), log.clone()));
        assert!(error < 0.035, "{size} with no prior: {error}");
        let result = calibrated_from(profile_with_size(size), log);
        // A single log is noisy. The `people` benchmark gives the median over many.
        assert!(worst_error(&result) < 0.04, "{size}: {}", worst_error(&result));
        let next = ProfileFile::parse(result.profile_text()).unwrap();
        let error = worst_error(&calibrated_from(next, usual_field_log(result.profile())));
        assert!(error < 0.04, "{size} after a second log: {error}");
    }
}

#[test]
fn if_streaming_players_are_weaker_a_curve_needs_players_who_also_played_locally() {
    let log = |share_both| field_log(profile_with_size(1.5).profile(), 0.25, 0.8, share_both);
    let result = calibrated_from(profile_with_size(1.5), log(0.2));
    assert!(worst_error(&result) < 0.035, "{}", worst_error(&result));
    assert!(result.findings().concat().contains("differ in skill"), "{}", worst_error(&result));
    let result = calibrated_from(profile_with_size(1.5), log(0.0));
    assert!(result.unchanged);
    assert!(result.findings().concat().contains("cannot tell that difference"));
}

#[test]
fn a_shipped_game_that_never_varied_its_help_keeps_its_profile() {
    let log = field_log(profile_with_size(1.5).profile(), 0.0, 1.0, 0.0);
    let result = calibrated_from(profile_with_size(1.5), log);
    assert!(result.unchanged, "{:?}", result.findings());
    assert!(result.findings().concat().contains("[field]"), "{:?}", result.findings());
}

#[test]
fn a_score_that_is_read_the_wrong_way_round_is_an_error() {
    let score = lagfair_lab::ScoreChoice { lower_is_better: true, ..Default::default() };
    let options = LogOptions { profile: profile_with_size(1.5), score, ..Default::default() };
    let playtest_log = playtest(8, 12, with_noise(0.14));
    let shipped_log = usual_field_log(profile_with_size(1.5).profile());
    for log in [playtest_log, shipped_log] {
        let error = calibrate_rounds(log, &options).unwrap_err();
        assert!(error.to_string().contains("made the game harder"));
    }
}

#[test]
fn too_little_help_in_every_round_does_not_make_parity_unreachable() {
    // These people need a size of 4 at 150 ms, and the largest that they played is 2.6.
    let harder =
        |latency_ms: f64, size, rng: &mut Pcg64Mcg| with_noise(0.1)(3.0 * latency_ms, size, rng);
    let result = calibrated_from(profile_with_size(1.5), playtest(12, 12, harder));
    assert_eq!(result.reach.unreachable_from_ms, None);
    assert!((3.2..5.0).contains(&size_at(result.profile(), 150.0)), "{}", result.profile_text());
}

#[test]
fn a_curve_far_from_all_the_help_that_was_played_claims_no_precision() {
    let log = usual_field_log(profile_with_size(7.0).profile());
    let result = calibrated_from(profile_with_size(7.0), log);
    assert!(size_at(result.profile(), 150.0) > 1.8);
    assert!(result.precision.unwrap().margin.unwrap() > 0.1);
}
