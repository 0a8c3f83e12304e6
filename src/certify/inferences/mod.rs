//! No solution of integer constraints, or none that is cheaper, by a record of inferences.
//!
//! A *step* names a constraint and an [atom](domains::Atom). It holds if the [rule](rules) of that
//! constraint refutes the domains once the atom is false, and the atom then narrows them. A *scope*
//! assumes some atoms, and may be closed once a domain is empty, which shows that they cannot all
//! hold. The refutation is complete when a domain is empty outside every scope.
//!
//! Other lines [define](definitions) variables, or [derive](relaxations) constraints that every
//! solution keeps. `docs/certificates.md` has their forms.

mod arithmetic;
mod definitions;
mod domains;
mod globals;
mod linear;
mod relaxations;
mod resources;
mod rules;
mod terms;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::reader::narrow;
use super::{Checked, Flaw, Reader, index};
use crate::control::Control;
use crate::model::Constraints;
use crate::model::constraints::{Constraint, Relation, Task};
use domains::{Atom, Domains, Slot};
use linear::{Form, Linear, Sum};
use terms::Term;

/// The reads of a domain that take a tick.
const READS_PER_TICK: u64 = 32;

/// A constraint that the model does not list.
enum Derived {
    Constraint(Constraint),
    Linear(Linear),
    /// These cannot all hold.
    Nogood(Vec<Atom>),

    /// No two of these run at once.
    Sequence(Vec<Task>),
}

/// What closing a scope shows.
enum Scope {
    /// The nogood of this number.
    Lemma(u32, Vec<Atom>),
    /// That this is false.
    Case(Atom),
}

struct Checker<'a> {
    model: &'a Constraints,
    control: &'a Control,
    /// The constraint after the model's last: that a solution is cheaper than the best, if any.
    cheaper: Linear,
    domains: Domains,
    derived: FxHashMap<u32, Derived>,
    /// The linear constraints that have been used since a variable was last bound.
    forms: FxHashMap<u32, (Form, Linear)>,
    /// The derived constraints, and then the forms, that may rest on what a scope has assumed.
    scoped: [Vec<u32>; 2],
    scopes: Vec<Scope>,
    /// Whether a domain is empty. Nothing is then checked until the scope closes.
    is_refuted: bool,
}

/// `best` is the cost to beat, if only cheaper solutions are to be ruled out.
pub(crate) fn check(
    model: &Constraints,
    best: Option<i128>,
    reader: &mut Reader<'_>,
    control: &Control,
) -> Checked {
    control.reserve(model.domains().len() * 2 * size_of::<Term>())?;
    let (mut checker, mut ticker) = (Checker::new(model, best, control)?, control.ticker());
    // How many scopes have been opened since a domain was found empty.
    let mut skipped = 0_usize;
    loop {
        reader.begin_step();
        match (reader.words(), checker.is_refuted) {
            (None | Some("end" | "answer"), _) => break,
            (Some(words), _) if words.starts_with("refutation") => break,
            (Some("lemma" | "case"), true) => skipped += 1,
            (Some("close"), true) if skipped > 0 => skipped -= 1,
            (Some("close"), true) => checker.close()?,
            (Some(_), true) => {}
            (Some(word), false) => checker.line(word, reader.numbers())?,
        }
        ticker.tick_by(checker.domains.reads.take() / READS_PER_TICK)?;
        reader.advance()?;
    }
    let is_complete = checker.is_refuted && checker.scopes.is_empty();
    ensure!(is_complete, "the inferences end before a contradiction");
    Ok(())
}

fn misshapen(word: &str) -> Flaw {
    Flaw::False(format!("`{word}` has the wrong count of numbers"))
}

impl<'a> Checker<'a> {
    fn new(model: &'a Constraints, best: Option<i128>, control: &'a Control) -> Checked<Self> {
        let excess = match model.cost().zip(best) {
            Some((cost, best)) => Sum::of_variables(&cost.terms, cost.constant + 1 - best)?,
            None => Sum::default(),
        };
        Ok(Checker {
            model,
            control,
            cheaper: Linear::new(excess, Relation::AtMost),
            domains: Domains::new(model.domains().iter().map(|own| (own.low(), own.high()))),
            derived: FxHashMap::default(),
            forms: FxHashMap::default(),
            scoped: Default::default(),
            scopes: Vec::new(),
            is_refuted: false,
        })
    }

    /// Checks the limits within a line that can take far longer than its length, and is about to
    /// hold so many `bytes`.
    fn keep_limits(&self, bytes: usize) -> Checked {
        self.control.reserve(bytes)?;
        Ok(self.control.check()?)
    }

    fn line(&mut self, word: &str, numbers: &[i128]) -> Checked {
        match (word, numbers) {
            ("", &[number, slot, base, bits, ref hints @ ..]) => {
                let (number, atom) = (narrow(number)?, self.atom([slot, base, bits])?);
                let follows = self.refutes(number, (atom.slot, hints), |own| own.impose(!atom))?;
                ensure!(follows, "the atom does not follow from constraint {number}");
                self.is_refuted = !self.domains.impose(atom);
            }
            ("", _) => return Err(Flaw::False("a step is a constraint and an atom".into())),
            ("case", &[slot, base, bits]) => self.open(Scope::Case(self.atom([slot, base, bits])?)),
            ("lemma", [number, atoms @ ..]) if atoms.len() % 3 == 0 => {
                let atoms = atoms.as_chunks().0.iter().map(|&atom| self.atom(atom));
                self.open(Scope::Lemma(
                    narrow(*number)?,
                    atoms.collect::<Checked<_>>()?,
                ));
            }
            ("close", _) => return Err(Flaw::False("no domain is empty".into())),
            ("d", _) => {
                for &number in numbers {
                    self.forget(narrow(number)?);
                }
            }
            ("combine" | "rewrite" | "relax" | "lookup", [number, rest @ ..]) => {
                let linear = self.linear_consequence(word, rest)?;
                self.keep(narrow(*number)?, Derived::Linear(linear))?;
            }
            _ => self.define(word, numbers)?,
        }
        Ok(())
    }

    /// Its numbers are the slot, which is negated if the atom is, the base and the bits.
    fn atom(&self, [slot, base, bits]: [i128; 3]) -> Checked<Atom> {
        let signed: i32 = narrow(slot)?;
        index(signed.unsigned_abs(), self.domains.slots(), "slot")?;
        Ok(Atom {
            slot: signed.unsigned_abs(),
            base: narrow(base)?,
            bits: narrow(bits)?,
            is_positive: signed >= 0,
        })
    }

    fn open(&mut self, scope: Scope) {
        self.domains.open();
        let assumed = match &scope {
            Scope::Lemma(_, atoms) => atoms,
            Scope::Case(atom) => std::slice::from_ref(atom),
        };
        self.is_refuted = !assumed.iter().all(|&atom| self.domains.impose(atom));
        self.scopes.push(scope);
    }

    fn close(&mut self) -> Checked {
        let Some(scope) = self.scopes.pop() else {
            return Ok(());
        };
        self.domains.close();
        while let Some(number) = self.scoped[0].pop() {
            self.forget(number);
        }
        for number in self.scoped[1].drain(..) {
            self.forms.remove(&number);
        }
        self.is_refuted = false;
        match scope {
            Scope::Lemma(number, atoms) => self.keep(number, Derived::Nogood(atoms))?,
            Scope::Case(atom) => self.is_refuted = !self.domains.impose(!atom),
        }
        Ok(())
    }

    /// What is derived within a scope lasts until any scope closes.
    fn keep(&mut self, number: u32, derived: Derived) -> Checked {
        let is_free = number as usize > self.model.constraints().len();
        ensure!(
            is_free,
            "the number {number} is not free for a new constraint"
        );
        self.forms.remove(&number);
        self.derived.insert(number, derived);
        self.scoped[0].extend((!self.scopes.is_empty()).then_some(number));
        Ok(())
    }

    fn forget(&mut self, number: u32) {
        self.derived.remove(&number);
        self.forms.remove(&number);
    }

    fn constraint(&self, number: u32) -> Option<&Constraint> {
        match self.derived.get(&number) {
            Some(Derived::Constraint(constraint)) => Some(constraint),
            _ => self.model.constraints().get(number as usize),
        }
    }

    fn linear(&self, number: u32) -> Checked<Cow<'_, Linear>> {
        match (self.constraint(number), self.derived.get(&number)) {
            (
                Some(&Constraint::Linear {
                    ref terms,
                    relation,
                    constant,
                    reified,
                }),
                _,
            ) => Ok(Cow::Owned(Linear {
                sum: Sum::of_variables(terms, -i128::from(constant))?,
                relation,
                reified,
            })),
            (_, Some(Derived::Linear(linear))) => Ok(Cow::Borrowed(linear)),
            _ if number as usize == self.model.constraints().len() => {
                Ok(Cow::Borrowed(&self.cheaper))
            }
            _ => Err(Flaw::False(format!(
                "there is no linear constraint {number}"
            ))),
        }
    }

    /// Whether constraint `number` has no solution once `assume` has narrowed the domains. The slot
    /// and the hints of a step only tell a rule where to look.
    fn refutes(
        &mut self,
        number: u32,
        (slot, hints): (Slot, &[i128]),
        assume: impl FnOnce(&mut Domains) -> bool,
    ) -> Checked<bool> {
        let (given, derived) = (self.model.constraints(), self.derived.get(&number));
        let is_linear = match given.get(number as usize) {
            Some(constraint) => matches!(constraint, Constraint::Linear { .. }),
            None => matches!(derived, None | Some(Derived::Linear(_))),
        };
        if is_linear && !self.forms.contains_key(&number) {
            let mut linear = self.linear(number)?.into_owned();
            let form = Form::new(&std::mem::take(&mut linear.sum), &self.domains)?;
            self.scoped[1]
                .extend((!form.is_lasting() && !self.scopes.is_empty()).then_some(number));
            self.forms.insert(number, (form, linear));
        }
        let is_allowed = self.domains.trial(|domains| {
            Checked::Ok(match (derived, given.get(number as usize)) {
                _ if !assume(domains) => false,
                (Some(Derived::Nogood(atoms)), _) => !atoms.iter().all(|&atom| domains.holds(atom)),

                (Some(Derived::Sequence(tasks)), _) => {
                    resources::allows_sequence(tasks, slot, domains)
                }
                (Some(Derived::Constraint(constraint)), _) | (_, Some(constraint))
                    if !is_linear =>
                {
                    rules::allows(constraint, hints, domains)?
                }
                _ => {
                    let (form, linear) = &self.forms[&number];
                    let holds = domains.truth(domains.literal(linear.reified));
                    holds.is_none_or(|holds| form.allows(linear.relation, holds, domains))
                }
            })
        });
        Ok(!is_allowed?)
    }
}
