//! Finds a way from a model to a backend, through reductions where needed.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, Weak};

use itertools::Itertools;

use super::Engine;
use crate::backend::Backend;
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::model::{Feature, Kind, Model, Query};
use crate::platform::threads::locked;
use crate::reduce::{Purpose, Reduced, Reduction};

/// What the default is called where a backend can be named.
pub(crate) const AUTO: &str = "auto";

/// Reductions, each of which takes what the one before it makes.
pub(super) type Chain = Arc<[Reduction]>;

/// A backend, and the reductions that would lead to a model that it takes.
pub(super) struct Plan {
    pub backend: Arc<dyn Backend>,
    pub is_preferred: bool,
    chain: Chain,
}

/// A plan whose reductions have been made.
pub(super) struct Route {
    pub backend: Arc<dyn Backend>,
    steps: Vec<Arc<Reduced>>,
}

/// The reductions of one model that some route is using, by kind, each with the ticks that it took.
#[derive(Default)]
pub(super) struct Reductions(Mutex<Vec<(Kind, Weak<Reduced>, u64)>>);

impl Reductions {
    /// Whoever finds a reduction made is charged for it all the same, so that it makes no
    /// difference to the turns who came first.
    fn apply(&self, step: &Reduction, model: &Model, control: &Control) -> Result<Arc<Reduced>> {
        let find = || {
            let made = locked(&self.0);
            let mut alike = made.iter().filter(|(kind, ..)| *kind == step.to);
            alike.find_map(|(_, reduced, ticks)| Some((reduced.upgrade()?, *ticks)))
        };
        if let Some((reduced, ticks)) = find() {
            control.progress().add_ticks(ticks);
            return Ok(reduced);
        }
        let before = control.progress().ticks();
        let own = Arc::new((step.apply)(model, Purpose::Solving, control)?);
        let ticks = control.progress().ticks() - before;
        let reduced = find().map_or(own, |(earlier, _)| earlier);
        locked(&self.0).push((step.to, Arc::downgrade(&reduced), ticks));
        Ok(reduced)
    }
}

impl Plan {
    /// The same for one of the backend's searches.
    pub fn for_search(&self, backend: Arc<dyn Backend>) -> Plan {
        Plan {
            backend,
            is_preferred: self.is_preferred,
            chain: self.chain.clone(),
        }
    }

    pub fn is_direct(&self) -> bool {
        self.chain.is_empty()
    }

    /// The kind of model that the backend is given in place of `original`.
    pub fn kind(&self, original: Kind) -> Kind {
        self.chain.last().map_or(original, |step| step.to)
    }

    /// A feature that the backend lacks, of those that are known without reducing.
    fn evident_lack(&self, original: &Model, query: Query) -> Option<Feature> {
        if self.is_direct() {
            return lack(&*self.backend, original, query);
        }
        let handled = self.backend.features(self.kind(original.kind()));
        // No reduction carries the symmetries along.
        let is_lacking = |asked: &Feature| !handled.contains(asked) || *asked == Feature::Symmetry;
        query.feature().filter(is_lacking)
    }

    pub fn may_take(&self, original: &Model, query: Query) -> bool {
        self.evident_lack(original, query).is_none()
    }

    pub fn build(
        &self,
        original: &Model,
        query: Query,
        reductions: &Reductions,
        control: &Control,
    ) -> Result<Route> {
        let name = self.backend.name();
        let refuse = |feature| {
            Err(Error::unsupported(format!(
                "{name} does not handle {feature}"
            )))
        };
        self.evident_lack(original, query).map_or(Ok(()), refuse)?;
        let mut route = Route {
            backend: self.backend.clone(),
            steps: Vec::new(),
        };
        for step in self.chain.iter() {
            step.admit(route.model(original), query)?;
            let reduced = reductions.apply(step, route.model(original), control)?;
            route.steps.push(reduced);
        }
        if let Some(last) = route.steps.last() {
            lack(&*self.backend, &last.model, query).map_or(Ok(()), refuse)?;
        }
        Ok(route)
    }
}

/// The first feature that `backend` would need to answer `query`, and does not list.
fn lack(backend: &dyn Backend, model: &Model, query: Query) -> Option<Feature> {
    let handled = backend.features(model.kind());
    let mut needed = query.feature().into_iter().chain(model.features(query));
    needed.find(|feature| !handled.contains(feature))
}

impl Route {
    /// The model that the backend is given in place of `original`.
    pub fn model<'m>(&'m self, original: &'m Model) -> &'m Model {
        self.steps.last().map_or(original, |step| &step.model)
    }

    /// Whether the backend can also answer `query`.
    pub fn takes(&self, original: &Model, query: Query) -> bool {
        lack(&*self.backend, self.model(original), query).is_none()
    }

    /// The last reduction, if there is any.
    pub fn reduced(&self) -> Option<Arc<Reduced>> {
        self.steps.last().cloned()
    }

    /// The backend's answer that stands for one to the original model, if the reductions know it.
    pub fn lower(&self, answer: Vec<u32>) -> Option<Vec<u32>> {
        (self.steps.iter()).try_fold(answer, |answer, step| Some(step.lower.as_ref()?(&answer)))
    }

    /// The answer to `original` that a backend's answer stands for.
    pub fn lift<'a>(&self, original: &Model, answer: &'a [u32]) -> Result<Cow<'a, [u32]>> {
        if !self.model(original).is_well_formed(answer) {
            let name = self.backend.name();
            return Err(Error::internal(format!(
                "{name} gave an answer that is out of range"
            )));
        }
        let back = |answer: Cow<'a, [u32]>, step: &Arc<Reduced>| (step.lift)(&answer).into();
        Ok(self.steps.iter().rev().fold(answer.into(), back))
    }
}

impl Engine {
    /// Registers the reductions, and finds the shortest chain of them between any two kinds.
    pub(super) fn reductions(mut self, all: &[Reduction]) -> Self {
        let ends = |chain: &[Reduction]| (chain[0].from, chain[chain.len() - 1].to);
        self.chains = all.iter().map(|&step| Chain::from([step])).collect();
        let mut extended = 0;
        while let Some(chain) = self.chains.get(extended).cloned() {
            let (from, to) = ends(&chain);
            for &step in all.iter().filter(|step| step.from == to && step.to != from) {
                if self
                    .chains
                    .iter()
                    .all(|known| ends(known) != (from, step.to))
                {
                    self.chains.push([&chain[..], &[step]].concat().into());
                }
            }
            extended += 1;
        }
        self
    }

    /// The shortest chain of reductions from `from` to one of `targets`.
    fn chain(&self, from: Kind, targets: &[Kind]) -> Option<Chain> {
        if targets.contains(&from) {
            return Some(Chain::default());
        }
        let leads_there =
            |chain: &&Chain| chain[0].from == from && targets.contains(&chain[chain.len() - 1].to);
        self.chains.iter().find(leads_there).cloned()
    }

    fn chain_to(&self, kind: Kind, target: Kind) -> Result<Chain> {
        let none = || {
            Error::unsupported(format!(
                "there is no way from this {kind} model to {target}"
            ))
        };
        self.chain(kind, &[target]).ok_or_else(none)
    }

    /// `model` as a backend for the other kind `target` sees it, with the same costs if `keeps_costs`.
    pub(super) fn reduced(
        &self,
        model: &Model,
        target: Kind,
        keeps_costs: bool,
        control: &Control,
    ) -> Result<Model> {
        let mut reduced = None;
        for step in self.chain_to(model.kind(), target)?.iter() {
            let from = reduced.as_ref().unwrap_or(model);
            if keeps_costs && !(step.preserves)(from).cost {
                return Err(Error::unsupported(format!(
                    "the costs are lost on the way to {target}"
                )));
            }
            reduced = Some((step.apply)(from, Purpose::Solving, control)?.model);
        }
        reduced.ok_or_else(|| Error::unsupported(format!("this is a {target} model already")))
    }

    /// `model` as a model of kind `target`, whole in one file.
    pub(super) fn translate(
        &self,
        model: Model,
        labels: Vec<String>,
        target: Kind,
        control: &Control,
    ) -> Result<(Model, Vec<String>)> {
        self.chain_to(model.kind(), target)?.iter().try_fold(
            (model, labels),
            |(model, labels), step| {
                let reduced = (step.apply)(&model, Purpose::Export, control)?;
                Ok((reduced.model, (reduced.relabel)(labels)))
            },
        )
    }

    /// The backend of this name, or none for `auto`.
    pub(crate) fn backend_named(&self, name: &str) -> Result<Option<&Arc<dyn Backend>>> {
        let found = self.backends.iter().find(|backend| backend.name() == name);
        if found.is_some() || name == AUTO {
            return Ok(found);
        }
        let names = || self.backends().map(|backend| backend.name());
        Err(Error::input(format!("there is no backend `{name}`"))
            .with_help(format!("the backends are {}", names().join(", ")))
            .suggesting(name, names().chain([AUTO])))
    }

    /// The backend that `options` names, if any.
    pub(super) fn chosen_backend(&self, options: &Options) -> Result<Option<&Arc<dyn Backend>>> {
        (options.backend.as_ref()).map_or(Ok(None), |name| self.backend_named(name))
    }

    pub(super) fn plan(&self, backend: &Arc<dyn Backend>, kind: Kind) -> Result<Plan> {
        self.plan_if_any(backend, kind).ok_or_else(|| {
            let name = backend.name();
            Error::unsupported(format!(
                "{name} takes no {kind} model, nor a reduction of one"
            ))
        })
    }

    fn plan_if_any(&self, backend: &Arc<dyn Backend>, kind: Kind) -> Option<Plan> {
        let mut preferred = self.backends[..self.preferred].iter();
        Some(Plan {
            chain: self.chain(kind, backend.models())?,
            is_preferred: preferred.any(|other| Arc::ptr_eq(other, backend)),
            backend: backend.clone(),
        })
    }

    /// A plan for each backend that `kind` can reach: the preferred ones, and then those with the
    /// fewest reductions, each in the order of registration.
    pub(super) fn plans(&self, kind: Kind) -> Vec<Plan> {
        let mut plans = Vec::with_capacity(self.backends.len());
        plans.extend((self.backends.iter()).filter_map(|backend| self.plan_if_any(backend, kind)));
        plans.sort_by_cached_key(|plan| (!plan.is_preferred).then_some(plan.chain.len()));
        plans
    }
}
