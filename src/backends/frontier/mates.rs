//! Which vertices of the frontier are the two ends of one piece of path.

use std::sync::OnceLock;

use super::layer::Group;

/// For each slot, its number XOR that of its *mate*, the other end of its path. A slot that holds no
/// end is its own mate, so it has zero.
pub(super) type Mates = u128;

/// As many as fit the [`Mates`].
pub(super) const MOST_SLOTS: usize = 25;

/// How the mates of a frontier of some width are laid out.
pub(super) struct Coding {
    /// The bits of a slot, and the words of 32 bits that all of them fill.
    bits: u32,
    pub words: usize,
    /// For two slots, the mates in which they are the only ends.
    pairs: Vec<Mates>,
}

impl Coding {
    pub fn of_width(width: usize) -> &'static Self {
        static ALL: [OnceLock<Coding>; 3] = [const { OnceLock::new() }; 3];
        let (bits, words) = match width {
            ..=16 => (4, 2),
            17..=19 => (5, 3),
            _ => (5, 4),
        };
        ALL[words - 2].get_or_init(|| {
            let pair = |both: u32| {
                let (a, b) = (both / 32, both % 32);
                let half = |slot: u32| Mates::from(a ^ b).unbounded_shl(bits * slot);
                half(a) | half(b)
            };
            let pairs = (0..32 * 32).map(pair).collect();
            Coding { bits, words, pairs }
        })
    }

    /// Each state's mates, and its ways.
    #[inline(always)]
    pub fn states<'g>(
        &self,
        group: &'g Group,
    ) -> impl ExactSizeIterator<Item = (Mates, &'g [u32])> + use<'g> {
        let words = self.words;
        group
            .words
            .chunks_exact(words + group.limbs)
            .map(move |state| {
                let (own, ways) = state.split_at(words);
                let word = |at: usize| {
                    own.get(at)
                        .map_or(0, |&word| Mates::from(word) << (32 * at))
                };
                (word(0) | word(1) | word(2) | word(3), ways)
            })
    }

    /// The mates once a path joins two slots. `None` if that closes a cycle too early.
    #[inline(always)]
    pub fn joined(&self, mates: Mates, slots: Option<[u8; 2]>, may_close: bool) -> Option<Mates> {
        let Some([a, b]) = slots.map(|slots| slots.map(u32::from)) else {
            return Some(mates);
        };
        let mate = |slot: u32| slot ^ (mates >> (self.bits * slot)) as u32 & ((1 << self.bits) - 1);
        let pair = |a: u32, b: u32| self.pairs[(32 * a + b) as usize];
        match (mate(a), mate(b)) {
            (far, _) if far == b => may_close.then_some(0),
            (far, other) => Some(mates ^ pair(a, far) ^ pair(b, other) ^ pair(far, other)),
        }
    }
}
