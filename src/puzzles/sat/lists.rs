//! Lists of literals in one array, as a million short vectors would take three times the memory.

use serde::{Deserialize, Serialize, Serializer};

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<Vec<i32>>")]
pub(super) struct LiteralLists {
    literals: Vec<i32>,
    ends: Vec<usize>,
}

impl LiteralLists {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn push(&mut self, list: &[i32]) {
        self.literals.extend_from_slice(list);
        self.ends.push(self.literals.len());
    }

    pub fn iter(&self) -> impl Iterator<Item = &[i32]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        (starts.zip(&self.ends)).map(|(&start, &end)| &self.literals[start..end])
    }
}

impl From<Vec<Vec<i32>>> for LiteralLists {
    fn from(lists: Vec<Vec<i32>>) -> Self {
        let mut flat = LiteralLists::default();
        for list in lists {
            flat.push(&list);
        }
        flat
    }
}

impl Serialize for LiteralLists {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
