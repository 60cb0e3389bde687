use std::ffi::{c_char, c_void};

use lagfair::{Scaler, World};

use crate::boundary::*;
use crate::player::LagfairPlayer;
use crate::profile::LagfairRule;

/// Keeps values scaled where they live, while the game goes on owning their bases. A plain number
/// goes in x, and is scaled as that axis is.
pub struct LagfairScaler {
    scaler: Scaler<u64, [f32; 3]>,
    world: Callbacks,
}

/// Fills `value` and returns 1, or 0 if its object is gone.
pub type LagfairRead =
    Option<unsafe extern "C" fn(user: *mut c_void, key: u64, value: *mut LagfairVec3) -> u8>;
/// Sets the value, and leaves in `value` what the game then holds.
pub type LagfairWrite =
    Option<unsafe extern "C" fn(user: *mut c_void, key: u64, value: *mut LagfairVec3)>;

struct Callbacks {
    read: LagfairRead,
    write: LagfairWrite,
    user: *mut c_void,
}

impl World<u64, [f32; 3]> for Callbacks {
    fn read(&self, key: &u64) -> Option<[f32; 3]> {
        let mut value = LagfairVec3::from([0.0; 3]);
        (unsafe { self.read?(self.user, *key, &mut value) } != 0).then(|| value.into())
    }

    fn write(&mut self, key: &u64, value: [f32; 3]) -> [f32; 3] {
        let mut value = LagfairVec3::from(value);
        self.write.inspect(|write| unsafe { write(self.user, *key, &mut value) });
        value.into()
    }
}

/// Unlike other pointers, `user` is kept, and handed to the callbacks. They must not use this scaler,
/// change its player, or throw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_scaler_new(
    read: LagfairRead,
    write: LagfairWrite,
    user: *mut c_void,
    out: *mut *mut LagfairScaler,
) -> LagfairStatus {
    unsafe {
        give_handle(out, || {
            read.and(write).ok_or_else(|| bad("read` or `write", "is null"))?;
            Ok(LagfairScaler { scaler: Scaler::paced(), world: Callbacks { read, write, user } })
        })
    }
}

/// Leaves the values as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_scaler_free(scaler: *mut LagfairScaler) {
    unsafe { free(scaler) }
}

/// Starts scaling a value that lagfair_player_select has picked. What it holds now is its base.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_scaler_bind(
    scaler: *mut LagfairScaler,
    player: *const LagfairPlayer,
    key: u64,
    rule: *const LagfairRule,
) -> LagfairStatus {
    call(|| unsafe {
        let LagfairScaler { scaler, world } = exclusive("scaler", scaler)?;
        scaler.bind(key, shared("rule", rule)?.0, &shared("player", player)?.0, world);
        Ok(())
    })
}

/// The same for an attribute. Gives NOTHING if the profile does not drive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_scaler_bind_attribute(
    scaler: *mut LagfairScaler,
    player: *const LagfairPlayer,
    key: u64,
    attribute: *const c_char,
) -> LagfairStatus {
    call(|| unsafe {
        let LagfairScaler { scaler, world } = exclusive("scaler", scaler)?;
        let player = &shared("player", player)?.0;
        scaler.bind(
            key,
            player
                .profile()
                .attribute(text("attribute", attribute)?)
                .ok_or(LagfairStatus::Nothing)?,
            player,
            world,
        );
        Ok(())
    })
}

/// Brings the values up to date. Call it once a frame, after the game's own writes. True means that
/// the profile's targets have changed: all has been restored, and must be bound again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_scaler_sync(
    scaler: *mut LagfairScaler,
    player: *const LagfairPlayer,
    out: *mut bool,
) -> LagfairStatus {
    unsafe {
        give(out, || {
            let LagfairScaler { scaler, world } = exclusive("scaler", scaler)?;
            Ok(scaler.sync(&shared("player", player)?.0, world))
        })
    }
}

/// Puts a value back to its base, and stops scaling it. Call it too before a key is used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_scaler_restore(
    scaler: *mut LagfairScaler,
    key: u64,
) -> LagfairStatus {
    call(|| unsafe {
        let LagfairScaler { scaler, world } = exclusive("scaler", scaler)?;
        scaler.restore(&key, world);
        Ok(())
    })
}

/// Puts every value back to its base.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_scaler_restore_all(scaler: *mut LagfairScaler) -> LagfairStatus {
    call(|| unsafe {
        let LagfairScaler { scaler, world } = exclusive("scaler", scaler)?;
        scaler.restore_all(world);
        Ok(())
    })
}

/// Gives NOTHING, or else the key of a value that the game kept rewriting and that is no longer
/// scaled. lagfair_last_error then has a line for the game's log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_scaler_take_abandoned(
    scaler: *mut LagfairScaler,
    out: *mut u64,
) -> LagfairStatus {
    unsafe {
        give(out, || {
            let abandoned = exclusive("scaler", scaler)?
                .scaler
                .pop_abandoned()
                .ok_or(LagfairStatus::Nothing)?;
            LagfairStatus::Ok.because(&abandoned);
            Ok(abandoned.key)
        })
    }
}
