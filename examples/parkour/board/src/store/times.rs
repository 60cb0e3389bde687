//! Storing times, and ranking them.

use rusqlite::{Connection, Result, Row};

use crate::database::{from_json, to_json};
use crate::messages::PLACES;
use crate::{Entry, Standings, Time};

pub(super) fn store(
    db: &mut Connection,
    account: i64,
    times: &[(String, Time)],
    now: i64,
) -> Result<()> {
    let transaction = db.transaction()?;
    for (id, Time { segment, ms, latency_ms, help }) in times {
        transaction.execute(
            "INSERT INTO times (account, id, segment, ms, latency_ms, help, stored_at)
             VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (account, id, segment, ms, latency_ms, to_json(help)?, now),
        )?;
    }
    transaction.commit()
}

/// Returns the standings that one account sees. Of two equal times, the one that was stored first
/// is ahead.
pub(super) fn standings(db: &Connection, account: i64) -> Result<Standings> {
    // The query steps from segment to segment, so that it reads only the top of each from the
    // index.
    let mut query = db.prepare_cached(
        "WITH RECURSIVE segments (number) AS (
             SELECT min(segment) FROM bests
             UNION ALL
             SELECT (SELECT min(segment) FROM bests WHERE segment > number)
             FROM segments WHERE number IS NOT NULL
         ), shown (time) AS (
             SELECT times.number FROM segments JOIN times ON times.number IN (
                 SELECT time FROM bests WHERE segment = segments.number ORDER BY ms, time LIMIT ?
             )
             UNION SELECT time FROM bests WHERE account = ?
         )
         SELECT name, segment, ms, latency_ms, help FROM shown
         CROSS JOIN times ON times.number = shown.time
         CROSS JOIN accounts ON accounts.id = times.account
         ORDER BY ms, times.number",
    )?;
    let entry = |row: &Row| {
        let (name, segment, ms, latency_ms) = row.try_into()?;
        Ok(Entry { name, time: Time { segment, ms, latency_ms, help: from_json(row, 4)? } })
    };
    query.query_map((PLACES, account), entry)?.collect::<Result<_>>().map(Standings)
}
