//! Converts the results into the data that the report takes.

use std::collections::{BTreeSet, HashMap};

use lagfair::UnknownName;
use lagfair::trial::Better;
use lagfair_analysis::{Data, Measure};

use super::factors::report_factors;
use super::local_play::find_local_play;
use super::selection::{Selection, participant_indices};
use super::tallies::{possible_ratings, tallies};
use crate::error::{Error, Result};
use crate::file::After;
use crate::results::{Form, Record, Results, Snapshot};

impl Results {
    /// Returns the rounds as data for a report.
    ///
    /// `score` names a metric or a question to analyse in place of the game's score. Practice and
    /// excluded participants are left out. So are flagged rounds, unless `keep_flagged` is true.
    ///
    /// # Errors
    ///
    /// Returns [`Error::UnknownMeasure`] if `score` was not measured in every round. Also fails if
    /// the file cannot be read.
    pub fn data(&self, score: Option<&str>, keep_flagged: bool) -> Result<Data> {
        let snapshot = self.snapshot()?;
        let Selection { records, mut notes, flagged_count } =
            Selection::new(&snapshot, keep_flagged);
        if flagged_count > 0 {
            notes.push("--keep-flagged keeps those rounds.".to_owned());
        }
        notes.extend(crate::warnings(&self.study));
        let game_score = &self.study.materials.greeting.score;
        let indices = participant_indices(&snapshot);
        let mut data = Data {
            title: self.study.file.title.clone(),
            is_simulated: self.is_simulated,
            notes,
            people: records.iter().map(|record| indices[record.participant.as_str()]).collect(),
            factors: report_factors(&snapshot, &records),
            measures: measures(&snapshot, &records),
            baseline: Some(find_local_play(&snapshot.study, &records)),
            orders: records.iter().map(|record| record.round.number as f64).collect(),
            lower_is_better: game_score.better == Better::Lower,
            span: game_score.span,
            tallies: tallies(&snapshot),
            ..Data::default()
        };
        if let Some(name) = score
            && name != "score"
            && name != game_score.name
            && !records.is_empty()
        {
            use_as_score(&mut data, name)?;
        }
        data.shots = shot_errors(self, &records)?;
        Ok(data)
    }
}

/// Moves the measure called `name` to the front, where the report expects the score.
fn use_as_score(data: &mut Data, name: &str) -> Result<()> {
    let is_complete = |measure: &Measure| measure.values.iter().all(|value| !value.is_nan());
    let position =
        data.measures.iter().position(|measure| measure.name == name && is_complete(measure));
    let Some(position) = position else {
        let complete = data.measures.iter().filter(|measure| is_complete(measure));
        let known = complete.map(|measure| measure.name.as_str());
        return Err(Error::UnknownMeasure(UnknownName::new("measure of every round", name, known)));
    };
    data.measures[..=position].rotate_right(1);
    // What the game declared about its own score does not apply to this measure.
    data.lower_is_better = false;
    data.span = None;
    Ok(())
}

/// Returns, for each shot, the index of its round in `records` and its offset from the target.
fn shot_errors(results: &Results, records: &[&Record]) -> Result<Vec<(usize, [f64; 2])>> {
    let record_indices: HashMap<(&str, usize), usize> = records
        .iter()
        .enumerate()
        .map(|(index, record)| ((record.participant.as_str(), record.round.number), index))
        .collect();
    let mut shots = Vec::new();
    results.each_event(true, |id, round_number, shot| {
        if let Some(&index) = record_indices.get(&(id, round_number))
            && let Some([x, y]) = shot.at
            && let Some([target_x, target_y]) = shot.target
        {
            shots.push((index, [x - target_x, y - target_y]));
        }
    })?;
    Ok(shots)
}

/// Returns every number that was recorded for the rounds: the score first, and then the ratings, the
/// game's metrics and the participants' picks from lists.
fn measures(snapshot: &Snapshot, records: &[&Record]) -> Vec<Measure> {
    let study = &snapshot.study;
    let score_name = &study.materials.greeting.score.name;
    let metric_names: BTreeSet<&String> =
        records.iter().flat_map(|record| record.played.outcome.metrics.keys()).collect();
    // A question or an offer may have the same name as something that the game measures.
    let distinct_name = |name: &String, suffix: &str| {
        if name == score_name || metric_names.contains(name) {
            format!("{name}_{suffix}")
        } else {
            name.clone()
        }
    };

    let mut measures =
        vec![measure(score_name, records, |record| Some(record.played.outcome.score))];
    for question in study.questions(After::Rounds).filter(|question| question.is_rating()) {
        let rating = |record: &Record| {
            let form = Form::Round(record.round.number);
            snapshot.answers_to(&record.participant, form, &question.name).first()?.parse().ok()
        };
        measures.push(Measure {
            question: Some(question.text.clone()),
            answers: possible_ratings(question),
            ..measure(&distinct_name(&question.name, "answer"), records, rating)
        });
    }
    for &name in &metric_names {
        let metric = |record: &Record| record.played.outcome.metrics.get(name).copied();
        measures.push(measure(name, records, metric));
    }
    for offer in study.file.offers().into_values().filter(|offer| !offer.is_number()) {
        let choice = |record: &Record| record.played.choices.get(&offer.name).copied();
        measures.push(measure(&distinct_name(&offer.name, "chosen"), records, choice));
    }
    measures
}

/// Builds a measure from each record's value. A missing value becomes NaN.
fn measure(name: &str, records: &[&Record], value_of: impl Fn(&Record) -> Option<f64>) -> Measure {
    Measure {
        name: name.to_owned(),
        values: records.iter().map(|record| value_of(record).unwrap_or(f64::NAN)).collect(),
        ..Measure::default()
    }
}
