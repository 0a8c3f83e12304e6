//! Adds up the ways to equal states, in a table so small that it stays in the cache.

use super::layer::Group;
use super::mates::{Coding, Mates};
use super::steps::Move;

#[derive(Default)]
pub(super) struct Merger {
    /// Open addressing: one more than a place in `states`, or zero.
    table: Vec<u32>,
    states: Vec<Mates>,
    /// For each state, the sums of the words of its ways. They carry only at the end.
    sums: Vec<u64>,
}

impl Merger {
    /// The group that `moves` lead to, each from its own source.
    pub fn merge(&mut self, moves: &[(Move, &Group)], coding: &Coding, may_close: bool) -> Group {
        let sources = || moves.iter().map(|&(_, source)| source);
        let limbs = sources().map(|source| source.limbs).max().unwrap_or(0);
        let most: usize = sources().map(|source| coding.states(source).len()).sum();
        self.table.clear();
        self.table.resize((2 * most).next_power_of_two(), 0);
        self.states.clear();
        self.sums.clear();
        self.sums.resize(most * limbs, 0);
        for &(made, source) in moves {
            for (old, ways) in coding.states(source) {
                if let Some(mates) = coding.joined(old, made.joined, may_close) {
                    let place = self.place(mates);
                    for (sum, &word) in self.sums[place * limbs..].iter_mut().zip(ways) {
                        *sum += u64::from(word);
                    }
                }
            }
        }
        self.sums.truncate(self.states.len() * limbs);
        let mut overflows = false;
        for sums in self.sums.chunks_exact_mut(limbs.max(1)) {
            for at in 1..limbs {
                sums[at] += sums[at - 1] >> 32;
            }
            overflows |= sums[limbs - 1] >> 32 != 0;
        }
        let stride = coding.words + limbs + usize::from(overflows);
        let mut words = vec![0; self.states.len() * stride];
        for (place, (state, mates)) in words.chunks_exact_mut(stride).zip(&self.states).enumerate()
        {
            let (own, ways) = state.split_at_mut(coding.words);
            for (at, word) in own.iter_mut().enumerate().take(4) {
                *word = (mates >> (32 * at)) as u32;
            }
            let sums = &self.sums[place * limbs..][..limbs];
            (ways.iter_mut().zip(sums)).for_each(|(word, &sum)| *word = sum as u32);
            if overflows {
                ways[limbs] = (sums[limbs - 1] >> 32) as u32;
            }
        }
        Group {
            degrees: moves[0].0.degrees,
            limbs: stride - coding.words,
            words: words.into(),
        }
    }

    #[inline(always)]
    fn place(&mut self, mates: Mates) -> usize {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let folded = (mates as u64) ^ ((mates >> 64) as u64).wrapping_mul(MIXER);
        let mask = self.table.len() - 1;
        let mut at = ((folded ^ folded >> 29).wrapping_mul(MIXER) >> 33) as usize & mask;
        loop {
            match self.table[at] as usize {
                0 => break,
                known if self.states[known - 1] == mates => return known - 1,
                _ => at = (at + 1) & mask,
            }
        }
        self.states.push(mates);
        self.table[at] = self.states.len() as u32;
        self.states.len() - 1
    }
}
