//! Finds clauses that *define* a variable as a function of others, such as those of a gate.
//!
//! Clauses define a variable if, with it taken out, they are unsatisfiable.

use super::occurrences::Occurrences;
use crate::cdcl::Lit;
use crate::cdcl::arena::{Arena, ClauseRef};
use crate::cdcl::tuning::MOST_DEFINING_SEEDS;

/// The rows of a truth table in which each of its inputs is true.
pub(super) const COLUMNS: [u16; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];

/// The clauses of one variable, the *pivot*.
#[derive(Default)]
pub(super) struct Neighbourhood {
    /// Those of its positive literal and of its negative one, each with whether it is marked as
    /// part of a definition.
    pub sides: [Vec<(ClauseRef, bool)>; 2],
    /// The other variables of its short clauses, and those clauses.
    neighbours: Vec<usize>,
    short: Vec<Short>,
    pub work: u64,
}

/// A clause that fits a truth table, with a bit for each neighbour.
struct Short {
    side: usize,
    place: usize,
    variables: u64,
    positives: u64,
}

impl Short {
    /// The rows, of a table over the neighbours in `inputs`, in which it holds without the pivot.
    fn satisfied_rows(&self, mut inputs: u64) -> u16 {
        let mut rows = 0;
        for column in COLUMNS {
            let bit = inputs & inputs.wrapping_neg();
            inputs ^= bit;
            if self.variables & bit != 0 {
                rows |= if self.positives & bit != 0 {
                    column
                } else {
                    !column
                };
            }
        }
        rows
    }
}

impl Neighbourhood {
    pub fn gather(&mut self, pivot: usize, occurrences: &Occurrences) {
        for (side, is_positive) in self.sides.iter_mut().zip([true, false]) {
            let own = occurrences.of(Lit::new(pivot, is_positive));
            side.clear();
            side.extend(own.iter().map(|one| (one.clause, false)));
            self.work += 2 * side.len() as u64;
        }
    }

    /// Marks the clauses of one definition, and returns whether there is one. `is_marked` is all
    /// false before and after.
    pub fn mark_definition(&mut self, pivot: usize, is_marked: &mut [bool], arena: &Arena) -> bool {
        let outputs = [true, false].map(|is_positive| Lit::new(pivot, is_positive));
        if (outputs.iter()).any(|&output| self.conjunction(output, is_marked, arena).is_some()) {
            return true;
        }
        let mut defining = None;
        self.tables(pivot, arena, &mut |inputs, _, _| {
            defining = Some(inputs);
            false
        });
        for short in &self.short {
            let is_within = defining.is_some_and(|inputs| short.variables & !inputs == 0);
            self.sides[short.side][short.place].1 = is_within;
        }
        defining.is_some()
    }

    /// Marks an AND gate of any size: `output` implies each input, and they together imply it.
    /// Returns the clause that says the latter.
    pub fn conjunction(
        &mut self,
        output: Lit,
        is_marked: &mut [bool],
        arena: &Arena,
    ) -> Option<ClauseRef> {
        let [own, opposed] = match (&mut self.sides, output.is_positive()) {
            ([positive, negative], true) => [positive, negative],
            ([positive, negative], false) => [negative, positive],
        };
        let input = |clause| Some((!output).other_of(arena.literals(clause).try_into().ok()?));
        let mark_inputs = |is_marked: &mut [bool], mark| {
            for input in opposed.iter().filter_map(|one| input(one.0)) {
                is_marked[input.index()] = mark;
            }
        };
        mark_inputs(is_marked, true);
        let base = own.iter_mut().find(|(clause, _)| {
            let mut literals = arena.literals(*clause).iter();
            literals.len() <= opposed.len() + 1
                && literals.all(|&literal| literal == output || is_marked[(!literal).index()])
        });
        mark_inputs(is_marked, false);
        let (base, is_defining) = base?;
        *is_defining = true;
        let inputs = arena.literals(*base).iter().map(|&one| (!one).index());
        inputs.clone().for_each(|input| is_marked[input] = true);
        for (clause, is_defining) in opposed {
            *is_defining = input(*clause).is_some_and(|input| is_marked[input.index()]);
        }
        inputs.for_each(|input| is_marked[input] = false);
        Some(*base)
    }

    /// Finds functions of a few inputs, such as XOR, if-then-else or majority, while `visit` returns
    /// true. It gets a bit for each neighbour that is an input, the neighbours, and the rows in
    /// which the pivot must be true. The inputs that are tried are those of one or two clauses.
    pub fn tables(
        &mut self,
        pivot: usize,
        arena: &Arena,
        visit: &mut dyn FnMut(u64, &[usize], u16) -> bool,
    ) {
        self.gather_short(pivot, arena);
        let positive = self.short.partition_point(|short| short.side == 0);
        let seeds = &self.short[..positive.min(MOST_DEFINING_SEEDS)];
        for (number, first) in seeds.iter().enumerate() {
            for second in &seeds[number..] {
                let inputs = first.variables | second.variables;
                let is_tried = !std::ptr::eq(first, second)
                    && [first, second].iter().any(|seed| seed.variables == inputs);
                if is_tried || inputs.count_ones() as usize > COLUMNS.len() {
                    continue;
                }
                self.work += 1 + self.short.len() as u64 / 8;
                let mut free = [u16::MAX; 2];
                for short in self.short.iter().filter(|one| one.variables & !inputs == 0) {
                    free[short.side] &= short.satisfied_rows(inputs);
                }
                if free[0] & free[1] == 0 && !visit(inputs, &self.neighbours, !free[0]) {
                    return;
                }
            }
        }
    }

    fn gather_short(&mut self, pivot: usize, arena: &Arena) {
        self.neighbours.clear();
        self.short.clear();
        for (side, clauses) in self.sides.iter().enumerate() {
            for (place, &(clause, _)) in clauses.iter().enumerate() {
                let literals = arena.literals(clause);
                if literals.len() > COLUMNS.len() + 1 || self.neighbours.len() + literals.len() > 64
                {
                    continue;
                }
                let (mut variables, mut positives) = (0, 0);
                for literal in literals.iter().filter(|one| one.variable() != pivot) {
                    let known = (self.neighbours.iter()).position(|&one| one == literal.variable());
                    let bit = 1 << known.unwrap_or(self.neighbours.len());
                    (self.neighbours).extend(known.is_none().then_some(literal.variable()));
                    variables |= bit;
                    positives |= bit * u64::from(literal.is_positive());
                }
                self.work += 1;
                self.short.push(Short {
                    side,
                    place,
                    variables,
                    positives,
                });
            }
        }
    }
}
