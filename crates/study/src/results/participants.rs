use rusqlite::Row;

use super::{Results, from_json, json, random_name};
use crate::{Choices, Error, Result};

/// Anyone with the link can join, so there must be an end.
const MOST_PARTICIPANTS: usize = 20_000;
const WITH_PROGRESS: &str =
    "SELECT *, (SELECT count(*) FROM rounds WHERE participant = id) AS played FROM participants";

/// Someone who has agreed to take part.
#[derive(Debug, Clone, PartialEq)]
pub struct Participant {
    /// Their pseudonym.
    pub id: String,
    /// What their own link carries. A merged copy has none.
    pub secret: Option<String>,
    /// Their place in the order, counted from 0.
    pub place: usize,
    /// The experimenter has left them out.
    pub excluded: bool,
    /// When they joined, in UTC.
    pub joined: String,
    /// What they last set each offer to.
    pub choices: Choices,
    /// How many rounds they have finished.
    pub played: usize,
}

fn participant(row: &Row) -> rusqlite::Result<Participant> {
    Ok(Participant {
        id: row.get("id")?,
        secret: row.get("secret")?,
        place: row.get("place")?,
        excluded: row.get("excluded")?,
        joined: row.get("joined")?,
        choices: from_json(row, "choices")?,
        played: row.get("played")?,
    })
}

impl Results {
    /// Gives a new participant the first place from `first_place` on that nobody holds.
    pub fn join(&mut self, first_place: usize) -> Result<Participant> {
        let (id, secret) = (format!("p{}", random_name(9)?), random_name(26)?);
        let added = self.run(|connection| {
            connection.execute(
                "WITH held AS (SELECT place FROM participants WHERE NOT excluded AND place >= ?3)
                 INSERT INTO participants (id, secret, place)
                 SELECT ?1, ?2, (SELECT min(free) FROM (SELECT ?3 AS free UNION SELECT place + 1 FROM held) WHERE free NOT IN held)
                 WHERE (SELECT count(*) FROM participants) < ?4",
                (&id, &secret, first_place, MOST_PARTICIPANTS),
            )
        })?;
        let joined = self.by_secret(&secret)?.filter(|_| added > 0);
        joined.ok_or_else(|| {
            Error::Invalid(format!("a study may have at most {MOST_PARTICIPANTS} participants"))
        })
    }

    /// Whoever has this in their link.
    pub fn by_secret(&self, secret: &str) -> Result<Option<Participant>> {
        Ok(self.select(&format!("{WITH_PROGRESS} WHERE secret = ?"), [secret], participant)?.pop())
    }

    /// Everyone, in the order in which they joined.
    pub fn participants(&self) -> Result<Vec<Participant>> {
        self.select(&format!("{WITH_PROGRESS} ORDER BY rowid"), [], participant)
    }

    /// How many have withdrawn.
    pub fn withdrawals(&self) -> Result<usize> {
        Ok(self.select("SELECT count(*) FROM withdrawn", [], |row| row.get(0))?.pop().unwrap_or(0))
    }

    /// Leaves a participant out of reports, and frees their place. Their data stays.
    pub fn exclude(&mut self, id: &str) -> Result<()> {
        self.run(|connection| {
            connection.execute("UPDATE participants SET excluded = 1 WHERE id = ?", [id]).map(drop)
        })
    }

    /// Erases all of a participant's data, and frees their place.
    pub fn withdraw(&mut self, id: &str) -> Result<()> {
        self.run(|connection| {
            connection.execute(
                "INSERT OR IGNORE INTO withdrawn SELECT id FROM participants WHERE id = ?",
                [id],
            )?;
            connection.execute("DELETE FROM participants WHERE id = ?", [id]).map(drop)
        })
    }

    /// Notes that a participant has begun their next round, with these choices.
    pub fn begin_round(&mut self, id: &str, choices: &Choices) -> Result<()> {
        self.run(|connection| {
            connection
                .execute(
                    "UPDATE participants SET starts = starts + 1, choices = ? WHERE id = ?",
                    (json(choices), id),
                )
                .map(drop)
        })
    }
}
