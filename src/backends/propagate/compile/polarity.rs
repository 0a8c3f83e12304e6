//! Half reification: where only one solution is wanted, a comparison that clauses only ever ask to
//! hold need not be made to fail when its Boolean is false. The Boolean is put right in the answer.

use crate::model::Constraints;
use crate::model::constraints::{Constraint, Literal, Relation};

/// `truth` is true just when the sum of `terms` is at most `constant`.
pub struct Comparison {
    terms: Vec<(i64, u32)>,
    constant: i64,
    truth: Literal,
}

impl Comparison {
    /// Gives its Boolean the right value.
    pub fn correct(&self, values: &mut [i64]) {
        let term =
            |&(weight, own): &(i64, u32)| i128::from(weight) * i128::from(values[own as usize]);
        let holds = self.terms.iter().map(term).sum::<i128>() <= self.constant.into();
        values[self.truth.variable as usize] = (holds == self.truth.is_positive).into();
    }
}

/// For each variable, the one value that clauses ask of it, if it is the Boolean of a comparison and
/// in nothing else. Also those comparisons.
pub fn one_sided(model: &Constraints) -> (Vec<Option<bool>>, Vec<Comparison>) {
    // How often each variable is asked to be false, to be true, and is used in any other way.
    let mut uses = vec![[0_u32; 3]; model.domains().len()];
    for constraint in model.constraints() {
        match constraint {
            Constraint::Clause {
                literals,
                reified: None,
            } => {
                (literals.iter())
                    .for_each(|own| uses[own.variable as usize][usize::from(own.is_positive)] += 1);
            }
            _ => constraint.for_each_variable(|own| uses[own as usize][2] += 1),
        }
    }
    let costs = model
        .cost()
        .into_iter()
        .flat_map(|own| &own.terms)
        .map(|own| own.1);
    let advised = model
        .branchings()
        .iter()
        .flat_map(|own| &own.views)
        .map(|own| own.variable);
    advised
        .chain(costs)
        .for_each(|own| uses[own as usize][2] += 1);

    let (mut wanted, mut comparisons) = (vec![None; uses.len()], Vec::new());
    for constraint in model.constraints() {
        if let &Constraint::Linear {
            ref terms,
            relation: Relation::AtMost,
            constant,
            reified: Some(truth),
        } = constraint
            && let [as_false, as_true, 1] = uses[truth.variable as usize]
            && (as_false == 0 || as_true == 0)
            && terms.len() > 1
            && model.domains()[truth.variable as usize].size() == 2
        {
            wanted[truth.variable as usize] = Some(as_true > 0);
            comparisons.push(Comparison {
                terms: terms.clone(),
                constant,
                truth,
            });
        }
    }
    (wanted, comparisons)
}
