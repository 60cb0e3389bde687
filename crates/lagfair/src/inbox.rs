use std::sync::Mutex;
use std::sync::mpsc::Receiver;

/// A channel's receiving end that threads may share, as they do an engine's resources.
#[derive(Debug)]
pub(crate) struct Inbox<T>(Mutex<Receiver<T>>);

impl<T> Inbox<T> {
    pub(crate) fn new(receiver: Receiver<T>) -> Self {
        Self(Mutex::new(receiver))
    }

    /// Never waits.
    pub(crate) fn take(&self) -> Option<T> {
        self.0.try_lock().ok()?.try_recv().ok()
    }
}
