/// The last few values of something sampled once a tick.
#[derive(Debug, Clone)]
pub(crate) struct History<T> {
    ring: Vec<T>,
    newest: usize,
}

impl<T: Copy> History<T> {
    /// Remembers at least `ticks` back, as though `initial` had always held.
    pub(crate) fn new(ticks: usize, initial: T) -> Self {
        Self { ring: vec![initial; (ticks + 1).next_power_of_two()], newest: 0 }
    }

    #[inline]
    pub(crate) fn push(&mut self, value: T) {
        self.newest = (self.newest + 1) & (self.ring.len() - 1);
        self.ring[self.newest] = value;
    }

    #[inline]
    pub(crate) fn ago(&self, ticks: usize) -> T {
        self.ring[self.newest.wrapping_sub(ticks) & (self.ring.len() - 1)]
    }
}
