//! Linear constraints over values and truths, and the rule that refutes one.
//!
//! All that a sum reads of one small domain is a function of that one value, and is bounded as such.

use num_integer::gcd;

use super::domains::{Atom, Domains, Slot};
use super::terms::{Interval, Measure, Term};
use crate::certify::{Checked, Flaw};
use crate::model::constraints::{Literal, Relation};

/// The most values of a slot whose terms are taken together.
const MOST_TABULATED: u128 = 256;
/// An equation with so many open pieces is tried value by value, if that takes so many tries.
const MOST_OPEN: usize = 3;
const MOST_TRIES: u128 = 1 << 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub terms: Vec<(i128, Measure)>,
    pub constant: i128,
}

/// `start` plus `a` times `b`.
fn plus_product(start: i128, a: i128, b: i128) -> Checked<i128> {
    let sum = a.checked_mul(b).and_then(|own| own.checked_add(start));
    sum.ok_or_else(|| Flaw::False("a sum does not fit 128 bits".into()))
}

impl Sum {
    pub fn of(terms: impl IntoIterator<Item = (i128, Term)>, constant: i128) -> Checked<Self> {
        let mut sum = Sum {
            terms: Vec::new(),
            constant,
        };
        for (weight, term) in terms {
            sum.add(weight, term)?;
        }
        Ok(sum)
    }

    /// `terms` of a model, which name variables.
    pub fn of_variables(terms: &[(i64, u32)], constant: i128) -> Checked<Self> {
        let own = |&(weight, variable): &(i64, u32)| (weight.into(), Term::of(variable + 1));
        Sum::of(terms.iter().map(own), constant)
    }

    pub fn add(&mut self, weight: i128, term: Term) -> Checked {
        self.constant = plus_product(self.constant, weight, term.offset)?;
        (self.terms).push((plus_product(0, weight, term.scale)?, term.measure));
        Ok(())
    }

    pub fn add_sum(&mut self, weight: i128, other: &Sum) -> Checked {
        self.constant = plus_product(self.constant, weight, other.constant)?;
        for &(own, measure) in &other.terms {
            self.terms.push((plus_product(0, weight, own)?, measure));
        }
        Ok(())
    }

    /// The same with bindings followed and each measure once, in the order of the slots. No sum of
    /// its terms, nor a difference of two such, can overflow while the domains are no wider.
    pub fn normalised(&self, domains: &Domains) -> Checked<Self> {
        let mut resolved = Sum::of([], self.constant)?;
        for &(weight, measure) in &self.terms {
            let mut term = match measure {
                Measure::Value(slot) => domains.resolved(slot),
                Measure::Truth(_) => Term::new(measure),
            };
            if let Measure::Truth(atom) = term.measure
                && !atom.is_positive
            {
                let is_false = Term::new(Measure::Truth(!atom)).scaled(-1, 1);
                term = is_false.scaled(term.scale, term.offset);
            }
            resolved.add(weight, term)?;
        }
        (resolved.terms).sort_unstable_by_key(|&(_, measure)| (measure.slot(), measure));
        let (mut terms, mut reach) = (Vec::new(), resolved.constant.saturating_abs());
        for alike in resolved.terms.chunk_by(|a, b| a.1 == b.1) {
            let weight = (alike.iter()).try_fold(0, |sum, term| plus_product(sum, term.0, 1))?;
            let (low, high) = match alike[0].1 {
                Measure::Value(slot) => domains.widest(slot),
                Measure::Truth(_) => (0, 1),
            };
            let furthest = low.unsigned_abs().max(high.unsigned_abs()).max(1);
            reach = plus_product(reach, weight.saturating_abs(), furthest.into())?;
            terms.extend((weight != 0).then_some((weight, alike[0].1)));
        }
        plus_product(reach, reach, 1)?;
        Ok(Sum { terms, ..resolved })
    }
}

/// `sum` stands in `relation` to 0, just when `reified` is true.
#[derive(Clone, Debug)]
pub(super) struct Linear {
    pub sum: Sum,
    pub relation: Relation,
    pub reified: Option<Literal>,
}

impl Linear {
    pub fn new(sum: Sum, relation: Relation) -> Self {
        Linear {
            sum,
            relation,
            reified: None,
        }
    }
}

enum Piece {
    Scaled(Term),
    /// Each value that a slot had, with what it adds to the sum.
    Table(Slot, Vec<(i64, i128)>),
}

impl Piece {
    fn table(terms: &[(i128, Measure)], domains: &Domains) -> Self {
        let slot = terms[0].1.slot();
        let values = domains.values(Term::of(slot));
        let mut rows = Vec::from_iter(values.map(|value| (value as i64, 0)));
        for &(weight, measure) in terms {
            let own = match measure {
                Measure::Truth(Atom { base, bits: 1, .. }) => {
                    let at = rows.binary_search_by_key(&base, |row| row.0);
                    at.map_or(0..0, |at| at..at + 1)
                }
                _ => 0..rows.len(),
            };
            for (value, sum) in &mut rows[own] {
                *sum += match measure {
                    Measure::Value(_) => weight * i128::from(*value),
                    Measure::Truth(atom) => weight * i128::from(atom.holds_at(*value)),
                };
            }
        }
        Piece::Table(slot, rows)
    }

    /// Whether `test` passes any of its values.
    fn any(&self, domains: &Domains, mut test: impl FnMut(i128) -> bool) -> bool {
        match self {
            Piece::Scaled(term) => domains.values(*term).any(test),
            Piece::Table(slot, rows) => (rows.iter())
                .any(|&(value, sum)| domains.window(*slot, value.into()) & 1 == 1 && test(sum)),
        }
    }

    fn bounds(&self, domains: &Domains) -> Interval {
        if let Piece::Scaled(term) = self {
            return domains.bounds(*term);
        }
        let mut ends = (i128::MAX, i128::MIN);
        self.any(domains, |value| {
            ends = (ends.0.min(value), ends.1.max(value));
            false
        });
        ends
    }

    fn count(&self, domains: &Domains) -> u128 {
        match self {
            Piece::Scaled(term) => domains.count(*term),
            Piece::Table(slot, _) => domains.size(*slot),
        }
    }
}

/// A sum as pieces that are bounded one by one.
pub(super) struct Form {
    pieces: Vec<Piece>,
    constant: i128,
}

impl Form {
    /// It is right for these domains, and for narrower ones.
    pub fn new(sum: &Sum, domains: &Domains) -> Checked<Self> {
        let (Sum { terms, constant }, mut pieces) = (sum.normalised(domains)?, Vec::new());
        for own in terms.chunk_by(|a, b| a.1.slot() == b.1.slot()) {
            if own.len() > 1 && domains.size(own[0].1.slot()) <= MOST_TABULATED {
                pieces.push(Piece::table(own, domains));
            } else {
                let scaled = |&(weight, measure): &_| Term::new(measure).scaled(weight, 0);
                pieces.extend(own.iter().map(scaled).map(Piece::Scaled));
            }
        }
        Ok(Form { pieces, constant })
    }

    /// Whether it is also right for wider domains.
    pub fn is_lasting(&self) -> bool {
        (self.pieces.iter()).all(|piece| matches!(piece, Piece::Scaled(_)))
    }

    pub fn bounds(&self, domains: &Domains) -> Interval {
        let ends = self.pieces.iter().map(|piece| piece.bounds(domains));
        let add = |sum: Interval, own: Interval| (sum.0 + own.0, sum.1 + own.1);
        ends.fold((self.constant, self.constant), add)
    }

    /// What every difference of two of its values is a multiple of.
    pub fn stride(&self, domains: &Domains) -> i128 {
        let mut stride = 0;
        for piece in &self.pieces {
            match (piece, piece.bounds(domains)) {
                (_, (low, high)) if low == high => {}
                (Piece::Scaled(term), _) => stride = gcd(stride, term.scale),
                (_, (low, _)) => {
                    piece.any(domains, |value| {
                        stride = gcd(stride, value - low);
                        false
                    });
                }
            }
        }
        stride
    }

    /// Whether it can stand in `relation` to 0 if `holds`, or fail to if not.
    pub fn allows(&self, relation: Relation, holds: bool, domains: &Domains) -> bool {
        let (least, most) = self.bounds(domains);
        match (relation, holds) {
            (Relation::AtMost, true) => least <= 0,
            (Relation::AtMost, false) => most > 0,
            (Relation::Equal, false) | (Relation::NotEqual, true) => (least, most) != (0, 0),
            _ => {
                (least..=most).contains(&0)
                    && self.may_be_zero(domains)
                    && least % self.stride(domains).max(1) == 0
            }
        }
    }

    fn may_be_zero(&self, domains: &Domains) -> bool {
        let (mut open, mut target) = (Vec::new(), -self.constant);
        for piece in &self.pieces {
            match piece.bounds(domains) {
                (low, high) if low == high => target -= low,
                _ if open.len() == MOST_OPEN => return true,
                _ => open.push((piece.count(domains), piece)),
            }
        }
        open.sort_unstable_by_key(|&(count, _)| count);
        let tries = (open.iter().rev().skip(1)).fold(1, |all, own| own.0.saturating_mul(all));
        tries > MOST_TRIES || add_up_to(&open, target, domains)
    }
}

fn add_up_to(pieces: &[(u128, &Piece)], target: i128, domains: &Domains) -> bool {
    match pieces {
        [] => target == 0,
        [(_, Piece::Scaled(term))] => domains.contains(*term, target),
        [(_, first), rest @ ..] => first.any(domains, |own| add_up_to(rest, target - own, domains)),
    }
}
