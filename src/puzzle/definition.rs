//! What a puzzle is.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Dealer, Editor, Format, Game, Logic, Source};
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::json;
use crate::show::words::grouped;
use crate::show::{Picture, Text};

/// A function like [`Puzzle::encode`].
pub type Encoder<P> =
    for<'a> fn(&'a P, &'a Control) -> Result<Encoding<'a, <P as Puzzle>::Solution>>;

/// A kind of puzzle. A value of the type is one puzzle, and its fields are those of a model file.
///
/// `NAME`, `EXAMPLE`, `Solution`, `encode` and `check` are enough for every command that solves;
/// the rest is optional. Every method but `validate` and `edit` may assume that `validate` has passed.
pub trait Puzzle: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// The `puzzle` field of its model files.
    const NAME: &'static str;
    /// A solvable model as JSON, for `--example NAME`. It may leave out the `puzzle` field.
    const EXAMPLE: &'static str;
    /// Further examples, each with its name.
    const OTHER_EXAMPLES: &'static [(&'static str, &'static str)] = &[];
    /// What a page calls it, if that is more than its name with a capital and spaces.
    const TITLE: Option<&'static str> = None;
    /// What its [cost](Self::cost) is called, as in "a side of 4".
    const OBJECTIVE: &'static str = "an objective";
    /// Other names that a model file may use.
    const ALIASES: &'static [&'static str] = &[];
    /// Text formats that it is read from, beside JSON.
    const FORMATS: &'static [Format<Self>] = &[];
    /// Encoders to try, in order, for a backend that cannot be reached from [`Self::encode`].
    const OTHER_ENCODERS: &'static [Encoder<Self>] = &[];
    /// Whether `engine solve` lists every solution and not just one.
    const LISTS_ALL: bool = false;
    /// What the one solution that `engine solve` prints is, where other valid ones are not what is
    /// asked for. `engine check` then solves the puzzle, and says whether an answer is that one.
    const WANTED: Option<&'static str> = None;

    /// A solution, as it appears in results.
    type Solution: Serialize + DeserializeOwned + Send + 'static;

    /// What results call it. Only a type that stands for several [kinds](crate::puzzles::Kind) needs this.
    fn kind_name(&self) -> &'static str {
        Self::NAME
    }

    /// The `puzzle` field of its model file, if that names the file of its kind.
    fn kind_path(&self) -> Option<&str> {
        None
    }

    /// Refuses fields that make no puzzle, with [`Error::input`] and [`Error::in_field`].
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// Refuses a valid puzzle that was read from a file, if it is probably not the one that was
    /// meant. No claim is made of such a puzzle.
    fn doubt(&self) -> Result<()> {
        Ok(())
    }

    /// Points out what is unusual in a valid puzzle, though it is stated plainly.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Turns the puzzle into a model, with one of the builders in [`encode`](crate::encode).
    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Self::Solution>>;

    /// The puzzle's rules: names the first that `solution` breaks.
    ///
    /// It judges every solution before that is shown, and anyone's answer in `engine check`. So it
    /// should share no code with the encoder, and must not trust indices or lengths.
    fn check(&self, solution: &Self::Solution) -> Result<(), String>;

    /// The objective of a valid solution, where the puzzle has one: a whole number to minimise, or
    /// a [`Score::Gain`] to maximise. It must be what the encoder makes it.
    fn cost(&self, _solution: &Self::Solution) -> Option<impl Into<Score>> {
        None::<Score>
    }

    /// A valid solution as text. By default, its JSON.
    fn render(&self, solution: &Self::Solution) -> Text {
        let mut text = Vec::new();
        let _ = json::write(&mut text, solution);
        String::from_utf8_lossy(&text).into_owned().into()
    }

    /// The same for people, where [`Self::render`] follows a protocol for programs.
    fn render_plainly(&self, solution: &Self::Solution) -> Text {
        self.render(solution)
    }

    /// Reads the text of [`Self::render`] back, so that `engine check` can judge it.
    fn read_solution(&self, _source: &mut Source<'_>) -> Option<Result<Self::Solution>> {
        None
    }

    /// The same puzzle made a little easier, and the change in words, such as "one more tube". The
    /// reason for "unsolvable" then says whether that would do.
    fn eased(&self) -> Option<(Self, String)> {
        None
    }

    /// What `engine solve` prints when it has no solution, for a puzzle whose readers expect fixed
    /// words. `is_proved` is false if the run was only stopped. By default, the reason.
    fn render_none(&self, _is_proved: bool) -> Option<Text> {
        None
    }

    /// What `engine solve` prints after the last solution, once it is proved that there is no other
    /// and no better one. A puzzle that has such words gets no blank line between its solutions.
    fn render_end(&self) -> Option<Text> {
        None
    }

    /// The rules that this puzzle's author has listed, in that author's words, for `--why`.
    fn rules(&self) -> Vec<String> {
        Vec::new()
    }

    /// The same puzzle with no objective and only some of its [rules](Self::rules), whose indices
    /// ascend. Every solution under more rules must be one under fewer.
    fn with_rules(&self, _kept: &[usize]) -> Option<Self> {
        None
    }

    /// A valid solution as one picture. Where several were found, they are drawn side by side.
    fn picture(&self, _solution: &Self::Solution) -> Option<Picture> {
        None
    }

    /// The puzzle before it is solved, for `engine draw`. By default, the start of its game.
    fn unsolved_picture(&self) -> Option<Picture> {
        self.game()?.picture()
    }

    /// Offers its tools to the `editor`, makes the change that the user has asked for, and draws itself
    /// with a [spot](crate::show::Shape::spot) for each place that can be touched. A puzzle that is being
    /// entered may not be valid yet, so this assumes nothing, and gives `None` for one that it cannot show.
    fn edit(&mut self, _editor: &mut Editor) -> Option<Picture> {
        None
    }

    /// The puzzle as one of deduction, for `engine explain`. Its hints are then steps of that.
    fn logic(&self) -> Option<Result<Box<dyn Logic + '_>>> {
        None
    }

    /// The next step of a valid solution, for `engine hint`.
    fn hint(&self, _solution: &Self::Solution) -> Option<Hint<Self::Solution>> {
        None
    }

    /// The puzzle as a game at its start, for `engine play`.
    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        None
    }

    /// Deals a random puzzle. The engine deals again until one is solvable, not yet solved and
    /// hard enough.
    fn generate(_dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        Err(Error::unsupported(format!(
            "{} has no generator",
            Self::NAME
        )))
    }
}

/// How good a solution is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// The lower, the better.
    Cost(i128),
    /// The higher, the better.
    Gain(i128),
}

macro_rules! costs_from {
    ($($number:ty),*) => {$(
        impl From<$number> for Score {
            fn from(cost: $number) -> Self {
                Score::Cost(cost as i128)
            }
        }
    )*};
}

costs_from!(i32, i64, i128, u32, u64, usize);

impl Score {
    /// The score of a solution that has this `cost` in its model.
    pub(crate) fn of_cost(cost: i128, is_maximised: bool) -> Self {
        match is_maximised {
            true => Score::Gain(-cost),
            false => Score::Cost(cost),
        }
    }

    /// The number, as a result gives it.
    pub(crate) fn value(self) -> i128 {
        let (Score::Cost(value) | Score::Gain(value)) = self;
        value
    }

    /// A number that is lower for a better solution.
    pub(crate) fn rank(self) -> i128 {
        match self {
            Score::Cost(cost) => cost,
            Score::Gain(gain) => gain.saturating_neg(),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Score::Cost(cost) => write!(f, "a cost of {}", grouped(cost)),
            Score::Gain(gain) => write!(f, "a gain of {}", grouped(gain)),
        }
    }
}

/// The next step of a solution.
#[derive(Clone, Debug)]
pub struct Hint<S> {
    pub(crate) step: S,
    pub(crate) steps_left: u64,
    pub(crate) text: Text,
}

impl<S> Hint<S> {
    /// `step` is a solution that holds only the next step, or none if `steps_left` is zero.
    /// `steps_left` counts that step too, and `text` marks it on the board.
    pub fn new(step: S, steps_left: u64, text: Text) -> Self {
        Hint {
            step,
            steps_left,
            text,
        }
    }
}
