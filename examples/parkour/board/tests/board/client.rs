//! The client, with a local board and with a server on loopback.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parkour_board::{Address, BoardError, Client, ConnectionError, Store, Time, View, serve};
use tokio::sync::oneshot;

use crate::{PASSWORD, credentials, file_contains, time};

struct Server {
    address: SocketAddr,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
    /// Keeps the port, and leaves whoever connects waiting once the server has stopped.
    socket: TcpListener,
}

impl Server {
    fn start(folder: &Path, socket: Option<TcpListener>) -> Self {
        let socket = socket.unwrap_or_else(|| TcpListener::bind("127.0.0.1:0").unwrap());
        let store = Store::open(&folder.join("shared.db")).unwrap();
        let (stop, stopped) = oneshot::channel();
        let listener = socket.try_clone().unwrap();
        let thread = thread::spawn(|| serve(store, listener, async { _ = stopped.await }).unwrap());
        Self { address: socket.local_addr().unwrap(), stop, thread, socket }
    }

    fn stop_answering(self) -> TcpListener {
        self.stop.send(()).unwrap();
        self.thread.join().unwrap();
        self.socket
    }
}

fn client(folder: &Path, server: SocketAddr) -> Client {
    Client::open(folder, Some(format!("http://{server}").parse().unwrap())).unwrap()
}

/// Waits for the client's threads to produce a view that meets the condition, and returns it.
#[track_caller]
fn wait_until(client: &Client, condition: impl Fn(&View) -> bool) -> Arc<View> {
    for _ in 0..6000 {
        let view = client.view();
        if condition(&view) {
            return view;
        }
        thread::sleep(Duration::from_millis(5));
    }
    panic!("the condition never held: {:?}", client.view())
}

fn signed_up(client: Client, name: &str) -> Client {
    client.sign_up(credentials(name, PASSWORD));
    wait_until(&client, |view| view.name.is_some());
    client
}

fn is_stored(name: &str, ms: u32) -> impl Fn(&View) -> bool {
    move |view| view.unsent == 0 && view.standings.best(0, name).is_some_and(|best| best.ms == ms)
}

#[test]
fn with_no_set_up_a_login_and_a_time_outlast_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Client::open(&folder.path().join("new"), None).unwrap();
    signed_up(open(), "climber").record(time(0, 12_345));

    let again = open();
    assert_eq!(again.view().standings.best(0, "climber"), Some(&time(0, 12_345)));
    wait_until(&again, is_stored("climber", 12_345));
    assert!(!file_contains(&folder.path().join("new/player.db"), PASSWORD));
    again.log_out();
    drop(again);
    assert_eq!(open().view().name, None);
}

#[test]
fn players_share_a_server_and_see_what_help_each_had() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), None);
    let [first, second] = ["first", "second"]
        .map(|name| signed_up(client(&folder.path().join(name), server.address), name));
    first.record(time(0, 20_000));
    wait_until(&first, is_stored("first", 20_000));
    let odd = [("x".repeat(500), 2.0), ("broken".into(), f64::NAN)];
    second.record(Time { latency_ms: None, help: odd.into(), ..time(0, 15_000) });

    let view = wait_until(&second, is_stored("second", 15_000));
    let top: Vec<_> = view.standings.top(0).collect();
    assert_eq!(top[0].name, "second");
    assert_eq!(top[1].time, time(0, 20_000));
}

#[test]
fn a_server_that_hangs_loses_no_time_and_holds_nothing_up() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), None);
    let address = server.address;
    drop(signed_up(client(folder.path(), address), "climber"));
    let socket = server.stop_answering();

    let offline = client(folder.path(), address);
    for run in 0..130 {
        offline.record(time(0, 30_000 - run));
    }
    drop(offline);
    let offline = client(folder.path(), address);
    let view = offline.view();
    assert_eq!(view.unsent, 130);
    assert_eq!(view.standings.top(0).next().unwrap().time.ms, 29_871);
    offline.log_out();
    drop(offline);

    let _server = Server::start(folder.path(), Some(socket));
    let back = client(folder.path(), address);
    back.log_in(credentials("CLIMBER", PASSWORD));
    wait_until(&back, is_stored("climber", 29_871));
    let shared = rusqlite::Connection::open(folder.path().join("shared.db")).unwrap();
    assert_eq!(shared.query_row("SELECT count(*) FROM times", [], |row| row.get(0)), Ok(130));
}

#[test]
fn a_time_that_was_set_as_the_session_ended_waits_for_the_same_player() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), None);
    let game = signed_up(client(folder.path(), server.address), "climber");
    let shared = rusqlite::Connection::open(folder.path().join("shared.db")).unwrap();
    shared.execute("DELETE FROM sessions", []).unwrap();
    game.record(time(0, 9000));
    wait_until(&game, |view| view.unsent == 1 && view.error == Some(BoardError::SessionEnded));

    game.sign_up(credentials("other", PASSWORD));
    assert_eq!(wait_until(&game, |view| view.name.as_deref() == Some("other")).unsent, 0);
    game.log_in(credentials("climber", PASSWORD));
    wait_until(&game, is_stored("climber", 9000));
}

#[test]
fn a_proxy_on_this_machine_names_the_address_to_limit() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), None);
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let guess = |number: u32, forwarded: &str| {
        let request = parkour_board::Request::LogIn(credentials(&number.to_string(), PASSWORD));
        let post = agent.post(format!("http://{}", server.address));
        let response = post.header("x-forwarded-for", forwarded).send_json(request);
        response.unwrap().body_mut().read_to_string().unwrap()
    };
    for number in 0..30 {
        guess(number, &format!("198.51.100.{number}, 192.0.2.1"));
    }
    assert!(guess(30, "192.0.2.1").contains("too_often"));
    assert!(guess(31, "192.0.2.2").contains("wrong_password"));
}

#[test]
fn a_wrong_path_on_the_server_is_reported_by_its_status() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), None);
    let address = format!("http://{}/missing", server.address).parse().unwrap();
    let client = Client::open(folder.path(), Some(address)).unwrap();
    client.log_in(credentials("climber", PASSWORD));
    let view = wait_until(&client, |view| view.error.is_some());
    assert_eq!(view.error, Some(BoardError::Unreachable(ConnectionError::HttpStatus(404))));
}

#[test]
fn a_password_never_leaves_this_machine_unencrypted() {
    for safe in ["https://board.example/", "http://localhost:1", "http://127.0.0.1", "http://[::1]"]
    {
        assert!(safe.parse::<Address>().is_ok(), "{safe}");
    }
    for other in ["http://board.example", "http://127.0.0.1@board.example", "board.example", ""] {
        assert!(other.parse::<Address>().is_err(), "{other}");
    }
}
