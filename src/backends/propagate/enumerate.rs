//! Lists solutions, and starts a count: the searches race until one is clearly the one to finish.
//!
//! Depth-first search is far quicker for each solution. But where solutions are few and hard to find,
//! as when a puzzle is shown to have only one, learning with a nogood for each wins by more.

use rustc_hash::FxHashSet;

use super::Job;
use super::compile::{Problem, Role};
use super::guess::Guesser;
use super::search::Progress;
use super::search::depth_first::DepthFirst;
use super::session::Session;
use super::tuning::{REVIEWED_CONFLICTS, shares};
use crate::backend::{Findings, Reply};
use crate::backends::incremental::{Identity, next_solution};
use crate::control::Ticker;
use crate::error::{Result, Stop};
use crate::model::Constraints;

/// Takes the solutions of a race.
pub trait Tally {
    /// Whether a depth-first search goes faster once it has won, as it then has all the threads.
    const SPLITS: bool;

    /// A depth-first search, which has this `number` among the racers, has one in its store.
    fn visited(&mut self, number: usize, search: &DepthFirst<'_>) -> Result<(), Stop>;
    /// Gives so much work to a search that may find a solution sooner, but proves nothing.
    fn guess(&mut self, _work: u64) -> Result<()> {
        Ok(())
    }
    /// The search that learns has found this answer.
    fn learned(&mut self, answer: Vec<u32>) -> Result<(), Stop>;
}

/// Who won a race.
pub enum Winner<'a> {
    /// It has found all solutions.
    Learner,
    /// With its number. It has found them all if `is_finished`, and else is paused.
    DepthFirst {
        number: usize,
        search: Box<DepthFirst<'a>>,
        is_finished: bool,
    },
}

/// Races `searches` with each other and with a learner, for at least `least_work`.
pub fn race<'a, T: Tally>(
    job: Job<'_>,
    problem: &Problem,
    mut searches: Vec<DepthFirst<'a>>,
    least_work: u64,
    tally: &mut T,
    ticker: &mut Ticker<'_>,
) -> Result<Winner<'a>> {
    let (tuning, mut learner) = (job.tuning, None);
    let mut turn = tuning.first_stretch(problem.plan.effort);
    let (mut spent, mut visited, mut learned) = (0, vec![0_u64; searches.len()], 0_u64);
    loop {
        for (number, search) in searches
            .iter_mut()
            .enumerate()
            .filter(|_| tuning.backtracks)
        {
            let until = search.solver.store.work
                + if spent == 0 {
                    turn
                } else {
                    // One that keeps finding solutions is likely to win, whatever its estimate.
                    shares(search.outlook(), turn)[0].max(if visited[number] > 1 {
                        turn / 2
                    } else {
                        0
                    })
                };
            loop {
                match search.run(until, ticker)? {
                    Progress::Solution => tally.visited(number, search)?,
                    Progress::Paused => break,
                    Progress::Exhausted => {
                        let search = Box::new(searches.swap_remove(number));
                        return Ok(Winner::DepthFirst {
                            number,
                            search,
                            is_finished: true,
                        });
                    }
                }
                visited[number] += 1;
            }
        }
        spent += turn;
        tally.guess(4 * turn)?;
        let number = (0..searches.len())
            .min_by(|&a, &b| searches[a].remaining().total_cmp(&searches[b].remaining()))
            .unwrap_or(0);
        let remaining = searches[number].outlook();
        let is_learner_out = !tuning.learns
            || visited[number] > tuning.few_solutions.max(learned)
            || learned > tuning.few_solutions.pow(2);
        if tuning.backtracks
            && spent >= least_work
            && (is_learner_out || T::SPLITS && tuning.is_near(remaining, spent))
        {
            let search = Box::new(searches.swap_remove(number));
            return Ok(Winner::DepthFirst {
                number,
                search,
                is_finished: false,
            });
        }
        if !is_learner_out || !tuning.backtracks {
            let session = learner.get_or_insert_with(|| Session::new(job, problem, None));
            let (until, identity) = (
                session.work() + shares(remaining, turn)[1],
                Identity::of_first(job.model.originals()),
            );
            while session.work() < until {
                match next_solution(session, identity, &[], &mut { REVIEWED_CONFLICTS })? {
                    Reply::Solved(values) => tally.learned(Constraints::answer(values))?,
                    Reply::Paused => continue,
                    Reply::Refuted(_) => return Ok(Winner::Learner),
                }
                learned += 1;
            }
        }
        turn += turn.div_ceil(2);
    }
}

/// The depth-first searches that race: with the author's advice, if there is any, and without.
pub fn racers<'a>(job: Job<'_>, plain: DepthFirst<'a>, problem: &Problem) -> Vec<DepthFirst<'a>> {
    let has_advice = !problem.plan.advice.is_empty();
    let advised = has_advice.then(|| plain.clone().advised(job.control.random()));
    advised.into_iter().chain([plain]).collect()
}

/// Reports each solution once, whichever search comes to it first.
struct Listing<'a, 'b> {
    guesser: Guesser<'a, 'a>,
    problem: &'a Problem,
    findings: &'a mut Findings<'b>,
    /// The original variables' part of the answers that were reported during the race.
    reported: FxHashSet<Box<[u32]>>,
    shown: usize,
    is_racing: bool,
}

impl Tally for Listing<'_, '_> {
    const SPLITS: bool = false;

    fn visited(&mut self, _number: usize, search: &DepthFirst<'_>) -> Result<(), Stop> {
        self.learned(self.problem.plan.answer(&search.solver.store))
    }

    fn guess(&mut self, work: u64) -> Result<()> {
        Ok(self
            .guesser
            .run(work)?
            .map_or(Ok(()), |answer| self.learned(answer))?)
    }

    fn learned(&mut self, answer: Vec<u32>) -> Result<(), Stop> {
        if self.reported.contains(&answer[..self.shown]) {
            return Ok(());
        }
        self.reported
            .extend(self.is_racing.then(|| answer[..self.shown].into()));
        self.findings.solution(&answer)
    }
}

pub fn list(job: Job<'_>, findings: &mut Findings<'_>) -> Result<()> {
    let Some(problem) = &job.prepare_for_solutions()? else {
        return Ok(());
    };
    let shown = 2 * job.model.originals();
    let mut listing = Listing {
        guesser: Guesser::new(job, problem),
        problem,
        findings,
        reported: FxHashSet::default(),
        shown,
        is_racing: true,
    };
    let (searches, ticker) = (
        racers(job, DepthFirst::new(problem, &[Role::Original]), problem),
        &mut job.control.ticker(),
    );
    if let Winner::DepthFirst {
        number,
        mut search,
        is_finished: false,
    } = race(job, problem, searches, 0, &mut listing, ticker)?
    {
        listing.is_racing = false;
        while search.run(u64::MAX, ticker)? == Progress::Solution {
            listing.visited(number, &search)?;
        }
    }
    Ok(())
}
