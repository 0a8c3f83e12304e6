//! Warnsdorff's rule, with Pósa's rotations. It finds most tours at once, and proves nothing.
//!
//! The path steps to the neighbour with the fewest ways on, and among those to the one farthest
//! from the middle, so that what is left stays in one piece. Source: JGraphT's
//! `WarnsdorffRuleKnightTourHeuristic`, which measures that on a board. We have only a graph, so we
//! count edges.
//!
//! The rule alone fails at a dead end. We rotate there: where the tip `t` of `s .. u v .. t` has an
//! edge to `u`, the path `s .. u t .. v` has another tip. Rotations also steer the tip to the end
//! asked for.

use std::cmp::Reverse;

use rand::RngExt;

use super::NONE;
use super::prechecks::{Prechecks, distances};
use super::tuning::{
    RANDOM_ROTATION_ODDS, ROTATION_OVERHEAD, UNGUIDED_ROTATIONS, VERTICES_PER_PIECE,
    WORK_PER_VERTEX,
};
use crate::control::{Control, Random, Ticker};
use crate::error::Stop;
use crate::model::Graph;

/// The place of the last vertex, which is kept out of the path until the end.
const HELD_BACK: u32 = NONE - 1;

#[derive(Clone, Copy)]
struct Visit {
    /// The index in the path, or [`NONE`] for a vertex that is free.
    place: u32,
    free_neighbours: u32,
}

struct Walk<'a> {
    graph: &'a Graph,
    prechecks: &'a Prechecks,
    control: &'a Control,
    ticker: Ticker<'a>,
    random: Random,
    path: Vec<u32>,
    visits: Vec<Visit>,
    work_left: usize,
}

/// How far an attempt got.
pub(super) enum Attempt {
    Tour(Vec<u32>),
    /// A few paths, end to end, that cover nearly all the vertices.
    Pieces(Vec<u32>),
    Nowhere,
}

/// One try at a tour of an undirected graph.
pub(super) fn tour(
    graph: &Graph,
    prechecks: &Prechecks,
    control: &Control,
) -> Result<Attempt, Stop> {
    let (start, finish) = ends(graph, prechecks);
    let free = |neighbours: &[u32]| Visit {
        place: NONE,
        free_neighbours: neighbours.len() as u32,
    };
    control.reserve(12 * graph.vertices())?;
    let mut walk = Walk {
        graph,
        prechecks,
        control,
        ticker: control.ticker(),
        random: control.random(),
        path: Vec::with_capacity(graph.vertices()),
        visits: graph.neighbours.iter().map(free).collect(),
        work_left: WORK_PER_VERTEX * graph.vertices(),
    };
    let ending = walk.run(start, finish);
    control.add_to_counter("steps", walk.path.len() as u64);
    match ending {
        Err(Stop::GaveUp) => return walk.into_pieces(),
        ending => ending?,
    }
    let mut path = walk.path;
    path.extend(finish);
    let place = |vertex: u32| walk.visits[vertex as usize].place as usize;
    match (graph.is_closed(), graph.first(), graph.last()) {
        (true, Some(first), None) => path.rotate_left(place(first)),
        (true, None, Some(last)) => path.rotate_left(place(last) + 1),
        (false, None, Some(_)) => path.reverse(),
        _ => {}
    }
    // With both its ends given, a closed tour is walked like an open one.
    let closes = graph.neighbours(path[0]).contains(&path[path.len() - 1]);
    Ok(match closes || !graph.is_closed() {
        true => Attempt::Tour(path),
        false => Attempt::Nowhere,
    })
}

/// Where the walk starts, and the vertex that it must finish on.
fn ends(graph: &Graph, prechecks: &Prechecks) -> (u32, Option<u32>) {
    let degree = |&vertex: &u32| graph.neighbours(vertex).len();
    let corner = |other: Option<u32>| {
        let vertices = (0..graph.vertices() as u32).filter(|&vertex| Some(vertex) != other);
        let ends = vertices.filter(|&vertex| prechecks.can_end(vertex, other));
        ends.min_by_key(degree)
    };
    match (graph.first(), graph.last()) {
        (Some(first), Some(last)) => (first, Some(last)),
        // The walk spirals inwards, so from the middle it comes back to near its start.
        _ if graph.is_closed() => (prechecks.middle, None),
        (first, last) => {
            let start = first.or(last).or_else(|| corner(None)).unwrap_or(0);
            (start, corner(Some(start)).filter(|end| degree(end) == 1))
        }
    }
}

impl Walk<'_> {
    fn run(&mut self, start: u32, finish: Option<u32>) -> Result<(), Stop> {
        finish.inspect(|&finish| self.occupy(finish, HELD_BACK));
        self.extend(start);
        while self.path.len() + usize::from(finish.is_some()) < self.graph.vertices() {
            self.ticker.tick()?;
            match self.step_from(self.tip()) {
                Some(next) => self.extend(next),
                None => self.leave_dead_end()?,
            }
        }
        self.work_left += WORK_PER_VERTEX * self.graph.vertices();
        match finish {
            Some(finish) => self.approach(vec![finish]),
            None if self.graph.is_closed() => self.come_beside(&self.prechecks.depth),
            None => Ok(()),
        }
    }

    /// Covers the rest without rotations, by starting afresh near each dead end.
    fn into_pieces(mut self) -> Result<Attempt, Stop> {
        let mut trail = self.path.clone();
        let mut starts_left = self.graph.vertices() / VERTICES_PER_PIECE;
        while let Some(&vertex) = trail.last() {
            self.ticker.tick()?;
            let next = (self.ways_on(vertex) > 0).then(|| self.step_from(vertex));
            let Some(next) = next.flatten() else {
                trail.pop();
                continue;
            };
            match starts_left.checked_sub(usize::from(vertex != self.tip())) {
                Some(left) => starts_left = left,
                None => return Ok(Attempt::Nowhere),
            }
            self.extend(next);
            trail.push(next);
        }
        Ok(Attempt::Pieces(self.path))
    }

    fn tip(&self) -> u32 {
        self.path[self.path.len() - 1]
    }

    fn is_free(&self, vertex: u32) -> bool {
        self.visits[vertex as usize].place == NONE
    }

    fn ways_on(&self, vertex: u32) -> u32 {
        self.visits[vertex as usize].free_neighbours
    }

    #[inline]
    fn occupy(&mut self, vertex: u32, place: u32) {
        self.visits[vertex as usize].place = place;
        for &neighbour in self.graph.neighbours(vertex) {
            self.visits[neighbour as usize].free_neighbours -= 1;
        }
    }

    #[inline]
    fn extend(&mut self, vertex: u32) {
        self.occupy(vertex, self.path.len() as u32);
        self.path.push(vertex);
    }

    #[inline]
    fn step_from(&self, vertex: u32) -> Option<u32> {
        let free_around = |vertex| {
            let neighbours = self.graph.neighbours(vertex).iter().copied();
            neighbours.filter(|&next| self.is_free(next))
        };
        free_around(vertex).min_by_key(|&next| {
            let mut ways = self.ways_on(next);
            // Two vertices that only have each other are as urgent as one that has nothing.
            if ways == 1 && free_around(next).all(|after| self.ways_on(after) == 1) {
                ways = 0;
            }
            u64::from(ways) << 32 | u64::from(!self.prechecks.depth[next as usize])
        })
    }

    fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work_left = self.work_left.checked_sub(work).ok_or(Stop::GaveUp)?;
        self.ticker.tick_by((work / ROTATION_OVERHEAD) as u64)
    }

    fn leave_dead_end(&mut self) -> Result<(), Stop> {
        let is_dead = |walk: &Self, tip| u32::from(walk.ways_on(tip) == 0);
        if self.rotate(UNGUIDED_ROTATIONS, is_dead)? {
            return Ok(());
        }
        // A rotation keeps the tip's side, so only the other side can be stepped to.
        let side = self.prechecks.side(self.tip());
        let free = (0..self.graph.vertices() as u32).filter(|&vertex| self.is_free(vertex));
        let (own, other): (Vec<_>, _) = free.partition(|&at| self.prechecks.side(at) == side);
        self.approach(if other.is_empty() { own } else { other })
    }

    /// Brings the tip beside one of `targets`.
    fn approach(&mut self, targets: Vec<u32>) -> Result<(), Stop> {
        self.spend(ROTATION_OVERHEAD * self.graph.vertices())?;
        self.come_beside(&distances(self.graph, targets, self.control)?.of)
    }

    fn come_beside(&mut self, distance: &[u32]) -> Result<(), Stop> {
        let arrived = self.rotate(usize::MAX, |_, tip| distance[tip as usize].abs_diff(1))?;
        arrived.then_some(()).ok_or(Stop::GaveUp)
    }

    /// Rotates up to `most` times, towards a tip with nothing `to_go`. Returns whether it arrived.
    fn rotate(&mut self, most: usize, to_go: impl Fn(&Self, u32) -> u32) -> Result<bool, Stop> {
        // The places whose vertex can become the tip, and that which would undo the last rotation.
        let (mut places, mut back) = (Vec::new(), None);
        for _ in 0..most {
            if to_go(self, self.tip()) == 0 {
                return Ok(true);
            }
            let pivots = self.graph.neighbours(self.tip());
            let after = |&pivot: &u32| (self.visits[pivot as usize].place as usize).checked_add(1);
            let is_new = |&place: &usize| place < self.path.len() - 1 && Some(place) != back;
            places.clear();
            places.extend(pivots.iter().filter_map(after).filter(is_new));
            let rank = |&place: &usize| (to_go(self, self.path[place]), Reverse(place));
            let Some(mut place) = places.iter().copied().min_by_key(rank).or(back) else {
                break;
            };
            // Always taking the best goes round in circles.
            if places.len() > 1
                && rank(&place).0 > 0
                && self.random.random_ratio(1, RANDOM_ROTATION_ODDS)
            {
                place = places[self.random.random_range(0..places.len() as u32) as usize];
            }
            self.spend(ROTATION_OVERHEAD + pivots.len() + self.path.len() - place)?;
            self.path[place..].reverse();
            for (index, &vertex) in (place as u32..).zip(&self.path[place..]) {
                self.visits[vertex as usize].place = index;
            }
            back = Some(place);
        }
        Ok(false)
    }
}
