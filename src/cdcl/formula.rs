//! The clauses with their watches, the trail and the proof, which must all change together.

use super::Lit;
use super::arena::{Arena, ClauseRef, flag};
use super::counts::Counts;
use super::derivation::{ClauseId, Derivation, Grounds};
use super::proof::Proof;
use super::trail::Trail;
use super::tuning::{WORK_PER_CHECK, work_per_tick};
use super::watches::Watches;
use crate::control::{Control, Ticker};
use crate::error::{Result, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Active,
    /// It must stay in the formula, as the caller may name it again.
    Frozen,
    /// It is in no clause, and gets its value when a solution is extended.
    Eliminated,
}

pub(super) struct Formula<'a> {
    pub arena: Arena,
    pub watches: Watches,
    pub trail: Trail,
    pub status: Vec<Status>,
    /// Whether a variable has lost a clause since it was last tried for elimination.
    pub is_touched: Vec<bool>,
    pub is_refuted: bool,
    pub counts: Counts,
    pub proof: Option<Proof>,
    /// No clause has any of so many first literals of the trail, or their negations.
    swept: usize,
    /// The effort so far, in cache lines that were touched.
    pub work: u64,
    reported: u64,
    ticker: Ticker<'a>,
    pub control: &'a Control,
}

impl<'a> Formula<'a> {
    pub fn new(control: &'a Control) -> Self {
        Formula {
            arena: Arena::default(),
            watches: Watches::default(),
            trail: Trail::default(),
            status: Vec::new(),
            is_touched: Vec::new(),
            is_refuted: false,
            counts: Counts::default(),
            proof: None,
            swept: 0,
            work: 0,
            reported: 0,
            ticker: control.ticker(),
            control,
        }
    }

    pub fn record_in(&mut self, derivation: Derivation) {
        debug_assert_eq!(self.variables(), 0);
        (self.arena, self.proof) = (Arena::with_ids(), Some(Proof::new(derivation)));
    }

    pub fn variables(&self) -> usize {
        self.status.len()
    }

    pub fn grow(&mut self, variables: usize) {
        self.trail.grow(variables);
        self.watches.grow(variables);
        self.status.resize(variables, Status::Active);
        self.is_touched.resize(variables, true);
        if let Some(proof) = &mut self.proof {
            proof.grow(variables);
        }
    }

    /// Whether the search still has to give `variable` a value.
    #[inline]
    pub fn is_open(&self, variable: usize) -> bool {
        !self.trail.is_assigned(variable) && self.status[variable] != Status::Eliminated
    }

    /// Counts `work`, and checks the limits when that is due.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work as u64;
        match self.work < self.reported + WORK_PER_CHECK {
            true => Ok(()),
            false => self.check_limits(),
        }
    }

    #[cold]
    fn check_limits(&mut self) -> Result<()> {
        let per_tick = work_per_tick(self.arena.bytes());
        let ticks = (self.work - self.reported) / per_tick;
        self.reported += ticks * per_tick;
        self.ticker.tick_by(ticks)?;
        match self.arena.is_full() {
            true => Err(Stop::GaveUp.into()),
            false => Ok(()),
        }
    }

    #[inline]
    pub fn propagate(&mut self) -> Option<ClauseRef> {
        (self.watches).propagate(&mut self.trail, &mut self.arena, &mut self.work)
    }

    /// Propagates at the root. Returns whether the formula is still not refuted.
    pub fn propagate_root(&mut self) -> bool {
        if !self.is_refuted
            && let Some(conflict) = self.propagate()
        {
            self.refute(conflict);
        }
        !self.is_refuted
    }

    /// Takes note of a conflict at the root.
    pub fn refute(&mut self, conflict: ClauseRef) {
        self.prove_by_trail(&[], conflict);
        self.is_refuted = true;
    }

    /// Proves a lemma whose literals are false on the trail, and lead to `conflict`.
    #[inline]
    pub fn prove_by_trail(&mut self, lemma: &[Lit], conflict: ClauseRef) -> ClauseId {
        self.proof.as_mut().map_or(0, |proof| {
            proof.prove_units(&self.trail, &self.arena);
            proof.follow_trail(lemma, conflict, &self.trail, &self.arena)
        })
    }

    /// Proves the lemma of a true `literal` and of the negations of the decisions that imply it.
    pub fn prove_implied(&mut self, literal: Lit, negations: &[Lit]) -> ClauseId {
        let assignment = *self.trail.of(literal);
        match &mut self.proof {
            Some(proof) if assignment.level == 0 => {
                proof.prove_units(&self.trail, &self.arena);
                proof.units[literal.variable()]
            }
            Some(_) if assignment.reason != ClauseRef::NONE => {
                self.prove_by_trail(&[&[literal], negations].concat(), assignment.reason)
            }
            _ => 0,
        }
    }

    /// Proves a lemma at the root, from clauses that propagate in turn if it is false.
    pub fn prove_by_chain(&mut self, lemma: &[Lit], chain: &[ClauseRef]) -> ClauseId {
        self.proof.as_mut().map_or(0, |proof| {
            let arena = &self.arena;
            proof.prove_units(&self.trail, arena);
            let chain = chain
                .iter()
                .map(|&one| (arena.id(one), arena.literals(one)));
            proof.resolve(lemma, chain, &self.trail)
        })
    }

    /// Makes `lemma`, or a part of it, a clause if its negation propagates to a conflict. Returns
    /// whether it holds. The root is propagated before and after.
    pub fn derive_by_propagation(&mut self, lemma: &[Lit]) -> bool {
        let (mut needed, mut conflict) = (Vec::new(), None);
        for &literal in lemma {
            match self.trail.value(literal) {
                _ if self.is_refuted => return true,
                -1 => continue,
                0 => {
                    self.trail.decide(!literal);
                    conflict = self.propagate();
                }
                _ if self.trail.of(literal).level == 0
                    || self.trail.of(literal).reason == ClauseRef::NONE =>
                {
                    self.trail.backtrack(0);
                    return true;
                }
                _ => conflict = Some(self.trail.of(literal).reason),
            }
            needed.push(literal);
            if conflict.is_some() {
                break;
            }
        }
        let id = conflict.map(|conflict| self.prove_by_trail(&needed, conflict));
        self.trail.backtrack(0);
        if let Some(id) = id {
            self.add(&needed, Some(u8::MAX), id);
            self.propagate_root();
        }
        id.is_some()
    }

    pub fn may_add_variables(&self) -> bool {
        (self.proof.as_ref()).is_none_or(|proof| proof.derivation.unnamed.is_some())
    }

    /// Adds a variable that is true just when all of `inputs` are. Of its unwatched clauses, the
    /// first says that they imply it, and the others that it implies each.
    pub fn define_conjunction(&mut self, inputs: &[Lit]) -> (Lit, Vec<ClauseRef>) {
        let output = Lit::new(self.variables(), true);
        self.grow(self.variables() + 1);
        let mut define = |clause: &[Lit], opposed: &[ClauseId]| {
            let record =
                |proof: &mut Proof| proof.derivation.push(clause, Grounds::Blocked(opposed));
            let id = self.proof.as_mut().map_or(0, record);
            (self.arena.push(clause, None, id), id)
        };
        let base = Vec::from_iter([output].into_iter().chain(inputs.iter().map(|&one| !one)));
        let (base, id) = define(&base, &[]);
        let implications = inputs
            .iter()
            .map(|&input| define(&[!output, input], &[id]).0);
        (output, [base].into_iter().chain(implications).collect())
    }

    /// Adds any clause at the root, and leaves propagating to the caller.
    pub fn add_given(&mut self, literals: &mut Vec<Lit>, mut id: ClauseId) {
        if !self.normalise(literals) {
            return;
        }
        let trail = &self.trail;
        let given = self.proof.is_some().then(|| literals.clone());
        literals.retain(|&literal| trail.value(literal) == 0);
        if let Some((proof, given)) = self.proof.as_mut().zip(given)
            && (literals.len() < given.len() || given.is_empty())
        {
            proof.prove_units(trail, &self.arena);
            id = proof.resolve(literals, [(id, &given[..])].into_iter(), trail);
        }
        self.add(literals, None, id);
    }

    /// Adds a clause whose first two literals can be watched. A unit must be unassigned and at the
    /// root. Binary clauses are kept for good, even if they have an `lbd`.
    pub fn add(&mut self, literals: &[Lit], lbd: Option<u8>, id: ClauseId) -> Option<ClauseRef> {
        let clause = self.add_unwatched(literals, lbd, id)?;
        self.watches.attach(clause, literals);
        Some(clause)
    }

    pub fn add_unwatched(
        &mut self,
        literals: &[Lit],
        lbd: Option<u8>,
        id: ClauseId,
    ) -> Option<ClauseRef> {
        match *literals {
            [] => self.is_refuted = true,
            [unit] => {
                debug_assert!(self.trail.level() == 0 && self.trail.value(unit) == 0);
                self.trail.assign(unit, ClauseRef::NONE, Lit::NONE);
                if let Some(proof) = &mut self.proof {
                    proof.note_unit(unit, id);
                }
            }
            [_, _] => return Some(self.arena.push(literals, None, id)),
            _ => return Some(self.arena.push(literals, lbd, id)),
        }
        None
    }

    /// Adds a lemma that follows at the root from `chain`, as far as it still says something. It is
    /// learnt if `parent` is.
    pub fn derive_unwatched(
        &mut self,
        lemma: &mut Vec<Lit>,
        chain: &[ClauseRef],
        parent: ClauseRef,
    ) -> Option<ClauseRef> {
        if !self.normalise(lemma) {
            return None;
        }
        lemma.retain(|&literal| self.trail.value(literal) == 0);
        let id = self.prove_by_chain(lemma, chain);
        self.add_unwatched(lemma, self.inherited_lbd(parent, lemma.len()), id)
    }

    /// Sorts a clause and drops its repeats. Returns whether it is worth adding at the root.
    fn normalise(&self, literals: &mut Vec<Lit>) -> bool {
        literals.sort_unstable();
        literals.dedup();
        let is_tautology = literals.windows(2).any(|pair| pair[0] == !pair[1]);
        let is_satisfied = literals.iter().any(|&one| self.trail.value(one) > 0);
        !(self.is_refuted || is_tautology || is_satisfied)
    }

    /// The LBD for a clause of `size` literals that replaces `clause`, if that is learnt.
    pub fn inherited_lbd(&self, clause: ClauseRef, size: usize) -> Option<u8> {
        let header = self.arena.header(clause);
        let lbd = size.saturating_sub(1).min(header.lbd.into());
        header.is(flag::LEARNT).then_some(lbd as u8)
    }

    pub fn discard(&mut self, clause: ClauseRef) {
        if !self.arena.header(clause).is(flag::LEARNT) {
            for literal in self.arena.literals(clause) {
                self.is_touched[literal.variable()] = true;
            }
        }
        self.arena.discard(clause);
    }

    /// Drops the clauses that the root satisfies, and the literals that it falsifies. The root must
    /// be propagated, and the garbage collected next.
    fn sweep(&mut self) -> Result<()> {
        let (mut clauses, mut open) = (self.arena.all(), Vec::new());
        while let Some(clause) = clauses.next(&self.arena) {
            self.spend(1)?;
            let (trail, literals) = (&self.trail, self.arena.literals(clause));
            if literals.iter().all(|&literal| trail.value(literal) == 0) {
                continue;
            }
            literals.clone_into(&mut open);
            self.derive_unwatched(&mut open, &[clause], clause);
            self.discard(clause);
        }
        Ok(())
    }

    /// Propagates at the root, and then leaves only unassigned literals, and no garbage.
    pub fn collect(&mut self) -> Result<()> {
        if !self.propagate_root() {
            return Ok(());
        }
        if self.swept < self.trail.literals.len() {
            self.swept = self.trail.literals.len();
            self.sweep()?;
        }
        let first_moved = self.compact();
        self.reattach(first_moved)
    }

    /// Like [`Self::collect`], after clauses were changed without their watches.
    pub fn collect_unwatched(&mut self) -> Result<()> {
        self.compact();
        self.reattach(ClauseRef(0))?;
        self.trail.propagated = self.swept;
        self.collect()
    }

    fn compact(&mut self) -> ClauseRef {
        if let Some(proof) = &mut self.proof {
            proof.prove_units(&self.trail, &self.arena);
        }
        self.arena.compact()
    }

    fn reattach(&mut self, first: ClauseRef) -> Result<()> {
        self.watches.reattach(first, &self.arena);
        let moved = self.arena.bytes() - size_of::<Lit>() * first.0 as usize;
        self.spend(self.variables() + self.arena.bytes() / 256 + moved / 32)
    }
}

impl Drop for Formula<'_> {
    fn drop(&mut self) {
        self.counts.report(self.control);
    }
}
