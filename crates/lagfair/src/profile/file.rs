//! Profiles on disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use crate::inbox::Inbox;
use crate::{Compensator, Profile, ProfileError};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Why a profile's file could not be used.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The file could not be read as UTF-8 text.
    #[error("{}: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The text is not a valid profile.
    #[error("{}: {fault}", path.display())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: Box<ProfileError>,
        /// The text that was read, which the fault's location refers to.
        text: String,
    },
}

impl Profile {
    /// Reads a profile from a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        parse(path.as_ref(), Self::read_text(path.as_ref()))
    }

    /// A profile's file as text, cut off just past the most that a profile may be.
    pub fn read_text(path: &Path) -> io::Result<String> {
        io::read_to_string(File::open(path)?.take(Self::MAX_BYTES as u64 + 1))
    }
}

fn parse(path: &Path, text: io::Result<String>) -> Result<Profile, LoadError> {
    let path = path.to_owned();
    match text {
        Ok(text) => Profile::from_toml(&text).map_err(|fault| LoadError::Invalid {
            path,
            fault: Box::new(fault),
            text,
        }),
        Err(cause) => Err(LoadError::Unreadable { path, cause }),
    }
}

/// Reads a profile on a background thread whenever its file changes, so that no frame waits.
///
/// ```no_run
/// # use lagfair::{Compensator, Profile, ProfileWatcher};
/// let watcher = ProfileWatcher::new("lagfair.toml")?;
/// let mut player = Compensator::new(Profile::default());
/// // Once a frame:
/// if let Err(fault) = watcher.apply([&mut player]) {
///     eprintln!("{fault}"); // the last good profile stays
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct ProfileWatcher {
    loads: Inbox<Result<Profile, LoadError>>,
    /// Dropping this ends the thread.
    _alive: Sender<()>,
}

impl ProfileWatcher {
    /// Starts watching. The file's present contents count as its first change, and it need not
    /// exist yet.
    pub fn new(path: impl Into<PathBuf>) -> io::Result<Self> {
        let path = path.into();
        let (loaded, loads) = mpsc::sync_channel(1);
        let (alive, dropped) = mpsc::channel();
        // Comparing contents also sees saves that replace the file or keep its time stamp.
        let watch = move || {
            let mut last = None;
            loop {
                let text = Profile::read_text(&path);
                let seen = Some(text.as_ref().map(String::clone).map_err(io::Error::kind));
                if seen != last && loaded.send(parse(&path, text)).is_err() {
                    break;
                }
                last = seen;
                if dropped.recv_timeout(POLL_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        };
        std::thread::Builder::new().name("lagfair-profile".to_owned()).spawn(watch)?;
        Ok(Self { loads: Inbox::new(loads), _alive: alive })
    }

    /// Hands a changed profile to each player, and says whether there was one. A faulty file is
    /// reported once and changes nothing.
    pub fn apply<'a>(
        &self,
        players: impl IntoIterator<Item = &'a mut Compensator>,
    ) -> Result<bool, LoadError> {
        let Some(profile) = self.loads.take().transpose()? else { return Ok(false) };
        players.into_iter().for_each(|player| player.set_profile(profile.clone()));
        Ok(true)
    }
}
