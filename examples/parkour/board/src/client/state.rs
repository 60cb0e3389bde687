//! A client's state, which decides what to save, what to send and what to show.

use std::collections::VecDeque;

use super::View;
use super::local_store::{LocalStore, LoginSession};
use crate::messages::MAX_TIMES_PER_REQUEST;
use crate::{BoardError, ConnectionError, Reply, Request, Standings, Time};

/// Something that the client's state must respond to.
pub(super) enum Event {
    /// A request to sign up or to log in.
    Authenticate(Request),
    LogOut,
    Record(Time),
    Refresh,
    /// A request has had its answer, or has failed.
    Answered(Request, Result<Reply, BoardError>),
    /// The client is being dropped.
    Close,
}

/// All that a client knows. It changes only in response to an [`Event`].
pub(super) struct ClientState {
    local_store: LocalStore,
    session: Option<LoginSession>,
    /// The times that the board has not stored yet, by id. They are also kept in memory, so that a
    /// time can still be sent if the disk fails.
    unsent: Vec<(String, Time)>,
    queued_requests: VecDeque<Request>,
    /// Whether a request is waiting for its answer. Only one is sent at a time.
    is_awaiting_answer: bool,
    is_logging_in: bool,
    /// Whether to send times and fetch the standings, once no other request is queued.
    wants_sync: bool,
    error: Option<BoardError>,
}

impl ClientState {
    pub fn new(local_store: LocalStore) -> Result<Self, BoardError> {
        let session = local_store.session()?;
        let unsent =
            session.as_ref().map(|session| local_store.unsent(&session.name)).transpose()?;
        Ok(Self {
            local_store,
            session,
            unsent: unsent.unwrap_or_default(),
            queued_requests: VecDeque::new(),
            is_awaiting_answer: false,
            is_logging_in: false,
            wants_sync: true,
            error: None,
        })
    }

    /// Responds to an event. Any error is kept, for the game to show.
    pub fn handle(&mut self, event: Event) {
        if let Err(error) = self.try_handle(event) {
            self.error = Some(error);
        }
    }

    fn try_handle(&mut self, event: Event) -> Result<(), BoardError> {
        match event {
            Event::Authenticate(request) if !self.is_logging_in => {
                self.is_logging_in = true;
                self.error = None;
                self.queued_requests.push_back(request);
            }
            Event::LogOut => {
                if let Some(session) = self.session.take() {
                    self.queued_requests.push_back(Request::LogOut(session.token));
                }
                self.error = None;
                self.change_session(None)?;
            }
            Event::Record(time) => {
                let session = self.session.as_ref().ok_or(BoardError::SessionEnded)?;
                let id = self.local_store.new_id()?;
                let time = time.within_limits();
                self.unsent.push((id.clone(), time.clone()));
                self.wants_sync = true;
                self.local_store.add_to_outbox(&id, &session.name, &time)?;
            }
            Event::Refresh => self.wants_sync = true,
            Event::Answered(request, answer) => {
                self.is_awaiting_answer = false;
                self.handle_answer(request, answer)?;
            }
            Event::Authenticate(_) | Event::Close => {}
        }
        Ok(())
    }

    fn handle_answer(
        &mut self,
        request: Request,
        answer: Result<Reply, BoardError>,
    ) -> Result<(), BoardError> {
        let (token, times) = match request {
            Request::Sync { token, times } => (token, times),
            Request::LogOut(_) => return Ok(()),
            Request::SignUp(_) | Request::LogIn(_) => {
                self.is_logging_in = false;
                let Reply::LoggedIn { name, token } = answer? else {
                    return Err(ConnectionError::UnexpectedReply.into());
                };
                let standings = Standings::default();
                return self.change_session(Some(LoginSession { name, token, standings }));
            }
        };
        // What a past session sent stays in the outbox, and does no harm when it is sent again.
        let Some(session) = self.session.as_mut().filter(|session| session.token == token) else {
            return Ok(());
        };
        let Reply::Synced(standings) = answer? else {
            return Err(ConnectionError::UnexpectedReply.into());
        };
        let stored: Vec<_> = times.iter().map(|(id, _)| id.as_str()).collect();
        self.unsent.retain(|(id, _)| !stored.contains(&id.as_str()));
        self.wants_sync |= !self.unsent.is_empty();
        self.error = None;
        if session.standings != standings {
            session.standings = standings;
            self.local_store.set_session(Some(session))?;
        }
        Ok(self.local_store.remove_from_outbox(&stored)?)
    }

    fn change_session(&mut self, session: Option<LoginSession>) -> Result<(), BoardError> {
        let unsent =
            session.as_ref().map(|session| self.local_store.unsent(&session.name)).transpose()?;
        self.session = session;
        self.unsent = unsent.unwrap_or_default();
        self.wants_sync = true;
        Ok(self.local_store.set_session(self.session.as_ref())?)
    }

    /// Returns the request to send now, if there is one.
    pub fn next_request(&mut self) -> Option<Request> {
        if self.is_awaiting_answer {
            return None;
        }
        let request = self.queued_requests.pop_front().or_else(|| self.take_sync_request());
        self.is_awaiting_answer = request.is_some();
        request
    }

    /// Returns a request that stores unsent times and fetches the standings, if one is wanted.
    fn take_sync_request(&mut self) -> Option<Request> {
        let session = self.session.as_ref()?;
        if !self.wants_sync {
            return None;
        }
        self.wants_sync = false;
        let times = self.unsent.iter().take(MAX_TIMES_PER_REQUEST).cloned().collect();
        Some(Request::Sync { token: session.token.clone(), times })
    }

    /// Returns what the game should show. Unsent times already count in its standings.
    pub fn view(&self) -> View {
        let mut view = View {
            is_logging_in: self.is_logging_in,
            unsent: self.unsent.len(),
            error: self.error.clone(),
            ..View::default()
        };
        if let Some(LoginSession { name, standings, .. }) = self.session.clone() {
            view.standings = standings;
            for (_, time) in &self.unsent {
                view.standings.include(&name, time);
            }
            view.name = Some(name);
        }
        view
    }
}
