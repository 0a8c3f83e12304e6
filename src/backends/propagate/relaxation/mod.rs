//! The LP bound, for branch and bound.
//!
//! The [`simplex`] method solves the [`program`], and takes in a row only when that is broken. Its
//! multipliers are then rounded to integers, and the rows are added up under them exactly. Any
//! multipliers give a true bound, so an error of floating point can only make it weaker. The same
//! sum fixes the columns whose reduced cost is more than the gap (*reduced-cost fixing*).

mod cuts;
mod factors;
mod implications;
mod program;
mod provenance;
mod pseudo_costs;
mod rounding;
mod simplex;
mod subtours;
#[cfg(test)]
mod tests;

use super::compile::{Objective, Problem};
use super::propagators::arithmetic::ceil_div;
use super::record::Recorder;
use super::store::{Atom, Domains, Outcome, Reason, Store};
use super::tuning::lp::*;
use super::tuning::work;
use crate::model::Constraints;
use program::{Column, Program, Row};
use pseudo_costs::{Branch, PseudoCosts};
use simplex::{Simplex, Step};

/// What the relaxation has made of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Refuted,
    /// It has narrowed the domains, or has more work to do.
    Again,
    Settled,
}

#[derive(Clone)]
pub struct Relaxation {
    program: Program,
    objective: Option<Objective>,
    simplex: Simplex,
    /// What the simplex method's costs are multiplied by to give the true ones.
    cost_scale: f64,
    /// The rows of the simplex method, each as one of the program's and what that is divided by.
    active: Vec<(usize, f64)>,
    is_active: Vec<bool>,
    /// With this many rows, the loose ones are dropped.
    crowd: usize,
    /// The steps taken at this node.
    steps: usize,
    /// How often in a row it has narrowed the bounds.
    narrowings: u32,
    /// Those of the columns, at this node and at the root.
    bounds: Vec<(i64, i64)>,
    root_bounds: Vec<(i64, i64)>,
    reduced_costs: Vec<i128>,
    /// The weights of the cost and of some rows, in the last sum that was made exactly.
    multipliers: (i128, Vec<(usize, i128)>),
    pseudo_costs: PseudoCosts,
    implications: implications::Implications,
    rounds: cuts::Rounds,
}

fn largest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, |most, own| most.max(own.abs()))
}

impl Relaxation {
    /// `None` if the model has no rows that suit. The work of trying is added to `work`. Unless it
    /// `has_logic`, clauses and conditional sums get no rows, and are left to [cuts](Self::cut).
    pub fn new(
        model: &Constraints,
        problem: &Problem,
        has_logic: bool,
        work: &mut u64,
    ) -> Option<Self> {
        let objective = problem.plan.objective.filter(Objective::is_exact);
        let (program, entries) = Program::new(model, problem, has_logic)?;
        let root_bounds = Vec::from_iter(
            program
                .columns
                .iter()
                .map(|own| own.bounds(&problem.root.store)),
        );
        *work += work::LP_BUILT_ENTRY * entries as u64;
        let cost_scale = largest(program.cost.terms.iter().map(|term| term.0 as f64)).max(1.0);
        let unit = program
            .cost
            .terms
            .iter()
            .map(|term| term.0.abs())
            .min()
            .unwrap_or(1) as f64
            / cost_scale;
        // Unlike specks of cost keep the method from stalling among ties.
        let speck = |(number, column): (usize, &Column)| {
            let (low, high) = column.bounds(&problem.root.store);
            let spread = 1.0 + (number as f64 * std::f64::consts::SQRT_2).fract();
            PERTURBATION * unit * spread / (high - low).max(1) as f64
        };
        let mut costs = Vec::from_iter(program.columns.iter().enumerate().map(speck));
        for &(weight, column) in &program.cost.terms {
            costs[column as usize] += weight as f64 / cost_scale;
        }

        (!program.rows.is_empty()).then(|| Relaxation {
            objective,
            cost_scale,
            active: Vec::new(),
            is_active: vec![false; program.rows.len()],
            crowd: FIRST_CROWD,
            steps: 0,
            narrowings: 0,
            bounds: root_bounds.clone(),
            root_bounds,
            reduced_costs: vec![0; costs.len()],
            multipliers: Default::default(),
            implications: Default::default(),
            rounds: Default::default(),
            pseudo_costs: PseudoCosts::new(costs.len()),
            simplex: Simplex::new(costs),
            program,
        })
    }

    /// Works for a while on a node, at a fixed point. `arrival` is the length of the path to it and
    /// its last step, until the first time that it is not [`Verdict::Again`] for want of time.
    pub fn tighten(&mut self, store: &mut Store, arrival: &mut Option<(usize, Atom)>) -> Verdict {
        for (number, column) in self.program.columns.iter().enumerate() {
            let (low, high) = column.bounds(store);
            self.bounds[number] = (low, high);
            self.simplex.set_bounds(number, low as f64, high as f64);
        }
        self.simplex.work += work::LP_VARIABLE * self.bounds.len() as u64;
        if store.level() == 0 {
            self.root_bounds.clone_from(&self.bounds);
        }
        let most = self
            .objective
            .map_or(0, |own| own.cost_from(store.max(own.level)));
        let cutoff = self.objective.map_or(f64::INFINITY, |_| {
            (most - self.program.cost.constant) as f64 / self.cost_scale
        });
        let verdict = self.solve(cutoff, most, store);
        store.work += std::mem::take(&mut self.simplex.work);
        let Some(verdict) = verdict else {
            return Verdict::Again;
        };
        self.steps = 0;
        self.narrowings = if verdict == Verdict::Again {
            self.narrowings + 1
        } else {
            0
        };
        if let Some((depth, step)) = arrival.take() {
            let reached = if verdict == Verdict::Refuted && cutoff.is_finite() {
                cutoff
            } else {
                self.simplex.objective
            };
            self.pseudo_costs.observe(depth, step, reached);
        }
        verdict
    }

    /// `None` if it needs more time. No cost above `most` is wanted, which is `cutoff` in the
    /// simplex method's terms.
    fn solve(&mut self, mut cutoff: f64, most: i128, store: &mut Store) -> Option<Verdict> {
        let before = self.steps;
        while self.simplex.work < SLICE_WORK || self.steps == before {
            self.steps += 1;
            let is_stalled = self.steps > STEPS_PER_ROW * (self.active.len() + FIRST_CROWD);
            match self.simplex.step() {
                Step::Infeasible if let excess @ 1.. = self.add_up(true).0 => {
                    return Some(self.refute(excess, false, store));
                }
                Step::Infeasible => return Some(self.start_afresh()),
                _ if self.simplex.objective > cutoff + FEASIBILITY && !is_stalled => {
                    let (least, scale) = self.add_up(false);
                    if least > most * scale {
                        return Some(self.refute(least - most * scale, true, store));
                    }
                    cutoff = self.simplex.objective + 0.1 / self.cost_scale;
                }
                Step::Pivoted if !is_stalled => {}
                Step::Optimal if !is_stalled && self.add_broken_rows() => {}
                // Wide bounds may creep for ever.
                _ if self.narrowings == MOST_NARROWINGS => return Some(Verdict::Settled),
                _ => {
                    let before = store.trail().len();
                    return Some(match self.narrow(most, store) {
                        Err(_) => Verdict::Refuted,
                        Ok(()) if store.trail().len() > before => Verdict::Again,
                        Ok(()) => Verdict::Settled,
                    });
                }
            }
        }
        None
    }

    /// The last exact sum rests on the bounds that it has taken, and perhaps on that of the cost. It
    /// would do if it were lower by `slack`, which is spent on dropping and weakening bounds.
    fn reason(&self, mut slack: i128, is_cut: bool, store: &mut Store) -> Reason {
        store.start_run(Reason::RELAXATION);
        store.because(|why| {
            if let Some(Objective { level, .. }) = self.objective.filter(|_| is_cut) {
                why.at_most(level, why.max(level));
            }
            let mut moved = Vec::new();
            for (number, &cost) in self.reduced_costs.iter().enumerate() {
                let (now, first) = (self.bounds[number], self.root_bounds[number]);
                let distance = if cost > 0 {
                    now.0 - first.0
                } else {
                    first.1 - now.1
                };
                moved.extend(
                    (cost != 0 && distance > 0)
                        .then(|| (cost.abs() * i128::from(distance), number)),
                );
            }
            why.spend(work::sorting(moved.len()));
            moved.sort_unstable();
            for (gain, number) in moved {
                let (cost, (low, high)) = (self.reduced_costs[number], self.bounds[number]);
                let eased = slack.min(gain) / cost.abs();
                slack -= eased * cost.abs();
                let column = self.program.columns[number];
                match cost > 0 {
                    _ if eased * cost.abs() == gain => {}
                    true => why.add(column.at_least(low - eased as i64)),
                    false => why.add(!column.at_least(high + eased as i64 + 1)),
                }
            }
        })
    }

    fn refute(&self, excess: i128, is_cut: bool, store: &mut Store) -> Verdict {
        store.failure = (Atom::FALSE, self.reason(excess - 1, is_cut, store));
        Verdict::Refuted
    }

    /// The last exact sum as a certificate has it: the number of each constraint, and its weight.
    pub fn combination(&mut self, recorder: &mut Recorder) -> Vec<i128> {
        let (program, (scale, rows)) = (&mut self.program, &self.multipliers);
        let cost = program
            .provenance
            .number(&mut program.cost_origin, recorder);
        let mut weighted = vec![
            (cost, *scale),
            (self.objective.and_then(|own| own.equation), *scale),
        ];
        for &(row, y) in rows {
            let row = &mut program.rows[row];
            if y < 0 || row.is_equation {
                weighted.push((program.provenance.number(&mut row.origin, recorder), -y));
            }
        }
        let pair = |(number, weight): (Option<u32>, i128)| Some([number?.into(), weight]);
        weighted.into_iter().filter_map(pair).flatten().collect()
    }

    /// Leaves this node to the search, after the arithmetic has gone astray.
    fn start_afresh(&mut self) -> Verdict {
        self.simplex.clear();
        self.active.clear();
        self.is_active.fill(false);
        Verdict::Settled
    }

    /// Adds up the rows exactly, under the ray if `is_ray` and else under the duals and with the
    /// cost. Sets the reduced costs, and returns a lower bound with what both are multiplied by.
    fn add_up(&mut self, is_ray: bool) -> (i128, i128) {
        let multipliers = match is_ray {
            true => itertools::Either::Left(self.simplex.multipliers.iter().copied()),
            false => itertools::Either::Right(self.simplex.duals().map(|y| y * self.cost_scale)),
        };
        let multipliers = multipliers.zip(&self.active).map(|(y, own)| y / own.1);
        let room = LARGEST_MULTIPLIER / largest(multipliers.clone());
        let scale = if is_ray {
            room
        } else {
            room.clamp(1.0, LARGEST_NUMBER as f64).floor()
        };
        self.reduced_costs.fill(0);
        self.multipliers.0 = if is_ray { 0 } else { (scale as i64).into() };
        self.multipliers.1.clear();
        let (mut least, mut entries) = (0, self.bounds.len());
        if !is_ray {
            let cost = &self.program.cost;
            least = cost.constant * i128::from(scale as i64);
            for &(weight, column) in &cost.terms {
                self.reduced_costs[column as usize] = weight * i128::from(scale as i64);
            }
        }
        for (y, &(row, _)) in multipliers.zip(&self.active) {
            let y = (y * scale).clamp(-LARGEST_MULTIPLIER, LARGEST_MULTIPLIER) as i64;
            let (
                Row {
                    terms, low, high, ..
                },
                y,
            ) = (&self.program.rows[row], i128::from(y));
            if y != 0 {
                self.multipliers.1.push((row, y));
                least += y * if y > 0 { low } else { high };
                for &(column, entry) in terms {
                    self.reduced_costs[column as usize] -= y * i128::from(entry);
                }
                entries += terms.len();
            }
        }
        for (&cost, &(low, high)) in self.reduced_costs.iter().zip(&self.bounds) {
            least += cost * i128::from(if cost > 0 { low } else { high });
        }
        self.simplex.work += work::LP_EXACT_ENTRY * entries as u64;
        (least, (scale as i64).into())
    }

    fn narrow(&mut self, most: i128, store: &mut Store) -> Outcome {
        let Some(objective) = self.objective else {
            return Ok(());
        };
        let (least, scale) = self.add_up(false);
        let gap = most * scale - least;
        if gap < 0 {
            let reason = self.reason(-gap - 1, true, store);
            return store.fail(reason);
        }
        if store.level() <= u32::from(!store.is_learning) {
            let reason = self.reason(0, false, store);
            store.set_min(
                objective.level,
                objective.level_below(ceil_div(least, scale)) + 1,
                reason,
            )?;
        }
        let (columns, mut reason) = (self.program.columns.iter().zip(&self.bounds), None);
        for ((column, &(low, high)), &cost) in columns.zip(&self.reduced_costs) {
            if low < high && cost.abs() * i128::from(high - low) > gap {
                let room = (gap / cost.abs()) as i64;
                let atom = match cost > 0 {
                    true => !column.at_least(low + room + 1),
                    false => column.at_least(high - room),
                };
                let reason = *reason.get_or_insert_with(|| self.reason(0, true, store));
                store.impose(atom, reason)?;
            }
        }

        let exact =
            (least as f64 / scale as f64 - self.program.cost.constant as f64) / self.cost_scale;
        if (exact - self.simplex.objective).abs() > MOST_DRIFT * (1.0 + exact.abs()) {
            self.start_afresh();
        }
        Ok(())
    }

    /// Gives the simplex method the rows that its solution breaks most. Returns whether it got any.
    fn add_broken_rows(&mut self) -> bool {
        let (simplex, mut work) = (&self.simplex, 0);
        let value = |column: u32| simplex.value(column as usize);
        let mut violation = |row: &Row| {
            work += work::LP_ENTRY * (2 + row.terms.len() as u64);
            let sum: f64 = row.terms.iter().map(|&(at, k)| k as f64 * value(at)).sum();
            let excess = (sum - row.high as f64).max(row.low as f64 - sum);
            (excess > LEAST_VIOLATION).then(|| excess / scale_of(row))
        };
        let rows = self.program.rows.iter().enumerate();
        let rows = rows.filter(|&(number, _)| !self.is_active[number]);
        let mut broken = Vec::from_iter(rows.filter_map(|(at, row)| Some((violation(row)?, at))));
        if broken.is_empty() && self.program.rows.len() < MOST_POOLED {
            for circuit in &self.program.circuits {
                for cut in
                    subtours::broken_cuts(circuit, value, &mut self.program.provenance, &mut work)
                {
                    broken.push((1.0, self.program.rows.len()));
                    self.program.rows.push(cut);
                    self.is_active.push(false);
                }
            }
        }
        self.simplex.work += work;
        if !broken.is_empty() && self.active.len() >= self.crowd {
            let kept = self.simplex.drop_loose_rows();
            (self.active.iter().zip(&kept)).for_each(|(own, &stays)| self.is_active[own.0] = stays);
            simplex::retain(&mut self.active, &kept);
            self.crowd = MOST_ROWS
                .min((self.active.len() * 3 / 2).max(self.crowd + self.crowd / 16) + FIRST_CROWD);
        }
        broken.sort_by(|a, b| b.0.total_cmp(&a.0));
        broken.truncate((self.active.len() / 2 + FIRST_CROWD).min(MOST_ROWS - self.active.len()));
        for &(_, number) in &broken {
            let (row, scale) = (
                &self.program.rows[number],
                scale_of(&self.program.rows[number]),
            );
            let terms = row.terms.iter().map(|&(at, k)| (at, k as f64 / scale));
            let [low, high] = [row.low.min(row.high), row.high].map(|end| end as f64 / scale);
            self.simplex.add_row(terms.collect(), low, high);
            self.active.push((number, scale));
            self.is_active[number] = true;
        }
        !broken.is_empty()
    }

    /// A decision at a [settled](Verdict::Settled) node of this `depth`, unless every column is
    /// fixed.
    pub fn branch(&mut self, depth: usize, store: &mut Store) -> Option<Atom> {
        store.work += work::LP_VARIABLE * self.bounds.len() as u64;
        let (mut chosen, mut best) = (None, (0, 0.0));
        for (column, &(low, high)) in self
            .bounds
            .iter()
            .enumerate()
            .filter(|(_, own)| own.0 < own.1)
        {
            let above = (self.simplex.value(column) - low as f64).clamp(0.0, (high - low) as f64);
            let fraction = above - above as i64 as f64;
            let score = match (INTEGRALITY..1.0 - INTEGRALITY).contains(&fraction) {
                true => {
                    let [down, up] = self.pseudo_costs.estimates(column, fraction);
                    (
                        if high - low == 1 { 3 } else { 2 },
                        down.max(TIE) * up.max(TIE),
                    )
                }
                // Of a whole solution, the columns that are at their highest decide the most.
                false => (1, above / (high - low) as f64),
            };
            if score > best {
                (chosen, best) = (Some((column, above)), score);
            }
        }
        let (column, above) = chosen?;
        let (low, high) = self.bounds[column];
        let below = (low + (above + INTEGRALITY) as i64).min(high - 1);
        let (upwards, fraction) = (
            self.program.columns[column].at_least(below + 1),
            above - (below - low) as f64,
        );
        if best.0 > 1 {
            let objective = self.simplex.objective;
            self.pseudo_costs.note(Branch {
                depth,
                column,
                upwards,
                fraction,
                objective,
            });
        }
        Some(if fraction > ROUNDING {
            upwards
        } else {
            !upwards
        })
    }
}

fn scale_of(row: &Row) -> f64 {
    largest(row.terms.iter().map(|term| term.1 as f64)).max(1.0)
}
