//! Local search for a first solution. It proves nothing.
//!
//! It picks a broken constraint, tries some changes of the variables that this depends on, and makes
//! the best. Where none helps, the constraint's weight rises until one does. Source: the weights of
//! the breakout method, and the defined variables of constraint-based local search.

mod definitions;
mod permutations;
mod state;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Job;
use super::tuning::{walk::*, work_per_tick};
use crate::backend::Findings;
use crate::control::Random;
use crate::error::{Error, Result};
use crate::model::Constraints;
use crate::model::constraints::Constraint;
use permutations::Permutations;
use state::State;

/// New values for one variable or two.
type Move = [(u32, i64); 2];

struct Walker<'m> {
    model: &'m Constraints,
    state: State<'m>,
    permutations: Permutations,
    random: Random,
    /// Each of these is for every constraint.
    violations: Vec<f64>,
    weights: Vec<f64>,
    places: Vec<usize>,
    broken: Vec<u32>,
}

pub fn walk(job: Job<'_>, findings: &mut Findings<'_>) -> Result<()> {
    let no_proof = || Error::unsupported("a local search proves nothing");
    let (model, count) = (job.model, job.model.constraints().len());
    let entries = |own: &Constraint| match own {
        Constraint::Table { rows, .. } => rows.len(),
        _ => 0,
    };
    if model.constraints().iter().map(entries).sum::<usize>() > MOST_TABLE_ENTRIES {
        return Err(no_proof());
    }
    let (mut state, mut random) = (
        State::new(model).ok_or_else(no_proof)?,
        job.control.random(),
    );
    let mut walker = Walker {
        model,
        permutations: Permutations::deal(model, &mut state, &mut random),
        state,
        random,
        violations: vec![0.0; count],
        weights: vec![1.0; count],
        places: vec![0; count],
        broken: Vec::new(),
    };
    walker.scatter();
    let (mut ticker, mut ticks) = (job.control.ticker(), 0);
    let (mut fewest, mut last_gain) = (usize::MAX, 0);
    for step in 0_u64.. {
        let Some(&constraint) = walker.broken.choose(&mut walker.random) else {
            findings.solution(&Constraints::answer(walker.state.values))?;
            return model.cost().map_or(Ok(()), |_| Err(no_proof()));
        };
        let total = step + walker.state.work / work_per_tick(0);
        ticker.tick_by(total - std::mem::replace(&mut ticks, total))?;
        if walker.broken.len() < fewest {
            (fewest, last_gain) = (walker.broken.len(), ticks);
        }
        if step.is_multiple_of(REVIEWED_STEPS) {
            job.control.set_pace(pace(last_gain, ticks));
            if job.control.cost_to_beat().is_some()
                || ticks > last_gain + PATIENCE * job.tuning.first_turn
            {
                break;
            }
        }
        walker.mend(constraint);
    }
    Err(no_proof())
}

impl Walker<'_> {
    fn random_value(&mut self, variable: u32) -> i64 {
        let domain = &self.model.domains()[variable as usize];
        match domain.has_gaps() {
            true => domain
                .values()
                .nth(self.random.random_range(0..domain.size() as usize))
                .unwrap_or(domain.low()),
            false => self.random.random_range(domain.low()..=domain.high()),
        }
    }

    /// Most Booleans of a solution are false, so only the other variables start at random.
    fn scatter(&mut self) {
        for (variable, domain) in (0..).zip(self.model.domains()) {
            if domain.size() > 2
                && self.state.sources[variable as usize]
                    .or(self.permutations.groups[variable as usize])
                    .is_none()
            {
                let value = self.random_value(variable);
                self.state.set(variable, value);
            }
        }
        self.commit();
    }

    fn commit(&mut self) {
        self.state.settle();
        for at in 0..self.state.touched.len() {
            let constraint = self.state.touched[at];
            let (new, own) = (self.state.violation(constraint), constraint as usize);
            match (
                std::mem::replace(&mut self.violations[own], new) > 0.0,
                new > 0.0,
            ) {
                (false, true) => {
                    self.places[own] = self.broken.len();
                    self.broken.push(constraint);
                }
                (true, false) => {
                    self.broken.swap_remove(self.places[own]);
                    if let Some(&moved) = self.broken.get(self.places[own]) {
                        self.places[moved as usize] = self.places[own];
                    }
                }
                _ => {}
            }
        }
        self.state.commit();
    }

    /// By how much a move would raise the weighted violations.
    fn rise(&mut self, changes: Move) -> f64 {
        changes
            .into_iter()
            .for_each(|(variable, value)| self.state.set(variable, value));
        self.state.settle();
        let mut rise = 0.0;
        for at in 0..self.state.touched.len() {
            let own = self.state.touched[at];
            rise += self.weights[own as usize]
                * (self.state.violation(own) - self.violations[own as usize]);
        }
        self.state.undo();
        rise
    }

    /// A variable that is not defined, and that `constraint` depends on.
    fn culprit(&mut self, mut constraint: u32) -> Option<u32> {
        loop {
            let (state, scope) = (&self.state, &self.state.scopes[constraint as usize]);
            let (before, after) = scope.split_at(self.random.random_range(0..=scope.len()));
            let suits = |&own: &u32| {
                state.sources[own as usize] != Some(constraint) && state.is_blamed(own, constraint)
            };
            let (skipped, variable) = after
                .iter()
                .chain(before)
                .copied()
                .enumerate()
                .find(|own| suits(&own.1))?;
            self.state.work += STEP_WORK * (1 + skipped as u64);
            match self.state.sources[variable as usize] {
                Some(source) => constraint = source,
                None => return Some(variable),
            }
        }
    }

    /// A change of `variable`: to any value, by a step of any scale, or by a swap with a neighbour,
    /// which keeps the sums and permutations that both are in.
    fn proposal(&mut self, variable: u32) -> Option<Move> {
        let (domains, now) = (self.model.domains(), self.state.values[variable as usize]);
        let domain = &domains[variable as usize];
        let (value, partner) = match self.random.random_range(0..3) {
            0 => {
                let &reader = self.state.readers[variable as usize].choose(&mut self.random)?;
                let &other = self.state.scopes[reader as usize].choose(&mut self.random)?;
                let is_free = self.state.sources[other as usize]
                    .or(self.permutations.groups[other as usize])
                    .is_none();
                (self.state.values[other as usize], is_free.then_some(other))
            }
            1 => (self.random_value(variable), None),
            _ => {
                let scale = self
                    .random
                    .random_range(0..domain.size().ilog2().clamp(1, 62));
                let step = self.random.random_range(1..=1 << scale);
                (
                    now.checked_add(if self.random.random() { step } else { -step })?,
                    None,
                )
            }
        };
        let changes = match self.permutations.holder(variable, value).or(partner) {
            Some(other) => [(variable, value), (other, now)],
            None => [(variable, value); 2],
        };
        let fits = |own: &(u32, i64)| domains[own.0 as usize].contains(own.1);
        (value != now && changes.iter().all(fits)).then_some(changes)
    }

    fn mend(&mut self, constraint: u32) {
        let mut best = (0.0, None);
        for _ in 0..CULPRITS {
            let Some(variable) = self.culprit(constraint) else {
                break;
            };
            for _ in 0..(2 * self.model.domains()[variable as usize].size()).min(PROPOSALS) {
                self.state.work += STEP_WORK;
                if let Some(changes) = self.proposal(variable)
                    && let rise = self.rise(changes)
                    && rise <= best.0
                {
                    best = (rise, Some(changes));
                }
            }
        }
        if best.0 == 0.0 {
            self.weights[constraint as usize] += 1.0;
            // Old weights fade, or they would hide the constraints that have seldom been broken.
            let other = self.random.random_range(0..self.weights.len());
            self.weights[other] -= (self.weights[other] - 1.0) * FADING;
        }
        if let Some(changes) = best.1 {
            for (variable, value) in changes {
                self.permutations.note_change(
                    variable,
                    self.state.values[variable as usize],
                    value,
                );
                self.state.set(variable, value);
            }
            self.commit();
        }
    }
}
