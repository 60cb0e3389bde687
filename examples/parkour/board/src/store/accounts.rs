//! Passwords and sessions.

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use rusqlite::{Connection, OptionalExtension};
use sha2::{Digest, Sha256};

use crate::{BoardError, Credentials, Reply};

const DAY_S: i64 = 24 * 60 * 60;
/// A session ends once it has gone unused for this long.
const MAX_IDLE_S: i64 = 90 * DAY_S;

/// Returns the hash under which a token is stored, so that a copy of the file gives nobody a login.
fn hash_token(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

fn storage_error(cause: impl ToString) -> BoardError {
    BoardError::Storage(cause.to_string())
}

pub(super) fn sign_up(
    db: &Connection,
    credentials: &Credentials,
    now: i64,
) -> Result<Reply, BoardError> {
    let hash =
        Argon2::default().hash_password(credentials.password.as_bytes()).map_err(storage_error)?;
    let added = db.execute(
        "INSERT INTO accounts (name, password_hash) VALUES (?, ?) ON CONFLICT DO NOTHING",
        (&credentials.name, hash.to_string()),
    )?;
    if added == 0 {
        return Err(BoardError::NameTaken);
    }
    start_session(db, db.last_insert_rowid(), credentials.name.clone(), now)
}

/// Checks a password, and starts a session. An unknown name is refused faster than a wrong
/// password, but the leaderboard shows the names anyway.
pub(super) fn log_in(
    db: &Connection,
    credentials: &Credentials,
    now: i64,
) -> Result<Reply, BoardError> {
    let query = "SELECT id, name, password_hash FROM accounts WHERE name = ?";
    let found = db.query_row(query, [&credentials.name], |row| row.try_into()).optional()?;
    let (account, name, hash): (i64, String, String) = found.ok_or(BoardError::WrongPassword)?;
    let verdict = Argon2::default().verify_password(credentials.password.as_bytes(), hash.as_str());
    verdict.map_err(|_| BoardError::WrongPassword)?;
    start_session(db, account, name, now)
}

fn start_session(
    db: &Connection,
    account: i64,
    name: String,
    now: i64,
) -> Result<Reply, BoardError> {
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(storage_error)?;
    let token = format!("{:032x}", u128::from_le_bytes(secret));
    db.execute("INSERT INTO sessions VALUES (?, ?, ?)", (hash_token(&token), account, now))?;
    Ok(Reply::LoggedIn { name, token })
}

/// Returns the account that a session belongs to, and notes that the session has been used.
pub(super) fn resume(db: &Connection, token: &str, now: i64) -> Result<i64, BoardError> {
    let query = "SELECT account, used_at FROM sessions WHERE token_hash = ? AND used_at > ?";
    let found = db.query_row(query, (hash_token(token), now - MAX_IDLE_S), |row| row.try_into());
    let (account, used_at): (i64, i64) = found.optional()?.ok_or(BoardError::SessionEnded)?;
    // Once a day is enough, and spares most requests a write.
    if now - used_at > DAY_S {
        db.execute(
            "UPDATE sessions SET used_at = ? WHERE token_hash = ?",
            (now, hash_token(token)),
        )?;
    }
    Ok(account)
}

pub(super) fn log_out(db: &Connection, token: &str) -> Result<Reply, BoardError> {
    db.execute("DELETE FROM sessions WHERE token_hash = ?", [hash_token(token)])?;
    Ok(Reply::LoggedOut)
}
