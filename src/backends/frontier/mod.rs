//! Frontier-based search: counts Hamiltonian paths and cycles by dynamic programming.
//!
//! The vertices are finished one at a time, by choosing their edges to later ones. What is left to do
//! then depends only on the *frontier*, the later vertices that an edge may have reached: on which of
//! them are full, and which are the two ends of one piece of path. All choices that agree on that are
//! one state. So the work grows with the width of the graph, and not with the number of its tours.
//!
//! The method usually builds a decision diagram. We
//! keep only counts, find the order of the [`steps`] from the graph, and first work out which
//! [`degrees`] can occur at all. States with equal degrees stay together in a [`layer`], so merging
//! them needs no large table.

mod degrees;
mod layer;
mod mates;
mod merger;
mod steps;
#[cfg(test)]
mod tests;
mod trace;
mod tuning;

use std::ops::ControlFlow;

use super::{hamilton, wrong_kind};
use crate::backend::{Backend, Findings, Share};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::model::{Count, Feature, Graph, Kind, Model, Query};
use layer::Layer;
use mates::MOST_SLOTS;
use steps::Steps;

pub(crate) struct Frontier;

impl Backend for Frontier {
    fn name(&self) -> &str {
        "frontier"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Graph]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[Feature::Counting, Feature::Listing, Feature::Directed]
    }

    fn share(&self, model: &Model, query: Query) -> Share {
        tuning::share(model, query)
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let Model::Graph(graph) = model else {
            return Err(wrong_kind(model));
        };
        match (hamilton::evident_tours(graph, control, findings)?, query) {
            (None, _) => sweep(graph, query, control, findings)?,
            (Some(tours), Query::Best) => {
                (tours.first()).map_or(Ok(()), |tour| findings.solution(tour))?;
            }
            (Some(tours), Query::All) => tours.iter().try_for_each(|it| findings.solution(it))?,
            (Some(tours), _) => findings.add(tours.len() as u64),
        }
        Ok(())
    }
}

fn sweep(
    graph: &Graph,
    query: Query,
    control: &Control,
    findings: &mut Findings<'_>,
) -> Result<()> {
    let steps = Steps::new(graph, control)?.ok_or_else(|| {
        Error::unsupported(format!(
            "frontier finds no order of this graph that keeps at most {MOST_SLOTS} vertices open"
        ))
    })?;
    control.add_to_counter("width", steps.width as u64);
    let Some(possible) = degrees::possible(&steps, control)? else {
        return Ok(());
    };
    let is_count = query.is_count();
    let (mut layer, mut earlier) = (Layer::first(steps.width, is_count), Vec::new());
    let (all_work, mut work) = (possible.iter().map(Vec::len).sum::<usize>(), 0);
    let mut most_states = 0;
    for (step, degrees) in steps.all.iter().zip(possible) {
        if !is_count {
            control.reserve(layer.bytes())?;
            earlier.push(layer.clone());
        }
        work += degrees.len();
        layer = layer.after(step, &degrees, control)?;
        let states = layer.states() as u64;
        control.add_to_counter("states", states);
        control.add_to_counter("most_states", states.saturating_sub(most_states));
        most_states = most_states.max(states);
        control.estimate_done(work as f64 / all_work as f64);
    }
    match is_count {
        true => findings.add(Count(layer.ways() * steps.tours_per_cycle)),
        false if layer.states() == 0 => {}
        false => trace::tours(graph, &steps, &earlier, control, |tour| {
            findings.solution(tour)?;
            Ok(match query {
                Query::All => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            })
        })?,
    }
    Ok(())
}
