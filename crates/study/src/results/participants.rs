//! Adding, finding, excluding and erasing participants.

use rusqlite::Row;

use super::Results;
use super::database::from_json;
use super::links::{hash_secret, random_text};
use crate::error::{Error, ParticipantError, Result};
use crate::round::Choices;

/// Anyone with the link can join, so there must be a limit.
const MAX_PARTICIPANTS: usize = 20_000;
/// The number of random characters in a pseudonym, after its `p`.
const PSEUDONYM_LENGTH: usize = 9;

const SELECT_PARTICIPANTS: &str =
    "SELECT *, (SELECT count(*) FROM rounds WHERE participant = id) AS played FROM participants";

/// Adds participant ?1, whose secret has the hash ?2, unless there are already ?4 participants.
///
/// They get the first free place from ?3 on. That is either ?3 itself or the place after a held one.
const INSERT_PARTICIPANT: &str = "
    WITH held AS (SELECT place FROM participants WHERE NOT excluded AND place >= ?3),
         candidates AS (SELECT ?3 AS place UNION SELECT place + 1 FROM held)
    INSERT INTO participants (id, secret_hash, place)
    SELECT ?1, ?2, (SELECT min(place) FROM candidates WHERE place NOT IN held)
    WHERE (SELECT count(*) FROM participants) < ?4";

/// A person who has agreed to take part in a study.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Participant {
    /// The participant's random pseudonym.
    pub id: String,
    /// The participant's place in the study's order, counted from 0.
    pub place: usize,
    /// True if the experimenter has excluded the participant from reports.
    pub excluded: bool,
    /// When the participant joined, as an ISO 8601 time in UTC.
    pub joined: String,
    /// The value that the participant last set each offer to.
    pub choices: Choices,
    /// The number of rounds that the participant has finished.
    pub played: usize,
}

impl Results {
    /// Adds a participant who has no link, such as a simulated one.
    ///
    /// They get the first place from `first_place` on that nobody holds.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if the study is full. Also fails if the file cannot be written.
    pub fn join(&mut self, first_place: usize) -> Result<Participant> {
        self.add_participant(None, first_place)
    }

    /// Returns the participant whose link has `secret`, and adds them first if they are new.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Refused`] if the study is full. Also fails if the file cannot be written.
    pub fn join_with(&mut self, secret: &str, first_place: usize) -> Result<Participant> {
        match self.by_secret(secret)? {
            Some(participant) => Ok(participant),
            None => self.add_participant(Some(hash_secret(secret)), first_place),
        }
    }

    fn add_participant(
        &mut self,
        secret_hash: Option<String>,
        first_place: usize,
    ) -> Result<Participant> {
        let id = format!("p{}", random_text(PSEUDONYM_LENGTH)?);
        self.database.transaction(|connection| {
            connection
                .execute(INSERT_PARTICIPANT, (&id, &secret_hash, first_place, MAX_PARTICIPANTS))
        })?;
        self.by_id(&id)?
            .ok_or_else(|| Error::Refused(ParticipantError::StudyFull { max: MAX_PARTICIPANTS }))
    }

    /// Returns the participant whose link has `secret`, if there is one.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read.
    pub fn by_secret(&self, secret: &str) -> Result<Option<Participant>> {
        let sql = format!("{SELECT_PARTICIPANTS} WHERE secret_hash = ?");
        Ok(self.database.select(&sql, [hash_secret(secret)], read_participant)?.pop())
    }

    /// Returns the participant whose pseudonym is `id`, if there is one.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read.
    pub fn by_id(&self, id: &str) -> Result<Option<Participant>> {
        let sql = format!("{SELECT_PARTICIPANTS} WHERE id = ?");
        Ok(self.database.select(&sql, [id], read_participant)?.pop())
    }

    /// Returns each place that several participants hold, not counting excluded ones.
    ///
    /// This happens when results are merged from machines that gave out the same places.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read.
    pub fn shared_places(&self) -> Result<Vec<usize>> {
        let sql =
            "SELECT place FROM participants WHERE NOT excluded GROUP BY place HAVING count(*) > 1";
        self.database.select(sql, [], |row| row.get(0))
    }

    /// Returns every participant, in the order in which they joined.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read.
    pub fn participants(&self) -> Result<Vec<Participant>> {
        let sql = format!("{SELECT_PARTICIPANTS} ORDER BY rowid");
        self.database.select(&sql, [], read_participant)
    }

    /// Returns the number of participants who have withdrawn.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read.
    pub fn withdrawals(&self) -> Result<usize> {
        self.database.run(|connection| {
            connection.query_row("SELECT count(*) FROM withdrawn", [], |row| row.get(0))
        })
    }

    /// Excludes a participant from reports and frees their place, or includes them again. Their data
    /// stays in the file either way.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written.
    pub fn set_excluded(&mut self, id: &str, is_excluded: bool) -> Result<()> {
        self.database.transaction(|connection| {
            let sql = "UPDATE participants SET excluded = ? WHERE id = ?";
            connection.execute(sql, (is_excluded, id))?;
            Ok(())
        })
    }

    /// Erases all of a participant's data, and frees their place.
    ///
    /// Only their pseudonym is kept, so that a merge cannot bring the data back.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written.
    pub fn withdraw(&mut self, id: &str) -> Result<()> {
        self.database.transaction(|connection| {
            connection.execute(
                "INSERT OR IGNORE INTO withdrawn SELECT id FROM participants WHERE id = ?",
                [id],
            )?;
            // The schema cascades this to their rounds, events and answers.
            connection.execute("DELETE FROM participants WHERE id = ?", [id])?;
            Ok(())
        })
    }
}

fn read_participant(row: &Row) -> rusqlite::Result<Participant> {
    Ok(Participant {
        id: row.get("id")?,
        place: row.get("place")?,
        excluded: row.get("excluded")?,
        joined: row.get("joined")?,
        choices: from_json(row, "choices")?,
        played: row.get("played")?,
    })
}
