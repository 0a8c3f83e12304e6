//! The clauses of cycles and of connected regions that are too many to write down. A certificate
//! gives the reason for one, and the clause is made from that.

use rustc_hash::FxHashSet;

use super::{Checked, Flaw, index};
use crate::control::Control;
use crate::model::Cnf;

/// `reason` is a circuit, and some but not all of its vertices. An arc must leave those.
pub(crate) fn subtour(cnf: &Cnf, reason: &[u32], control: &Control) -> Checked<Vec<i32>> {
    let [circuit, vertices @ ..] = reason else {
        return Err(Flaw::False("a subtour names no circuit".into()));
    };
    let arcs = &cnf.cuts.circuits[index(*circuit, cnf.cuts.circuits.len(), "circuit")?];
    let inside = FxHashSet::from_iter(vertices.iter().copied());
    let is_proper = inside.len() == vertices.len() && (1..arcs.heads.len()).contains(&inside.len());
    ensure!(
        is_proper,
        "a subtour must have some vertices but not all, each once"
    );
    let (mut clause, mut ticker) = (Vec::new(), control.ticker());
    for &tail in vertices {
        let arcs_out = arcs.heads[index(tail, arcs.heads.len(), "vertex")?].len();
        ticker.tick_by(1 + arcs_out as u64 / 8)?;
        let exits = arcs
            .leaving(tail)
            .filter(|(_, head)| !inside.contains(head));
        clause.extend(exits.map(|(literal, _)| literal));
    }
    Ok(clause)
}

/// `reason` is a region, two of its vertices, and others that every way between those must meet.
/// If both are chosen, so is one of the others.
pub(crate) fn separator(cnf: &Cnf, reason: &[u32], control: &Control) -> Checked<Vec<i32>> {
    let [region, a, b, between @ ..] = reason else {
        return Err(Flaw::False(
            "a separator names no region and two vertices".into(),
        ));
    };
    let region = &cnf.cuts.regions[index(*region, cnf.cuts.regions.len(), "region")?];
    let vertex = |number: u32| index(number, region.chosen.len(), "vertex");
    let mut clause = vec![-region.chosen[vertex(*a)?], -region.chosen[vertex(*b)?]];
    let mut is_met = FxHashSet::default();
    for &wall in between {
        clause.push(region.chosen[vertex(wall)?]);
        is_met.insert(wall);
    }
    let (mut open, mut ticker) = (vec![*a], control.ticker());
    while let Some(at) = open.pop() {
        ticker.tick()?;
        ensure!(
            at != *b,
            "a way from vertex {a} to {b} misses the separator"
        );
        let around = region.neighbours[at as usize].iter();
        open.extend(around.filter(|&&next| is_met.insert(next)));
    }
    Ok(clause)
}
