//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use comfy_table::{CellAlignment, Table, presets};

pub const REPORT: &str = lagfair_lab::REPORT_FILE;

/// A name from a game or a file must not act on the terminal.
pub fn printable(text: impl Display) -> String {
    text.to_string().replace(|character: char| character.is_control() && character != '\n', " ")
}

pub fn say(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", printable(text))?)
}

pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

pub fn json(value: &impl serde::Serialize) -> Result<()> {
    Ok(lagfair::trial::send(&mut io::stdout(), value)?)
}

pub fn table(
    header: impl IntoIterator<Item = String>,
    rows: impl IntoIterator<Item = Vec<String>>,
    alignment: CellAlignment,
) -> Result<()> {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header.into_iter().collect::<Vec<_>>())
        .add_rows(rows);
    table.column_iter_mut().for_each(|column| column.set_cell_alignment(alignment));
    say(table.trim_fmt())
}

pub fn sheet(sheet: lagfair_lab::Sheet) -> Result<()> {
    table(sheet.header, sheet.rows, CellAlignment::Right)
}

pub fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path)
        .with_context(|| format!("cannot make the folder {}", path.display()))
}

/// Leaves either the old file or the whole new one, whatever happens meanwhile.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(contents.as_ref())?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
