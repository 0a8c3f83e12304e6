//! Subtour patching: merges the subtours of a 2-factor into one. It proves nothing.
//!
//! A move puts in an edge between two subtours, and drops an edge at each of its ends. Plain
//! patching closes the gap with one edge, which a sparse graph seldom has, so we mend it by a short
//! augmenting path. The move is kept if it leaves no more subtours than before. Unlike a walk this
//! has no direction, so it suits strips and narrow passages.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::NONE;
use super::propagation::{Edges, cycle_through};
use super::residual::Residual;
use super::splay_paths::SplayPaths;
use super::tuning::{
    BORDERS_PER_PAIR, IDLE_ROUNDS, NODES_PER_MOVE, SETBACK_ODDS, mending_reach, moves_per_round,
    steps_from_border,
};
use super::two_factor::{Draft, Reach, TwoFactor};
use crate::control::{Control, Random, Ticker};
use crate::error::Stop;

pub(super) struct Patcher {
    residual: Residual,
    factor: TwoFactor,
    paths: SplayPaths,
    /// Edges that were between two subtours when last looked at.
    borders: Vec<[u32; 2]>,
}

impl Patcher {
    /// `None` if no 2-factor was found.
    pub fn new(
        edges: &Edges<'_>,
        draft: &Draft,
        random: &mut Random,
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        let residual = Residual::new(edges, control)?;
        let name = |vertex: u32| residual.names[vertex as usize];
        let mut factor = TwoFactor::greedy(
            &residual.links,
            &residual.need,
            draft,
            name,
            &mut control.ticker(),
        )?;
        if !factor.complete(&residual.links, random.random(), &mut control.ticker())? {
            return Ok(None);
        }
        let mut patcher = Patcher {
            paths: SplayPaths::new(residual.links.len()),
            residual,
            factor,
            borders: Vec::new(),
        };
        let mut ticker = control.ticker();
        for vertex in 0..patcher.residual.links.len() as u32 {
            ticker.tick()?;
            for other in patcher.beside(vertex).into_iter().filter(|&at| at < vertex) {
                patcher.paths.join(vertex, other);
            }
        }
        Ok(Some(patcher))
    }

    /// The two neighbours of a vertex on its subtour, where a path of taken edges is one step.
    fn beside(&self, vertex: u32) -> [u32; 2] {
        match self.factor.chosen[vertex as usize] {
            [only, NONE] => [only, self.residual.mates[vertex as usize]],
            both => both,
        }
    }

    /// Two subtours that are hard to merge may have very many borders, and a hub borders on all. So
    /// each pair gets a few at random, and a hub counts as a subtour of its own.
    fn find_borders(&mut self, first_hub: u32, random: &mut Random) {
        let links = &self.residual.links;
        let mut subtour_of = vec![NONE; links.len()];
        for first in 0..links.len() as u32 {
            if subtour_of[first as usize] == NONE {
                cycle_through(first, |at| self.beside(at))
                    .for_each(|at| subtour_of[at as usize] = first);
            }
        }
        let group = |at: u32| match self.residual.names[at as usize] < first_hub {
            true => subtour_of[at as usize],
            false => NONE,
        };
        let mut samples = FxHashMap::<_, (u32, [_; BORDERS_PER_PAIR])>::default();
        for (from, ends) in (0..).zip(links.iter()) {
            let crosses =
                |&&to: &&u32| to > from && subtour_of[to as usize] != subtour_of[from as usize];
            for &to in ends.iter().filter(crosses) {
                let pair = (group(from).min(group(to)), group(from).max(group(to)));
                let (seen, sample) = samples.entry(pair).or_default();
                let place = match *seen as usize {
                    ..BORDERS_PER_PAIR => *seen,
                    _ => random.random_range(0..=*seen),
                };
                *seen += 1;
                if let Some(kept) = sample.get_mut(place as usize) {
                    *kept = Some([from, to]);
                }
            }
        }
        self.borders = Vec::from_iter(samples.into_values().flat_map(|(_, kept)| kept).flatten());
        self.borders.sort_unstable();
    }

    /// Makes moves for as long as they merge subtours, and for about `nodes` beyond that. Returns
    /// the cycle, once there is only one.
    pub fn run(
        &mut self,
        edges: &Edges<'_>,
        nodes: u64,
        random: &mut Random,
        control: &Control,
    ) -> Result<Option<Vec<u32>>, Stop> {
        let (mut ticker, vertices) = (control.ticker(), self.residual.links.len());
        let round = moves_per_round(vertices);
        let patience = (nodes / NODES_PER_MOVE) as usize + IDLE_ROUNDS * round;
        let (mut fewest, mut idle) = (self.paths.subtours, 0);
        while self.paths.subtours > 1 {
            if idle > patience {
                return Ok(None);
            }
            self.find_borders(edges.circuit().first_hub, random);
            ticker.tick_by(vertices as u64)?;
            let mut moves = 0;
            while moves < round && !self.borders.is_empty() {
                moves += self.go_along_borders(random, &mut ticker)?;
            }
            idle = if self.paths.subtours < fewest {
                0
            } else {
                idle + round.max(moves)
            };
            fewest = fewest.min(self.paths.subtours);
        }
        let chosen = Draft::of(
            &self.factor,
            &self.residual.names,
            edges.circuit().links.len(),
        );
        let beside = |vertex| {
            let mut pair = chosen.beside(vertex);
            pair[edges.need(vertex) as usize..].copy_from_slice(edges.taken(vertex));
            pair
        };
        Ok(Some(cycle_through(0, beside).collect()))
    }

    /// Tries a move at or near each border. Returns how many it tried.
    fn go_along_borders(
        &mut self,
        random: &mut Random,
        ticker: &mut Ticker<'_>,
    ) -> Result<usize, Stop> {
        let mut kept = 0;
        for nth in 0..self.borders.len() {
            let [mut a, mut b] = self.borders[nth];
            ticker.tick()?;
            if self.paths.subtours == 1 || self.paths.are_together(a, b) {
                continue;
            }
            self.borders[kept] = [a, b];
            kept += 1;
            // The way to merge two subtours is often blocked by an edge a step or two away.
            for _ in 0..steps_from_border(random) {
                let onward = self.residual.links[b as usize].choose(random);
                (a, b) = (b, *onward.expect("a border's ends have edges"));
            }
            if !self.factor.has(a, b) {
                self.try_edge(a, b, random, ticker)?;
                // Where a move only shifts the border, the next try follows it.
                let mut dropped = self.factor.journal.iter().filter(|change| !change.2);
                if let Some(&(a, b, _)) = dropped.find(|&&(a, b, _)| !self.paths.are_together(a, b))
                {
                    self.borders[kept - 1] = [a, b];
                }
            }
        }
        self.borders.truncate(kept);
        Ok(kept)
    }

    /// Leaves the move in the journal, if it is kept.
    fn try_edge(
        &mut self,
        a: u32,
        b: u32,
        random: &mut Random,
        ticker: &mut Ticker<'_>,
    ) -> Result<(), Stop> {
        self.factor.journal.clear();
        let [gap, _] = [a, b].map(|end| {
            let nth = random.random_range(0..self.residual.need[end as usize]);
            let other = self.factor.chosen[end as usize][usize::from(nth)];
            self.factor.set(end, other, false);
            other
        });
        self.factor.set(a, b, true);
        let reach = Reach {
            links: &self.residual.links,
            avoided: &[a, b],
            most: mending_reach(random),
            turn: random.random(),
        };
        if self.factor.augment(gap, reach, ticker)? {
            ticker.tick_by(2 * self.factor.journal.len() as u64)?;
            let allowed = self.paths.subtours + usize::from(random.random_ratio(1, SETBACK_ODDS));
            self.follow_journal(true);
            if self.paths.subtours <= allowed {
                return Ok(());
            }
            self.follow_journal(false);
        }
        self.factor.revert();
        Ok(())
    }

    fn follow_journal(&mut self, forwards: bool) {
        let changes = |is_chosen| self.factor.journal.iter().filter(move |c| c.2 == is_chosen);
        changes(!forwards).for_each(|&(a, b, _)| self.paths.cut(a, b));
        changes(forwards).for_each(|&(a, b, _)| self.paths.join(a, b));
    }

    /// A vertex of the circuit on a subtour that has not been merged.
    pub fn stuck_at(&self, random: &mut Random) -> Option<u32> {
        let &[vertex, _] = self.borders.choose(random)?;
        Some(self.residual.names[vertex as usize])
    }
}
