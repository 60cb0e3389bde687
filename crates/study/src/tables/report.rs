//! The results as the report takes them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lagfair::UnknownName;
use lagfair_analysis::{Data, Factor, Measure, Tally};

use crate::file::{After, Kind, Level, Question};
use crate::{Error, Form, Record, Result, Results, Snapshot};

impl Results {
    /// The rounds that count, by the factors in `by` or else by all, and with `score` as the first
    /// measure or else the game's own.
    pub fn data(&self, by: &[String], score: Option<&str>, keep_flagged: bool) -> Result<Data> {
        let snapshot = self.snapshot()?;
        let (records, notes) = snapshot.sound_records(keep_flagged);
        let people: HashMap<&str, usize> =
            snapshot.participants.iter().map(|each| each.id.as_str()).zip(0..).collect();
        let mut data = Data {
            title: self.study.file.title.clone(),
            is_simulated: self.is_simulated,
            notes,
            people: records.iter().map(|record| people[record.participant.as_str()]).collect(),
            factors: snapshot.factors(&records),
            measures: snapshot.measures(&records),
            shots: Vec::new(),
            tallies: snapshot.tallies(),
        };
        let unknown = |kind, name: &str, known: Vec<&String>| {
            Error::Invalid(
                UnknownName::new(kind, name, known.into_iter().map(String::as_str)).to_string(),
            )
        };
        if !by.is_empty() {
            let find = |name: &String| {
                data.factors.iter().find(|factor| factor.name == *name).cloned().ok_or_else(|| {
                    unknown("factor", name, data.factors.iter().map(|each| &each.name).collect())
                })
            };
            data.factors = by.iter().map(find).collect::<Result<_>>()?;
        }
        if let Some(name) = score.filter(|name| *name != "score") {
            let is_complete =
                |measure: &&Measure| measure.values.iter().all(|value| !value.is_nan());
            let place = data
                .measures
                .iter()
                .position(|measure| measure.name == name && is_complete(&measure));
            let place = place.ok_or_else(|| {
                unknown(
                    "measure of every round",
                    name,
                    data.measures.iter().filter(is_complete).map(|each| &each.name).collect(),
                )
            })?;
            data.measures[..=place].rotate_right(1);
        }
        let rounds: HashMap<(&str, usize), usize> = records
            .iter()
            .map(|record| (record.participant.as_str(), record.round.number))
            .zip(0..)
            .collect();
        self.each_event(true, |id, number, shot| {
            let miss =
                shot.at.zip(shot.target).map(|(at, target)| [at[0] - target[0], at[1] - target[1]]);
            data.shots.extend(rounds.get(&(id, number)).copied().zip(miss));
        })?;
        Ok(data)
    }
}

impl Snapshot {
    fn factors(&self, records: &[&Record]) -> Vec<Factor> {
        let factor = |name: &str,
                      mut levels: Vec<String>,
                      departs_from_local,
                      level_of: &dyn Fn(&Record) -> String| {
            let place = |record: &&Record| {
                let level = level_of(record);
                levels.iter().position(|known| *known == level).unwrap_or_else(|| {
                    levels.push(level);
                    levels.len() - 1
                })
            };
            Factor {
                of_round: records.iter().map(place).collect(),
                name: name.to_owned(),
                levels,
                departs_from_local,
            }
        };
        if self.study.file.adaptive.is_some() {
            return vec![factor("latency_ms", Vec::new(), true, &|record| {
                record.round.trial.latency_ms.to_string()
            })];
        }
        let declared = self.study.file.factors.iter().map(|each| {
            let departs = each
                .levels
                .iter()
                .any(|level| self.study.condition_of(each, level).departs_from_local());
            factor(&each.name, each.levels.iter().map(Level::name).collect(), departs, &|record| {
                record.round.levels.get(&each.name).cloned().unwrap_or_default()
            })
        });
        declared.collect()
    }

    fn measures(&self, records: &[&Record]) -> Vec<Measure> {
        let measure = |name: &str, value: &dyn Fn(&Record) -> Option<f64>| Measure {
            name: name.to_owned(),
            values: records.iter().map(|record| value(record).unwrap_or(f64::NAN)).collect(),
            ..Measure::default()
        };
        let mut all = vec![measure(&self.study.materials.greeting.score.name, &|record| {
            Some(record.played.outcome.score)
        })];
        for question in self.study.questions(After::Rounds).filter(|question| question.is_rating())
        {
            let answer = |record: &Record| {
                self.answers
                    .get(&(
                        record.participant.clone(),
                        Form::Round(record.round.number),
                        question.name.clone(),
                    ))?
                    .first()?
                    .parse()
                    .ok()
            };
            all.push(Measure {
                question: Some(question.text.clone()),
                answers: possible_ratings(question),
                ..measure(&question.name, &answer)
            });
        }
        let metrics: BTreeSet<&String> =
            records.iter().flat_map(|record| record.played.outcome.metrics.keys()).collect();
        all.extend(
            metrics.into_iter().map(|name| {
                measure(name, &|record| record.played.outcome.metrics.get(name).copied())
            }),
        );
        let chosen =
            self.study.file.offers().into_values().filter(|offer| !offer.choices.is_empty());
        all.extend(chosen.map(|offer| {
            measure(&offer.name, &|record| record.played.choices.get(&offer.name).copied())
        }));
        all
    }

    fn tallies(&self) -> Vec<Tally> {
        let counted: BTreeSet<&String> =
            self.participants.iter().filter(|each| !each.excluded).map(|each| &each.id).collect();
        let tally = |(_, question): (After, &Question)| {
            let mut given = BTreeMap::<&String, usize>::new();
            let answers = self
                .answers
                .iter()
                .filter(|((id, _, name), _)| *name == question.name && counted.contains(id));
            answers
                .flat_map(|(_, answers)| answers)
                .filter(|answer| !answer.is_empty())
                .for_each(|answer| *given.entry(answer).or_default() += 1);
            let count = |stored: &String| given.get(stored).copied().unwrap_or(0);
            let counts = match question.kind {
                Kind::Single | Kind::Multiple => {
                    question.choices.iter().map(|choice| (choice.clone(), count(choice))).collect()
                }
                Kind::YesNo | Kind::Likert => possible_ratings(question)
                    .into_iter()
                    .map(|(value, name)| (name, count(&value.to_string())))
                    .collect(),
                Kind::Slider | Kind::Text => {
                    given.iter().map(|(text, count)| ((*text).clone(), *count)).collect()
                }
            };
            (!given.is_empty()).then(|| Tally {
                question: question.text.clone(),
                counts,
                is_text: matches!(question.kind, Kind::Slider | Kind::Text),
            })
        };
        self.study
            .file
            .all_questions()
            .filter(|(after, question)| *after != After::Rounds || !question.is_rating())
            .filter_map(tally)
            .collect()
    }
}

fn possible_ratings(question: &Question) -> Vec<(f64, String)> {
    let [low, high] = question.scale;
    let named = |value: i32| {
        let end = question
            .ends
            .as_ref()
            .and_then(|ends| Some(&ends[[low, high].iter().position(|&end| end == value)?]));
        (value.into(), end.map_or(value.to_string(), |end| format!("{value} {end}")))
    };
    match question.kind {
        Kind::YesNo => vec![(0.0, "no".to_owned()), (1.0, "yes".to_owned())],
        Kind::Likert => (low..=high).map(named).collect(),
        _ => Vec::new(),
    }
}
