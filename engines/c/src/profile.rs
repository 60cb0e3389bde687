use std::ffi::{CString, c_char, c_void};

use lagfair::{Object, Profile, ProfileWatcher, Rule};

use crate::boundary::*;
use crate::player::LagfairPlayer;

/// A checked profile: how much help a game gives at each latency.
pub struct LagfairProfile(pub(crate) Profile);

/// Reads a profile on a thread of its own whenever its file changes.
pub struct LagfairWatcher(ProfileWatcher);

/// An object in a scene.
#[repr(C)]
pub struct LagfairObject {
    /// The names from the scene's root to this object, joined by slashes.
    pub path: *const c_char,
    /// Its class, and every class that it inherits from.
    pub classes: *const *const c_char,
    pub class_count: usize,
    /// The names of its components.
    pub components: *const *const c_char,
    pub component_count: usize,
    /// The object that it is attached to, or null.
    pub parent: *const LagfairObject,
}

/// The targets that drive one value. It is only good while its callback runs.
pub struct LagfairRule(pub(crate) Rule);

/// Told of one selected value. A null `component` is the object itself, and a null `property` its size.
pub type LagfairOnSelection = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        component: *const c_char,
        property: *const c_char,
        rule: *const LagfairRule,
    ),
>;

const DEEPEST: usize = 200;

/// Reads a profile from the text of its file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_profile_parse(
    toml: *const c_char,
    out: *mut *mut LagfairProfile,
) -> LagfairStatus {
    unsafe {
        give_handle(out, || {
            let profile = Profile::from_toml(text("toml", toml)?);
            profile.map(LagfairProfile).map_err(|fault| LagfairStatus::BadProfile.because(fault))
        })
    }
}

/// Reads a profile from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_profile_load(
    path: *const c_char,
    out: *mut *mut LagfairProfile,
) -> LagfairStatus {
    unsafe {
        give_handle(out, || {
            let profile = Profile::load(text("path", path)?);
            profile.map(LagfairProfile).map_err(|fault| LagfairStatus::BadProfile.because(fault))
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_profile_free(profile: *mut LagfairProfile) {
    unsafe { free(profile) }
}

/// Calls `on_selection` for each value of `object` that follows the player's profile. It may bind
/// that value to a scaler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_player_select(
    player: *const LagfairPlayer,
    object: *const LagfairObject,
    on_selection: LagfairOnSelection,
    user: *mut c_void,
) -> LagfairStatus {
    call(|| unsafe {
        let profile = shared("player", player)?.0.profile().clone();
        let tell = on_selection.ok_or_else(|| bad("on_selection", "is null"))?;
        with_object(shared("object", object)?, DEEPEST, &mut |object| {
            for selection in profile.select(object) {
                let names =
                    [selection.component, selection.property].map(|name| CString::new(name?).ok());
                let [component, property] = names
                    .each_ref()
                    .map(|name| name.as_ref().map_or(std::ptr::null(), |name| name.as_ptr()));
                tell(user, component, property, &LagfairRule(selection.rule));
            }
        })
    })
}

unsafe fn with_object(
    object: &LagfairObject,
    depth: usize,
    take: &mut dyn FnMut(&Object),
) -> Outcome {
    unsafe {
        let classes = texts("classes", object.classes, object.class_count)?;
        let components = texts("components", object.components, object.component_count)?;
        let own = Object {
            path: text("path", object.path)?,
            classes: &classes,
            components: &components,
            parent: None,
        };
        match object.parent.as_ref() {
            None => take(&own),
            Some(_) if depth == 0 => {
                return Err(bad("object", "has more than 200 objects above it"));
            }
            Some(parent) => with_object(parent, depth - 1, &mut |parent| {
                take(&Object { parent: Some(parent), ..own })
            })?,
        }
    }
    Ok(())
}

/// Starts watching a file, which need not exist yet. Its present contents count as a change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_watcher_new(
    path: *const c_char,
    out: *mut *mut LagfairWatcher,
) -> LagfairStatus {
    unsafe {
        give_handle(out, || {
            let watcher = ProfileWatcher::new(text("path", path)?);
            watcher.map(LagfairWatcher).map_err(|error| LagfairStatus::System.because(error))
        })
    }
}

/// Hands a changed profile to the player. Gives NOTHING if there was none, and reports a faulty
/// file once, which changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_watcher_apply(
    watcher: *mut LagfairWatcher,
    player: *mut LagfairPlayer,
) -> LagfairStatus {
    call(|| unsafe {
        let changed = exclusive("watcher", watcher)?.0.apply([&mut exclusive("player", player)?.0]);
        changed
            .map_err(|fault| LagfairStatus::BadProfile.because(fault))?
            .then_some(())
            .ok_or(LagfairStatus::Nothing)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_watcher_free(watcher: *mut LagfairWatcher) {
    unsafe { free(watcher) }
}
