//! Packs a state into words.

/// Where the bits of a variable are.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub word: u32,
    pub shift: u32,
    /// Before it is shifted.
    pub mask: u32,
}

/// The variables lie in order, and none across two words. Stored certificates depend on that.
#[derive(Clone)]
pub(crate) struct Layout {
    pub fields: Vec<Field>,
    pub words: usize,
}

impl Layout {
    pub fn new(sizes: &[u32]) -> Self {
        let (mut word, mut used, mut fields) = (0, 0, Vec::new());
        for &size in sizes {
            let bits = (size - 1).max(1).ilog2() + 1;
            if used + bits > u32::BITS {
                (word, used) = (word + 1, 0);
            }
            fields.push(Field {
                word,
                shift: used,
                mask: u32::MAX >> (u32::BITS - bits),
            });
            used += bits;
        }
        Layout {
            fields,
            words: word as usize + 1,
        }
    }

    /// Appends `state` to `words`.
    #[inline]
    pub fn pack(&self, state: &[u32], words: &mut Vec<u32>) {
        let mut word = 0;
        for (place, (field, &value)) in self.fields.iter().zip(state).enumerate() {
            if field.shift == 0 && place > 0 {
                words.push(std::mem::take(&mut word));
            }
            word |= value << field.shift;
        }
        words.push(word);
    }

    pub fn packed(&self, state: &[u32]) -> Vec<u32> {
        let mut words = Vec::new();
        self.pack(state, &mut words);
        words
    }

    #[inline]
    pub fn unpack(&self, words: &[u32], state: &mut [u32]) {
        for (field, value) in self.fields.iter().zip(state) {
            *value = words[field.word as usize] >> field.shift & field.mask;
        }
    }

    pub fn unpacked(&self, words: &[u32]) -> Vec<u32> {
        let mut state = vec![0; self.fields.len()];
        self.unpack(words, &mut state);
        state
    }
}
