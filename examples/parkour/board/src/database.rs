//! Opening an SQLite file that holds secrets.

use std::fmt::Display;
use std::fs::{self, File};
use std::path::Path;

use rusqlite::types::Type;
use rusqlite::{Connection, Row, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::BoardError;

const VERSION: i32 = 1;

/// Opens the file, or creates it with `schema` so that only its owner can read it. `kind` tells a
/// board's file from a client's.
pub(crate) fn open(path: &Path, kind: [u8; 4], schema: &str) -> Result<Connection, BoardError> {
    let storage_error =
        |cause: &dyn Display| BoardError::Storage(format!("{}: {cause}", path.display()));
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| storage_error(&error))?;
    }
    // Closing any other handle to an open database would drop its locks.
    if !path.exists() {
        options.append(true).create(true).open(path).map_err(|error| storage_error(&error))?;
    }
    match prepare(path, i32::from_be_bytes(kind), schema).map_err(|error| storage_error(&error))? {
        Some(connection) => Ok(connection),
        None => Err(storage_error(&"it is another kind of file, or from a later version")),
    }
}

/// Opens the database, and creates its tables if it is empty. Returns `None` if it is of another
/// kind or version.
fn prepare(path: &Path, kind: i32, schema: &str) -> rusqlite::Result<Option<Connection>> {
    let mut connection = Connection::open(path)?;
    connection.pragma_update(None, "secure_delete", true)?;
    // Without this, macOS leaves a commit in the drive's cache.
    connection.pragma_update(None, "fullfsync", true)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let number = |query: &str| transaction.query_row(query, [], |row| row.get::<_, i32>(0));
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        transaction.execute_batch(schema)?;
        transaction.pragma_update(None, "application_id", kind)?;
        transaction.pragma_update(None, "user_version", VERSION)?;
    }
    let is_ours =
        number("PRAGMA application_id")? == kind && number("PRAGMA user_version")? == VERSION;
    transaction.commit()?;
    Ok(is_ours.then_some(connection))
}

pub(crate) fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

pub(crate) fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
    })
}
