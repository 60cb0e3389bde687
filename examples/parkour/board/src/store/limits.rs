//! Rate limits. The counts are kept in the board's file, so a restart does not clear them.

use std::net::IpAddr;

use rusqlite::{Connection, OptionalExtension};

use crate::BoardError;

/// Tries are counted over this many seconds.
const WINDOW_S: i64 = 300;
const MAX_LOGINS_PER_ADDRESS: u32 = 30;
const MAX_GUESSES_PER_NAME: u32 = 5;
const MAX_UPLOADS_PER_ACCOUNT: u32 = 100;

/// A limit on the number of tries in five minutes, for one address, name or account.
pub(super) struct RateLimit {
    key: String,
    max_tries: u32,
}

impl RateLimit {
    /// The limit on logins and new accounts from one address. One IPv6 customer has a whole /64
    /// network.
    pub fn of_address(peer: IpAddr) -> Self {
        let key = match peer.to_canonical() {
            IpAddr::V4(address) => format!("address {address}"),
            IpAddr::V6(address) => format!("network {:x}", address.to_bits() >> 64),
        };
        Self { key, max_tries: MAX_LOGINS_PER_ADDRESS }
    }

    /// The limit on wrong passwords for one name, from any address.
    pub fn of_guesses(name: &str) -> Self {
        Self { key: format!("name {}", name.to_ascii_lowercase()), max_tries: MAX_GUESSES_PER_NAME }
    }

    /// The limit on one account's requests that store times.
    pub fn of_uploads(account: i64) -> Self {
        Self { key: format!("account {account}"), max_tries: MAX_UPLOADS_PER_ACCOUNT }
    }

    /// Counts one try, or fails if the limit has been reached.
    pub fn count_try(&self, db: &Connection, now: i64) -> Result<(), BoardError> {
        // A count from the future is left by a clock that was set back.
        db.execute("DELETE FROM tries WHERE since <= ? OR since > ?", (now - WINDOW_S, now))?;
        let query = "SELECT since FROM tries WHERE who = ? AND count >= ?";
        let spent = db.query_row(query, (&self.key, self.max_tries), |row| row.get::<_, i64>(0));
        if let Some(since) = spent.optional()? {
            return Err(BoardError::TooOften((since + WINDOW_S).abs_diff(now)));
        }
        db.execute(
            "INSERT INTO tries VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
            (&self.key, now),
        )?;
        Ok(())
    }

    /// Clears the count.
    pub fn reset(&self, db: &Connection) -> rusqlite::Result<()> {
        db.execute("DELETE FROM tries WHERE who = ?", [&self.key]).map(drop)
    }
}
