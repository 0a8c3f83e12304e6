//! What the global constraints on graphs mean.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::MISMATCH;
use super::{Evaluator, Outcome};
use crate::puzzles::language::syntax::{Expr, Global};

type Edge = (i64, i64);

/// The places of the entries that are 1.
fn chosen(xs: &[i64]) -> Vec<i64> {
    (0..)
        .zip(xs)
        .filter(|own| *own.1 == 1)
        .map(|own| own.0)
        .collect()
}

/// The groups that `edges` join `vertices` into. An edge counts only if both its ends are among them.
fn components(vertices: &[i64], edges: &[Edge]) -> Vec<Vec<i64>> {
    let neighbours = edges
        .iter()
        .flat_map(|&(a, b)| [(a, b), (b, a)])
        .into_group_map();
    let (mut unreached, mut all) = (FxHashSet::from_iter(vertices.iter().copied()), Vec::new());
    for &start in vertices {
        let (mut front, mut own) = (vec![start], Vec::new());
        while let Some(vertex) = front.pop() {
            if unreached.remove(&vertex) {
                own.push(vertex);
                front.extend(neighbours.get(&vertex).into_iter().flatten());
            }
        }
        all.extend((!own.is_empty()).then_some(own));
    }
    all
}

/// The `edges` whose `lines` are 1.
fn taken(edges: &[Edge], lines: &[i64]) -> Outcome<Vec<Edge>> {
    let taken = edges
        .iter()
        .zip(lines)
        .filter(|own| *own.1 == 1)
        .map(|own| *own.0);
    (edges.len() == lines.len())
        .then(|| taken.collect())
        .ok_or(MISMATCH)
}

fn ends_of(edges: &[Edge]) -> Vec<i64> {
    edges.iter().flat_map(|&(a, b)| [a, b]).collect()
}

fn are_paths(lines: &[Edge], ends: &[i64]) -> bool {
    let (met, label) = (ends_of(lines), |vertex: &i64| {
        ends.get(*vertex as usize).filter(|&&own| own > 0)
    });
    let degrees = met.iter().counts();
    let has_degree = |vertex: i64| {
        matches!(
            (degrees.get(&vertex), label(&vertex)),
            (Some(1), Some(_)) | (None | Some(2), None)
        )
    };
    (0..ends.len() as i64).all(has_degree)
        && components(&met, lines)
            .iter()
            .all(|path| path.iter().filter_map(label).all_equal_value().is_ok())
}

/// Grows a matching by one augmenting path after another.
fn is_matched(xs: &[i64], ys: &[i64], edges: &[Edge]) -> bool {
    let (is_chosen, mut mates) = (FxHashSet::from_iter(ys), FxHashMap::<i64, i64>::default());
    let choices = edges
        .iter()
        .copied()
        .filter(|edge| is_chosen.contains(&edge.1))
        .into_group_map();
    let augments = |&start: &i64| {
        // For each `y` that is met, the `x` before it and that one's present mate.
        let (mut before, mut front) = (FxHashMap::default(), vec![(start, None)]);
        while let Some((x, mate)) = front.pop() {
            for &y in choices.get(&x).into_iter().flatten() {
                if before.contains_key(&y) {
                    continue;
                }
                before.insert(y, (x, mate));
                let Some(&other) = mates.get(&y) else {
                    mates.extend(
                        std::iter::successors(Some(y), |y| before[y].1).map(|y| (y, before[&y].0)),
                    );
                    return true;
                };
                front.push((other, Some(y)));
            }
        }
        false
    };
    xs.len() == ys.len() && xs.iter().all(augments)
}

impl Evaluator<'_> {
    /// `xs` is the first argument, and the second has the edges.
    pub(super) fn on_graph(
        &mut self,
        global: Global,
        xs: &[i64],
        arguments: &[Expr],
    ) -> Outcome<bool> {
        let edges = Vec::from_iter(
            self.rows(&arguments[1], 2)?
                .iter()
                .map(|own| (own[0], own[1])),
        );
        let third = arguments
            .get(2)
            .map_or(Ok(Vec::new()), |own| self.leaves(own))?;
        Ok(match global {
            Global::SingleLoop => {
                let lines = taken(&edges, xs)?;
                let met = ends_of(&lines);
                met.iter().counts().values().all(|&degree| degree == 2)
                    && components(&met, &lines).len() == 1
            }
            Global::Paths => are_paths(&taken(&edges, xs)?, &third),
            Global::RegionSizes => {
                let regions =
                    components(&Vec::from_iter(0..xs.len() as i64), &taken(&edges, &third)?);
                regions.iter().all(|own| {
                    own.iter()
                        .all(|&vertex| xs[vertex as usize] == own.len() as i64)
                })
            }
            Global::Islands if third.len() != xs.len() => return Err(MISMATCH),
            Global::Islands => {
                let is_sized = |island: &Vec<i64>| {
                    let sizes = island
                        .iter()
                        .map(|&vertex| third[vertex as usize])
                        .filter(|&size| size >= 0);
                    sizes
                        .exactly_one()
                        .is_ok_and(|size| size == 0 || size == island.len() as i64)
                };
                xs.iter().zip(&third).all(|(&x, &size)| size < 0 || x == 1)
                    && components(&chosen(xs), &edges).iter().all(is_sized)
            }
            Global::Matched => is_matched(&chosen(xs), &chosen(&third), &edges),
            _ => components(&chosen(xs), &edges).len() <= 1,
        })
    }
}
