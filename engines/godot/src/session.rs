//! What the addon's nodes share while a game runs.
//!
//! Each part has its own cell, because the game's code runs in the middle of the addon's, as in a
//! setter or a signal's handler, and may call back into it.

use std::cell::{Cell, RefCell};

use std::rc::{Rc, Weak};
use std::time::Duration;

use godot::classes::InputEvent;
use godot::prelude::*;
use lagfair::Compensator;

use lagfair_plugin::{Bindings, Client, Driver};

use crate::input::Delayer;
use crate::round::Director;
use crate::scene::{Key, Tree};

thread_local! {
    static CURRENT: RefCell<Weak<Session>> = const { RefCell::new(Weak::new()) };
}

/// A `LagfairPlayer`'s own state.
pub struct Seat {
    pub player: Compensator,
    pub client: Option<Client>,
}

pub enum Change {
    Node(InstanceId),
    Subtree(InstanceId),
    PlayerLeft(InstanceId),
}

pub struct Session {
    pub driver: RefCell<Driver>,
    /// Each with the node that it owns.
    pub seats: RefCell<Vec<(InstanceId, Rc<RefCell<Seat>>)>>,
    pub changes: RefCell<Vec<Change>>,
    pub scaling: RefCell<(Bindings<InstanceId, Key>, Tree)>,
    pub input: RefCell<Delayer>,
    pub from_bot: RefCell<Vec<Gd<InputEvent>>>,
    pub director: Director,
    pub now: Cell<Duration>,
    pub frame: Cell<Duration>,
    /// Whether values are scaled at all.
    pub enabled: Cell<bool>,
    /// Time is counted in frames, so that it keeps up with a game that runs under `--fixed-fps`.
    pub frame_clock: Cell<bool>,
}

impl Session {
    pub fn start(driver: Driver, tree: Tree) -> Rc<Self> {
        let session = Rc::new(Self {
            frame_clock: Cell::new(driver.settings().mode == lagfair_plugin::Mode::Trials),
            driver: RefCell::new(driver),
            seats: RefCell::default(),
            changes: RefCell::default(),
            scaling: RefCell::new((Bindings::default(), tree)),

            input: RefCell::default(),
            from_bot: RefCell::default(),
            director: Director::default(),
            now: Cell::default(),
            frame: Cell::default(),
            enabled: Cell::new(true),
        });
        CURRENT.set(Rc::downgrade(&session));
        session
    }

    /// `None` while the plugin is not enabled, and in the editor.
    pub fn current() -> Option<Rc<Self>> {
        CURRENT.with_borrow(Weak::upgrade)
    }

    pub fn time() -> Duration {
        Self::current().map(|session| session.now.get()).unwrap_or_default()
    }

    /// Before the game's code.
    pub fn begin_frame(&self, now: Duration) {
        self.frame.set(now.saturating_sub(self.now.replace(now)));
        let (mut driver, seats) = (self.driver.borrow_mut(), self.seats.borrow());
        driver.update(now, !seats.is_empty());
        for (_, seat) in seats.iter() {
            let Seat { player, client } = &mut *seat.borrow_mut();
            driver.tend(player, *client);
        }
    }

    /// Lends out the bindings, once they know of every player and every change to the tree.
    pub fn scale(&self, job: impl FnOnce(&mut Bindings<InstanceId, Key>, &mut Tree)) {
        let Ok(mut scaling) = self.scaling.try_borrow_mut() else { return };
        let (bindings, tree) = &mut *scaling;
        for change in self.changes.take() {
            match change {
                Change::Node(id) => bindings.mark(id),
                Change::Subtree(id) => bindings.mark_with_descendants(id),
                Change::PlayerLeft(id) => bindings.unfollow(id, tree),
            }
        }
        if !self.enabled.get() {
            return bindings.restore_all(tree);
        }
        bindings.follow(None, &self.driver.borrow().player);
        for (owned, seat) in self.seats.borrow().iter() {
            bindings.follow(Some(*owned), &seat.borrow().player);
        }
        job(bindings, tree);
    }

    /// After the game's code.
    pub fn end_frame(&self) {
        self.scale(|bindings, tree| bindings.sync(tree));
        let (bindings, tree) = &mut *self.scaling.borrow_mut();
        let mut driver = self.driver.borrow_mut();
        driver.serve_editor(bindings, tree);
        for notice in driver.take_notices().into_iter().chain(bindings.take_notices()) {
            godot_warn!("Lagfair: {notice}");
        }
    }

    /// Notes an attribute for the editor.
    pub fn note_asked(&self, attribute: &str, base: &[f64]) {
        self.driver.try_borrow().iter().for_each(|driver| driver.note_asked(attribute, base));
    }
}
