//! Checks how the report interprets a study's conditions.

use lagfair::trial::Outcome;
use lagfair_analysis::{Analysis, AnalysisOptions};
use lagfair_study::{Conductor, Flags, Played, Results, Step};

use crate::study;

/// Has four people play a study, and analyses their rounds. Their score is their skill times the
/// hitbox, less a third at 100 ms, and falls with the target's speed.
///
/// `is_flagged` says, from its latency, whether a round is marked as having missed that latency.
fn analyse(design: &str, is_flagged: impl Fn(f64) -> bool) -> Analysis {
    let mut conductor = Conductor::new(Results::in_memory(&study(design)).unwrap());
    for skill in [10.0, 11.0, 12.0, 13.0] {
        let id = conductor.results.join(0).unwrap().id;
        loop {
            let participant = conductor.results.by_id(&id).unwrap().unwrap();
            match conductor.step(&participant).unwrap() {
                Step::Round(round, _) => {
                    let trial = &round.trial;
                    let speed = trial.settings.get("target_speed").copied().unwrap_or(0.0);
                    let score = skill * trial.scales["hitbox"] * (1.0 - trial.latency_ms / 300.0)
                        / (1.0 + speed);
                    let flags = Flags { missed: is_flagged(trial.latency_ms), lost_focus: false };
                    let played = Played {
                        outcome: Outcome::new(score).with("accuracy", 0.5),
                        flags,
                        ..Played::default()
                    };
                    conductor.results.finish_round(&id, &round, &played).unwrap();
                }
                Step::Questions(form, _) => {
                    let fields = [
                        ("accuracy".to_owned(), "4".to_owned()),
                        ("effort".to_owned(), (skill - 1.0).to_string()),
                    ];
                    conductor.answer(&participant, form.number(), &fields).unwrap();
                }
                Step::Done => break,
            }
        }
    }
    Analysis::new(conductor.results.data(None, false).unwrap(), &AnalysisOptions::default())
        .unwrap()
}

/// Returns each condition's score as a whole percentage of local play, where it has one.
fn parity_percentages(analysis: &Analysis) -> Vec<Option<i64>> {
    let means = &analysis.score.as_ref().unwrap().means;
    means.iter().map(|mean| Some((100.0 * mean.parity?.value).round() as i64)).collect()
}

/// A design whose levels are listed with local play last.
const HITBOXES: &str =
    "factor = [{ name = 'hitbox', levels = [1.5, 1] }, { name = 'latency_ms', levels = [100, 0] }]";

#[test]
fn local_play_is_found_whatever_the_order_of_levels() {
    let analysis = analyse(HITBOXES, |_| false);
    assert_eq!(parity_percentages(&analysis), [100, 67, 150, 100].map(Some));
    assert_eq!(analysis.score.unwrap().baseline.unwrap(), "local play (hitbox 1, latency_ms 0)");
}

#[test]
fn help_that_does_nothing_locally_is_not_taken_for_local_play() {
    let design = "factor = [\n\
        { name = 'help', levels = [{ name = 'on', profile = 'double' }, { name = 'off' }] },\n\
        { name = 'latency_ms', levels = [0, 120] }]";
    let score = analyse(design, |_| false).score.unwrap();
    assert_eq!(score.baseline.unwrap(), "local play (help off, latency_ms 0)");
}

#[test]
fn an_extra_condition_can_be_local_play_for_those_with_its_settings() {
    let design = "extra = [{ name = 'local', latency_ms = 0 }]\n\
        factor = [{ name = 'lag', levels = [\
            { name = 'far', latency_ms = 120 }, { name = 'near', latency_ms = 60 }] },\n\
        { name = 'target_speed', levels = [0, 1] }]";
    let analysis = analyse(design, |_| false);
    // The extra condition has a still target, so those with a moving one have no baseline.
    assert_eq!(parity_percentages(&analysis), [Some(100), Some(80), None, Some(60), None]);
}

#[test]
fn there_is_no_baseline_if_every_local_round_is_flagged() {
    let analysis = analyse(HITBOXES, |latency_ms| latency_ms == 0.0);
    assert_eq!(parity_percentages(&analysis), [None, None]);
    assert!(analysis.score.unwrap().notes.join(" ").contains("no round that counts is local play"));
}

#[test]
fn answers_keep_their_own_names_words_and_order() {
    let question = "How accurate did you feel that you were in that round, compared with how you \
                    usually play at home";
    let design = format!(
        "{HITBOXES}\nquestion = [{{ name = 'accuracy', text = '{question}', kind = 'likert' }},\n\
         {{ name = 'effort', text = 'Effort', kind = 'slider', scale = [0, 20], after = 'study' }}]"
    );
    let analysis = analyse(&design, |_| false);
    let means: Vec<(&str, f64)> = analysis
        .others
        .iter()
        .map(|other| (other.measure.as_str(), other.means[0].mean.value))
        .collect();
    // The question is renamed, because the game has a metric called `accuracy`.
    assert_eq!(means, [("accuracy_answer", 4.0), ("accuracy", 0.5)]);

    let figures = analysis.report().figures;
    let figure =
        |name: &str| &figures.iter().find(|figure| figure.file_name.contains(name)).unwrap().text;
    assert!(figure("how-accurate").contains("at home"));
    assert!(figure("how-accurate").contains("hitbox 1.5, latency_ms 100"));
    // The answers are sorted as numbers, so 9 comes before 10.
    let effort = figure("effort");
    assert!(effort.rfind("\n9\n").unwrap() < effort.rfind("\n10\n").unwrap());
}

#[test]
fn a_study_with_four_factors_is_reported() {
    let design = "factor = [\n\
        { name = 'hitbox', levels = [1, 2] }, { name = 'latency_ms', levels = [0, 100] },\n\
        { name = 'target_speed', levels = [0, 1] }, { name = 'round_s', levels = [5, 6] }]";
    let analysis = analyse(design, |_| false);
    assert_eq!(parity_percentages(&analysis).into_iter().flatten().count(), 16);
    assert!(analysis.paragraph.contains("The effect of latency_ms was significant"));
}
