//! `calibrate --exec` with a game that crashes, hangs or answers badly.

use std::process::{Command, Stdio};

use crate::{WorkDir, wait_until};

/// Returns a folder with a game in `game.sh`, which prints junk between its replies.
///
/// The game appends each request to the file `asked`. While the file `broken` is not empty, it runs
/// the shell command `misbehaviour` before its 40th reply.
fn folder_with_game(misbehaviour: &str) -> WorkDir {
    let script = format!(
        r#"echo "Engine v1 starting"
echo '{{"game": "darts", "attributes": [{{"name": "board", "easier": "larger", "min": 1, "max": 6}}], "score": {{"name": "hits", "better": "higher"}}}}'
count=0
while read -r line; do
  echo "$line" >> asked
  id=${{line#*:}}; id=${{id%%,*}}; ms=${{line#*latency_ms\":}}; ms=${{ms%%,*}}
  board=${{line#*board\":}}; board=${{board%%.*}}
  count=$((count + 1))
  if [ $count = 40 ] && [ -s broken ]; then {misbehaviour}; fi
  printf 'frame \377 drawn\n{{"fps": 60}}\n\n'
  echo "{{\"id\": $id, \"score\": $((100000 * board / (100 + ms)))}}"
done"#
    );
    WorkDir::new().with("game.sh", &script).with("broken", "yes")
}

const CALIBRATE: &str = "calibrate --exec 'sh game.sh' --budget 100 --check 0 --jobs 1";

/// Waits until the process with this id has ended. A zombie counts as ended.
fn assert_ended(pid: &str) {
    wait_until(|| {
        let output = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap();
        let state = output.stdout;
        state.trim_ascii().first().is_none_or(|state| *state == b'Z')
    });
}

#[test]
fn after_a_crash_a_rerun_plays_only_what_is_missing() {
    let dir = folder_with_game("echo 'null pointer in Dart' >&2; exit 3");
    dir.assert_fails(
        CALIBRATE,
        &["exit status: 3", "\"id\":40", "null pointer in Dart", "39 finished trials"],
    );
    let dir = dir.with("broken", "").with("asked", "");
    let resumed = dir.json(CALIBRATE);
    let trials = resumed["trials"].as_u64().unwrap() as usize;
    // Eight of the kept trials are played again, to see that the game is the same.
    assert_eq!(dir.read("asked").lines().count(), trials - 39 + 8);
    assert_eq!(dir.read("calibration/trials.jsonl").lines().count(), trials);
    assert_eq!(resumed["reused_trials"], 39);
    assert!(dir.read("calibration/profile.toml").contains("39 of them kept"));

    // A finished run is never reused, because the game may have changed since.
    let dir = dir.with("asked", "");
    let again = dir.json(CALIBRATE);
    assert_eq!(dir.read("asked").lines().count(), trials);
    assert_eq!(again["curve"], resumed["curve"]);
    assert_eq!(again["reused_trials"], 0);
}

#[test]
fn trials_from_before_the_game_changed_are_not_used() {
    let dir = folder_with_game("exit 3");
    dir.assert_fails(CALIBRATE, &["39 finished trials"]);
    let changed = dir.read("game.sh").replace("(100 + ms)", "(300 + ms)");
    let dir = dir.with("broken", "").with("game.sh", &changed);
    let resumed = dir.json(CALIBRATE);
    assert_eq!(resumed["reused_trials"], 0);
    assert_eq!(resumed, dir.json(&format!("{CALIBRATE} --out elsewhere")));
}

#[test]
fn a_bad_reply_gives_an_error_with_its_cause() {
    for (misbehaviour, expected) in [
        (r#"echo '{"id": 40, "score": NaN}'"#, ["malformed", "NaN"]),
        (r#"echo '{"id": 40, "score": "ten"}'"#, ["malformed", "ten"]),
        (r#"echo '{"id": 40}'"#, ["failed in", "no number for `score`"]),
        (r#"echo '{"id": 7, "score": 1}'"#, ["failed in", "the `id` 7"]),
        (r#"echo '{"id": 40, "error": "no such level"}'"#, ["failed in", "no such level"]),
        ("printf '{'; head -c 3000000 /dev/zero; echo", ["malformed", "over 1 MiB"]),
    ] {
        folder_with_game(misbehaviour).assert_fails(CALIBRATE, &expected);
    }
}

#[test]
fn a_missing_or_bad_greeting_gives_an_error_with_its_cause() {
    let dir = WorkDir::new().with("hello", r#"{"game": "darts", "attributes": []}"#);
    dir.assert_fails("calibrate --exec ./no-such-game", &["before its greeting", "no-such-game"]);
    dir.assert_fails("calibrate --exec 'cat hello'", &["its greeting", "missing field `score`"]);
}

#[test]
fn a_game_that_hangs_gives_an_error_and_leaves_no_process() {
    let dir = folder_with_game("sleep 600 & echo $! > pid; wait");
    dir.assert_fails(
        &format!("{CALIBRATE} --timeout 3"),
        &["hung", "\"id\":40", "39 finished trials"],
    );
    assert_ended(&dir.read("pid"));
}

#[test]
fn an_interrupt_keeps_the_trials_and_leaves_no_process() {
    let dir = folder_with_game("sleep 600 & echo $! > pid; wait").with("pid", "");
    let run = dir.command(CALIBRATE).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| dir.read("pid").ends_with('\n'));
    Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap();
    let ended = run.wait_with_output().unwrap();
    // By convention, a program that SIGINT ends exits with 128 + 2.
    assert_eq!(ended.status.code(), Some(130));
    assert!(String::from_utf8(ended.stderr).unwrap().contains("39 finished trials"));
    assert_ended(&dir.read("pid"));
}
