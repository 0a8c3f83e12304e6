//! Counts solutions: component by component, and the largest on threads or in shards.
//!
//! Each part of the tree is searched by a fresh copy of one search, and the parts do not depend on
//! the threads. So neither does the work that a count takes.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::Job;
use super::compile::{Problem, Role};
use super::components::components;
use super::enumerate::{Tally, Winner, race, racers};
use super::search::Progress;
use super::search::depth_first::{DepthFirst, Node, Step};
use super::store::{Atom, Domains, Reason};
use super::tuning::{COPIES_PER_PART, MOST_PARTS};
use crate::backend::Findings;
use crate::backends::common::work_split::{self, Part, Tree};
use crate::control::Ticker;
use crate::error::{Error, Result, Stop};
use crate::model::{Count, Shard};

/// Names what the numbers of a part mean. It must change whenever that does.
const SPLITTING_RULE: &str = "propagate: atoms and factors, 1";

/// A number of solutions, most of which come one at a time.
#[derive(Clone, Default)]
struct Counter {
    ones: u64,
    rest: BigUint,
}

impl Counter {
    #[inline]
    fn add(&mut self, search: &DepthFirst<'_>) {
        match search.multiplicity() {
            Some(many) => self.rest += many,
            None => self.ones += 1,
        }
    }

    /// Adds all that is left of a search.
    fn exhaust(
        &mut self,
        search: &mut DepthFirst<'_>,
        ticker: &mut Ticker<'_>,
    ) -> Result<(), Stop> {
        while search.run(u64::MAX, ticker)? == Progress::Solution {
            self.add(search);
        }
        search.solver.report(ticker)
    }

    fn total(&self) -> BigUint {
        &self.rest + self.ones
    }
}

/// What each racer has counted. The learner is last.
struct Counters([Counter; 3]);

impl Tally for Counters {
    const SPLITS: bool = true;

    fn visited(&mut self, number: usize, search: &DepthFirst<'_>) -> Result<(), Stop> {
        self.0[number].add(search);
        Ok(())
    }

    fn learned(&mut self, _answer: Vec<u32>) -> Result<(), Stop> {
        self.0[2].ones += 1;
        Ok(())
    }
}

fn encode(path: &[Step]) -> Part {
    let words = |step: &Step| {
        step.atom
            .to_words()
            .into_iter()
            .chain([step.spare as u32, (step.spare >> 32) as u32])
    };
    path.iter().flat_map(words).collect()
}

fn decode(part: &[u32]) -> Vec<Step> {
    let step = |&[code, low, high, spare, more]: &[u32; 5]| Step {
        atom: Atom::from_words([code, low, high]),
        spare: u64::from(more) << 32 | u64::from(spare),
    };
    part.as_chunks().0.iter().map(step).collect()
}

struct Parts<'a, 'b> {
    search: DepthFirst<'a>,
    ticker: Ticker<'b>,
    /// Whether parts are as they will be counted.
    is_final: bool,
}

impl Tree for Parts<'_, '_> {
    fn children(&mut self, part: &[u32]) -> Result<Option<Vec<Part>>, Stop> {
        if self.is_final {
            return Ok(None);
        }
        let atoms = self.search.children(&decode(part), &mut self.ticker)?;
        let child = |atom| [part, &encode(&[Step { atom, spare: 0 }])].concat();
        Ok(atoms.map(|atoms| atoms.into_iter().map(child).collect()))
    }

    fn count(&mut self, part: &[u32], total: &mut Count) -> Result<(), Stop> {
        let (mut search, mut counter) = (self.search.clone(), Counter::default());
        search.solver.store.work += search.solver.size();
        search.start_at(&decode(part));
        let ending = counter.exhaust(&mut search, &mut self.ticker);
        *total += Count(counter.total());
        ending
    }
}

/// Cuts `nodes` into about `wanted` parts, the largest first, and counts them on all threads.
fn count_nodes(
    job: Job<'_>,
    search: DepthFirst<'_>,
    nodes: Vec<Node>,
    wanted: usize,
    total: &mut Count,
) -> Result<(), Stop> {
    let mut tree = Parts {
        search,
        ticker: job.control.ticker(),
        is_final: false,
    };
    let (mut open, mut whole, mut serial) = (BTreeMap::new(), Vec::new(), 0);
    let mut key = |share: f64| {
        serial += 1;
        (share.to_bits(), serial)
    };
    open.extend(
        nodes
            .iter()
            .map(|node| (key(node.share), encode(&node.path))),
    );
    for _ in 0..wanted {
        let is_enough = open.len() + whole.len() >= wanted;
        let Some(((share, _), part)) = (!is_enough).then(|| open.pop_last()).flatten() else {
            break;
        };
        match tree.children(&part)? {
            Some(children) => {
                let share = f64::from_bits(share) / children.len() as f64;
                open.extend(children.into_iter().map(|child| (key(share), child)));
            }
            None => whole.push(part),
        }
    }
    tree.search.restart();
    tree.search.solver.report(&mut tree.ticker)?;
    let search = tree.search;
    let new_tree = || {
        Ok(Parts {
            search: search.clone(),
            ticker: job.control.ticker(),
            is_final: true,
        })
    };
    work_split::count(
        new_tree,
        open.into_values().rev().chain(whole).collect(),
        job.control,
        total,
    )
}

/// Counts every component but the largest, and fixes it to one of its solutions. Returns the product.
fn count_lesser_components(
    problem: &mut Problem,
    ticker: &mut Ticker<'_>,
) -> Result<BigUint, Stop> {
    let (mut components, mut factors, mut solution) = (components(problem), Vec::new(), Vec::new());
    components.pop();
    if components.is_empty() {
        return Ok(1_u32.into());
    }
    let mut search = DepthFirst::new(problem, &[]).counting();
    for component in &components {
        search.confine(component.iter().copied(), &[Role::Original]);
        if search.run(u64::MAX, ticker)? != Progress::Solution {
            return Ok(BigUint::ZERO);
        }
        for x in component
            .iter()
            .map(|&number| problem.plan.variables[number as usize].int)
        {
            let value = search.solver.store.min(x);
            solution.extend([x.at_least(value), x.at_most(value)]);
        }
        let mut counter = Counter::default();
        counter.add(&search);
        counter.exhaust(&mut search, ticker)?;
        factors.push(counter.total());
    }
    let is_solution = solution
        .iter()
        .all(|&atom| problem.root.store.impose(atom, Reason::NONE).is_ok());
    // An optional propagator that wakes now may refute what is left.
    if !is_solution || !problem.root.propagate(ticker)? {
        return Ok(BigUint::ZERO);
    }
    // As a balanced tree, since one long product is quadratic.
    Ok(factors
        .into_iter()
        .tree_reduce(|a, b| a * b)
        .unwrap_or_default())
}

fn count_whole(job: Job<'_>, problem: &Problem, total: &mut Count) -> Result<()> {
    let (tuning, mut counters) = (job.tuning, Counters(Default::default()));
    let searches = racers(
        job,
        DepthFirst::new(problem, &[Role::Original]).counting(),
        problem,
    );
    let part_work =
        tuning.first_turn + COPIES_PER_PART * problem.root.size() * u64::from(tuning.is_thrifty);
    let winner = race(
        job,
        problem,
        searches,
        4 * part_work,
        &mut counters,
        &mut job.control.ticker(),
    );
    *total += Count(match &winner {
        Ok(Winner::Learner) => counters.0[2].total(),
        Ok(Winner::DepthFirst { number, .. }) => counters.0[*number].total(),
        Err(_) => counters
            .0
            .iter()
            .map(Counter::total)
            .max()
            .unwrap_or_default(),
    });
    let Winner::DepthFirst {
        search,
        is_finished: false,
        ..
    } = winner?
    else {
        return Ok(());
    };
    let wanted =
        (search.remaining() / part_work as f64).clamp(tuning.least_parts as f64, MOST_PARTS as f64);
    let nodes = search.open_nodes();
    Ok(count_nodes(job, *search, nodes, wanted as usize, total)?)
}

fn count_shard(
    job: Job<'_>,
    problem: &Problem,
    shard: Shard,
    findings: &mut Findings<'_>,
    total: &mut Count,
) -> Result<(), Stop> {
    let search = DepthFirst::new(problem, &[Role::Original]).counting();
    let mut tree = Parts {
        search,
        ticker: job.control.ticker(),
        is_final: false,
    };
    let own = work_split::of_shard(
        &mut tree,
        Vec::new(),
        (shard, SPLITTING_RULE),
        job.control,
        findings,
    )?;
    let nodes = own
        .iter()
        .map(|part| Node {
            path: decode(part),
            share: 1.0,
        })
        .collect();
    count_nodes(job, tree.search, nodes, 8 * job.tuning.least_parts, total)
}

pub fn count(job: Job<'_>, shard: Option<Shard>, findings: &mut Findings<'_>) -> Result<()> {
    let mut problem = job.prepare_for_solutions()?;
    let lesser = problem
        .as_mut()
        .map(|problem| count_lesser_components(problem, &mut job.control.ticker()));
    let factor = lesser.transpose()?.unwrap_or_default();
    let mut total = Count::default();
    let ending = match (problem.filter(|_| factor != BigUint::ZERO), shard) {
        (Some(problem), None) => count_whole(job, &problem, &mut total),
        (Some(problem), Some(shard)) => {
            count_shard(job, &problem, shard, findings, &mut total).map_err(Error::from)
        }
        (None, _) => {
            shard.inspect(|_| findings.name_split(SPLITTING_RULE, &[]));
            Ok(())
        }
    };
    findings.add(Count(total.0 * factor));
    ending
}
