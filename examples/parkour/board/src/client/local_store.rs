//! What a client keeps between runs: a session's token, never a password, and unsent times.

use std::path::Path;

use rusqlite::{Connection, OptionalExtension, Result};

use crate::database::{self, from_json, to_json};
use crate::{BoardError, Standings, Time};

/// A player's login, with the standings that the board last sent.
#[derive(Clone)]
pub(super) struct LoginSession {
    pub name: String,
    pub token: String,
    pub standings: Standings,
}

/// The data that a client keeps for one board.
pub(super) struct LocalStore {
    db: Connection,
    board: String,
}

impl LocalStore {
    pub fn open(path: &Path, board: String) -> Result<Self, BoardError> {
        Ok(Self { db: database::open(path, *b"PkCl", include_str!("schema.sql"))?, board })
    }

    pub fn session(&self) -> Result<Option<LoginSession>> {
        let query = "SELECT name, token, standings FROM sessions WHERE board = ?";
        self.db
            .query_row(query, [&self.board], |row| {
                Ok(LoginSession {
                    name: row.get(0)?,
                    token: row.get(1)?,
                    standings: from_json(row, 2)?,
                })
            })
            .optional()
    }

    /// Saves a session, or deletes the saved one.
    pub fn set_session(&self, session: Option<&LoginSession>) -> Result<()> {
        match session {
            Some(LoginSession { name, token, standings }) => self.db.execute(
                "REPLACE INTO sessions VALUES (?, ?, ?, ?)",
                (&self.board, name, token, to_json(standings)?),
            ),
            None => self.db.execute("DELETE FROM sessions WHERE board = ?", [&self.board]),
        }
        .map(drop)
    }

    /// Saves a time until the board has stored it.
    pub fn add_to_outbox(&self, id: &str, name: &str, time: &Time) -> Result<()> {
        let values = (id, &self.board, name, to_json(time)?);
        self.db.execute("INSERT INTO outbox VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// Returns a player's unsent times with their ids, oldest first.
    pub fn unsent(&self, name: &str) -> Result<Vec<(String, Time)>> {
        self.db
            .prepare("SELECT id, time FROM outbox WHERE board = ? AND name = ? ORDER BY rowid")?
            .query_map((&self.board, name), |row| Ok((row.get(0)?, from_json(row, 1)?)))?
            .collect()
    }

    pub fn remove_from_outbox(&self, ids: &[&str]) -> Result<()> {
        let query = "DELETE FROM outbox WHERE id IN (SELECT value FROM json_each(?))";
        self.db.execute(query, [to_json(&ids)?]).map(drop)
    }

    /// Returns a random id for a time.
    pub fn new_id(&self) -> Result<String> {
        self.db.query_row("SELECT hex(randomblob(16))", [], |row| row.get(0))
    }
}
