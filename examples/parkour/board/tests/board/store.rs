//! The store's accounts, rate limits and standings, on a virtual clock.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, UNIX_EPOCH};

use parkour_board::{BoardError, Reply, Request, Standings, Store, Time};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use crate::{PASSWORD, credentials, file_contains, time};

struct Board {
    folder: TempDir,
    store: Store,
    peer: IpAddr,
    now_s: u64,
}

impl Board {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("board.db")).unwrap();
        Self { folder, store, peer: "192.0.2.1".parse().unwrap(), now_s: 1_000_000 }
    }

    fn ask(&mut self, request: Request) -> Result<Reply, BoardError> {
        self.store.answer(&request, self.peer, UNIX_EPOCH + Duration::from_secs(self.now_s))
    }

    fn sign_up(&mut self, name: &str) -> String {
        match self.ask(Request::SignUp(credentials(name, PASSWORD))) {
            Ok(Reply::LoggedIn { token, .. }) => token,
            other => panic!("{other:?}"),
        }
    }

    fn log_in(&mut self, name: &str, password: &str) -> Result<Reply, BoardError> {
        self.ask(Request::LogIn(credentials(name, password)))
    }

    fn sync(&mut self, token: &str, times: &[(String, Time)]) -> Result<Standings, BoardError> {
        match self.ask(Request::Sync { token: token.into(), times: times.into() })? {
            Reply::Synced(standings) => Ok(standings),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_name_has_one_account_whatever_its_case() {
    let mut board = Board::new();
    board.sign_up("Climber");
    assert_eq!(
        board.ask(Request::SignUp(credentials("CLIMBER", PASSWORD))),
        Err(BoardError::NameTaken)
    );
    let session = board.log_in("climber", PASSWORD);
    assert!(matches!(session, Ok(Reply::LoggedIn { name, .. }) if name == "Climber"));
    assert_eq!(board.log_in("climber", "Correct horse"), Err(BoardError::WrongPassword));
    assert_eq!(board.log_in("nobody", PASSWORD), Err(BoardError::WrongPassword));
    for name in ["", "a b", "x'; --", "seventeen-letters"] {
        assert_eq!(
            board.ask(Request::SignUp(credentials(name, PASSWORD))),
            Err(BoardError::BadName)
        );
    }
    assert_eq!(
        board.ask(Request::SignUp(credentials("other", "short"))),
        Err(BoardError::BadPassword)
    );
}

#[test]
fn the_file_holds_an_argon2_hash_and_no_password_or_token() {
    let mut board = Board::new();
    let token = board.sign_up("climber");
    let file = board.folder.path().join("board.db");
    assert!(
        file_contains(&file, "$argon2id$")
            && !file_contains(&file, PASSWORD)
            && !file_contains(&file, &token)
    );
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
}

#[test]
fn five_wrong_passwords_close_a_name_for_five_minutes_from_every_address() {
    let mut board = Board::new();
    board.sign_up("climber");
    for guess in 0..5 {
        board.peer = [192, 0, 2, guess].into();
        assert_eq!(board.log_in("Climber", "wrong guess"), Err(BoardError::WrongPassword));
    }
    board.store = Store::open(&board.folder.path().join("board.db")).unwrap();
    board.now_s += 100;
    assert_eq!(board.log_in("climber", PASSWORD), Err(BoardError::TooOften(200)));
    board.now_s += 200;
    for _ in 0..6 {
        assert!(board.log_in("climber", PASSWORD).is_ok());
    }
}

#[test]
fn a_network_gets_thirty_tries_and_a_clock_set_back_does_not_prolong_its_wait() {
    let mut board = Board::new();
    let guess = |board: &mut Board, number: u16| {
        board.peer = [0x2001, 0xdb8, 0, 0, 0, 0, 0, number].into();
        board.log_in(&format!("name{number}"), PASSWORD).unwrap_err()
    };
    for number in 0..30 {
        assert_eq!(guess(&mut board, number), BoardError::WrongPassword);
    }
    assert_eq!(guess(&mut board, 30), BoardError::TooOften(300));
    board.now_s -= 86_400;
    assert_eq!(guess(&mut board, 31), BoardError::WrongPassword);
}

#[test]
fn a_session_lasts_while_it_is_used_and_until_it_is_ended() {
    let mut board = Board::new();
    let [used, idle, ended] = ["used", "idle", "ended"].map(|name| board.sign_up(name));
    board.ask(Request::LogOut(ended.clone())).unwrap();
    assert_eq!(board.sync(&ended, &[]), Err(BoardError::SessionEnded));
    for _ in 0..2 {
        board.now_s += 60 * 86_400;
        assert!(board.sync(&used, &[]).is_ok());
    }
    assert_eq!(board.sync(&idle, &[]), Err(BoardError::SessionEnded));
}

#[test]
fn times_past_the_limits_are_refused_whole() {
    let mut board = Board::new();
    let token = board.sign_up("climber");
    let good = ("a".to_owned(), time(0, 9000));
    let negative = Time { latency_ms: Some(-1.0), ..time(0, 5) };
    for bad in [time(0, 0), negative] {
        assert_eq!(
            board.sync(&token, &[good.clone(), ("b".into(), bad)]),
            Err(BoardError::BadTimes)
        );
    }
    assert_eq!(board.sync(&token, &vec![good; 101]), Err(BoardError::BadTimes));
    assert_eq!(board.sync(&token, &[]), Ok(Standings::default()));
}

#[test]
fn another_kind_of_file_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("notes.txt");
    std::fs::write(&file, "not a database, but long enough to have been one").unwrap();
    let error = Store::open(&file).err().unwrap().to_string();
    assert!(error.contains("notes.txt") && file_contains(&file, "long enough"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn standings_are_each_players_best_with_ties_in_order_of_arrival(
        runs in prop::collection::vec((0..7usize, 0..2u8, 1..12u32), 20..50),
    ) {
        let mut board = Board::new();
        let tokens: Vec<_> = (0..7).map(|player| board.sign_up(&player.to_string())).collect();
        let mut bests = BTreeMap::new();
        for (order, &(player, segment, ms)) in runs.iter().enumerate() {
            let sent = (order.to_string(), time(segment, ms));
            board.sync(&tokens[player], &[sent.clone(), sent]).unwrap();
            let best = bests.entry((segment, player)).or_insert((ms, order));
            *best = (ms, order).min(*best);
        }
        let standings = board.sync(&tokens[0], &[]).unwrap();
        for segment in 0..2 {
            let mut ranked: Vec<_> = bests.iter().filter(|(key, _)| key.0 == segment).collect();
            ranked.sort_by_key(|(_, best)| **best);
            let expected: Vec<_> = ranked.iter().take(5).map(|(key, _)| key.1.to_string()).collect();
            let top: Vec<_> = standings.top(segment).map(|entry| entry.name.clone()).collect();
            prop_assert_eq!(top, expected);
            let own = bests.get(&(segment, 0)).map(|best| time(segment, best.0));
            prop_assert_eq!(standings.best(segment, "0"), own.as_ref());
        }
    }
}
