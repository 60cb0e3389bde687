//! A board in an SQLite file.

mod accounts;
mod limits;
mod times;

use std::net::IpAddr;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use limits::RateLimit;
use rusqlite::Connection;

use crate::messages::check_times;
use crate::{BoardError, Reply, Request, database};

/// A board, which keeps accounts, sessions and times.
pub struct Store(Connection);

impl Store {
    /// Opens the board in this file, or creates one.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be used, or is not a board.
    pub fn open(path: &Path) -> Result<Self, BoardError> {
        database::open(path, *b"PkBd", include_str!("schema.sql")).map(Self)
    }

    /// Answers a request that came from `peer` at the time `now`.
    ///
    /// # Errors
    ///
    /// Fails with the reason why the request is refused.
    pub fn answer(
        &mut self,
        request: &Request,
        peer: IpAddr,
        now: SystemTime,
    ) -> Result<Reply, BoardError> {
        let now = now.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64);
        let db = &mut self.0;
        match request {
            Request::SignUp(credentials) => {
                credentials.check()?;
                RateLimit::of_address(peer).count_try(db, now)?;
                accounts::sign_up(db, credentials, now)
            }
            Request::LogIn(credentials) => {
                credentials.check().map_err(|_| BoardError::WrongPassword)?;
                let guesses = RateLimit::of_guesses(&credentials.name);
                RateLimit::of_address(peer).count_try(db, now)?;
                guesses.count_try(db, now)?;
                let session = accounts::log_in(db, credentials, now)?;
                guesses.reset(db)?;
                Ok(session)
            }
            Request::LogOut(token) => accounts::log_out(db, token),
            Request::Sync { token, times } => {
                let account = accounts::resume(db, token, now)?;
                check_times(times)?;
                if !times.is_empty() {
                    RateLimit::of_uploads(account).count_try(db, now)?;
                    times::store(db, account, times, now)?;
                }
                Ok(Reply::Synced(times::standings(db, account)?))
            }
        }
    }
}
