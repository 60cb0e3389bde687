//! The editor's end of the link to running games.
//!
//! Each game has one thread that reads from it and one that writes to it, so that a slow game holds
//! up nothing else.

use std::io::{self, BufReader};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use lagfair::edit::{
    FromEditor, FromGame, LINK_VERSION, Project, Status, read_message, write_message,
};
use lagfair::trial::Attribute;
use lagfair_editor::Tree;

use super::workbench::{ConnectedGame, SharedWorkbench};

const MAX_GAMES: usize = 32;
/// A folder that has one of these files is a project.
const PROJECT_FILES: [&str; 2] = ["project.godot", "Cargo.toml"];
/// A game has this long to say hello, and to take each message.
const TIMEOUT: Duration = Duration::from_secs(10);

/// The reason why a game's link has ended.
#[derive(Debug, thiserror::Error)]
enum LinkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{MAX_GAMES} games are connected already")]
    TooManyGames,
    #[error("it must start with a hello of version {LINK_VERSION}")]
    NoHello,
    #[error("{game} runs from {}, and this profile belongs to another project", folder.display())]
    OtherProject { game: String, folder: PathBuf },
}

impl LinkError {
    /// Returns true if the game was refused or sent nonsense, and false if it has merely gone.
    fn is_worth_showing(&self) -> bool {
        match self {
            Self::Io(error) => error.kind() == io::ErrorKind::InvalidData,
            Self::TooManyGames | Self::NoHello | Self::OtherProject { .. } => true,
        }
    }
}

/// Serves each game that connects, on a thread of its own.
pub(super) fn accept(listener: &TcpListener, shared: &SharedWorkbench) {
    for (id, stream) in listener.incoming().enumerate() {
        let Ok(stream) = stream else { continue };
        let shared = Arc::clone(shared);
        // If there is no thread to be had, the stream is dropped and the game tries again later.
        let _ = std::thread::Builder::new().spawn(move || {
            let result = serve(id, &stream, &shared);
            let _ = stream.shutdown(Shutdown::Both);
            let mut workbench = shared.lock();
            workbench.remove_game(id);
            if let Err(error) = result
                && error.is_worth_showing()
            {
                workbench.link_error = Some(error.to_string());
            }
        });
    }
}

/// Reads a game's messages until its link ends.
fn serve(id: usize, stream: &TcpStream, shared: &SharedWorkbench) -> Result<(), LinkError> {
    let mut reader = BufReader::new(stream);
    stream.set_read_timeout(Some(TIMEOUT))?;
    // A web page can reach this port too, but cannot start with a hello.
    let FromGame::Hello { game: name, version: LINK_VERSION, project } = read_message(&mut reader)?
    else {
        return Err(LinkError::NoHello);
    };
    check_game(&name, project.as_ref(), shared)?;
    stream.set_read_timeout(None)?;

    let wake = start_writer(stream, shared)?;
    let attributes = declared_attributes(&name, project.as_ref());
    shared.lock().add_game(ConnectedGame { id, name, status: Status::default(), wake }, project);
    loop {
        match read_message(&mut reader)? {
            FromGame::Catalogue(catalogue) => {
                // A large tree takes a while to build, so that is done outside the lock.
                let tree = Tree::new(catalogue, attributes.clone());
                let mut workbench = shared.lock();
                if workbench.is_shown(id) {
                    workbench.set_tree(tree);
                }
            }
            FromGame::Status(status) => {
                if let Some(game) = shared.lock().games.iter_mut().find(|game| game.id == id) {
                    game.status = status;
                }
            }
            FromGame::Hello { .. } => {}
        }
    }
}

/// Checks that there is room for a game, and that the open profile may be meant for it.
fn check_game(
    name: &str,
    project: Option<&Project>,
    shared: &SharedWorkbench,
) -> Result<(), LinkError> {
    if shared.lock().games.len() >= MAX_GAMES {
        return Err(LinkError::TooManyGames);
    }
    let profile = shared.lock().document.path().to_owned();
    match project {
        Some(project) if is_in_another_project(&profile, project) => {
            Err(LinkError::OtherProject { game: name.to_owned(), folder: project.folder.clone() })
        }
        _ => Ok(()),
    }
}

/// Returns true if the nearest project around `profile` is not the game's. A profile that lies in
/// no project at all may be tried on any game.
fn is_in_another_project(profile: &Path, game_project: &Project) -> bool {
    let Ok(profile) = std::path::absolute(profile) else { return false };
    let Some(Ok(profile_folder)) = profile.parent().map(Path::canonicalize) else { return false };
    let game_folder = game_project.folder.canonicalize().ok();
    for folder in profile_folder.ancestors() {
        if Some(folder) == game_folder.as_deref() {
            return false;
        }
        if PROJECT_FILES.iter().any(|name| folder.join(name).is_file()) {
            return true;
        }
    }
    false
}

/// Returns the attributes of a reference game, which say which way each of them helps. Other games
/// declare none. They can be told from a reference game of the same name by having a project.
fn declared_attributes(name: &str, project: Option<&Project>) -> Vec<Attribute> {
    match (lagfair_games::find(name), project) {
        (Ok(game), None) => game.greeting().attributes.clone(),
        _ => Vec::new(),
    }
}

/// Starts the thread that writes to a game, and returns the channel that wakes that thread.
fn start_writer(stream: &TcpStream, shared: &SharedWorkbench) -> io::Result<SyncSender<()>> {
    stream.set_write_timeout(Some(TIMEOUT))?;
    stream.set_nodelay(true)?;
    let (wake, wakeups) = mpsc::sync_channel(1);
    let stream = stream.try_clone()?;
    let shared = Arc::clone(shared);
    std::thread::Builder::new().spawn(move || {
        if send_changes(&stream, &wakeups, &shared).is_err() {
            // This ends the reading thread too, which then removes the game.
            let _ = stream.shutdown(Shutdown::Both);
        }
    })?;
    Ok(wake)
}

/// At each wakeup, sends a game whatever has changed since the last one.
fn send_changes(
    mut stream: &TcpStream,
    wakeups: &Receiver<()>,
    shared: &SharedWorkbench,
) -> io::Result<()> {
    let mut sent_profile = None;
    let mut sent_sample = None;
    let mut sent_catalogue_requests = None;
    for () in wakeups {
        let workbench = shared.lock();
        let profile = workbench.document.text().to_owned();
        let sample = workbench.sample();
        let catalogue_requests = workbench.catalogue_requests;
        // Writing may block, which must not happen under the lock.
        drop(workbench);

        if sent_profile.as_ref() != Some(&profile) {
            write_message(&mut stream, &FromEditor::Profile(profile.clone()))?;
            sent_profile = Some(profile);
        }
        if sent_sample != Some(sample) {
            write_message(&mut stream, &FromEditor::Sample(sample))?;
            sent_sample = Some(sample);
        }
        if sent_catalogue_requests != Some(catalogue_requests) {
            write_message(&mut stream, &FromEditor::List)?;
            sent_catalogue_requests = Some(catalogue_requests);
        }
    }
    Ok(())
}
