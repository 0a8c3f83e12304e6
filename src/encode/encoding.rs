//! A model with its way back to the puzzle.

use std::hash::Hash;
use std::sync::Arc;

use super::keys::Keys;
use crate::error::{Error, Result};
use crate::model::{Model, Witness};

pub(crate) type Decoder<'a, S> = Box<dyn Fn(&[u32]) -> S + Send + Sync + 'a>;
type Labels<'a> = Box<dyn Iterator<Item = String> + Send + Sync + 'a>;
/// Puts a witness into the puzzle's words; `None` leaves it to the engine's general ones.
pub(crate) type Explainer<'a> = Box<dyn Fn(Witness) -> Option<String> + Send + Sync + 'a>;
/// The same over the author's own keys.
pub(super) type Reasons<'a, K> = Box<dyn Fn(Witness<K>) -> Option<String> + Send + Sync + 'a>;

/// What an author calls the parts of a model. A list may be short, or empty.
#[derive(Default)]
pub(crate) struct Names {
    /// The variables, options or vertices.
    pub variables: Vec<String>,
    pub items: Vec<String>,
    pub colours: Vec<String>,
}

/// A model, and the way from its answers back to solutions of type `S`. Only the `decode` of a
/// [builder](crate::encode) makes one.
#[must_use]
pub struct Encoding<'a, S> {
    pub(crate) model: Model,
    pub(crate) decode: Decoder<'a, S>,
    pub(crate) explain: Option<Explainer<'a>>,
    pub(crate) stage: Option<Stage<'a, S>>,
    /// What a count or a listing takes in its place.
    pub(crate) whole: Option<Later<'a, S>>,
    pub(crate) window: Option<Window<'a>>,
    /// Whether the model's cost is the negative of what the puzzle maximises.
    pub(crate) is_maximised: bool,
    /// Where they were asked for: one for each rule. Their variables are in a row.
    pub(crate) selectors: Vec<Selector>,
    /// What the author calls each original variable, for an exported file.
    labels: Option<Labels<'a>>,
    /// The same for the items of a cover, and for its colours.
    item_names: Option<[Labels<'a>; 2]>,
    /// Keeps the rest of the crate from writing an encoding out field by field.
    _from_a_builder: (),
}

/// The variable that makes a rule hold where it is 1.
pub(crate) struct Selector {
    pub rule: usize,
    pub variable: u32,
    /// The author's variables that the rule reads.
    pub scope: Vec<u32>,
}

/// Marks a model as one of a run, in order of cost, of which the first that is solvable wins.
pub(crate) struct Stage<'a, S> {
    pub cost: u64,
    pub next: Later<'a, S>,
}

/// Marks a model that has only some of the puzzle's solutions.
pub(crate) struct Window<'a> {
    pub has_all_below: Box<dyn Fn(Option<i128>) -> bool + Send + Sync + 'a>,
    /// For whatever needs the whole puzzle, as an export or a certificate does.
    pub refusal: Error,
}

/// An encoding that is made only if it is needed.
type Later<'a, S> = Box<dyn FnOnce() -> Result<Encoding<'a, S>> + 'a>;

/// The encoding after a stage. One that is no stage has none.
pub(crate) fn next_stage<S>(stage: Option<Stage<'_, S>>) -> Result<Encoding<'_, S>> {
    let last = || Error::unsupported("the puzzle has no further stage");
    (stage.ok_or_else(last)?.next)()
}

impl<'a, S> Encoding<'a, S> {
    /// The engine calls `decode` only with numbers that are in range for `model`.
    pub(super) fn new(model: Model, decode: impl Fn(&[u32]) -> S + Send + Sync + 'a) -> Self {
        Encoding {
            model,
            decode: Box::new(decode),
            explain: None,
            stage: None,
            whole: None,
            window: None,
            is_maximised: false,
            selectors: Vec::new(),
            labels: None,
            item_names: None,
            _from_a_builder: (),
        }
    }

    /// Says what the variables, options or vertices are called, in order and without helpers.
    /// `labels` is read only if the model is exported.
    pub fn labelled(mut self, labels: impl Iterator<Item = String> + Send + Sync + 'a) -> Self {
        self.labels = Some(Box::new(labels));
        self
    }

    /// Says in the same way what the items of a [`Cover`](super::Cover) are called, the primary ones
    /// first and no two alike, and its colours from 0.
    pub fn with_item_names(
        mut self,
        items: impl Iterator<Item = String> + Send + Sync + 'a,
        colours: impl Iterator<Item = String> + Send + Sync + 'a,
    ) -> Self {
        self.item_names = Some([Box::new(items), Box::new(colours)]);
        self
    }

    pub(crate) fn take_names(&mut self) -> Names {
        let [items, colours] = self
            .item_names
            .take()
            .map(|both| both.map(Vec::from_iter))
            .unwrap_or_default();
        Names {
            variables: self.labels.take().into_iter().flatten().collect(),
            items,
            colours,
        }
    }

    /// For a model whose answers and witnesses are numbers that stand for `keys`.
    pub(super) fn keyed<K: Hash + Eq + Clone + Send + Sync + 'a>(
        model: Model,
        keys: Keys<K>,
        decode: impl Fn(Vec<K>) -> S + Send + Sync + 'a,
        reasons: Option<Reasons<'a, K>>,
    ) -> Self {
        let keys = Arc::new(keys);
        let key = move |number: u32| keys.key(number);
        let same_key = key.clone();
        Self::new(model, move |answer| {
            decode(answer.iter().map(|&number| key(number)).collect())
        })
        .explained(move |witness| reasons.as_ref()?(witness.map(&same_key)))
    }

    /// The same models, whose solutions are then given to `convert`.
    pub(crate) fn map<T>(
        self,
        convert: impl Fn(S) -> T + Copy + Send + Sync + 'a,
    ) -> Encoding<'a, T>
    where
        S: 'a,
    {
        let decode = self.decode;
        let later =
            |make: Later<'a, S>| -> Later<'a, T> { Box::new(move || Ok(make()?.map(convert))) };
        let stage = self.stage.map(|Stage { cost, next }| Stage {
            cost,
            next: later(next),
        });
        Encoding {
            model: self.model,
            decode: Box::new(move |answer| convert(decode(answer))),
            explain: self.explain,
            stage,
            whole: self.whole.map(later),
            window: self.window,
            is_maximised: self.is_maximised,
            selectors: self.selectors,
            labels: self.labels,
            item_names: self.item_names,
            _from_a_builder: (),
        }
    }

    pub(super) fn explained(
        mut self,
        explain: impl Fn(Witness) -> Option<String> + Send + Sync + 'a,
    ) -> Self {
        self.explain = Some(Box::new(explain));
        self
    }

    /// Says that this model leaves out solutions that cannot be the best. A count or a listing then
    /// takes the encoding that `whole` makes, or is refused with its error.
    pub fn for_best_only(mut self, whole: impl FnOnce() -> Result<Self> + 'a) -> Self {
        self.whole = Some(Box::new(whole));
        self
    }

    /// Says that this model may lack solutions, as when a variable with no bounds had to be given some.
    /// A result then claims more than its solution only if `has_all_below` says that the model has all
    /// that cost less than that, or all at all when it is given `None`. An export or a certificate is
    /// refused with `refusal`.
    pub fn partial(
        mut self,
        has_all_below: impl Fn(Option<i128>) -> bool + Send + Sync + 'a,
        refusal: Error,
    ) -> Self {
        let has_all_below = Box::new(has_all_below);
        self.window = Some(Window {
            has_all_below,
            refusal,
        });
        self
    }

    /// Refuses a [partial](Self::partial) model.
    pub(crate) fn complete(mut self) -> Result<Self> {
        self.window.take().map_or(Ok(self), |own| Err(own.refusal))
    }

    /// Says that this model's solutions cost `cost` and that none is cheaper. If it has no
    /// solution, the engine goes on with `next`, the stage of the next higher cost.
    pub fn staged(mut self, cost: u64, next: impl FnOnce() -> Result<Self> + 'a) -> Self {
        self.stage = Some(Stage {
            cost,
            next: Box::new(next),
        });
        self
    }
}
