//! Checks storing, merging, upgrading and exporting results.

use std::path::Path;

use lagfair::trial::Outcome;
use lagfair_study::{Conductor, Event, Participant, Played, Results, Step};

use crate::{LATENCY, study};

/// One question at the start, and one after each round.
const QUESTIONS: &str = "
[[demographics]]\nname = 'plays'\ntext = 't'\nkind = 'multiple'\nchoices = ['=a', 'b', 'c']
[[question]]\nname = 'said'\ntext = 't'\nkind = 'text'";

/// Starts or resumes a study of two rounds, whose results are in the file at `path`.
fn start_study(path: &Path) -> Conductor {
    Conductor::new(Results::start(path, &study(&format!("{LATENCY}{QUESTIONS}")), false).unwrap())
}

/// What a participant did in one step.
#[derive(Debug, PartialEq, Eq)]
enum Action {
    Answered,
    PlayedRound,
    Finished,
}

/// Does a participant's next step. They answer any open question with `free_text`.
fn advance(conductor: &mut Conductor, participant: &Participant, free_text: &str) -> Action {
    let current = conductor.results.by_id(&participant.id).unwrap().unwrap();
    match conductor.step(&current).unwrap() {
        Step::Questions(form, _) => {
            let fields = [("plays", "0"), ("plays", "2"), ("said", free_text)]
                .map(|(name, value)| (name.to_owned(), value.to_owned()));
            conductor.answer(&current, form.number(), &fields).unwrap();
            Action::Answered
        }
        Step::Round(round, _) => {
            let shot = Event {
                time_ms: 1.0,
                kind: "hit".to_owned(),
                at: Some([1.0, 2.0]),
                target: Some([0.5, 2.0]),
            };
            let played = Played {
                outcome: Outcome::new(-3.0).with("lost", f64::NAN),
                events: vec![shot],
                ..Played::default()
            };
            // A second browser tab could send the same round again.
            for _ in 0..2 {
                conductor.results.finish_round(&current.id, &round, &played).unwrap();
            }
            Action::PlayedRound
        }
        Step::Done => Action::Finished,
    }
}

/// Has a new participant complete the study. Their secret is `free_text`, a space, and the number
/// of participants before them.
fn take_part(conductor: &mut Conductor, free_text: &str) -> Participant {
    let secret = format!("{free_text} {}", conductor.results.participants().unwrap().len());
    let participant = conductor.results.join_with(&secret, 0).unwrap();
    while advance(conductor, &participant, free_text) != Action::Finished {}
    participant
}

#[test]
fn a_participant_can_resume_at_every_step_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("r.db");
    let participant = start_study(&path).results.join(0).unwrap();
    // The study is started afresh for each step.
    let actions: Vec<Action> =
        (0..6).map(|_| advance(&mut start_study(&path), &participant, "")).collect();
    use Action::{Answered, Finished, PlayedRound};
    assert_eq!(actions, [Answered, PlayedRound, Answered, PlayedRound, Answered, Finished]);
    let data = Results::open(&path).unwrap().data(None, false).unwrap();
    assert_eq!(data.shots, [(0, [0.5, 0.0]), (1, [0.5, 0.0])]);

    // A new comment does not make it another study, but removing the questions does.
    let commented = study(&format!("# A comment\n{LATENCY}{QUESTIONS}"));
    assert!(Results::start(&path, &commented, false).is_ok());
    let error = Results::start(&path, &study(LATENCY), false).unwrap_err();
    assert!(error.to_string().contains("another version"));
}

/// How much a results file holds.
#[derive(Debug, PartialEq, Eq)]
struct Counts {
    participants: usize,
    rounds: usize,
    answers: usize,
}

impl Counts {
    fn of(results: &Results) -> Self {
        let snapshot = results.snapshot().unwrap();
        Self {
            participants: snapshot.participants.len(),
            rounds: snapshot.records.len(),
            answers: snapshot.answers.len(),
        }
    }
}

#[test]
fn a_withdrawal_leaves_no_byte_behind_even_after_a_merge() {
    let folder = tempfile::tempdir().unwrap();
    let [lab, home, all] = ["lab.db", "home.db", "all.db"].map(|name| folder.path().join(name));
    let mut in_lab = start_study(&lab);
    let mut at_home = start_study(&home);
    let mut merged = start_study(&all).results;
    let leaver = take_part(&mut in_lab, "my-private-words");
    let stayer = take_part(&mut in_lab, "fine");
    let excluded = take_part(&mut at_home, "fine");
    let old_copy = folder.path().join("old.db");
    in_lab.results.copy_to(&old_copy).unwrap();
    for path in [&lab, &home, &lab] {
        merged.merge(path).unwrap();
    }
    assert_eq!(Counts::of(&merged), Counts { participants: 3, rounds: 6, answers: 9 });
    assert_eq!(merged.shared_places().unwrap(), [0]);
    assert_eq!(in_lab.results.by_secret("fine 1").unwrap().unwrap().id, stayer.id);

    in_lab.results.withdraw(&leaver.id).unwrap();
    at_home.results.set_excluded(&excluded.id, true).unwrap();
    // The old copy still has the leaver, and merging it must not bring them back.
    for path in [&lab, &home, &old_copy] {
        merged.merge(path).unwrap();
    }
    assert_eq!(Counts::of(&merged), Counts { participants: 2, rounds: 4, answers: 6 });
    // The excluded participant's data is kept, but only the stayer's shots are analysed.
    assert_eq!(merged.data(None, false).unwrap().shots.len(), 2);
    let has_words =
        |path: &Path| std::fs::read(path).unwrap().windows(10).any(|bytes| bytes == b"my-private");
    assert!(!has_words(&lab));
    assert!(!has_words(&all));
    assert!(has_words(&old_copy));
    // Secrets are not merged, and the leaver's place goes to the next person who joins.
    assert_eq!(merged.by_secret("fine 1").unwrap(), None);
    assert_eq!(in_lab.results.join(0).unwrap().place, leaver.place);
}

#[test]
fn upgrading_a_version_1_file_removes_its_secrets_and_keeps_its_links_and_data() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.db");
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/tests/released/results.db"), &path)
        .unwrap();
    let old = rusqlite::Connection::open(&path).unwrap();
    old.execute("UPDATE study SET simulated = 0", []).unwrap();
    let text = |sql: &str| old.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap();
    let secrets = [
        "SELECT secret FROM participants",
        "SELECT join_token FROM study",
        "SELECT live_secret FROM study",
    ]
    .map(text);
    let before = Results::open_unchanged(&path).unwrap().snapshot().unwrap().tables();

    let mut results = Results::open(&path).unwrap();
    assert_eq!(results.snapshot().unwrap().tables(), before);
    let bytes = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
    assert!(secrets.iter().all(|secret| !bytes.contains(secret)));
    assert!(results.by_secret(&secrets[0]).unwrap().unwrap().played > 0);
    assert_eq!(results.by_secret(&text("SELECT secret_hash FROM participants")).unwrap(), None);
    let links = lagfair_study::Links::beside(&path).unwrap();
    assert_eq!([links.join_token, links.live_secret], secrets[1..]);
    assert_eq!(results.join_with("new", 0).unwrap().place, 3);
}

#[test]
fn exported_text_is_never_a_formula_and_numbers_stay_numbers() {
    let mut conductor = start_study(":memory:".as_ref());
    take_part(&mut conductor, "=1+1; @x,\n-y \u{e9}");
    let tables = conductor.results.snapshot().unwrap().tables();
    let [rounds, participants, _] = tables.map(|(_, bytes)| String::from_utf8(bytes).unwrap());
    // An apostrophe stops a spreadsheet from running text as a formula. The score of -3 needs none.
    assert!(rounds.starts_with("\u{feff}participant,"), "{rounds}");
    assert!(rounds.contains("Z,-3,"), "{rounds}");
    assert!(rounds.contains("\"'=1+1; '@x,\n'-y \u{e9}\""), "{rounds}");
    assert!(participants.ends_with(",2,'=a | c\n"), "{participants}");
}

#[test]
fn a_file_that_is_not_a_results_file_is_refused_and_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "a thesis, ".repeat(100)).unwrap();
    let error = Results::start(file.path(), &study(LATENCY), false).unwrap_err();
    assert!(error.to_string().contains("not a study's results"));
    assert_eq!(std::fs::read(&file).unwrap().len(), 1000);
}
