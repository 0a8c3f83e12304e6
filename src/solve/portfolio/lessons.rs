//! What contenders have passed on to each other, in the order in which it took effect.

use std::collections::VecDeque;

use super::tuning::MOST_LESSON_BYTES;
use crate::backend::Lesson;

#[derive(Default)]
pub(super) struct Lessons {
    /// Each with the seat that it came from.
    log: VecDeque<(usize, Lesson)>,
    /// How many older ones have been dropped to save memory.
    dropped: usize,
    bytes: usize,
}

impl Lessons {
    pub fn push(&mut self, seat: usize, lesson: Lesson) {
        while self.bytes > MOST_LESSON_BYTES
            && let Some((_, oldest)) = self.log.pop_front()
        {
            (self.bytes, self.dropped) = (self.bytes - oldest.bytes, self.dropped + 1);
        }
        self.bytes += lesson.bytes;
        self.log.push_back((seat, lesson));
    }

    /// Those of the other seats that come after the first `heard`, which is then brought up to date.
    pub fn after(&self, heard: &mut usize, seat: usize) -> Vec<Lesson> {
        let first = std::mem::replace(heard, self.dropped + self.log.len());
        let new = self.log.range(first.saturating_sub(self.dropped)..);
        new.filter(|own| own.0 != seat)
            .map(|own| own.1.clone())
            .collect()
    }
}
