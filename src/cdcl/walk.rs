//! Local search by ProbSAT, which improves the saved phases.
//!
//! It takes a false clause and flips one of its variables, with a chance that falls with the number
//! of clauses that the flip would *break*. Its result only guides the search, so it claims nothing.

use rand::RngExt;

use super::Lit;
use super::arena::{ClauseRef, flag};
use super::formula::Formula;
use super::tuning::{WALK_BYTES_PER_ARENA_BYTE, break_weights};
use crate::control::Random;
use crate::error::Result;

#[derive(Clone, Copy, Default)]
struct Support {
    /// The clause's true literals, and the XOR of their variables, which names the last one.
    count: u32,
    variables: u32,
}

struct Walk {
    clauses: Vec<ClauseRef>,
    supports: Vec<Support>,
    /// The clauses of each literal start at its place in `starts`.
    occurrences: Vec<u32>,
    starts: Vec<u32>,
    breaks: Vec<u32>,
    /// The false clauses, and each one's place among them.
    broken: Vec<u32>,
    places: Vec<u32>,
    values: Vec<bool>,
}

/// Walks from `phases` for about so much `work`, and leaves the best assignment there. The
/// formula must have been [collected](Formula::collect).
pub(super) fn walk(
    formula: &mut Formula,
    phases: &mut [bool],
    work: u64,
    random: &mut Random,
) -> Result<()> {
    (formula.control).reserve(WALK_BYTES_PER_ARENA_BYTE * formula.arena.bytes())?;
    let mut walk = Walk::new(formula, phases)?;
    let weights = break_weights(walk.occurrences.len(), walk.clauses.len());
    let (end, mut fewest) = (formula.work + work, walk.broken.len());
    // The flips since the best assignment, unless they are more than the variables.
    let (mut flips, mut sums) = (Vec::new(), Vec::new());
    while fewest > 0 && formula.work < end {
        let clause = walk.broken[random.random_range(0..walk.broken.len() as u32) as usize];
        let literals = formula.arena.literals(walk.clauses[clause as usize]);
        let mut total = 0.0;
        sums.clear();
        sums.extend(literals.iter().map(|literal| {
            total += weights[(walk.breaks[literal.variable()] as usize).min(weights.len() - 1)];
            total
        }));
        let drawn = total * random.random::<f32>();
        let chosen = sums[..sums.len() - 1].iter().filter(|&&sum| sum <= drawn);
        let literal = literals[chosen.count()];
        let visited = walk.flip(literal) + literals.len();
        if flips.len() <= phases.len() {
            flips.push(literal);
        }
        if walk.broken.len() < fewest {
            fewest = walk.broken.len();
            if flips.len() > phases.len() {
                phases.copy_from_slice(&walk.values);
                flips.clear();
            }
            for flip in flips.drain(..) {
                phases[flip.variable()] = flip.is_positive();
            }
        }
        formula.spend(3 + visited / 4)?;
    }
    Ok(())
}

impl Walk {
    fn new(formula: &mut Formula, phases: &[bool]) -> Result<Self> {
        let arena = &formula.arena;
        let is_needed = |&clause: &ClauseRef| !arena.header(clause).is(flag::LEARNT);
        let clauses = Vec::from_iter(arena.all().iter(arena).filter(is_needed));
        let mut starts = vec![0; 2 * phases.len() + 1];
        for literal in clauses.iter().flat_map(|&clause| arena.literals(clause)) {
            starts[literal.index()] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut walk = Walk {
            supports: Vec::with_capacity(clauses.len()),
            occurrences: vec![0; total as usize],
            starts,
            breaks: vec![0; phases.len()],
            broken: Vec::new(),
            places: vec![0; clauses.len()],
            values: phases.to_vec(),
            clauses,
        };
        for number in 0..walk.clauses.len() as u32 {
            let literals = formula.arena.literals(walk.clauses[number as usize]);
            let mut support = Support::default();
            for literal in literals {
                walk.starts[literal.index()] -= 1;
                walk.occurrences[walk.starts[literal.index()] as usize] = number;
                if phases[literal.variable()] == literal.is_positive() {
                    support.count += 1;
                    support.variables ^= literal.variable() as u32;
                }
            }
            match support.count {
                0 => walk.note_broken(number),
                1 => walk.breaks[support.variables as usize] += 1,
                _ => {}
            }
            walk.supports.push(support);
            formula.spend(literals.len() / 2)?;
        }
        Ok(walk)
    }

    #[inline]
    fn note_broken(&mut self, clause: u32) {
        self.places[clause as usize] = self.broken.len() as u32;
        self.broken.push(clause);
    }

    /// Makes `literal` true. Returns the number of clauses that that visited.
    #[inline]
    fn flip(&mut self, literal: Lit) -> usize {
        let variable = literal.variable();
        let range =
            |one: Lit| self.starts[one.index()] as usize..self.starts[one.index() + 1] as usize;
        let (made, lost) = (range(literal), range(!literal));
        let visited = made.len() + lost.len();
        self.values[variable] = literal.is_positive();
        for &clause in &self.occurrences[made] {
            let support = &mut self.supports[clause as usize];
            if support.count == 0 {
                let place = self.places[clause as usize];
                self.places[self.broken[self.broken.len() - 1] as usize] = place;
                self.broken.swap_remove(place as usize);
                self.breaks[variable] += 1;
            }
            // Without a branch, which would be hard to predict.
            let is_sole = support.count == 1;
            let sole = if is_sole { support.variables } else { 0 };
            self.breaks[sole as usize] -= u32::from(is_sole);
            support.count += 1;
            support.variables ^= variable as u32;
        }
        for at in lost {
            let clause = self.occurrences[at];
            let support = &mut self.supports[clause as usize];
            support.count -= 1;
            support.variables ^= variable as u32;
            let is_sole = support.count == 1;
            let sole = if is_sole { support.variables } else { 0 };
            self.breaks[sole as usize] += u32::from(is_sole);
            if support.count == 0 {
                self.breaks[variable] -= 1;
                self.note_broken(clause);
            }
        }
        visited
    }
}
