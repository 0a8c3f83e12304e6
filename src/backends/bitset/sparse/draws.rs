//! The order in which a [pinned](crate::Control::is_pinned) run draws random options.
//!
//! A seed must deal the same puzzle in every release, and a generator may keep the first solution
//! that a restart finds. So this order cannot change: each item lists its options, and the last of
//! a list takes the place of one that is ruled out.

use crate::model::{ExactCover, Use};

pub(super) struct Draws<'a> {
    cover: &'a ExactCover,
    /// For each item, its live options with the colours that they give it.
    lists: Vec<Vec<(u32, u32)>>,
    room: Vec<u32>,
}

impl<'a> Draws<'a> {
    pub fn after(cover: &'a ExactCover, taken: &[u32]) -> Self {
        let mut lists = vec![Vec::new(); cover.items];
        for (option, uses) in (0..).zip(cover.options.iter()) {
            (uses.iter()).for_each(|used| lists[used.item as usize].push((option, used.colour)));
        }
        let room = cover.bounds.iter().map(|bounds| bounds.high).collect();
        let mut draws = Draws { cover, lists, room };
        for item in (0..cover.primary()).filter(|&item| cover.bounds[item].high == 0) {
            draws.remove_rivals(Use::plain(item as u32));
        }
        taken.iter().for_each(|&option| draws.take(option));
        draws
    }

    pub fn option(&self, item: u32, place: usize) -> u32 {
        self.lists[item as usize][place].0
    }

    pub fn take(&mut self, option: u32) {
        self.remove(option);
        for &used in &self.cover.options[option as usize] {
            let room = self.room.get_mut(used.item as usize);
            if room.is_none_or(|room| std::mem::replace(room, room.saturating_sub(1)) == 1) {
                self.remove_rivals(used);
            }
        }
    }

    fn remove_rivals(&mut self, used: Use) {
        let mut kept = 0;
        while let Some(&(option, colour)) = self.lists[used.item as usize].get(kept) {
            match colour != 0 && colour == used.colour {
                true => kept += 1,
                false => self.remove(option),
            }
        }
    }

    fn remove(&mut self, option: u32) {
        for used in &self.cover.options[option as usize] {
            let list = &mut self.lists[used.item as usize];
            if let Some(place) = list.iter().position(|own| own.0 == option) {
                list.swap_remove(place);
            }
        }
    }
}
