use lagfair::listen::{Listener, PROBE_PORT, Reading};

use crate::boundary::*;
use crate::player::LagfairPlayer;

/// Takes latency from `lagfair probe` on this machine. It never blocks.
pub struct LagfairListener {
    listener: Listener,
    readings: Vec<Reading>,
}

/// With `port` 0, listens on the usual one. The probe may start later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_listener_new(
    port: u16,
    out: *mut *mut LagfairListener,
) -> LagfairStatus {
    unsafe {
        give_handle(out, || {
            let listener = Listener::on_port(if port == 0 { PROBE_PORT } else { port });
            Ok(LagfairListener { listener, readings: Vec::new() })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_listener_free(listener: *mut LagfairListener) {
    unsafe { free(listener) }
}

/// For a game with one player: takes the waiting readings, and updates that player.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_listener_feed(
    listener: *mut LagfairListener,
    now_s: f64,
    player: *mut LagfairPlayer,
) -> LagfairStatus {
    call(|| unsafe {
        exclusive("listener", listener)?
            .listener
            .feed(time(now_s)?, &mut exclusive("player", player)?.0);
        Ok(())
    })
}

/// For a game with several players: takes the waiting readings, and gives their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_listener_poll(
    listener: *mut LagfairListener,
    now_s: f64,
    out: *mut usize,
) -> LagfairStatus {
    unsafe {
        give(out, || {
            let LagfairListener { listener, readings } = exclusive("listener", listener)?;
            readings.clear();
            readings.extend(listener.poll(time(now_s)?));
            Ok(readings.len())
        })
    }
}

/// The host's number for the client of one of those readings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_listener_client(
    listener: *mut LagfairListener,
    index: usize,
    out: *mut u32,
) -> LagfairStatus {
    unsafe {
        give(out, || {
            Ok(exclusive("listener", listener)?
                .readings
                .get(index)
                .ok_or_else(|| bad("index", "is past the last reading"))?
                .client)
        })
    }
}

/// Gives a player those of the readings that are their client's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_listener_apply(
    listener: *mut LagfairListener,
    now_s: f64,
    client: u32,
    player: *mut LagfairPlayer,
) -> LagfairStatus {
    call(|| unsafe {
        let (now, player) = (time(now_s)?, &mut exclusive("player", player)?.0);
        let theirs = exclusive("listener", listener)?
            .readings
            .iter()
            .filter(|reading| reading.client == client);
        theirs.for_each(|reading| reading.apply(now, player));
        Ok(())
    })
}
