//! Linear equations modulo 2 as clauses, over the same variables. A long sum is cut into short
//! ones.
//!
//! It keeps existence, count and cost.

use super::{Preserved, Purpose, Reduced, Reduction, wrong_kind};
use crate::clauses::ClauseWriter;
use crate::control::Control;
use crate::error::Result;
use crate::model::{Kind, Model, literal_of};

pub(crate) const GF2_TO_CNF: Reduction = Reduction {
    from: Kind::Gf2,
    to: Kind::Cnf,
    preserves: |_| Preserved::COUNT_AND_COST,
    apply,
};

fn apply(model: &Model, _: Purpose, control: &Control) -> Result<Reduced> {
    let Model::Gf2(system) = model else {
        return Err(wrong_kind(model));
    };
    let mut writer = ClauseWriter::new(system.variables, control);
    for (variables, odd) in system.equations() {
        let literals: Vec<i32> = variables.iter().map(|&v| literal_of(v)).collect();
        writer.xor(&literals, odd)?;
    }
    let mut cnf = writer.finish();
    cnf.objective = system.objective;
    Ok(Reduced::with_same_answers(Model::Cnf(cnf)))
}

#[cfg(test)]
pub(super) mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::model::Gf2;

    /// A small system, and its solutions in sorted order.
    pub fn solved_systems() -> impl Strategy<Value = (Gf2, Vec<Vec<u32>>)> {
        let rows = prop::collection::vec(any::<(u8, bool)>(), 0..7);
        (0..=8u32, rows).prop_map(|(variables, rows)| {
            let terms =
                |&(mask, _): &(u8, bool)| (0..variables).filter(move |v| mask >> v & 1 == 1);
            let system = Gf2 {
                variables: variables as usize,
                equations: rows.iter().map(terms).collect(),
                odd: rows.iter().map(|row| row.1).collect(),
                ..Gf2::default()
            };
            let solutions = (0..variables).powerset().filter(|ones| {
                let sum = |terms: &[u32]| terms.iter().filter(|v| ones.contains(v)).count();
                let mut equations = system.equations();
                equations.all(|(terms, odd)| sum(terms) % 2 == usize::from(odd))
            });
            let solutions = solutions.sorted().collect();
            (system, solutions)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded::cases(300))]

        #[test]
        fn the_solutions_are_kept_one_for_one((system, wanted) in solved_systems()) {
            let found = GF2_TO_CNF.answers_of_clauses(&Model::Gf2(system), Purpose::Export);
            prop_assert_eq!(found, wanted);
        }
    }
}
