//! Chooses who takes part.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Contender;
use crate::backend::{Backend, Share};
use crate::control::Control;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Model, Query};
use crate::solve::Engine;
use crate::solve::route::{Plan, Reductions, Route};

/// The contenders of one race, the lead first.
pub(in crate::solve) struct Field {
    /// The lead's route. Those of the others are built when their first turn comes.
    pub lead: Route,
    pub(super) contenders: Vec<Contender>,
}

/// The backends that have not yet refused a model, in order of preference.
pub(in crate::solve) struct Entries {
    plans: VecDeque<Plan>,
    is_named: bool,
    /// Why the first choice refused.
    refusal: Option<Error>,
}

impl Contender {
    /// The contenders that its backend's searches are, or else itself.
    fn searches(self, model: &Model, query: Query, is_alone: bool) -> Vec<Contender> {
        let whole = if is_alone { Share::FULL } else { self.share };
        let contender = |search: Arc<dyn Backend>| Contender {
            share: search.share(model, query).of(whole),
            plan: self.plan.for_search(search),
        };
        let searches = self.plan.backend.searches(model, query).into_iter();
        match Vec::from_iter(searches.map(contender)) {
            none if none.is_empty() => vec![self],
            searches => searches,
        }
    }
}

impl Entries {
    pub fn new(engine: &Engine, model: &Model, control: &Control) -> Result<Self> {
        let named = engine.chosen_backend(control.options())?;
        let plans = match named {
            Some(backend) => vec![engine.plan(backend, model.kind())?],
            None => engine.plans(model.kind()),
        };
        Ok(Entries {
            plans: plans.into(),
            is_named: named.is_some(),
            refusal: None,
        })
    }

    /// Notes that all of a field have refused, once they were at work.
    pub fn note_refusal(&mut self, refusal: Error) {
        self.refusal.get_or_insert(refusal);
    }

    /// The first backend that takes the model, with the others that ask for a share if it does.
    pub fn next_field(&mut self, model: &Model, query: Query, control: &Control) -> Result<Field> {
        let (plan, mut lead) = self.next_route(model, query, control)?;
        // Shards must all be split by one backend.
        let has_company = !self.is_named && query.shard().is_none();
        let share_of = |plan: &Plan| match has_company {
            true => plan.backend.share(model, query),
            false => Share::NONE,
        };
        let share = share_of(&plan);
        let mut contenders = vec![Contender { plan, share }];
        if share.percent > 0 {
            for plan in std::mem::take(&mut self.plans) {
                let share = share_of(&plan);
                match share.percent > 0 && plan.may_take(model, query) {
                    true => contenders.push(Contender { plan, share }),
                    false => self.plans.push_back(plan),
                }
            }
        }
        // Of the backends that need no reduction, the one with the largest share leads.
        let direct = contenders.iter().enumerate().rev();
        let direct = direct.filter(|(_, contender)| contender.plan.is_direct());
        let keenest = direct.max_by_key(|(_, contender)| contender.share.percent);
        if let Some((index @ 1.., keenest)) = keenest
            && keenest.share.percent > share.percent
            && !contenders[0].plan.is_preferred
        {
            lead = (keenest.plan).build(model, query, &Reductions::default(), control)?;
            contenders[..=index].rotate_right(1);
        }
        let is_alone = contenders.len() == 1;
        let searches = |own: Contender| own.searches(model, query, is_alone);
        let contenders = Vec::from_iter(contenders.into_iter().flat_map(searches));
        lead.backend = contenders[0].plan.backend.clone();
        Ok(Field { lead, contenders })
    }

    fn next_route(&mut self, model: &Model, query: Query, to: &Control) -> Result<(Plan, Route)> {
        while let Some(plan) = self.plans.pop_front() {
            match plan.build(model, query, &Reductions::default(), to) {
                Err(error) if error.kind() == ErrorKind::Unsupported => self.note_refusal(error),
                route => return Ok((plan, route?)),
            }
        }
        Err(match self.refusal.take() {
            Some(refusal) if self.is_named => refusal,
            Some(first) => Error::unsupported(format!("no backend can do this; {first}")),
            None => Error::unsupported(format!("no backend takes this {} model", model.kind())),
        })
    }
}
