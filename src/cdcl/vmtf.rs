//! Variable move-to-front: the variables of the latest conflict are decided first.

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    earlier: u32,
    later: u32,
    /// Rises along the queue.
    stamp: u64,
}

/// A doubly linked list of the variables, whose front is its latest.
pub(super) struct Vmtf {
    links: Vec<Link>,
    front: u32,
    /// No variable after this one is open.
    search: u32,
    search_stamp: u64,
    stamp: u64,
}

impl Default for Vmtf {
    fn default() -> Self {
        Vmtf {
            links: Vec::new(),
            front: NONE,
            search: NONE,
            search_stamp: 0,
            stamp: 0,
        }
    }
}

impl Vmtf {
    pub fn grow(&mut self, variables: usize) {
        for variable in self.links.len()..variables {
            self.links.push(Link {
                earlier: NONE,
                later: NONE,
                stamp: 0,
            });
            self.push_front(variable as u32);
            self.reopen(variable);
        }
    }

    #[inline]
    pub fn stamp(&self, variable: usize) -> u64 {
        self.links[variable].stamp
    }

    #[inline]
    fn push_front(&mut self, variable: u32) {
        self.stamp += 1;
        self.links[variable as usize] = Link {
            earlier: self.front,
            later: NONE,
            stamp: self.stamp,
        };
        if let Some(front) = self.links.get_mut(self.front as usize) {
            front.later = variable;
        }
        self.front = variable;
    }

    /// Moves an assigned variable to the front.
    #[inline]
    pub fn bump(&mut self, variable: usize) {
        let Link { earlier, later, .. } = self.links[variable];
        if later == NONE {
            return;
        }
        if self.search as usize == variable {
            (self.search, self.search_stamp) = (later, self.stamp(later as usize));
        }
        self.links[later as usize].earlier = earlier;
        if let Some(earlier) = self.links.get_mut(earlier as usize) {
            earlier.later = later;
        }
        self.push_front(variable as u32);
    }

    /// Takes note that `variable` is open again.
    #[inline]
    pub fn reopen(&mut self, variable: usize) {
        let stamp = self.stamp(variable);
        if stamp > self.search_stamp {
            (self.search, self.search_stamp) = (variable as u32, stamp);
        }
    }

    /// The open variable that is nearest to the front.
    #[inline]
    pub fn next(&mut self, mut is_open: impl FnMut(usize) -> bool) -> Option<usize> {
        while let Some(link) = self.links.get(self.search as usize) {
            if is_open(self.search as usize) {
                self.search_stamp = link.stamp;
                return Some(self.search as usize);
            }
            self.search = link.earlier;
        }
        self.search_stamp = 0;
        None
    }
}
