//! Accounts and leaderboards for Parkour Escape.
//!
//! A [`Store`] answers [`Request`]s from an SQLite file, and [`serve`] shares one over HTTP. A game
//! uses either through a [`Client`], which never makes it wait and keeps each time until it is stored.

mod client;
mod database;
mod messages;
mod server;
mod store;

pub use client::{Address, AddressError, Client, View};
pub use messages::{
    BoardError, ConnectionError, Credentials, Entry, Reply, Request, Standings, Time,
};
pub use server::serve;
pub use store::Store;
