//! Tests `lagfair study`, and simulating a study.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::{WorkDir, number};

#[test]
fn each_preset_study_has_the_expected_numbers_of_rounds_and_questions() {
    let dir = WorkDir::new();
    for (name, rounds, expected_questions) in [
        ("aim-2024", 14, 24),
        ("spectres-2024", 26, 100),
        ("flappy-2020", 39, 48),
        ("pong-2006", 6, 4),
        ("tanks-2009", 9, 0),
        ("playtest", 5, 8),
        ("adaptive", 23, 0),
    ] {
        dir.output(&format!("study init {name} --out {name}.toml"));
        let schedule =
            dir.json(&format!("study check {name}.toml"))["rounds"].as_array().unwrap().clone();
        let questions: usize =
            schedule.iter().map(|round| round["questions"].as_array().unwrap().len()).sum();
        assert_eq!(schedule.len(), rounds, "{name}");
        assert_eq!(questions, expected_questions, "{name}");
    }
    dir.assert_fails("study init --out playtest.toml", &["playtest.toml", "exists"]);
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/study.schema.json"
    ))
    .unwrap();
    assert!(WorkDir::new().output("study schema").lines().eq(published.lines()));
}

#[test]
fn a_simulated_study_gives_power_a_report_and_tables() {
    let dir = WorkDir::new();
    let output = dir.json("simulate playtest --participants 6 --out sim");
    let power = |row: usize| number(&output["power"]["rows"][row]["power"]["group"]);
    let last_row = output["power"]["rows"].as_array().unwrap().len() - 1;
    assert!(power(0) < power(last_row));
    assert_eq!(dir.json("report sim/simulated.db"), output["analysis"]);
    assert!(dir.read("report/report.html").contains("simulated participants"));

    dir.output("study merge sim/simulated.db sim/simulated.db --out all.db");
    dir.output("study export all.db");
    // Merging a file with itself adds nothing: there is a header, and 5 rounds for each of 6
    // people.
    assert_eq!(dir.read("export/rounds.csv").lines().count(), 1 + 6 * 5);
}

#[test]
fn a_merge_warns_of_shared_places_and_leaves_nothing_if_it_fails() {
    let dir = WorkDir::new();
    let study = "version = 1\ntitle = 't'\ngame = 'rhythm'\nconsent = 'c'\n\
                 factor = [{ name = 'latency_ms', levels = [0] }]";
    let dir = dir
        .with("a.toml", study)
        .with("b.toml", study)
        .with("c.toml", &study.replace("[0]", "[9]"));
    for name in ["a", "b", "c"] {
        dir.output(&format!("simulate {name}.toml --participants 2 --out {name}"));
    }
    dir.assert_fails("study merge a/simulated.db c/simulated.db --out all.db", &["another study"]);
    assert!(!dir.path().join("all.db").exists());
    let merged =
        dir.command("study merge a/simulated.db b/simulated.db --out all.db").output().unwrap();
    assert!(String::from_utf8(merged.stderr).unwrap().contains("same place in the order (1, 2)"));
}

#[test]
fn an_adaptive_study_gives_a_profile() {
    let dir = WorkDir::new();
    dir.output("simulate adaptive --participants 4 --out sim");
    let output = dir.json("calibrate --log sim/simulated.db");
    // Each of the 4 participants plays 21 rounds that count.
    assert_eq!(output["trials"], 84);
    assert_eq!(output["source"], "simulated");
    let factors = &dir.json("eval calibration/profile.toml --latency 150")["factors"];
    assert!(number(&factors["hitbox"]) > 1.2);
}

/// A `lagfair study run` that serves until it is dropped.
struct StudyServer {
    child: Child,
    address: String,
    experimenter_path: String,
}

impl StudyServer {
    /// Serves the folder's `study.toml` on a free loopback port.
    fn start(dir: &WorkDir) -> Self {
        let mut child = dir
            .command("study run --no-open --listen 127.0.0.1:0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // The second line of output has the experimenter's link.
        let line = BufReader::new(child.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
        let (_, link) = line.split_once("//").unwrap();
        let (address, secret_path) = link.split_once('/').unwrap();
        Self { child, address: address.to_owned(), experimenter_path: format!("/{secret_path}") }
    }

    /// Posts `form` to a page, or gets the page if there is no form. Returns the whole response.
    fn request(&self, path: &str, form: Option<&str>) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let mut reply = String::new();
        let (method, body) = form.map_or(("GET", ""), |form| ("POST", form));
        let content_type = "application/x-www-form-urlencoded";
        let length = body.len();
        let headers =
            format!("Host: localhost\r\nContent-Type: {content_type}\r\nContent-Length: {length}");
        write!(stream, "{method} {path} HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    /// Agrees to take part, and returns the path of the new participant's page.
    fn join(&self) -> String {
        self.request("/study", Some("agree=on"))
            .lines()
            .find_map(|line| line.strip_prefix("location: "))
            .unwrap()
            .to_owned()
    }
}

impl Drop for StudyServer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[cfg(unix)]
#[test]
fn an_outside_game_plays_each_round_and_is_started_again_if_it_dies() {
    // This game exits at its first request. Once restarted, it reports more latency than was asked
    // for.
    let game = r#"
        [ "$LAGFAIR_MODE" = study ] || exit
        echo '{"game": "g", "attributes": [{"name": "size", "easier": "larger", "min": 1, "max": 3}], "score": {"name": "hits", "better": "higher"}}'
        while read -r line; do
            [ -e crashed ] || { touch crashed; exit; }
            echo "$line" >> asked
            echo "$line" | sed 's/,.*/, "score": 7, "metrics": {"achieved_ms": 95}}/'
        done"#;
    let study = "version = 1\ntitle = 't'\nconsent = 'c'\ncommand = 'sh game.sh'\n\
                 every_round.latency_ms = 60\n[[factor]]\nname = 'size'\nlevels = [2]";
    let dir = WorkDir::new().with("game.sh", game).with("study.toml", study);
    let server = StudyServer::start(&dir);
    let link = server.join();
    for outcome in ["The game stopped", "Thank you"] {
        server.request(&format!("{link}/start"), Some(""));
        crate::wait_until(|| server.request(&link, None).contains(outcome));
    }
    assert!(dir.read("asked").contains(r#""latency_ms":60,"scales":{"size":2.0}"#));
    assert!(server.request(&server.experimenter_path, None).contains("95 of 60 ms"));
    dir.assert_fails("report study.db", &["missing their latency: 1"]);
}

#[test]
fn a_link_reaches_only_its_own_data_and_an_excluded_place_is_refilled() {
    let dir = WorkDir::new();
    dir.output("study init aim-2024");
    let server = StudyServer::start(&dir);
    let first = server.join();
    let second = server.join();
    // Reads a participant's id from their page.
    let id = |link: &str| {
        let page = server.request(link, None);
        let (_, rest) = page.split_once("You are ").unwrap();
        rest[..10].to_owned()
    };
    let forbidden_paths = [
        "/live/guess",
        &first.replace("/study/", "/live/"),
        &format!("/study/{}", id(&second)),
        "/play/aim",
        "/edit",
    ];
    for path in forbidden_paths {
        assert!(server.request(path, None).starts_with("HTTP/1.0 404"), "{path}");
    }
    assert!(!server.request(&first, None).contains(&id(&second)));

    // Joining without consent is refused, and so is an answer that is out of range.
    assert!(server.request("/study", Some("")).contains(" 422 "));
    let answered = server.request(&format!("{first}/answers/0"), Some("experience=9"));
    assert!(answered.contains(" 422 "));

    server.request(&format!("{}/exclude/{}", server.experimenter_path, id(&first)), Some(""));
    let third = id(&server.join());
    assert!(server.request(&first, None).contains("Thank you"));
    dir.output("study export");
    assert!(dir.read("export/participants.csv").contains(&format!("{third},1,0,")));
}
