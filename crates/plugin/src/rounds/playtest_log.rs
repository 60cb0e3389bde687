//! The table to which a playtest adds each round as it ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use lagfair::trial::Values;

const PLAYER: &str = "player";
/// It gives the order of play, which survives sorting the file in a spreadsheet.
const ROUND: &str = "round";
const LATENCY: &str = "latency_ms";
const SCORE: &str = "score";

/// The reason why a playtest cannot use its log.
#[derive(Debug, thiserror::Error)]
pub(super) enum LogError {
    #[error(transparent)]
    File(#[from] io::Error),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error("a playtest's log cannot have a column `{0}`: rename that group")]
    MisleadingName(String),
    #[error("it has other columns than this profile's. Move it away first")]
    OtherColumns,
}

/// One player's part of a playtest's log.
#[derive(Debug)]
pub(super) struct PlaytestLog {
    file: File,
    player: String,
    groups: Vec<String>,
    /// The number of this player's last round. It is `None` in a log without a round column.
    last_round: Option<u64>,
    /// Rows that could not be written yet, as on a full disk.
    unwritten: Vec<u8>,
}

impl PlaytestLog {
    /// Opens the log to add to it, or starts it.
    pub(super) fn open(path: &Path, player: String, groups: Vec<String>) -> Result<Self, LogError> {
        let own = [PLAYER, ROUND, LATENCY, SCORE];
        // A spreadsheet would take such a name for a formula, and the calibrator for its own column.
        let misleads = |name: &&String| {
            name.starts_with(['=', '+', '-', '@'])
                || own.iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        if let Some(name) = groups.iter().find(misleads) {
            return Err(LogError::MisleadingName(name.clone()));
        }
        let header: Vec<&str> = own.into_iter().chain(groups.iter().map(String::as_str)).collect();
        let mut file = File::options().read(true).append(true).create(true).open(path)?;

        let mut last_round = Some(0);
        if file.metadata()?.len() == 0 {
            file.write_all(&row(&header)?)?;
        } else {
            last_round = last_round_of(&file, &header, &player)?;
            end_last_line(&mut file)?;
        }
        Ok(Self { file, player, groups, last_round, unwritten: Vec::new() })
    }

    /// Adds a round. If that fails, the round is written together with the next.
    pub(super) fn add(
        &mut self,
        latency_ms: f64,
        score: f64,
        scales: &Values,
    ) -> Result<(), LogError> {
        self.last_round = self.last_round.map(|round| round.saturating_add(1));
        let mut cells = vec![self.player.clone()];
        cells.extend(self.last_round.map(|round| round.to_string()));
        cells.extend([latency_ms.to_string(), score.to_string()]);
        cells.extend(self.groups.iter().map(|group| scales[group].to_string()));
        self.unwritten.extend(row(&cells)?);
        while !self.unwritten.is_empty() {
            let written = self.file.write(&self.unwritten)?;
            self.unwritten.drain(..written);
        }
        Ok(())
    }
}

/// Returns the highest round that `player` has in the log, or `None` if the log numbers no rounds.
fn last_round_of(file: &File, header: &[&str], player: &str) -> Result<Option<u64>, LogError> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(file);
    let found = reader.byte_headers()?;
    let without_round: Vec<&str> = header.iter().copied().filter(|&name| name != ROUND).collect();
    if *found == without_round {
        return Ok(None);
    }
    if *found != *header {
        return Err(LogError::OtherColumns);
    }
    let mut last_round = 0;
    for record in reader.byte_records() {
        let record = record?;
        let cell = |index: usize| String::from_utf8_lossy(record.get(index).unwrap_or_default());
        if cell(0).to_lowercase() == player.to_lowercase() {
            last_round = last_round.max(cell(1).parse().unwrap_or(0));
        }
    }
    Ok(Some(last_round))
}

/// A text editor may have saved the log without a line break at its end.
fn end_last_line(file: &mut File) -> io::Result<()> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    if last == *b"\n" { Ok(()) } else { file.write_all(b"\n") }
}

fn row(cells: &[impl AsRef<[u8]>]) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells)?;
    writer.into_inner().map_err(|error| error.into_error())
}
