//! Reads rounds from tables that have named columns.

use std::collections::HashMap;
use std::path::PathBuf;

use lagfair_stats::{NumberedRound, ORDER_NAMES, repeated_rounds};
use lagfair_table::{
    Column, PercentCheck, ReadOptions, Table, TableError, TableErrorKind, TableFiles,
    find_missing_code, find_missing_latency_code, is_missing, label_identity,
};

use crate::{Data, Factor, Measure, names};

/// A rating with more different answers than this is drawn as a number.
const MAX_ANSWERS: usize = 11;

// These are the indices of the columns, in the order in which `Columns::to_read` lists them.
const PLAYER: usize = 0;
const SCORE: usize = 1;
const ORDER: usize = 2;
const GAME: usize = 3;
const FIRST_FACTOR: usize = 4;
/// No score or rating is larger than this, and sums of squares of such values stay finite.
const MAX_VALUE: f64 = 1e100;
/// A place in the order of play may be as large as a timestamp, but must be exact as an `f64`.
const MAX_ORDER: f64 = 1e15;

/// The names of the columns to read.
#[derive(Debug, Clone, Default)]
pub struct Columns {
    /// The column that tells people apart. Among several files, one without it is one person's.
    pub player: String,
    /// The column of scores.
    pub score: String,
    /// The columns that are the factors.
    pub by: Vec<String>,
    /// The column whose values are analysed separately.
    pub split: Option<String>,
    /// The column that gives the order of play. By default it is one with a usual name, such as
    /// `round`.
    pub order: Option<String>,
    /// The columns of ratings, whose cells are numbers, yes or no, or empty.
    pub ratings: Vec<String>,
    /// The two columns that say how far a shot landed to the right of and below the target's
    /// centre.
    pub shot: Option<[String; 2]>,
}

impl Columns {
    fn factors(&self) -> impl Iterator<Item = &String> {
        self.by.iter().chain(&self.split)
    }

    fn to_read(&self, files: &TableFiles) -> Vec<Column> {
        let is_free = |name: &&str| {
            let mut taken = [&self.player, &self.score].into_iter().chain(&self.ratings);
            !taken.any(|heading| heading.eq_ignore_ascii_case(name))
                && !self.factors().any(|heading| heading.eq_ignore_ascii_case(name))
        };
        let order = match &self.order {
            Some(name) => Column::number([name]),
            None => Column::number(ORDER_NAMES.into_iter().filter(is_free)).optional(),
        };
        let mut wanted = vec![
            files.person_column(Column::label([&self.player])),
            Column::number([&self.score]).with_times(),
            order,
            Column::label(Some("game").filter(is_free)).optional(),
        ];
        wanted.extend(self.factors().map(|name| Column::label([name])));
        wanted.extend(self.ratings.iter().map(|name| Column::label([name]).with_gaps()));
        wanted.extend(self.shot.iter().flatten().map(|name| Column::number([name])));
        wanted
    }
}

/// Numbers the labels of one column, however they are spelled in however many files.
#[derive(Default)]
struct Labels {
    numbers: HashMap<Vec<u8>, usize>,
    names: Vec<String>,
    of_round: Vec<usize>,
}

impl Labels {
    fn number(&mut self, name: &str) -> usize {
        *self.numbers.entry(label_identity(name.as_bytes())).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        })
    }

    /// Adds a table's rows, whose labels have these names.
    fn add(&mut self, names: &[String], labels: &[usize]) {
        let numbers: Vec<usize> = names.iter().map(|name| self.number(name)).collect();
        self.of_round.extend(labels.iter().map(|&label| numbers[label]));
    }

    /// Adds a column of levels, in which 60, 60.0 and 60,0 are one.
    fn add_levels(&mut self, table: &Table, column: usize) {
        let spellings = table.label_names(column).iter().zip(table.label_numbers(column));
        let name = |(text, number): (&String, Option<f64>)| {
            number.map_or_else(|| text.clone(), |number| (number + 0.0).to_string())
        };
        self.add(&spellings.map(name).collect::<Vec<_>>(), table.labels(column));
    }

    fn into_factor(self, name: &str) -> Factor {
        let mut factor = Factor {
            name: name.to_owned(),
            levels: self.names,
            of_round: self.of_round,
            ..Factor::default()
        };
        factor.is_latency = names::is_latency(name) && !names::is_jitter(name);
        let mut order: Vec<usize> = (0..factor.levels.len()).collect();
        order.sort_by_key(|&level| {
            (!names::is_off(&factor.levels[level]), factor.levels[level].to_lowercase())
        });
        factor.keep_levels(&order);
        factor
    }
}

/// The tables that have been read so far.
struct Reader<'a> {
    columns: &'a Columns,
    data: Data,
    people: Labels,
    games: Labels,
    factors: Vec<Labels>,
    /// The first round of each file.
    file_starts: Vec<usize>,
    percent_check: PercentCheck,
}

impl Reader<'_> {
    /// Adds the rows of a table. `owner` is whose rounds they are, if the table does not say.
    fn add(&mut self, table: &Table, owner: Option<&str>) -> Result<(), TableError> {
        table.require_within(SCORE, -MAX_VALUE..=MAX_VALUE)?;
        self.percent_check.add(table, SCORE)?;
        table.require_within(ORDER, -MAX_ORDER..=MAX_ORDER)?;
        self.data.notes.extend(table.omissions());
        match owner {
            Some(owner) => self.people.add(&[owner.to_owned()], table.labels(PLAYER)),
            None => self.people.add(table.label_names(PLAYER), table.labels(PLAYER)),
        }
        if table.has(GAME) {
            self.games.add_levels(table, GAME);
        }
        for (factor, column) in self.factors.iter_mut().zip(FIRST_FACTOR..) {
            factor.add_levels(table, column);
        }

        let first_round = self.data.measures[0].values.len();
        let first_rating = FIRST_FACTOR + self.factors.len();
        self.data.measures[0].values.extend(table.numbers(SCORE));
        self.data.orders.extend(table.numbers(ORDER));
        for (measure, column) in self.data.measures[1..].iter_mut().zip(first_rating..) {
            add_ratings(measure, table, column)?;
        }
        if self.columns.shot.is_some() {
            let [x, y] =
                [0, 1].map(|axis| table.numbers(first_rating + self.columns.ratings.len() + axis));
            self.data.shots.extend((first_round..).zip(x.iter().zip(y).map(|(&x, &y)| [x, y])));
        }
        Ok(())
    }

    fn finish(self) -> Data {
        let Self { columns, mut data, people, games, factors, file_starts, .. } = self;
        data.people = people.of_round;
        if data.orders.len() != data.people.len() {
            data.orders.clear();
        }
        data.factors = factors
            .into_iter()
            .zip(columns.factors())
            .map(|(labels, name)| labels.into_factor(name))
            .collect();
        data.game = Some(games.into_factor("game"))
            .filter(|games| games.levels.len() > 1 && games.of_round.len() == data.people.len());
        remove_repeats(&mut data, &file_starts);

        remove_missing_conditions(&mut data);
        data.split = data.factors.pop_if(|_| columns.split.is_some());
        for factor in &mut data.factors {
            factor.keep_used_levels();
            let numbers = factor.numbers().filter(|_| factor.is_latency).unwrap_or_default();
            let unit =
                numbers.last().and_then(|&highest| names::ms_per_unit(&factor.name, highest));
            factor.latencies_ms = unit
                .map(|unit| numbers.iter().map(|number| number * unit).collect())
                .unwrap_or_default();
        }
        data.measures[1..].iter_mut().for_each(name_answers);
        data
    }
}

impl Data {
    /// Reads files, and folders of them, that have a row for each round or shot.
    ///
    /// # Errors
    ///
    /// Fails if a table cannot be read, or if a rating or a latency seems to have a code for
    /// missing values that `reading` does not declare.
    pub fn from_tables(
        paths: &[PathBuf],
        columns: &Columns,
        reading: &ReadOptions,
    ) -> Result<Self, TableError> {
        let files = TableFiles::find(paths)?;
        let wanted = columns.to_read(&files);
        let rating = |name: &String| Measure {
            name: name.clone(),
            question: Some(name.clone()),
            ..Measure::default()
        };
        let score = Measure { name: columns.score.clone(), ..Measure::default() };
        let measures = [score].into_iter().chain(columns.ratings.iter().map(rating)).collect();
        let mut reader = Reader {
            columns,
            data: Self { title: files.name.clone(), measures, ..Self::default() },
            people: Labels::default(),
            games: Labels::default(),
            file_starts: Vec::new(),
            percent_check: PercentCheck::default(),
            factors: columns.factors().map(|_| Labels::default()).collect(),
        };

        let mut has_named_by_file = false;
        let mut first_empty = None;
        for path in &files.paths {
            reader.file_starts.push(reader.people.of_round.len());
            match files.read_one(path, &wanted, reading, |part, owner| reader.add(part, owner)) {
                Ok(read) => {
                    has_named_by_file |= read.is_named_by_file;
                    reader.data.notes.extend(read.copy_note);
                }
                Err(error) if error.kind == TableErrorKind::NoRows => {
                    first_empty = first_empty.or(Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        if let Some(error) = first_empty.filter(|_| reader.people.of_round.is_empty()) {
            return Err(error);
        }

        let mut data = reader.finish();
        data.notes.extend(has_named_by_file.then(|| files.note_on_people(&columns.player)));
        data.notes.extend(
            reading.filters.iter().map(|filter| format!("Only the rows with {filter} count.")),
        );
        // An odd rating or latency is an error. Scores vary so widely that an odd one gets a note.
        let check = |measure: &Measure| {
            let code = find_missing_code(measure.values.iter().copied());
            reading.check_code(&files.name, &measure.name, code)
        };
        data.measures[1..].iter().try_for_each(check)?;
        for factor in &data.factors {
            let code = find_missing_latency_code(factor.latencies_ms.iter().copied());
            reading.check_code(&files.name, &factor.name, code)?;
        }
        if let Err(doubt) = check(&data.measures[0]) {
            data.notes.push(doubt.cause);
        }
        Ok(data)
    }
}

/// Leaves out the rounds that were sent or pasted twice. Only numbered rounds can be told from
/// others that merely have the same score.
fn remove_repeats(data: &mut Data, file_starts: &[usize]) {
    if data.orders.is_empty() {
        return;
    }
    let numbered = |(round, &order): (usize, &f64)| NumberedRound {
        person: data.people[round],
        file: file_starts.partition_point(|&start| start <= round) - 1,
        order,
    };
    let rounds: Vec<NumberedRound> = data.orders.iter().enumerate().map(numbered).collect();
    let shots: HashMap<usize, [f64; 2]> = data.shots.iter().copied().collect();
    let details_of = |round: usize| {
        let levels: Vec<usize> = data.factors.iter().map(|factor| factor.of_round[round]).collect();
        // Rows that repeat a round's score may still differ in a rating or a shot.
        let measured = data.measures.iter().map(|measure| &measure.values[round]);
        let outcome = measured.chain(shots.get(&round).into_iter().flatten());
        (levels, outcome.map(|value| value.to_bits()).collect::<Vec<u64>>())
    };
    let repeats = repeated_rounds(&rounds, details_of);
    if !repeats.copies.is_empty() {
        *data = data.only(|round| repeats.copies.binary_search(&round).is_err());
    }
    data.notes.extend(repeats.notes());
}

/// Leaves out the rounds whose level of some factor is blank, or is a word such as `NA`.
fn remove_missing_conditions(data: &mut Data) {
    let missing_levels =
        |factor: &Factor| factor.levels.iter().map(|level| names::is_unknown(level)).collect();
    let missing: Vec<Vec<bool>> = data.factors.iter().map(missing_levels).collect();
    if !missing.iter().any(|levels| levels.contains(&true)) {
        return;
    }
    let before = data.people.len();
    *data = data.only(|round| {
        let mut factors = data.factors.iter().zip(&missing);
        factors.all(|(factor, is_missing)| !is_missing[factor.of_round[round]])
    });
    let left_out = before - data.people.len();
    data.notes.push(format!("Left out {left_out} rows whose condition is missing."));
}

/// Adds a column of ratings to a measure. Yes counts as 1, and no as 0.
fn add_ratings(measure: &mut Measure, table: &Table, column: usize) -> Result<(), TableError> {
    let mut values = Vec::new();
    for (label, (text, number)) in
        table.label_names(column).iter().zip(table.label_numbers(column)).enumerate()
    {
        let answer = if names::is_yes(text) {
            Some((1.0, "yes"))
        } else {
            names::is_no(text).then_some((0.0, "no"))
        };
        measure.answers.extend(answer.map(|(value, name)| (value, name.to_owned())));
        let is_gap = is_missing(text.as_bytes()) && !names::is_off(text);
        let value = number
            .filter(|number| number.abs() <= MAX_VALUE)
            .or(answer.map(|(value, _)| value))
            .or(is_gap.then_some(f64::NAN));
        let Some(value) = value else {
            let row = table.labels(column).iter().position(|&found| found == label);
            return Err(table.error(
                row,
                format!("`{}` must be a number, yes or no, but is `{text}`", measure.name),
            ));
        };
        values.push(value);
    }
    measure.values.extend(table.labels(column).iter().map(|&label| values[label]));
    Ok(())
}

/// Lists a rating's possible answers, if they are few. Those that were words keep their names.
fn name_answers(measure: &mut Measure) {
    let words = std::mem::take(&mut measure.answers);
    for &value in measure.values.iter().filter(|value| !value.is_nan()) {
        if measure.answers.iter().any(|(known, _)| *known == value) {
            continue;
        }
        if measure.answers.len() == MAX_ANSWERS {
            measure.answers.clear();
            return;
        }
        let word = words.iter().find(|(known, _)| *known == value).cloned();
        measure.answers.push(word.unwrap_or_else(|| (value, value.to_string())));
    }
    measure.answers.sort_by(|a, b| a.0.total_cmp(&b.0));
}
