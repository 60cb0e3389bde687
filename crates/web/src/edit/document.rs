//! The open file: its text, its past, and what is on disk.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use lagfair::spec::{GroupSpec, ProfileSpec};
use lagfair::{Profile, ProfileError};
use lagfair_lab::{ProfileFile, ProfileFileError};

const MOST_UNDO_BYTES: usize = 64 << 20;

/// Why a profile could not be opened or saved.
#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    /// What the system said of the file.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    /// The file is not a valid profile.
    #[error("{}: {}", .0.display(), .1)]
    Invalid(PathBuf, Box<ProfileError>),
    /// Saving would have overwritten somebody's work.
    #[error(
        "Not saved: the file has changed on disk. Revert shows that version, and Undo then brings yours back to save over it."
    )]
    ChangedOnDisk,
}

#[derive(Debug)]
pub(super) struct Document {
    path: PathBuf,
    /// The file as it was last read or written, if there was one.
    on_disk: Option<String>,
    current: ProfileFile,
    earlier: Vec<ProfileFile>,
    later: Vec<ProfileFile>,
    /// The last change was part of a drag that has not ended.
    dragging: bool,
}

impl Document {
    pub(super) fn open(path: &Path) -> Result<Self, DocumentError> {
        let current = ProfileFile::default();
        let (earlier, later) = Default::default();
        let mut document =
            Self { path: path.to_owned(), on_disk: None, current, earlier, later, dragging: false };
        document.revert()?;
        document.earlier.clear();
        Ok(document)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn text(&self) -> &str {
        self.current.text()
    }

    pub(super) fn profile(&self) -> &Profile {
        self.current.profile()
    }

    pub(super) fn file(&self) -> &ProfileFile {
        &self.current
    }

    pub(super) fn is_modified(&self) -> bool {
        let blank = ProfileFile::default();
        self.text() != self.on_disk.as_deref().unwrap_or(blank.text())
    }

    /// Whether there is anything to undo, and to redo.
    pub(super) fn can_step(&self) -> [bool; 2] {
        [!self.earlier.is_empty(), !self.later.is_empty()]
    }

    /// Makes a change, unless the result would not be a valid profile.
    pub(super) fn edit(
        &mut self,
        is_drag: bool,
        change: impl FnOnce(&mut ProfileSpec) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut spec = self.profile().spec().clone();
        change(&mut spec)?;
        let changed = self.current.changed_to(spec).map_err(|error| error.to_string())?;
        self.replace(changed, is_drag);
        Ok(())
    }

    /// Takes the curves of calibrated groups, exactly as `lagfair calibrate` would write them.
    pub(super) fn adopt(&mut self, calibrated: &[GroupSpec]) -> Result<(), ProfileFileError> {
        let changed = self.current.with_curves(calibrated)?;
        self.replace(changed, false);
        Ok(())
    }

    pub(super) fn end_drag(&mut self) {
        self.dragging = false;
    }

    pub(super) fn undo(&mut self) {
        self.later.extend(
            self.earlier.pop().map(|version| std::mem::replace(&mut self.current, version)),
        );
        self.end_drag();
    }

    pub(super) fn redo(&mut self) {
        self.earlier
            .extend(self.later.pop().map(|version| std::mem::replace(&mut self.current, version)));
        self.end_drag();
    }

    /// Goes back to what is on disk now. That can be undone.
    pub(super) fn revert(&mut self) -> Result<(), DocumentError> {
        let on_disk = self.read()?;
        let text = on_disk.clone().filter(|text| !text.trim().is_empty());
        let file = text
            .map_or_else(|| Ok(ProfileFile::default()), ProfileFile::parse)
            .map_err(|error| DocumentError::Invalid(self.path.clone(), Box::new(error)))?;
        self.on_disk = on_disk;
        self.replace(file, false);
        Ok(())
    }

    /// Takes up a change made on disk, if there is nothing here that it would replace, and says
    /// whether it did.
    pub(super) fn follow_disk(&mut self) -> Result<bool, DocumentError> {
        // Some editors remove or empty a file for a moment as they save it.
        let changed =
            self.read()?.is_some_and(|text| !text.is_empty() && Some(text) != self.on_disk);
        if changed && !self.is_modified() { self.revert().map(|()| true) } else { Ok(false) }
    }

    pub(super) fn save(&mut self) -> Result<(), DocumentError> {
        let failed = |cause| DocumentError::File(self.path.clone(), cause);
        // A link must stay a link.
        let mut file =
            AtomicWriteFile::open(self.path.canonicalize().as_ref().unwrap_or(&self.path))
                .map_err(failed)?;
        file.write_all(self.text().as_bytes()).and_then(|()| file.sync_all()).map_err(failed)?;
        if self.read()?.is_some_and(|text| Some(text) != self.on_disk) {
            return Err(DocumentError::ChangedOnDisk);
        }
        file.commit().map_err(failed)?;
        self.on_disk = Some(self.text().to_owned());
        Ok(())
    }

    fn read(&self) -> Result<Option<String>, DocumentError> {
        match Profile::read_text(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|cause| DocumentError::File(self.path.clone(), cause)),
        }
    }

    fn replace(&mut self, version: ProfileFile, is_drag: bool) {
        if version.text() == self.text() {
            return;
        }
        let replaced = std::mem::replace(&mut self.current, version);
        if !(std::mem::replace(&mut self.dragging, is_drag) && is_drag) {
            self.earlier.push(replaced);
        }
        if self.earlier.iter().map(|version| version.text().len()).sum::<usize>() > MOST_UNDO_BYTES
        {
            self.earlier.remove(0);
        }
        self.later.clear();
    }
}

#[cfg(test)]
mod tests;
