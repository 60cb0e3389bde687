//! Reads people's rounds from tables.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use lagfair::spec::Mode;
use lagfair::trial::{ATTEMPT_COUNT, ATTEMPT_FAILURES, Attempts, HelpRange, Score};
use lagfair::{MAX_LATENCY_MS, Profile};
use lagfair_stats::ORDER_NAMES;
use lagfair_table::{
    Column, PercentCheck, ReadOptions, Table, TableErrorKind, TableFiles, find_missing_code,
    find_missing_latency_code, label_identity,
};
use twox_hash::XxHash64;

use super::limits::apply_target_limits;
use super::record::{LoggedScale, RoundLog, RoundRecord};
use crate::error::{Error, LogError, LogProblem, OptionsError, Result, require};
use crate::measure::MAX_SCORE;

const JITTER_NAME: &str = "jitter_ms";
const PROFILE_NAME: &str = "profile";
/// No real factor or offset is larger than this.
pub(super) const MAX_SCALE: f64 = 1e6;

// These are the indices of the columns, in the order in which `LogFile::columns` lists them.
const PLAYER: usize = 0;
const LATENCY: usize = 1;
const SCORE: usize = 2;
const ORDER: usize = 3;
const JITTER: usize = 4;
const COUNT: usize = 5;
const FAILURES: usize = 6;
const PROFILE: usize = 7;
const GAME: usize = 8;
const FIRST_SCALE: usize = 9;

/// The tables of a log, with one row for each round or shot, and the names of their columns.
#[derive(Debug, Clone, Default)]
pub struct LogFile {
    /// The files, and folders of them. A player who is named in several is one person.
    pub paths: Vec<PathBuf>,
    /// The column of latencies. They are in ms, unless its name states another unit.
    pub latency_column: String,
    /// The column that tells people apart. Among several files, one without it is one person's.
    pub player_column: String,
    /// The column that gives the order of play. By default it is one called `round`, `turn`,
    /// `trial` or `order`. If there is none, practice is not allowed for.
    pub order_column: Option<String>,
    /// The decimal mark, the codes for missing values, and which rows to read.
    pub reading: ReadOptions,
}

/// The columns in which a table has the factors of each round.
#[derive(Debug, Clone, Copy)]
pub enum ScaleColumns<'a> {
    /// The rounds had no help.
    None,
    /// One column has the factor of one group.
    One {
        /// The name of the column.
        column: &'a str,
        /// The name of the group that gets the curve.
        group: &'a str,
        /// The column's value without help, if the column is in real units such as pixels.
        base: Option<f64>,
        /// Whether the group multiplies that base value or adds to it.
        mode: Mode,
    },
    /// Each group of this profile that was varied has a column of its name, as in a playtest.
    Groups(&'a Profile),
}

impl LogFile {
    /// Reads the tables into one log.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be read, lacks a column, or has a value that makes no sense.
    pub fn read(&self, score_column: &str, scales: ScaleColumns) -> Result<RoundLog> {
        let (headings, wanted): (Vec<&str>, Vec<LoggedScale>) =
            wanted_scales(scales).into_iter().unzip();
        let profile = if let ScaleColumns::Groups(profile) = scales { Some(profile) } else { None };
        let files = TableFiles::find(&self.paths)?;
        let mut columns = self.columns(score_column, &headings, profile.is_some());
        columns[PLAYER] = files.person_column(columns[PLAYER].clone());
        let mut reader = Reader {
            log: RoundLog::new(&files.name, Score::higher(score_column), Vec::new()),
            wanted,
            scale_columns: None,
            convert: converter(scales)?,
            players: HashMap::new(),
            profile_id: profile.map(Profile::id),
            profile_ids: Vec::new(),
            games: HashSet::new(),
            is_of_profile: Vec::new(),
            percent_checks: vec![PercentCheck::default(); columns.len()],
        };
        let has_several = files.paths.len() > 1;
        let mut has_named_by_file = false;
        let mut first_empty = None;
        for path in &files.paths {
            if has_several {
                reader.log.start_file(path.display().to_string());
            }
            match files
                .read_one(path, &columns, &self.reading, |part, owner| reader.add(part, owner))
            {
                Ok(read) => {
                    has_named_by_file |= read.is_named_by_file;
                    reader.log.notes.extend(read.copy_note);
                }
                // A tester who stops during the practice round leaves a header and nothing else.
                Err(Error::Table(error)) if error.kind == TableErrorKind::NoRows && has_several => {
                    if self.reading.filters.is_empty() {
                        reader.log.notes.push(format!("{} has no rounds.", path.display()));
                    }
                    first_empty.get_or_insert(error);
                }
                Err(error) => return Err(error),
            }
        }
        if let Some(error) = first_empty.filter(|_| reader.log.rounds.is_empty()) {
            return Err(error.into());
        }
        if has_named_by_file {
            reader.log.notes.push(files.note_on_people(&self.player_column));
        }
        self.check_for_codes(&mut reader.log, score_column, scales)?;
        if reader.games.len() > 1 {
            let note = "The log has rounds of several games, and one curve was fitted to all of \
                them. For a curve for each, add --split game.";
            reader.log.notes.push(note.to_owned());
        }
        let mut log = reader.finish();
        if let Some(profile) = profile {
            apply_target_limits(&mut log, profile)?;
        }
        Ok(log)
    }

    /// Looks for numbers such as -1 that seem to stand for missing values.
    ///
    /// An odd latency or factor is an error. Scores vary so widely that an odd one gets a note.
    fn check_for_codes(
        &self,
        log: &mut RoundLog,
        score_column: &str,
        scales: ScaleColumns,
    ) -> Result<()> {
        let check = |column, code| self.reading.check_code(&log.name, column, code);
        let latencies_ms = log.rounds.iter().map(|round| round.latency_ms);
        check(&self.latency_column, find_missing_latency_code(latencies_ms))?;
        // A column with zeros holds offsets, which may well be negative.
        if let ScaleColumns::One { column, base: None, mode: Mode::Factor, .. } = scales
            && !log.values.contains(&0.0)
        {
            let code = find_missing_code(log.values.iter().copied()).filter(|&code| code < 0.0);
            check(column, code)?;
        }
        let scores = log.rounds.iter().map(|round| round.score);
        if let Err(doubt) = check(score_column, find_missing_code(scores)) {
            log.notes.push(doubt.cause);
        }
        Ok(())
    }

    fn columns(
        &self,
        score_column: &str,
        scale_headings: &[&str],
        may_lack_scales: bool,
    ) -> Vec<Column> {
        // A column that the user gave another role cannot also be the order of play.
        let taken =
            [&[score_column, &self.player_column, &self.latency_column], scale_headings].concat();
        let is_free = |name: &&str| !taken.iter().any(|heading| heading.eq_ignore_ascii_case(name));
        let if_free = |name: &'static str| Some(name).filter(is_free);
        let order = match &self.order_column {
            Some(name) => Column::number([name]),
            None => Column::number(ORDER_NAMES.into_iter().filter(is_free)).optional(),
        };
        let mut columns = vec![
            Column::text([&self.player_column]),
            Column::number([&self.latency_column]),
            Column::number([score_column]).with_times(),
            order,
        ];
        for name in [JITTER_NAME, ATTEMPT_COUNT, ATTEMPT_FAILURES] {
            columns.push(Column::number(if_free(name)).if_present().with_gaps());
        }
        columns.push(Column::label(if_free(PROFILE_NAME)).if_present().with_gaps());
        columns.push(Column::label(if_free("game")).optional());
        for &heading in scale_headings {
            let column = Column::number([heading]);
            columns.push(if may_lack_scales { column.if_present() } else { column });
        }
        columns
    }
}

/// A log that is being read.
struct Reader {
    log: RoundLog,
    wanted: Vec<LoggedScale>,
    /// The columns of help that the first table has.
    scale_columns: Option<Vec<usize>>,
    convert: Box<dyn Fn(f64) -> f64>,
    /// The index of each player, by a hash of what all spellings of their name share. Among ten
    /// million players, two share a hash in one log out of 400,000.
    players: HashMap<u64, u32>,
    /// The id of the profile that is being calibrated.
    profile_id: Option<String>,
    /// The first two distinct ids in the `profile` column.
    profile_ids: Vec<String>,
    /// The names in a column called `game`.
    games: HashSet<Vec<u8>>,
    /// For each round, whether it was played with the profile that is being calibrated.
    is_of_profile: Vec<bool>,
    /// A check for each column, by its index.
    percent_checks: Vec<PercentCheck>,
}

impl Reader {
    /// Adds the rows of a table. `owner` is whose rounds they are, if the table does not say.
    fn add(&mut self, table: &Table, owner: Option<&str>) -> Result<()> {
        self.log.notes.extend(table.omissions());
        if table.numbers(SCORE).is_empty() {
            return Ok(());
        }
        let scale_columns = self.scale_columns(table)?;
        let unit_ms = table.unit_in_ms(LATENCY)?;
        table.require_within(LATENCY, 0.0..=MAX_LATENCY_MS / unit_ms)?;
        table.require_within(JITTER, 0.0..=MAX_LATENCY_MS)?;
        table.require_within(SCORE, -MAX_SCORE..=MAX_SCORE)?;
        table.require_within(COUNT, 0.0..=MAX_SCALE)?;
        for &column in &scale_columns {
            table.require_within(column, -MAX_SCALE..=MAX_SCALE)?;
            self.percent_checks[column].add(table, column)?;
        }
        self.percent_checks[SCORE].add(table, SCORE)?;
        self.note_profiles(table);
        // Such a column may also number the matches of one game.
        let games = table.label_names(GAME).iter().zip(table.label_numbers(GAME));
        let named = games.filter(|(name, number)| !name.is_empty() && number.is_none()).take(2);
        self.games.extend(named.map(|(name, _)| label_identity(name.as_bytes())));

        let mut record = RoundRecord::default();
        for (row, name) in table.text(PLAYER).enumerate() {
            let cell = |column: usize| table.numbers(column).get(row).copied();
            record.player = self.player(owner.map_or(name, str::as_bytes));
            record.order = cell(ORDER);
            record.latency_ms = table.numbers(LATENCY)[row] * unit_ms;
            record.jitter_ms = cell(JITTER).unwrap_or(0.0);
            record.score = table.numbers(SCORE)[row];
            record.line = Some(table.line(row));
            record.scales.clear();
            record.scales.extend(
                scale_columns.iter().map(|&column| (self.convert)(table.numbers(column)[row])),
            );
            if let Some((count, failures)) = cell(COUNT).zip(cell(FAILURES)) {
                if !(0.0..=count).contains(&failures) {
                    return Err(table.error(Some(row), LogProblem::ImpossibleFailures).into());
                }
                record.attempts = Attempts { count, failures };
            }
            self.log.add(&record);
        }
        Ok(())
    }

    /// Returns the columns of help that a table has, which must be those of the first table.
    fn scale_columns(&mut self, table: &Table) -> Result<Vec<usize>> {
        let all = FIRST_SCALE..FIRST_SCALE + self.wanted.len();
        let found: Vec<usize> = all.filter(|&column| !table.numbers(column).is_empty()).collect();
        if found.is_empty() && !self.wanted.is_empty() {
            let names = self.wanted.iter().map(|scale| scale.name.clone()).collect();
            return Err(self.error_in_file(LogProblem::NoGroupColumn(names)).into());
        }
        if *self.scale_columns.get_or_insert_with(|| found.clone()) != found {
            return Err(self.error_in_file(LogProblem::OtherGroups).into());
        }
        self.log.scales =
            found.iter().map(|column| self.wanted[column - FIRST_SCALE].clone()).collect();
        Ok(found)
    }

    fn error_in_file(&self, problem: LogProblem) -> LogError {
        let log = self.log.files.last().map_or(&self.log.name, |file| &file.name).clone();
        LogError { log, line: None, problem, notes: Vec::new() }
    }

    /// Returns the index of the player with this name, and adds them if they are new.
    fn player(&mut self, name: &[u8]) -> usize {
        let players = &mut self.log.players;
        let index =
            self.players.entry(XxHash64::oneshot(0, &label_identity(name))).or_insert_with(|| {
                players.push(String::from_utf8_lossy(name).into_owned());
                players.len() as u32 - 1
            });
        *index as usize
    }

    /// Records which profile each row of the table was played with.
    fn note_profiles(&mut self, table: &Table) {
        let ids = table.label_names(PROFILE);
        for id in ids.iter().map(|id| id.to_ascii_lowercase()) {
            if self.profile_ids.len() < 2 && !self.profile_ids.contains(&id) {
                self.profile_ids.push(id);
            }
        }
        let is_own = |&label: &usize| {
            self.profile_id.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&ids[label]))
        };
        self.is_of_profile.extend(table.labels(PROFILE).iter().map(is_own));
    }

    /// Returns the log. If it mixes several profiles, only the rounds of the one that is being
    /// calibrated are kept, because another may have shipped with a different version of the game.
    fn finish(self) -> RoundLog {
        let Self { mut log, profile_ids, is_of_profile, .. } = self;
        if profile_ids.len() < 2 {
            return log;
        }
        let own = is_of_profile.iter().filter(|&&is_own| is_own).count();
        let note = if own > 0 {
            log.rounds.retain(|round| is_of_profile[round.number as usize]);
            format!(
                "Rounds left out for being played with another profile: {}.",
                is_of_profile.len() - own
            )
        } else {
            "The log has rounds of several profiles, and all were used. That is wrong if the \
             game changed between them. To use the rounds of one, give the very file that shipped \
             with --profile."
                .to_owned()
        };
        log.notes.push(note);
        log
    }
}

/// Returns the heading of each column of help, with what that column stands for.
fn wanted_scales(scales: ScaleColumns<'_>) -> Vec<(&str, LoggedScale)> {
    match scales {
        ScaleColumns::None => Vec::new(),
        ScaleColumns::One { column, group, .. } => {
            vec![(column, LoggedScale { name: group.to_owned(), declared: None })]
        }
        ScaleColumns::Groups(profile) => {
            let groups = profile.groups().iter().zip(HelpRange::attributes_of(profile));
            let scale = |name: &str, declared| LoggedScale {
                name: name.to_owned(),
                declared: Some(declared),
            };
            groups
                .map(|(group, declared)| (group.name.as_str(), scale(&group.name, declared)))
                .collect()
        }
    }
}

/// Returns a function that turns a cell of help into a factor or an offset.
fn converter(scales: ScaleColumns) -> Result<Box<dyn Fn(f64) -> f64>> {
    Ok(match scales {
        ScaleColumns::One { base: Some(base), mode: Mode::Offset, .. } => {
            Box::new(move |value| value - base)
        }
        ScaleColumns::One { base: Some(base), mode: Mode::Factor, .. } => {
            require(base != 0.0, OptionsError::ZeroBase)?;
            Box::new(move |value| value / base)
        }
        _ => Box::new(|value| value),
    })
}
