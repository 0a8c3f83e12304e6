//! The propagators: each removes values that its constraint rules out, and can say why.
//!
//! One that is not optional must fail once its variables are fixed to values that break it. An
//! explanation need only be valid together with the model, so it may leave out what holds at the
//! root. All scratch space is kept between runs.
//!
//! The limits are checked between runs. So a run that can take more than linear time ends early once
//! [`Store::is_run_over`] says so.

pub mod all_different;
pub mod arithmetic;
pub mod circuit;
pub mod compact_table;
pub mod connected;
pub mod cumulative;
pub mod edge_finding;
pub mod element;
pub mod equal;
pub mod maximum;
pub mod parity;
pub mod radius;
pub mod region_sizes;
pub mod regular;
pub mod small_tables;
pub mod sum;
mod survivors;

use super::solver::listeners::Subscriptions;
use super::store::{Explanation, Outcome, Store};

/// Cheaper propagators run first.
#[derive(Clone, Copy, Debug)]
pub enum Priority {
    Fast,
    Linear,
    Slow,
    Slowest,
}

#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub priority: Priority,
    /// Whether its own changes never give it more to do.
    pub is_idempotent: bool,
    /// Whether the others enforce its constraint without it.
    pub is_optional: bool,
}

impl Priority {
    fn required(self) -> Traits {
        Traits {
            priority: self,
            is_idempotent: false,
            is_optional: false,
        }
    }

    fn optional(self) -> Traits {
        Traits {
            is_optional: true,
            ..self.required()
        }
    }
}

impl Traits {
    fn idempotent_if(self, is_idempotent: bool) -> Self {
        Traits {
            is_idempotent,
            ..self
        }
    }
}

/// Where a run over many members begins, so that runs which end early come round to them all.
#[derive(Clone, Copy, Default)]
struct Rotation {
    first: usize,
}

impl Rotation {
    fn over(self, count: usize) -> impl Iterator<Item = usize> {
        let first = self.first.min(count);
        (first..count).chain(0..first)
    }

    /// Whether the run should end now that `member` has had its turn.
    fn stops_after(&mut self, member: usize, store: &Store) -> bool {
        if store.is_run_over() {
            self.first = member + 1;
        }
        store.is_run_over()
    }
}

pub trait Propagate {
    fn traits(&self) -> Traits;

    /// Says what it waits for, and sets up its memos from the domains as they are.
    fn attach(&mut self, store: &mut Store, listen: &mut Subscriptions);

    /// Hears that a member which it [numbered](Subscriptions::members) has changed. The change may
    /// be undone before it runs.
    fn notice(&mut self, _member: u32) {}

    /// Whether it ended its last run early, and must run again even if nothing changes.
    fn is_unfinished(&self) -> bool {
        false
    }

    /// `id` is the source of its reasons.
    fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome;

    /// Explains a change whose reason had this hint.
    fn explain(&self, _hint: u32, _why: &mut Explanation<'_>) {
        unreachable!("it stores its explanations at once")
    }

    /// At a fixed point, whether all the values left are sure to satisfy it. It need not know.
    fn is_entailed(&self, _store: &Store) -> bool {
        false
    }
}

/// Declares the enum through which propagators are called, so that no call is virtual.
macro_rules! propagators {
    ($($name:ident($kind:ty),)*) => {
        #[derive(Clone)]
        pub enum Propagator {
            $($name($kind),)*
        }

        impl Propagate for Propagator {
            fn traits(&self) -> Traits {
                match self { $(Self::$name(one) => one.traits(),)* }
            }

            fn attach(&mut self, store: &mut Store, listen: &mut Subscriptions) {
                match self { $(Self::$name(one) => one.attach(store, listen),)* }
            }

            fn notice(&mut self, member: u32) {
                match self { $(Self::$name(one) => one.notice(member),)* }
            }

            fn is_unfinished(&self) -> bool {
                match self { $(Self::$name(one) => one.is_unfinished(),)* }
            }

            #[inline]
            fn propagate(&mut self, store: &mut Store, id: u32) -> Outcome {
                match self { $(Self::$name(one) => one.propagate(store, id),)* }
            }

            fn explain(&self, hint: u32, why: &mut Explanation<'_>) {
                match self { $(Self::$name(one) => one.explain(hint, why),)* }
            }

            fn is_entailed(&self, store: &Store) -> bool {
                match self { $(Self::$name(one) => one.is_entailed(store),)* }
            }
        }
    };
}

propagators! {
    Sum(sum::Sum),
    WideSum(sum::WideSum),
    Equal(equal::Equal),
    Parity(parity::Parity),
    Addition(small_tables::Addition),
    Pairs(small_tables::Pairs),
    Triples(small_tables::Triples),
    Table(Box<compact_table::CompactTable>),
    Regular(Box<regular::Regular>),
    Product(arithmetic::Product),
    Division(arithmetic::Division),
    Maximum(maximum::Maximum),
    Element(element::Element),
    Distinct(all_different::value::Distinct),
    HiddenSingles(all_different::value::HiddenSingles),
    Matching(Box<all_different::matching::Matching>),
    HallIntervals(Box<all_different::bounds::HallIntervals>),
    DistinctSum(all_different::distinct_sum::DistinctSum),
    Subtours(Box<circuit::Subtours>),
    Reachability(Box<circuit::Reachability>),
    TimeTable(Box<cumulative::TimeTable>),
    Energy(Box<cumulative::Energy>),
    EdgeFinding(Box<edge_finding::EdgeFinding>),
    Connected(Box<connected::Connected>),
        Radius(Box<radius::Radius>),
    RegionSizes(Box<region_sizes::RegionSizes>),
}
