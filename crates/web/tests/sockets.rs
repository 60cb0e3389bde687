//! Tests the server over real sockets on loopback.
#![allow(clippy::unwrap_used)]

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

use lagfair::edit::{Catalogue, EditorLink, Entry, Property};
use lagfair::{Compensator, Profile};
use lagfair_web::{Editor, PlayOptions, Server};
use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::http::header::ORIGIN;
use tungstenite::{Message, WebSocket};

type Socket = WebSocket<TcpStream>;

fn serve(editor: Option<Editor>) -> Server {
    Server::start(([127, 0, 0, 1], 0).into(), PlayOptions::default(), editor).unwrap()
}

/// Opens an editor, and returns it with the address on which it waits for games.
fn open_editor(profile: &Path) -> (Editor, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let editor = Editor::open(profile).unwrap();
    editor.accept_games(listener).unwrap();
    (editor, address)
}

/// Opens the socket of the page at `path`, or returns `None` if the server refuses.
fn try_connect(server: &Server, path: &str, origin: Option<&str>) -> Option<Socket> {
    let url = format!("ws://{}{path}/socket", server.address());
    let mut request = url.into_client_request().unwrap();
    if let Some(origin) = origin {
        request.headers_mut().insert(ORIGIN, origin.parse().unwrap());
    }
    let stream = TcpStream::connect(server.address()).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let (socket, _response) = tungstenite::client(request, stream).ok()?;
    Some(socket)
}

fn connect(server: &Server, path: &str) -> Socket {
    try_connect(server, path, None).unwrap()
}

fn send(socket: &mut Socket, message: Value) {
    socket.send(message.to_string().into()).unwrap();
}

/// Returns the next message that has `wanted` in it.
fn read_until(socket: &mut Socket, wanted: &str) -> String {
    loop {
        let text = socket.read().unwrap().to_string();
        if text.contains(wanted) {
            return text;
        }
    }
}

/// Sends `text` this many times on a new socket, and waits for the server to close it. Returns the
/// server's reason, unless that was lost.
fn reason_for_closing(server: &Server, text: &str, times: usize) -> Option<String> {
    let mut socket = connect(server, "/play/pong");
    // Writing fails once the server has closed the socket.
    if (0..times).all(|_| socket.write(text.into()).is_ok()) {
        let _ = socket.flush();
    }
    match std::iter::from_fn(|| socket.read().ok()).last() {
        Some(Message::Close(Some(frame))) => Some(frame.reason.to_string()),
        _ => None,
    }
}

/// Runs a game with one object, whose names have markup in them. Returns true once the editor has
/// given its radius a factor of 1.5, or false if that takes more than a minute.
fn run_darts_until_helped(editor_port: u16) -> bool {
    let mut link = EditorLink::on_port("<b>darts", editor_port).unwrap();
    let mut player = Compensator::new(Profile::default());
    let properties = vec![Property { name: "radius".into(), value: vec![2.0], fix: None }];
    let board = Entry { path: "/Pub/[<i>]".into(), properties, ..Default::default() };
    for _ in 0..60_000 {
        std::thread::sleep(Duration::from_millis(1));
        link.poll([&mut player]);
        link.list_if_asked(|| Catalogue { attributes: Vec::new(), objects: vec![board.clone()] });
        player.settle();
        if player.factors().eq([("radius", 1.5)]) {
            return true;
        }
    }
    false
}

#[test]
fn another_sites_page_gets_no_socket() {
    let folder = tempfile::tempdir().unwrap();
    let server = serve(Some(Editor::open(&folder.path().join("p.toml")).unwrap()));
    let own_origin = format!("http://{}", server.address());
    for path in ["/play/pong", "/edit"] {
        assert!(try_connect(&server, path, Some(&own_origin)).is_some());
        assert!(try_connect(&server, path, Some("http://localhost:1")).is_none());
    }
}

#[test]
fn a_bad_message_a_huge_one_or_a_flood_ends_only_that_connection() {
    let server = serve(None);
    let mut bystander = connect(&server, "/play/pong");

    let reason = reason_for_closing(&server, "{}", 1).unwrap();
    assert!(reason.contains("bad message"), "{reason}");
    // In these two cases the connection may be reset with data unread, which loses the reason.
    if let Some(reason) = reason_for_closing(&server, &" ".repeat(20_000), 1) {
        assert!(reason.contains("too long"), "{reason}");
    }
    if let Some(reason) = reason_for_closing(&server, r#"{"ack":0}"#, 200_000) {
        assert!(reason.contains("a second"), "{reason}");
    }

    send(&mut bystander, json!({ "input": { "press": "fire" } }));
    read_until(&mut bystander, "countdown");
}

#[test]
fn a_player_who_reads_nothing_holds_nobody_up() {
    let server = serve(None);
    let mut stuck = connect(&server, "/play/tanks");
    send(&mut stuck, json!({ "screen_hz": 240 }));
    let mut other = connect(&server, "/play/tanks");
    send(&mut other, json!({ "screen_hz": 240 }));
    for _ in 0..300 {
        let message: Value = serde_json::from_str(&read_until(&mut other, "{\"frame\":")).unwrap();
        assert_eq!(message["frame"]["phase"], "ready");
        send(&mut other, json!({ "ack": message["frame"]["number"] }));
    }
}

#[test]
fn a_game_is_listed_as_text_and_tuned_and_its_profile_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p.toml");
    let (editor, link_address) = open_editor(&path);
    let server = serve(Some(editor.clone()));
    let mut page = connect(&server, "/edit");

    // A web page's request to the games' port is not taken for a game.
    TcpStream::connect(link_address).unwrap().write_all(b"POST / HTTP/1.1\r\n\r\n").unwrap();
    read_until(&mut page, "link was closed");

    let game = std::thread::spawn(move || run_darts_until_helped(link_address.port()));
    let listing = read_until(&mut page, "[&lt;i&gt;]");
    assert!(listing.contains("&lt;b&gt;darts"));
    assert!(!listing.contains("<i>"));

    send(&mut page, json!({ "do": "search", "text": "pub RADIUS" }));
    send(&mut page, json!({ "do": "pick_all" }));
    send(&mut page, json!({ "do": "add_picked", "group": null }));
    read_until(&mut page, "Scales 1 value in the game");
    send(&mut page, json!({ "do": "sample", "text": "120" }));
    assert!(game.join().unwrap(), "the game never got its help");
    assert!(editor.unsaved().is_some());

    send(&mut page, json!({ "do": "save" }));
    read_until(&mut page, ">Saved<");
    assert_eq!(Profile::load(&path).unwrap().groups()[0].name, "radius");
}

#[test]
fn only_a_game_of_the_profiles_own_project_is_tuned() {
    let own_project = tempfile::tempdir().unwrap();
    let other_project = tempfile::tempdir().unwrap();
    for project in [&own_project, &other_project] {
        std::fs::write(project.path().join("project.godot"), "").unwrap();
    }
    let (_editor, link_address) = open_editor(&own_project.path().join("lagfair.toml"));
    let is_answered = |folder: &Path| {
        let mut link = TcpStream::connect(link_address).unwrap();
        let hello = json!({ "game": "g", "version": 1, "project": { "folder": folder } });
        writeln!(link, "{}", json!({ "hello": hello })).unwrap();
        link.read(&mut [0]).unwrap() > 0
    };
    assert!(is_answered(own_project.path()));
    assert!(!is_answered(other_project.path()));
}
