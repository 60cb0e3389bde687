//! The results as tables: for other programs, for the report, and for the calibrator.

mod export;
mod report;

use std::collections::HashSet;

use lagfair::trial::{Attribute, Score};

use crate::{Error, Record, Result, Snapshot};

/// The first columns of `rounds.csv`.
pub(crate) const OWN_COLUMNS: [&str; 14] = [
    "participant",
    "place",
    "excluded",
    "round",
    "practice",
    "repeat",
    "extra",
    "requested_ms",
    "achieved_ms",
    "missed_latency",
    "lost_focus",
    "attempts",
    "ended",
    "score",
];

/// A study's rounds, as `calibrate --log` takes them.
#[derive(Debug, Clone)]
pub struct CalibrationLog {
    /// CSV with the columns `player`, `round`, `latency_ms`, `score` and `scale`.
    pub table: Vec<u8>,
    /// The attributes that helped. The scale is the first's.
    pub attributes: Vec<Attribute>,
    /// What the score is.
    pub score: Score,
    /// What was left out.
    pub notes: Vec<String>,
}

impl Snapshot {
    /// The rounds that count, and what was left out besides practice.
    fn sound_records(&self, keep_flagged: bool) -> (Vec<&Record>, Vec<String>) {
        let counted: HashSet<&str> = self
            .participants
            .iter()
            .filter(|each| !each.excluded)
            .map(|each| each.id.as_str())
            .collect();
        let played = self.records.iter().filter(|record| {
            !record.round.is_practice() && counted.contains(record.participant.as_str())
        });
        let (flagged, sound): (Vec<_>, Vec<_>) =
            played.partition(|record| record.played.flags.any() && !keep_flagged);
        let missed = flagged.iter().filter(|record| record.played.flags.missed).count();
        let counts = [
            (self.participants.len() - counted.len(), "Participants who were excluded"),
            (self.withdrawals, "Participants who withdrew"),
            (missed, "Rounds left out for missing their latency"),
            (flagged.len() - missed, "Rounds left out for losing focus"),
        ];
        (
            sound,
            counts
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!("{what}: {count}."))
                .collect(),
        )
    }

    /// The rounds of a study in which help moved along one path, and nothing else changed.
    pub fn calibration_log(&self) -> Result<CalibrationLog> {
        let ((records, notes), greeting) =
            (self.sound_records(false), &self.study.materials.greeting);
        let scale = |record: &Record, attribute: &Attribute| {
            record.round.trial.scales.get(&attribute.name).copied().unwrap_or(attribute.neutral)
        };
        let helped = greeting.attributes.iter().filter(|attribute| {
            records.iter().any(|record| scale(record, attribute) != attribute.neutral)
        });
        let attributes: Vec<Attribute> = if self.study.searched.is_empty() {
            helped.cloned().collect()
        } else {
            self.study.searched.clone()
        };
        let same_settings = records
            .iter()
            .all(|record| record.round.trial.settings == records[0].round.trial.settings);
        let Some(first) = attributes.first().filter(|_| {
            same_settings && (attributes.len() == 1 || self.study.file.adaptive.is_some())
        }) else {
            let cause = "to give a curve, a study must be adaptive, or vary only latency and one attribute. Export it, and calibrate from the rows that do";
            return Err(Error::Invalid(cause.to_owned()));
        };
        let row = |record: &&Record| {
            let Record { participant, round, played, .. } = record;
            format!(
                "{participant},{},{},{},{}\n",
                round.number,
                round.trial.latency_ms,
                played.outcome.score,
                scale(record, first)
            )
        };
        let table = "player,round,latency_ms,score,scale\n".to_owned()
            + &records.iter().map(row).collect::<String>();
        Ok(CalibrationLog {
            table: table.into_bytes(),
            attributes,
            score: greeting.score.clone(),
            notes,
        })
    }
}
