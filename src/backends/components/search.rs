//! The search over components. It keeps its own stack, as it can be as deep as there are variables.

use num_bigint::BigUint;

use super::Literal;
use super::cache::Cache;
use super::decomposition::scores;
use super::propagation::Propagator;
use super::split::{Component, Splitter};
use super::tuning::{
    ACTIVITY_SCORE, BYTES_PER_VARIABLE, OCCURRENCE_SCORE, TICKS_PER_BRANCH, VISITS_PER_TICK,
};
use crate::backends::common::teardown::note_loaded;
use crate::control::Control;
use crate::error::Stop;
use crate::model::Lists;

/// A component that is being counted.
struct Frame {
    component: Component,
    /// The decision of the branch that is still to come.
    other_branch: Option<Literal>,
    /// Whether one solution settles it, as it has no shown variable.
    is_hidden: bool,
    /// The count of its first branch, once that has ended.
    sum: BigUint,
    /// That of the present branch, without the components that are yet to be counted.
    product: BigUint,
    /// Whether that branch has several components.
    has_parts: bool,
    /// The heights of the stacks, and the cache, as that branch began.
    parts: usize,
    stack: usize,
    cache: u64,
}

pub(super) struct Search<'a> {
    clauses: &'a Lists<Literal>,
    propagator: Propagator,
    splitter: Splitter<'a>,
    cache: Cache,
    /// The variables below this are counted over. With `None`, one solution is wanted.
    shown: Option<usize>,
    scores: Vec<u64>,
    /// Each variable's value in the latest branch that had a solution.
    values: Vec<bool>,
    frames: Vec<Frame>,
    /// The components that the frames have yet to count.
    parts: Vec<Component>,
    key: Vec<u8>,
    decisions: u64,
    cache_hits: u64,
    control: &'a Control,
}

impl<'a> Search<'a> {
    pub fn new(
        clauses: &'a Lists<Literal>,
        variables: usize,
        shown: Option<usize>,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        control.reserve(BYTES_PER_VARIABLE * variables)?;
        let (mut propagator, mut ticker) = (Propagator::new(variables), control.ticker());
        for (loaded, clause) in clauses.iter().enumerate() {
            ticker.tick_by(2)?;
            note_loaded(loaded, control);
            propagator.add_original(clause);
        }
        let (splitter, whole) = Splitter::new(clauses, variables, control)?;
        let mut search = Search {
            clauses,
            propagator,
            splitter,
            cache: Cache::default(),
            shown,
            scores: Vec::new(),
            values: vec![false; variables],
            frames: Vec::new(),
            parts: Vec::new(),
            key: Vec::new(),
            decisions: 0,
            cache_hits: 0,
            control,
        };
        search.push(whole, None, false);
        let is_consistent = search.propagator.settle_root();
        control.check()?;
        search.begin_branch(is_consistent);
        Ok(search)
    }

    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the root stays")
    }

    fn push(&mut self, component: Component, other_branch: Option<Literal>, is_hidden: bool) {
        self.frames.push(Frame {
            component,
            other_branch,
            is_hidden,
            sum: BigUint::ZERO,
            product: BigUint::ZERO,
            has_parts: false,
            parts: self.parts.len(),
            stack: self.splitter.stack.len(),
            cache: 0,
        });
    }

    fn begin_branch(&mut self, is_consistent: bool) {
        let frame = self.frames.last_mut().expect("the root stays");
        if is_consistent {
            let (shown, mut free) = (self.shown.unwrap_or(0), 0usize);
            let add_free = |variable: u32| free += usize::from((variable as usize) < shown);
            (self.splitter).split(
                &frame.component,
                &self.propagator,
                &mut self.parts,
                add_free,
            );
            frame.product.set_bit(free as u64, true);
        }
        (frame.has_parts, frame.cache) = (self.parts.len() > frame.parts + 1, self.cache.mark());
    }

    fn decide(&mut self, decision: Literal) {
        self.decisions += 1;
        let is_consistent = self.propagator.decide(decision);
        self.begin_branch(is_consistent);
    }

    /// Counts until the root's branch has ended.
    pub fn run(&mut self) -> Result<(), Stop> {
        if !self.parts.is_empty() {
            self.scores = scores(self.clauses, &self.propagator, self.control)?;
        }
        let mut ticker = self.control.ticker();
        loop {
            let visits =
                [&mut self.propagator.visits, &mut self.splitter.visits].map(std::mem::take);
            let arithmetic = self.top().product.bits() / 2048;
            ticker.tick_by(
                TICKS_PER_BRANCH + arithmetic + (visits[0] + visits[1]) / VISITS_PER_TICK,
            )?;
            let (height, is_zero) = (self.top().parts, self.top().product.bits() == 0);
            if self.parts.len() > height && !is_zero {
                self.enter_next_part();
                continue;
            }
            self.end_branch();
            if self.frames.len() == 1 {
                return Ok(());
            }
            self.propagator.retreat();
            let frame = self.top();
            frame.sum += std::mem::take(&mut frame.product);
            match frame.other_branch.take() {
                Some(decision) if !frame.is_hidden || frame.sum.bits() == 0 => {
                    self.decide(decision)
                }
                _ => self.leave(),
            }
        }
    }

    fn write_key(&mut self, component: &Component) {
        self.key.clear();
        self.splitter.write_key(component, &mut self.key);
    }

    fn enter_next_part(&mut self) {
        let part = self.parts.pop().expect("a part is left");
        self.write_key(&part);
        if let Some(count) = self.cache.get(&self.key) {
            self.cache_hits += 1;
            self.top().product *= count;
            return;
        }
        let variables = self.splitter.variables(&part);
        let shown = variables.partition_point(|&own| (own as usize) < self.shown.unwrap_or(0));
        let score = |&&own: &&u32| {
            let own = own as usize;
            self.scores[own]
                + OCCURRENCE_SCORE * u64::from(self.splitter.occurrences[own])
                + ACTIVITY_SCORE * u64::from(self.propagator.activities[own])
        };
        let eligible = if shown > 0 {
            &variables[..shown]
        } else {
            variables
        };
        let best = *eligible
            .iter()
            .rev()
            .max_by_key(score)
            .expect("a part has variables");
        let decision = 2 * best + u32::from(!self.values[best as usize]);
        self.push(part, Some(decision ^ 1), shown == 0);
        self.decide(decision);
    }

    fn end_branch(&mut self) {
        let frame = self.frames.last().expect("the root stays");
        if frame.product.bits() == 0 {
            // Beside a component that has no solution, a learned clause may rule out solutions of
            // the others. So what was counted there is not to be trusted.
            if frame.has_parts {
                self.cache.truncate(frame.cache);
            }
        } else if frame.is_hidden || self.shown.is_none() {
            for &own in self.splitter.variables(&frame.component) {
                if let Some(value) = self.propagator.value(2 * own) {
                    self.values[own as usize] = value;
                }
            }
        }
        self.parts.truncate(frame.parts);
        self.splitter.stack.truncate(frame.stack);
    }

    fn leave(&mut self) {
        let Frame { component, sum, .. } = self.frames.pop().expect("the root stays");
        // A count in the cache comes with no values.
        if self.shown.is_some() || sum.bits() == 0 {
            self.write_key(&component);
            self.cache.insert(&self.key, &sum, self.control);
        }
        self.top().product *= sum;
    }

    /// The count; after a stop, a number that it is at least.
    pub fn counted(&self) -> BigUint {
        let (mut inner, mut height): (Option<BigUint>, _) = (None, self.parts.len());
        for frame in self.frames.iter().rev() {
            // A component that has not been counted may have no solution.
            let branch = match (height > frame.parts, inner) {
                (true, _) => BigUint::ZERO,
                (false, None) => frame.product.clone(),
                (false, Some(inner)) => &frame.product * inner,
            };
            (inner, height) = (Some(branch + &frame.sum), frame.parts);
        }
        inner.unwrap_or_default()
    }

    /// Each variable's value, once a search for one solution has found it.
    pub fn solution(&self) -> &[bool] {
        &self.values
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        self.control.add_to_counter("decisions", self.decisions);
        self.control
            .add_to_counter("conflicts", self.propagator.conflicts);
        self.control.add_to_counter("cache_hits", self.cache_hits);
    }
}
