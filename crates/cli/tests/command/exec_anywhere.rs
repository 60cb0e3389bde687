//! `calibrate --exec`, with commands that both sh and cmd understand.

use std::net::TcpStream;

use crate::support::loopback_socket;
use crate::{WorkDir, wait_until};

/// Puts the `lagfair` command in the folder under an awkward name, to act as a game. Returns its
/// path, quoted for a shell.
fn install_game(dir: &WorkDir) -> String {
    let name = format!("my gäme{}", std::env::consts::EXE_SUFFIX);
    let path = dir.path().join(name);
    #[cfg(unix)]
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_lagfair"), &path).unwrap();
    #[cfg(windows)]
    std::fs::copy(env!("CARGO_BIN_EXE_lagfair"), &path).unwrap();
    format!("\"{}\"", path.display())
}

#[test]
fn a_program_gives_the_same_result_as_the_game_built_in() {
    let dir = WorkDir::new();
    let game = install_game(&dir);
    let options = "--budget 1000 --check 240 --set target_speed=2 --jitter 5";
    let program = format!("calibrate --exec '{game} respond aim' --jobs 3 {options}");
    assert_eq!(dir.json(&program), dir.json(&format!("calibrate aim {options}")));
}

#[test]
fn a_game_that_exits_at_once_gives_an_error_with_its_last_output() {
    WorkDir::new().assert_fails(
        "calibrate --exec 'echo no graphics card 1>&2 && exit 3'",
        &["before its greeting", ": 3", "no graphics card"],
    );
}

#[test]
fn a_game_that_never_answers_is_ended_with_all_that_it_started() {
    let dir = WorkDir::new();
    let address = loopback_socket().local_addr().unwrap();
    // The server stands for a game that hangs, and its port shows whether it is still running.
    let game = format!("{} play --no-open --listen {address} && echo", install_game(&dir));
    let line = format!("calibrate --exec '{game}' --jobs 1 --timeout 5");
    dir.assert_fails(&line, &["hung", &address.to_string()]);
    wait_until(|| TcpStream::connect(address).is_err());
}
