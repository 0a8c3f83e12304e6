//! What deduction says of a game: the next step with its reason, and the entries that clash.

use std::ops::ControlFlow;

use itertools::Itertools;
use serde::Serialize;

use super::End;
use crate::backend::{Predicate, Reply};
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::Loader;
use crate::solve::{Engine, Play};

/// One rule may settle the whole board, which is more than a hint should give away.
const MOST_HINTED: usize = 6;

/// Something that is proved of a position, with the spots that it is about.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reason {
    /// In words.
    pub text: String,
    /// Whether it says that what is in the spots `found` cannot all be right.
    pub is_mistake: bool,
    /// The spots of which it finds something.
    pub found: Vec<usize>,
    /// Those whose values it rests on.
    pub grounds: Vec<usize>,
    /// Those that its rules speak of.
    pub scope: Vec<usize>,
}

impl Play {
    fn spots_of(&self, variables: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let spots = variables
            .into_iter()
            .filter_map(|own| self.game.spot_of(own));
        spots.unique().collect()
    }

    fn mistake(&self, text: String, entries: &[Predicate]) -> Reason {
        let found = self.spots_of(entries.iter().map(|own| own.variable as usize));
        Reason {
            text,
            is_mistake: true,
            found,
            ..Reason::default()
        }
    }

    /// The simplest next step of a logic puzzle, or else a mistake that has been made. There is none
    /// if the puzzle is of another sort, or if nothing more is forced.
    pub fn reason(&self, engine: &Engine, control: &Control) -> Result<Option<Reason>> {
        let (mut texts, mut grounds, mut scope, mut found) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        if !self.instance().has_logic() {
            return Ok(None);
        }
        let entries = self.game.entries();
        let end = engine.reason(
            &*self.instance().puzzle,
            &|_| Ok(entries.clone()),
            MOST_HINTED,
            control,
            &mut |step, focus, _, known| {
                texts.push(step.text);
                grounds.extend(&focus.grounds);
                scope.extend(&focus.scope);
                found.clone_from(&focus.found);
                // A value that is only ruled out cannot be entered, so it leads on to the next step.
                match found.iter().any(|&own| known[own].is_some()) {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            },
        )?;
        Ok(match end {
            End::Refuted(text, entries) => Some(self.mistake(text, &entries)),
            End::Reasoned { .. } => (!texts.is_empty()).then(|| Reason {
                text: texts.join(" "),
                is_mistake: false,
                found: self.spots_of(found),
                grounds: self.spots_of(grounds),
                scope: self.spots_of(scope),
            }),
        })
    }

    /// Each rule of a logic puzzle that the entries are seen to break without any search, with the
    /// spots at fault. It never gives away what a player would have to work out.
    pub fn clashes(&self, engine: &Engine, control: &Control) -> Result<Vec<Reason>> {
        let entries = self.game.entries();
        let Some(logic) = self
            .instance()
            .puzzle
            .logic()
            .filter(|_| !entries.is_empty())
        else {
            return Ok(Vec::new());
        };
        let (mut logic, selecting) = (logic?, control.with_selectors());
        let encoding = logic.encode(&selecting)?;
        let (mut solver, givens) = (
            Loader::load(engine, &encoding.model, &selecting)?,
            logic.givens(),
        );
        let mut clashes = Vec::new();
        for selector in &encoding.selectors {
            let within = |all: &[Predicate]| {
                Vec::from_iter(
                    all.iter()
                        .copied()
                        .filter(|own| selector.scope.contains(&own.variable)),
                )
            };
            let (mut entered, given) = (within(&entries), within(&givens));
            // One rule may be broken in several places.
            while !entered.is_empty() {
                let mut is_refuted = |facts: &[Predicate]| -> Result<bool> {
                    let question = [facts, &[Predicate::equal(selector.variable, 1)]].concat();
                    Ok(matches!(
                        solver.propagate(&question, &[])?,
                        Reply::Refuted(_)
                    ))
                };
                let mut core = [&entered[..], &given].concat();
                if !is_refuted(&core)? {
                    break;
                }
                for at in (0..core.len()).rev() {
                    let fact = core.remove(at);
                    if !is_refuted(&core)? {
                        core.insert(at, fact);
                    }
                }
                if entered.extract_if(.., |own| core.contains(own)).count() == 0 {
                    break;
                }
                let [_, sentence] = logic.rule(selector.rule);
                clashes.push(self.mistake(sentence, &core));
            }
        }
        Ok(clashes)
    }
}
