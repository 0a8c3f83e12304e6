//! VSIDS: each conflict adds to the *activity* of its variables, by an amount that grows
//! exponentially, so that old conflicts fade. The most active variable is decided first.

const ABSENT: u32 = u32::MAX;
/// Past this, all activities are scaled down.
const MOST_ACTIVITY: f64 = 1e150;

/// A binary heap of variables. It has all that are open, and drops others when they reach its top.
pub(crate) struct Vsids {
    activities: Vec<f64>,
    heap: Vec<u32>,
    places: Vec<u32>,
    increment: f64,
}

impl Default for Vsids {
    fn default() -> Self {
        Vsids {
            activities: Vec::new(),
            heap: Vec::new(),
            places: Vec::new(),
            increment: 1.0,
        }
    }
}

impl Vsids {
    /// Variables that are not open yet. Their first activities are below 1, so that they only order
    /// what has not been in a conflict.
    pub fn new(activities: Vec<f64>) -> Self {
        Vsids {
            places: vec![ABSENT; activities.len()],
            activities,
            ..Vsids::default()
        }
    }

    pub fn grow(&mut self, variables: usize) {
        for variable in self.places.len()..variables {
            // As in the other order, the highest variable starts first.
            self.activities.push(1.0 - 1.0 / (variable + 1) as f64);
            self.places.push(ABSENT);
        }
    }

    #[inline]
    pub fn activity(&self, variable: usize) -> f64 {
        self.activities[variable]
    }

    #[inline]
    pub fn bump(&mut self, variable: usize) {
        self.activities[variable] += self.increment;
        if self.places[variable] != ABSENT {
            self.sift_up(self.places[variable] as usize, variable as u32);
        }
    }

    /// Makes all bumps so far count for `decay` times as much.
    pub fn decay(&mut self, decay: f64) {
        self.increment /= decay;
        if self.increment > MOST_ACTIVITY {
            self.activities
                .iter_mut()
                .for_each(|one| *one /= MOST_ACTIVITY);
            self.increment /= MOST_ACTIVITY;
        }
    }

    /// Takes note that `variable` is open again.
    #[inline]
    pub fn reopen(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.sift_up(self.heap.len() - 1, variable as u32);
        }
    }

    /// The most active open variable.
    #[inline]
    pub fn next(&mut self, mut is_open: impl FnMut(usize) -> bool) -> Option<usize> {
        loop {
            let top = *self.heap.first()? as usize;
            if is_open(top) {
                return Some(top);
            }
            self.places[top] = ABSENT;
            let last = self.heap.pop()?;
            if !self.heap.is_empty() {
                self.sift_down(last);
            }
        }
    }

    #[inline]
    fn put(&mut self, place: usize, variable: u32) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }

    #[inline]
    fn activity_at(&self, place: usize) -> f64 {
        self.activities[self.heap[place] as usize]
    }

    fn sift_up(&mut self, mut place: usize, variable: u32) {
        let activity = self.activity(variable as usize);
        while place > 0 && self.activity_at((place - 1) / 2) < activity {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, variable);
    }

    /// Puts `variable` in place of the top.
    fn sift_down(&mut self, variable: u32) {
        let (activity, last) = (self.activity(variable as usize), self.heap.len() - 1);
        let mut place = 0;
        while 2 * place < last {
            let (left, right) = (2 * place + 1, last.min(2 * place + 2));
            let child = left + usize::from(self.activity_at(right) > self.activity_at(left));
            if self.activity_at(child) <= activity {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, variable);
    }
}
