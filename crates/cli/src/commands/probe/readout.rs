//! Showing and recording samples.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use lagfair_net::Sample;
use serde::Serialize;

use crate::output::printable;

const SHOWN_FOR: Duration = Duration::from_secs(20);
const MOST_SHOWN: usize = 16;

#[derive(Serialize)]
struct Line<'a> {
    time_ms: f64,
    client: &'a str,
    rtt_ms: f64,
}

/// Samples on their way to a CSV file.
pub struct Recording {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl Recording {
    /// Never replaces another file.
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create_new(path).with_context(|| cannot_record(path))?;
        Ok(Self { path: path.to_owned(), writer: csv::Writer::from_writer(file) })
    }
}

fn cannot_record(path: &Path) -> String {
    format!("cannot record to {}", path.display())
}

/// Each client's latest round trip, shown in place on a terminal.
struct Panel {
    bar: ProgressBar,
    latest: BTreeMap<String, (f64, Instant)>,
}

impl Panel {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        Self { bar: ProgressBar::new_spinner().with_style(style), latest: BTreeMap::new() }
    }

    fn note(&mut self, line: &Line) {
        if self.latest.len() < MOST_SHOWN || self.latest.contains_key(line.client) {
            self.latest.insert(line.client.to_owned(), (line.rtt_ms, Instant::now()));
        }
    }

    fn draw(&mut self, games: usize) {
        self.latest.retain(|_, (_, at)| at.elapsed() < SHOWN_FOR);
        let rows: String = self
            .latest
            .iter()
            .map(|(client, (rtt_ms, at))| {
                format!(
                    "{rtt_ms:>7.1} ms  {}  ({} s ago)\n",
                    printable(client),
                    at.elapsed().as_secs()
                )
            })
            .collect();
        let rows = if rows.is_empty() { "Waiting for a stream.\n" } else { &rows };
        self.bar.set_message(format!("{rows}Games listening: {games}. Ctrl-C stops."));
    }
}

pub struct Readout {
    json: bool,
    out: BufWriter<StdoutLock<'static>>,
    panel: Option<Panel>,
    recording: Option<Recording>,
}

impl Readout {
    pub fn new(json: bool, live: bool, recording: Option<Recording>) -> Self {
        let in_place = live && !json && io::stdout().is_terminal() && io::stderr().is_terminal();
        Self {
            json,
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            panel: in_place.then(Panel::new),
            recording,
        }
    }

    pub fn show(&mut self, sample: &Sample, since: Duration) -> Result<()> {
        let time_ms = sample.at.saturating_sub(since).as_micros() as f64 / 1000.0;
        let line = Line { time_ms, client: &sample.client, rtt_ms: sample.reading.rtt_ms };
        if let Some(Recording { path, writer }) = &mut self.recording {
            writer.serialize(&line).with_context(|| cannot_record(path))?;
        }
        if let Some(panel) = &mut self.panel {
            panel.note(&line);
        } else if self.json {
            serde_json::to_writer(&mut self.out, &line).map_err(io::Error::from)?;
            writeln!(self.out)?;
        } else {
            writeln!(
                self.out,
                "{:>9.3} s  {:>7.1} ms  {}",
                time_ms / 1000.0,
                line.rtt_ms,
                printable(line.client)
            )?;
        }
        Ok(())
    }

    pub fn refresh(&mut self, games: usize) -> Result<()> {
        if let Some(panel) = &mut self.panel {
            panel.draw(games);
        }
        if let Some(Recording { path, writer }) = &mut self.recording {
            writer.flush().with_context(|| cannot_record(path))?;
        }
        Ok(self.out.flush()?)
    }
}
