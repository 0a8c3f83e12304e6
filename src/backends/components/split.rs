//! Splits what is left of a component into those that share no variable.

use std::ops::Range;

use super::propagation::Propagator;
use super::{Literal, variable};
use crate::backends::common::union_find::UnionFind;
use crate::control::Control;
use crate::error::Stop;
use crate::model::Lists;

/// Marks a clause of a component that has lost a literal. The others follow from the variables.
const SHORTENED: u32 = 1 << 31;

/// Its variables and then its long clauses are a stretch of the [`Splitter`]'s stack. Both ascend.
#[derive(Clone)]
pub(super) struct Component {
    variables: Range<usize>,
    end: usize,
}

pub(super) struct Splitter<'a> {
    clauses: &'a Lists<Literal>,
    /// For each variable, the later ones that share a clause of two literals with it.
    partners: Lists,
    pub stack: Vec<u32>,
    sets: UnionFind,
    /// By variable, in how many open clauses it is.
    pub occurrences: Vec<u32>,
    /// By root: the variables and the clauses of its component, and then where the next of each goes.
    places: Vec<[u32; 2]>,
    open_variables: Vec<u32>,
    /// Each with one of its open variables.
    open_clauses: Vec<[u32; 2]>,
    pub visits: u64,
}

impl<'a> Splitter<'a> {
    /// With the component of all variables and clauses.
    pub fn new(
        clauses: &'a Lists<Literal>,
        variables: usize,
        control: &Control,
    ) -> Result<(Self, Component), Stop> {
        let pairs = || clauses.iter().filter(|clause| clause.len() == 2);
        let firsts = Lists::from_iter(pairs().map(|pair| [pair[0]]));
        control.check()?;
        let seconds = Vec::from_iter(pairs().map(|pair| pair[1] / 2));
        let mut partners = Lists::with_capacity(variables, seconds.len());
        let mut ticker = control.ticker();
        for own in (firsts.transposed_within(variables, |&first| variable(first), control)?).iter()
        {
            ticker.tick_by(1 + own.len() as u64 / 16)?;
            partners.push(own.iter().map(|&pair| seconds[pair as usize]));
        }
        let long = (0..clauses.len() as u32).filter(|&clause| clauses[clause as usize].len() > 2);
        let splitter = Splitter {
            clauses,
            partners,
            stack: (0..variables as u32).chain(long).collect(),
            sets: UnionFind::new(variables),
            occurrences: vec![0; variables],
            places: vec![[0; 2]; variables],
            open_variables: Vec::new(),
            open_clauses: Vec::new(),
            visits: 0,
        };
        let (variables, end) = (0..variables, splitter.stack.len());
        Ok((splitter, Component { variables, end }))
    }

    pub fn variables(&self, component: &Component) -> &[u32] {
        &self.stack[component.variables.clone()]
    }

    /// Bytes that are the same for two components only if they have the same clauses.
    pub fn write_key(&self, component: &Component, key: &mut Vec<u8>) {
        let mut write = |mut number: u32| {
            while number >= 0x80 {
                key.push(number as u8 | 0x80);
                number >>= 7;
            }
            key.push(number as u8);
        };
        // The variables go as runs of consecutive numbers, and the clauses as steps, after a zero.
        let mut next = 0;
        for run in self.variables(component).chunk_by(|a, b| a + 1 == *b) {
            write(run.len() as u32);
            write(run[0] - next);
            next = run[0] + run.len() as u32;
        }
        write(0);
        let mut last = SHORTENED;
        for &clause in &self.stack[component.variables.end..component.end] {
            if clause >= SHORTENED {
                write(clause - std::mem::replace(&mut last, clause));
            }
        }
    }

    /// Adds the components under the values of `state` to `parts`, the smallest last. Each open
    /// variable that is in no open clause goes to `free`.
    pub fn split(
        &mut self,
        whole: &Component,
        state: &Propagator,
        parts: &mut Vec<Component>,
        mut free: impl FnMut(u32),
    ) {
        self.open_variables.clear();
        let open = self.stack[whole.variables.clone()]
            .iter()
            .filter(|&&own| state.is_open(own));
        self.open_variables.extend(open);
        for &own in &self.open_variables {
            self.sets.isolate(own);
            (self.places[own as usize], self.occurrences[own as usize]) = ([0; 2], 0);
        }
        self.join_by_clauses(whole, state);
        for &own in &self.open_variables {
            self.places[self.sets.find(own) as usize][0] += 1;
        }
        for [_, own] in &mut self.open_clauses {
            *own = self.sets.find(*own);
            self.places[*own as usize][1] += 1;
        }
        let (known, base) = (parts.len(), self.stack.len());
        let mut end = base;
        for &root in self
            .open_variables
            .iter()
            .filter(|&&own| self.sets.find(own) == own)
        {
            let [variables, clauses] = self.places[root as usize].map(|count| count as usize);
            let variables = end..end + variables;
            self.places[root as usize] =
                [variables.start, variables.end].map(|at| (at - base) as u32);
            end = variables.end + clauses;
            match variables.len() {
                1 => free(root),
                _ => parts.push(Component { variables, end }),
            }
        }
        self.stack.resize(end, 0);
        let variables = self
            .open_variables
            .iter()
            .map(|&own| (0, own, self.sets.find(own)));
        let clauses = self
            .open_clauses
            .iter()
            .map(|&[clause, root]| (1, clause, root));
        variables.chain(clauses).for_each(|(kind, member, root)| {
            let place = &mut self.places[root as usize][kind];
            self.stack[base + *place as usize] = member;
            *place += 1;
        });
        parts[known..].sort_by_key(|part| std::cmp::Reverse(part.variables.len()));
        self.visits += (whole.variables.len() + 3 * (end - base)) as u64;
    }

    fn join_by_clauses(&mut self, whole: &Component, state: &Propagator) {
        let (sets, occurrences) = (&mut self.sets, &mut self.occurrences[..]);
        let mut visits = 0;
        for &own in &self.open_variables {
            let partners = &self.partners[own as usize];
            visits += partners.len();
            for &other in partners.iter().filter(|&&other| state.is_open(other)) {
                occurrences[own as usize] += 1;
                occurrences[other as usize] += 1;
                sets.union(own, other);
            }
        }
        self.open_clauses.clear();
        for &marked in &self.stack[whole.variables.end..whole.end] {
            let literals = &self.clauses[(marked & !SHORTENED) as usize];
            visits += literals.len();
            if literals.iter().any(|&own| state.value(own) == Some(true)) {
                continue;
            }
            let (mut first, mut marked) = (None, marked);
            for own in literals.iter().map(|&own| variable(own) as u32) {
                if !state.is_open(own) {
                    marked |= SHORTENED;
                    continue;
                }
                occurrences[own as usize] += 1;
                sets.union(*first.get_or_insert(own), own);
            }
            visits += literals.len();
            self.open_clauses.extend(first.map(|first| [marked, first]));
        }
        self.visits += visits as u64;
    }
}
