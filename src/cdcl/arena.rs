//! All clauses in one array, each a header and then its literals, so that a visit to a clause
//! usually reads one cache line.

use bytemuck::{Pod, Zeroable};

use super::Lit;
use super::derivation::ClauseId;

/// Where a clause's header is. Collecting garbage moves the clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ClauseRef(pub u32);

impl ClauseRef {
    pub const NONE: ClauseRef = ClauseRef(u32::MAX >> 1);
}

/// The flags of a [`Header`].
pub(super) mod flag {
    /// It follows from the clauses that are not learnt, so it may be deleted at any time.
    pub const LEARNT: u8 = 1;
    pub const GARBAGE: u8 = 2;
    pub const VIVIFIED: u8 = 4;
    /// The clauses that it subsumes have been looked for.
    pub const SUBSUMING: u8 = 8;
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    pub size: u32,
    searched: u16,
    /// The LBD, or glue: how many decision levels its literals span, less one.
    pub lbd: u8,
    /// The flags in the low bits, and above them how many reductions it may still go unused.
    state: u8,
}

impl Header {
    const WORDS: usize = 2;
    const LIFE_SHIFT: u8 = 4;
    pub const FULL_LIFE: u8 = u8::MAX >> Self::LIFE_SHIFT;

    #[inline]
    pub fn is(&self, flag: u8) -> bool {
        self.state & flag != 0
    }

    #[inline]
    pub fn set(&mut self, flag: u8, is_set: bool) {
        self.state = self.state & !flag | if is_set { flag } else { 0 };
    }

    /// About where the last search for a literal to watch ended.
    #[inline]
    pub fn searched(&self) -> usize {
        (usize::from(self.searched) << self.searched_shift()).max(2)
    }

    #[inline]
    pub fn set_searched(&mut self, place: usize) {
        self.searched = (place >> self.searched_shift()) as u16;
    }

    /// In a very long clause only the high bits of a place are kept.
    #[inline]
    fn searched_shift(&self) -> u32 {
        match self.size >> u16::BITS {
            0 => 0,
            high => high.ilog2() + 1,
        }
    }

    #[inline]
    pub fn life(&self) -> u8 {
        self.state >> Self::LIFE_SHIFT
    }

    #[inline]
    pub fn set_life(&mut self, life: u8) {
        self.state = self.state & !(Self::FULL_LIFE << Self::LIFE_SHIFT) | life << Self::LIFE_SHIFT;
    }
}

#[derive(Clone, Default)]
pub(super) struct Arena {
    words: Vec<Lit>,
    /// One for each clause if a proof is recorded, and else none. It follows the literals.
    id_words: usize,
    /// No clause before this word is learnt or garbage.
    settled: usize,
    /// The clauses that are neither.
    pub irredundant: usize,
}

impl Arena {
    pub fn with_ids() -> Self {
        Arena {
            id_words: 1,
            ..Arena::default()
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Whether references will soon run out of bits.
    pub fn is_full(&self) -> bool {
        self.words.len() > ClauseRef::NONE.0 as usize / 4 * 3
    }

    /// A clause with an `lbd` is learnt.
    pub fn push(&mut self, literals: &[Lit], lbd: Option<u8>, id: ClauseId) -> ClauseRef {
        let start = self.words.len();
        assert!(
            start < ClauseRef::NONE.0 as usize,
            "the arena has overflowed"
        );
        let mut header = Header {
            size: literals.len() as u32,
            searched: 2,
            lbd: lbd.unwrap_or(0),
            state: 0,
        };
        header.set(flag::LEARNT, lbd.is_some());
        header.set_life(Header::FULL_LIFE);
        self.words.extend(bytemuck::cast::<_, [Lit; 2]>(header));
        self.words.extend_from_slice(literals);
        self.words
            .extend((self.id_words > 0).then(|| bytemuck::cast::<_, Lit>(id)));
        if lbd.is_none() {
            self.irredundant += 1;
            if self.settled == start {
                self.settled = self.words.len();
            }
        }
        ClauseRef(start as u32)
    }

    #[inline]
    pub fn header(&self, clause: ClauseRef) -> &Header {
        let words = &self.words[clause.0 as usize..][..Header::WORDS];
        &bytemuck::cast_slice(words)[0]
    }

    #[inline]
    pub fn header_mut(&mut self, clause: ClauseRef) -> &mut Header {
        let words = &mut self.words[clause.0 as usize..][..Header::WORDS];
        &mut bytemuck::cast_slice_mut(words)[0]
    }

    #[inline]
    pub fn literals(&self, clause: ClauseRef) -> &[Lit] {
        let start = clause.0 as usize + Header::WORDS;
        &self.words[start..start + self.header(clause).size as usize]
    }

    #[inline]
    pub fn clause_mut(&mut self, clause: ClauseRef) -> (&mut Header, &mut [Lit]) {
        let (header, rest) = self.words[clause.0 as usize..].split_at_mut(Header::WORDS);
        let header: &mut Header = &mut bytemuck::cast_slice_mut(header)[0];
        let literals = &mut rest[..header.size as usize];
        (header, literals)
    }

    /// Its number in the proof, or 0 if there is none.
    pub fn id(&self, clause: ClauseRef) -> ClauseId {
        match self.id_words {
            0 => 0,
            _ => bytemuck::cast(self.words[self.after(clause).0 as usize - 1]),
        }
    }

    #[inline]
    pub fn is_garbage(&self, clause: ClauseRef) -> bool {
        self.header(clause).is(flag::GARBAGE)
    }

    /// Makes a clause garbage. Until it is collected it may still propagate.
    pub fn discard(&mut self, clause: ClauseRef) {
        let header = self.header_mut(clause);
        let was_irredundant = !header.is(flag::LEARNT | flag::GARBAGE);
        header.set(flag::GARBAGE, true);
        self.irredundant -= usize::from(was_irredundant);
        self.settled = self.settled.min(clause.0 as usize);
    }

    #[inline]
    fn after(&self, clause: ClauseRef) -> ClauseRef {
        ClauseRef(clause.0 + (Header::WORDS + self.id_words) as u32 + self.header(clause).size)
    }

    /// Walks over all the clauses that there are now.
    pub fn all(&self) -> Cursor {
        self.from(ClauseRef(0))
    }

    /// Walks over a tail of the clauses, which has all that are learnt or garbage.
    pub fn unsettled(&self) -> Cursor {
        self.from(ClauseRef(self.settled as u32))
    }

    pub fn from(&self, next: ClauseRef) -> Cursor {
        let end = ClauseRef(self.words.len() as u32);
        Cursor { next, end }
    }

    /// Closes the gaps that garbage leaves, in place. Returns where the first gap was.
    pub fn compact(&mut self) -> ClauseRef {
        let (mut kept, mut first_gap) = (self.settled, None);
        let Cursor { mut next, end } = self.unsettled();
        while next < end {
            let (clause, header) = (next, *self.header(next));
            next = self.after(clause);
            if header.is(flag::GARBAGE) {
                first_gap.get_or_insert(clause);

                continue;
            }
            self.words
                .copy_within(clause.0 as usize..next.0 as usize, kept);
            let is_settled = self.settled == kept && !header.is(flag::LEARNT);
            kept += (next.0 - clause.0) as usize;
            if is_settled {
                self.settled = kept;
            }
        }
        self.words.truncate(kept);
        first_gap.unwrap_or(end)
    }
}

/// Does not borrow the arena, so that clauses can be changed and added on the way.
pub(super) struct Cursor {
    next: ClauseRef,
    end: ClauseRef,
}

impl Cursor {
    /// The next clause that is not garbage.
    #[inline]
    pub fn next(&mut self, arena: &Arena) -> Option<ClauseRef> {
        while self.next < self.end {
            let clause = self.next;
            self.next = arena.after(clause);
            if !arena.is_garbage(clause) {
                return Some(clause);
            }
        }
        None
    }

    pub fn iter(mut self, arena: &Arena) -> impl Iterator<Item = ClauseRef> {
        std::iter::from_fn(move || self.next(arena))
    }
}
