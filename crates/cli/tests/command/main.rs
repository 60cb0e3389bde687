//! Tests the `lagfair` command by running it, as its users and their scripts do.
#![allow(clippy::unwrap_used)]

mod calibrate;
mod calibrate_files;
mod calibrate_people;
mod eval;
#[cfg(unix)]
mod exec;
mod exec_anywhere;
mod experiments;
mod network;
mod report;
mod report_tables;
mod slips;
mod study;
#[path = "../../../net/tests/net/support.rs"]
mod support;
mod untidy_files;

use std::fs;

use serde_json::Value;

/// Waits until `condition` holds, usually for another process. Panics after a minute or more.
#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    for _ in 0..60_000 {
        std::thread::sleep(std::time::Duration::from_millis(1));
        if condition() {
            return;
        }
    }
    panic!("the condition never held");
}

/// Returns a JSON value as a number. Panics if it is anything else.
#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// A temporary folder to run the command in.
struct WorkDir(tempfile::TempDir);

impl WorkDir {
    /// Creates an empty folder.
    fn new() -> Self {
        // People's folders have spaces and letters from any language.
        Self(tempfile::TempDir::with_prefix("Zoë 日本 ").unwrap())
    }

    /// Returns the folder's own path.
    fn path(&self) -> &std::path::Path {
        self.0.path()
    }

    /// Writes a file into the folder, replacing any of that name.
    fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.0.path().join(name), text).unwrap();
        self
    }

    /// Returns the text of a file in the folder.
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Prepares the command with the arguments in `line`. They are split at spaces, except within
    /// single quotes.
    fn command(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_lagfair"));
        for (index, part) in line.split('\'').enumerate() {
            let is_quoted = index % 2 == 1;
            if is_quoted {
                command.arg(part);
            } else {
                command.args(part.split_whitespace());
            }
        }
        command.current_dir(&self.0);
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    fn output(&self, line: &str) -> String {
        let assert = assert_cmd::Command::from(self.command(line)).assert().success();
        String::from_utf8(assert.get_output().stdout.clone()).unwrap()
    }

    /// Runs a command with `--json`, and returns its parsed output.
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --json"))).unwrap()
    }

    /// Returns the output of a calibration whose check fails.
    fn failed_check(&self, line: &str) -> String {
        let assert = assert_cmd::Command::from(self.command(line)).assert().code(3);
        String::from_utf8(assert.get_output().stdout.clone()).unwrap()
    }

    /// Runs a command that must fail, with nothing on standard output and every one of `expected`
    /// in its error message.
    #[track_caller]
    fn assert_fails(&self, line: &str, expected: &[&str]) {
        let assert = assert_cmd::Command::from(self.command(line)).assert().failure().stdout("");
        let error = String::from_utf8(assert.get_output().stderr.clone()).unwrap();
        assert!(expected.iter().all(|part| error.contains(part)), "{line}\n{error}");
    }
}
