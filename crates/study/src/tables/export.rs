//! Tidy CSV files, in which no text becomes a formula.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use lagfair::trial::Values;

use super::OWN_COLUMNS;
use crate::file::After;
use crate::{Error, Event, Form, Participant, Record, Result, Results, Snapshot};

/// Puts an apostrophe wherever a spreadsheet could start a cell with a formula's sign. One that
/// expects another separator starts cells in the middle of ours.
fn as_text(text: &str) -> String {
    if text.parse::<f64>().is_ok_and(f64::is_finite) {
        return text.to_owned();
    }
    let (mut safe, mut starts_cell) = (String::new(), true);
    for letter in text.chars() {
        safe.extend((starts_cell && "=+-@".contains(letter)).then_some('\''));
        safe.push(letter);
        starts_cell = ";\t\r\n".contains(letter)
            || (starts_cell && (letter.is_whitespace() || letter == '"'));
    }
    safe
}

fn csv_of(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing rows of one length to memory cannot fail.
    let _ = rows
        .into_iter()
        .try_for_each(|row| writer.write_record(row.iter().map(|cell| as_text(cell))));
    let bytes = writer.into_inner().unwrap_or_default();
    // Only by this mark does Excel know UTF-8.
    if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn flag(holds: bool) -> String {
    u8::from(holds).to_string()
}

impl Snapshot {
    /// `rounds.csv`, `participants.csv` and `answers.csv`.
    pub fn tables(&self) -> [(&'static str, Vec<u8>); 3] {
        [
            ("rounds.csv", self.rounds_table()),
            ("participants.csv", self.participants_table()),
            ("answers.csv", self.answers_table()),
        ]
    }

    fn answer(&self, id: &str, form: Form, question: &str) -> String {
        cell(
            self.answers
                .get(&(id.to_owned(), form, question.to_owned()))
                .map(|answers| answers.join(" | ")),
        )
    }

    fn rounds_table(&self) -> Vec<u8> {
        type Part = (&'static str, fn(&Record) -> &Values);
        let parts: [Part; 4] = [
            ("", |record| &record.played.choices),
            ("metric_", |record| &record.played.outcome.metrics),
            ("scale_", |record| &record.round.trial.scales),
            ("setting_", |record| &record.round.trial.settings),
        ];
        let names = |part: &Part| {
            self.records.iter().flat_map(|record| part.1(record).keys()).collect::<BTreeSet<_>>()
        };
        let numbers: Vec<(&Part, &String)> = parts
            .iter()
            .flat_map(|part| names(part).into_iter().map(move |name| (part, name)))
            .collect();
        let factors = || self.study.file.factors.iter().map(|factor| &factor.name);
        let questions = || self.study.questions(After::Rounds).map(|question| &question.name);

        let mut header: Vec<String> = OWN_COLUMNS.map(str::to_owned).into();
        header.extend(
            factors()
                .chain(questions())
                .cloned()
                .chain(numbers.iter().map(|((prefix, _), name)| format!("{prefix}{name}"))),
        );
        let people: HashMap<&str, &Participant> =
            self.participants.iter().map(|each| (each.id.as_str(), each)).collect();
        let row = |record: &Record| {
            let Record { participant, round, played, attempts, ended } = record;
            let person = people.get(participant.as_str())?;
            let mut row = vec![
                participant.clone(),
                (person.place + 1).to_string(),
                flag(person.excluded),
                round.number.to_string(),
                flag(round.is_practice()),
                round.repeat.to_string(),
                cell(round.extra.as_ref()),
                round.trial.latency_ms.to_string(),
                format!("{:.2}", played.achieved_ms),
                flag(played.flags.missed),
                flag(played.flags.lost_focus),
                attempts.to_string(),
                ended.clone(),
                played.outcome.score.to_string(),
            ];
            row.extend(factors().map(|name| cell(round.levels.get(name))));
            row.extend(
                questions().map(|name| self.answer(participant, Form::Round(round.number), name)),
            );
            row.extend(numbers.iter().map(|((_, values), name)| cell(values(record).get(*name))));
            Some(row)
        };
        csv_of([header].into_iter().chain(self.records.iter().filter_map(row)))
    }

    fn participants_table(&self) -> Vec<u8> {
        let once = || {
            let asked = |(after, form)| {
                self.study.questions(after).map(move |question| (form, &question.name))
            };
            [(After::Consent, Form::Start), (After::Study, Form::End)].into_iter().flat_map(asked)
        };
        let own =
            ["participant", "place", "excluded", "joined_utc", "rounds_played"].map(str::to_owned);
        let row = |each: &Participant| {
            let own = [
                each.id.clone(),
                (each.place + 1).to_string(),
                flag(each.excluded),
                each.joined.clone(),
                each.played.to_string(),
            ];
            own.into_iter()
                .chain(once().map(|(form, name)| self.answer(&each.id, form, name)))
                .collect()
        };
        csv_of(
            [own.into_iter().chain(once().map(|(_, name)| name.clone())).collect()]
                .into_iter()
                .chain(self.participants.iter().map(row)),
        )
    }

    fn answers_table(&self) -> Vec<u8> {
        let rows = self.answers.iter().flat_map(|((id, form, question), answers)| {
            let round = cell(Some(form.number()).filter(|&number| number > 0));
            answers.iter().map(move |answer| {
                vec![id.clone(), round.clone(), question.clone(), answer.clone()]
            })
        });
        csv_of(
            [["participant", "round", "question", "answer"].map(str::to_owned).into()]
                .into_iter()
                .chain(rows),
        )
    }
}

impl Results {
    /// Writes `events.csv`, which may be larger than memory.
    pub fn write_events(&self, output: impl Write) -> Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        let mut written = writer.write_record([
            "participant",
            "round",
            "time_ms",
            "kind",
            "x",
            "y",
            "target_x",
            "target_y",
        ]);
        self.each_event(false, |id, round, Event { time_ms, kind, at, target }| {
            let part = |pair: Option<[f64; 2]>, axis: usize| pair.map(|pair| pair[axis] as f32);
            if written.is_ok() {
                written = writer.serialize((
                    as_text(id),
                    round,
                    time_ms as f32,
                    as_text(&kind),
                    part(at, 0),
                    part(at, 1),
                    part(target, 0),
                    part(target, 1),
                ));
            }
        })?;
        let flushed = written.map_err(io::Error::from).and_then(|()| writer.flush());
        flushed.map_err(|cause| Error::Results {
            file: "events.csv".to_owned(),
            cause: cause.to_string(),
        })
    }
}
