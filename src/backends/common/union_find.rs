//! Union-find: disjoint sets as trees, each named by its root.
//!
//! Source: cp-algorithms, "Disjoint Set Union". We halve paths, and link by least member instead of
//! by size, so that a set's name does not depend on the order of the unions.

/// The numbers below a bound, in disjoint sets.
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(members: usize) -> Self {
        UnionFind((0..members as u32).collect())
    }

    /// Makes `member` a set of its own. The same must be done for all the others of its set.
    #[inline]
    pub fn isolate(&mut self, member: u32) {
        self.0[member as usize] = member;
    }

    /// The least member of the set that holds `member`.
    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.0[member as usize];
            if parent == member {
                return member;
            }
            // Halving the path keeps the trees shallow.
            self.0[member as usize] = self.0[parent as usize];
            member = self.0[parent as usize];
        }
    }

    /// Merges the sets of `a` and `b`. Returns whether they were apart.
    #[inline]
    pub fn union(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
        a != b
    }
}
