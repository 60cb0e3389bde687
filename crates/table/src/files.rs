//! Finds the tables that a user means by a list of files and folders.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::column::Column;
use crate::copies::{are_named_like_copies, find_originals};
use crate::error::{Problem, ReadError, TableError, TableErrorKind};
use crate::label::label_identity;
use crate::options::ReadOptions;
use crate::table::Table;

/// A folder's tables are the files with these extensions, in it or in any folder below it.
const EXTENSIONS: [&str; 2] = ["csv", "tsv"];
/// A note gives at most this many names as examples.
const MAX_NAMED_PEOPLE: usize = 3;

/// Several tables that are read as if they were one, such as one log for each player.
///
/// ```no_run
/// use lagfair_table::{Column, ReadOptions, TableError, TableFiles};
///
/// let files = TableFiles::find(&["logs".into()])?;
/// let columns = [files.person_column(Column::label(["player"])), Column::number(["score"])];
/// let mut scores: Vec<f64> = Vec::new();
/// for path in &files.paths {
///     files.read_one(path, &columns, &ReadOptions::default(), |part, _person| {
///         scores.extend(part.numbers(1));
///         Ok::<(), TableError>(())
///     })?;
/// }
/// # Ok::<(), TableError>(())
/// ```
#[derive(Debug, Clone)]
pub struct TableFiles {
    /// A name for the whole set. It is safe to publish, because it has no parent folders.
    pub name: String,
    /// The path of each file. The tables in a folder are in the order of their names.
    pub paths: Vec<PathBuf>,
    /// For each file that is a copy of another or of its first lines, the path of that other.
    originals: HashMap<PathBuf, PathBuf>,
    /// True if every file has the same name, so that only their folders tell them apart.
    is_named_by_folder: bool,
    /// For each name that a file would give its person, the files with it that are not copies.
    paths_by_name: HashMap<String, Vec<PathBuf>>,
}

/// What [`TableFiles::read_one`] found out about a file, apart from its rows.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct FileRead {
    /// A sentence for the user, if the file was left out for being a copy of another.
    pub copy_note: Option<String>,
    /// True if the file has no column for the person, so the file's name was used as theirs.
    pub is_named_by_file: bool,
}

impl TableFiles {
    /// Lists the `given` files, and the `.csv` and `.tsv` files in and below the `given` folders. A
    /// file that is given twice is listed once.
    ///
    /// # Errors
    ///
    /// Fails if a folder cannot be read, or has no table.
    pub fn find(given: &[PathBuf]) -> Result<Self, TableError> {
        let mut paths = Vec::new();
        for path in given {
            if path.is_dir() {
                paths.extend(tables_in(path).map_err(|error| error.in_file(path.display()))?);
            } else {
                paths.push(path.clone());
            }
        }
        let mut seen = HashSet::new();
        paths.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
        let originals = if paths.len() > 1 { find_originals(&paths) } else { HashMap::new() };
        let first = given.first().and_then(|path| path.file_name()).unwrap_or("the log".as_ref());
        let name = match given.len() {
            0 | 1 => first.to_string_lossy().into_owned(),
            count => format!("{} and {} more", first.to_string_lossy(), count - 1),
        };
        let is_named_by_folder =
            paths.windows(2).all(|pair| pair[0].file_stem() == pair[1].file_stem());
        let mut files =
            Self { name, paths, originals, is_named_by_folder, paths_by_name: HashMap::new() };
        for path in files.paths.iter().filter(|path| !files.originals.contains_key(*path)) {
            let name = files.name_of(path);
            files.paths_by_name.entry(name).or_default().push(path.clone());
        }
        Ok(files)
    }

    /// Adapts the column of people's names to these files. If there are several, the column may be
    /// absent, since each file may be one person's.
    pub fn person_column(&self, mut column: Column) -> Column {
        column.names_people = true;
        if self.paths.len() > 1 { column.if_present() } else { column }
    }

    /// Reads one of the files and passes it to `on_part` a part at a time, unless it is a copy.
    ///
    /// The first of `columns` must be the [column of people's names](Self::person_column). If the
    /// file lacks that column, `on_part` is also given the name of the person whose file it is.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, if it is unclear whose it is, or if `on_part` fails.
    pub fn read_one<E: From<TableError>>(
        &self,
        path: &Path,
        columns: &[Column],
        options: &ReadOptions,
        mut on_part: impl FnMut(&Table, Option<&str>) -> Result<(), E>,
    ) -> Result<FileRead, E> {
        let mut read = FileRead::default();
        Table::open_in_parts(path, columns, options.clone(), |part| {
            let has_person_column = part.has(0);
            read.copy_note = self.note_on_copy(path, has_person_column);
            if read.copy_note.is_some() {
                return Ok(());
            }
            read.is_named_by_file = !has_person_column;
            if has_person_column {
                on_part(&part, None)
            } else {
                on_part(&part, Some(&self.person_of(path)?))
            }
        })?;
        Ok(read)
    }

    /// Returns a sentence for the user if a file is a copy of another, and must be left out.
    ///
    /// Two people can give the same few answers. So a file without people's names counts as a copy
    /// only if it is also named like one, as `ada (1).csv` is.
    fn note_on_copy(&self, path: &Path, has_person_column: bool) -> Option<String> {
        let original = self.originals.get(path)?;
        let is_copy = has_person_column
            || are_named_like_copies(&self.name_of(path), &self.name_of(original));
        is_copy.then(|| {
            format!("{} is a copy of {}, and was left out.", path.display(), original.display())
        })
    }

    /// Returns the name of the person whose file this is, for a file with no column to say so.
    ///
    /// It fails if a file in another folder has the same name, since that name may be a session's
    /// rather than a person's.
    fn person_of(&self, path: &Path) -> Result<String, TableError> {
        let name = self.name_of(path);
        let mut namesakes = self.paths_by_name.get(&name).into_iter().flatten();
        let Some(other) = namesakes.find(|other| other.parent() != path.parent()) else {
            return Ok(name);
        };
        let problem = Problem::UnclearPlayer { other_file: other.clone() };
        Err(ReadError::from(problem).in_file(path.display()))
    }

    fn name_of(&self, path: &Path) -> String {
        let name = if self.is_named_by_folder {
            path.parent().map(Path::as_os_str)
        } else {
            path.file_stem()
        };
        name.map(OsStr::to_string_lossy).unwrap_or_default().into_owned()
    }

    /// Returns a sentence that tells the user that people were named after their files, because
    /// those lack `column`.
    #[must_use]
    pub fn note_on_people(&self, column: &str) -> String {
        let names: Vec<String> =
            self.paths.iter().take(MAX_NAMED_PEOPLE).map(|path| self.name_of(path)).collect();
        format!(
            "Where there is no column `{column}`, people are named by their files, such as {}.",
            names.join(", ")
        )
    }

    /// Returns the distinct values of `column` in all the files, in the order in which they first
    /// appear.
    ///
    /// `beside` must name another column that the files have. It helps to find their headers.
    ///
    /// # Errors
    ///
    /// Fails if a file cannot be read, or lacks either column.
    pub fn values_of(
        &self,
        column: &str,
        beside: &str,
        options: &ReadOptions,
    ) -> Result<Vec<String>, TableError> {
        // With only one column, a title that happens to be its name would pass for the header.
        let columns = [Column::label([column]), Column::text([beside]).with_gaps()];
        let mut seen = HashSet::new();
        let mut values = Vec::new();
        for path in &self.paths {
            let table = match Table::open(path, &columns, options.clone()) {
                Err(error) if error.kind == TableErrorKind::NoRows && self.paths.len() > 1 => {
                    continue;
                }
                read => read?,
            };
            for (label, number) in table.label_names(0).iter().zip(table.label_numbers(0)) {
                let value = number.map_or_else(|| label.clone(), |number| number.to_string());
                if seen.insert(label_identity(value.as_bytes())) {
                    values.push(value);
                }
            }
        }
        Ok(values)
    }
}

fn tables_in(folder: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let mut tables = Vec::new();
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let entry = entry.map_err(std::io::Error::from)?;
        if is_table(entry.path()) {
            tables.push(entry.into_path());
        }
    }
    if tables.is_empty() {
        return Err(Problem::NoTablesInFolder.into());
    }
    Ok(tables)
}

/// Archives from macOS and open spreadsheets leave hidden files beside the real ones.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with(['.', '~'])
}

fn is_table(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
