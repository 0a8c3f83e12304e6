//! Splits a model into parts that no constraint joins. Its count is the product of theirs.

use itertools::Itertools;

use super::compile::Problem;
use super::store::Domains;
use crate::backends::common::union_find::UnionFind;

/// The variables that are open at the root, component by component, with the largest last.
pub fn components(problem: &Problem) -> Vec<Vec<u32>> {
    let (plan, solver) = (&problem.plan, &problem.root);
    let is_open = |&number: &u32| {
        (plan.variables.get(number as usize)).is_some_and(|one| !solver.store.is_fixed(one.int))
    };
    let mut sets = UnionFind::new(plan.variables.len());
    let mut join = |cells: &mut dyn Iterator<Item = u32>| {
        for (a, b) in cells
            .map(|cell| plan.variable_of[cell as usize])
            .filter(is_open)
            .tuple_windows()
        {
            sets.union(a, b);
        }
    };
    solver.for_each_scope(&mut join);
    let open = (0..plan.variables.len() as u32).filter(is_open);
    let members = open
        .map(|number| (sets.find(number), number))
        .sorted_unstable()
        .collect_vec();
    let components = members
        .chunk_by(|a, b| a.0 == b.0)
        .map(|own| own.iter().map(|member| member.1).collect_vec());
    components.sorted_by_cached_key(Vec::len).collect()
}
