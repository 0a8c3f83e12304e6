//! A board whose rules are moves. It is solved as a model of [`Moves`] that has the board's data.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

use super::fields::place_of;
use super::rules::name_of;
use super::{Board, Place};
use crate::control::Control;
use crate::encode::Encoding;
use crate::error::{Error, Result};
use crate::puzzle::{Dealer, Editor, Focus, Format, Game, Hint, Puzzle, Score};
use crate::puzzles::Moves;
use crate::puzzles::language::evaluate::Evaluator;
use crate::puzzles::language::fields::Nested;
use crate::puzzles::language::resolve::Role;
use crate::puzzles::moves::{Plan, Walk};
use crate::show::{Picture, Shape, Text};

/// A puzzle of a [`Kind`](super::Kind) that [has moves](super::Kind::has_moves).
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Journey {
    board: Board,
    /// The state that a game has come to.
    #[serde(skip)]
    start: Option<Vec<Nested>>,
    #[serde(skip)]
    moves: OnceLock<Result<Arc<Moves>>>,
}

impl Journey {
    /// The board that it is made on.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The board must be of a kind that has moves.
    pub fn new(board: Board) -> Self {
        Journey {
            board,
            start: None,
            moves: OnceLock::new(),
        }
    }

    fn compile(&self) -> Result<Moves> {
        let (board, kind, mut start) = (&self.board, &self.board.kind, Map::new());
        board.check_needs()?;
        for (name, own) in kind.file.start.keys().zip(&kind.start) {
            start.insert(
                name.clone(),
                json!(board.worked(
                    &own.field,
                    Evaluator::new(&board.data, [], []).value(&own.expr)
                )?),
            );
        }
        let (file, data) = (
            &kind.file,
            kind.file
                .data_names()
                .map(String::from)
                .zip(board.data.iter().map(|own| json!(own))),
        );
        let names = file
            .variables
            .iter()
            .filter_map(|own| own.as_object())
            .flat_map(|own| own.keys().cloned());
        start.extend(names.zip(self.start.iter().flatten().map(|own| json!(own))));
        let model = json!({
            "data": Map::from_iter(data), "define": file.define, "variables": file.variables, "start": start,
            "moves": file.moves, "always": file.always, "goal": file.goal,
        });
        let mut moves: Moves = serde_json::from_value(model)
            .map_err(|cause| kind.locate(Error::input(cause.to_string()).in_field("moves")))?;
        moves.names = kind.names.clone();
        moves
            .validate()
            .map(|()| moves)
            .map_err(|error| kind.locate(error))
    }

    fn moves(&self) -> Result<&Moves> {
        self.moves
            .get_or_init(|| self.compile().map(Arc::new))
            .as_deref()
            .map_err(Error::clone)
    }

    /// The cell of each of some states.
    fn trail(&self, states: &[Vec<Nested>]) -> Result<Vec<Place>> {
        let (board, kind) = (&self.board, &self.board.kind);
        let Some(text) = &kind.file.trail else {
            return Ok(Vec::new());
        };
        let trail = kind
            .file
            .resolver(&kind.names, &[])?
            .statement("trail".into(), text, Role::Value)
            .map_err(|error| kind.locate(error))?;
        let cell = |state: &Vec<Nested>| {
            place_of(
                &Evaluator::new(&board.data, state, [])
                    .value(&trail.expr)
                    .ok()?,
            )
        };
        Ok(states
            .iter()
            .filter_map(cell)
            .filter(|own| own[0] < board.size[0] && own[1] < board.size[1])
            .collect())
    }

    fn trail_of(&self, plan: &Plan) -> Vec<Place> {
        self.moves()
            .and_then(|moves| self.trail(&moves.states(plan)))
            .unwrap_or_default()
    }

    fn drawn(
        &self,
        plan: &Plan,
        show: impl FnOnce(super::draw::View<'_>) -> Option<Picture>,
    ) -> Option<Picture> {
        let focus = Focus::default();
        show(
            self.board
                .view(&[], &focus)?
                .with_trail(self.trail_of(plan)),
        )
    }

    fn text(&self, plan: &Plan) -> Text {
        self.board
            .view(&[], &Focus::default())
            .map(|view| view.with_trail(self.trail_of(plan)).text(None))
            .unwrap_or_default()
    }
}

impl Puzzle for Journey {
    const NAME: &'static str = "board";
    const EXAMPLE: &'static str = r#"{"puzzle": "jumping-maze", "grid": ["11", "1G"]}"#;
    const FORMATS: &'static [Format<Self>] = &[Format::new(
        Self::NAME,
        &[],
        |_| false,
        |_| Err(Error::unsupported("a board is read by its kind")),
    )
    .written_by(|own: &Self, left_out| super::rows::write(&own.board, left_out))];

    type Solution = Plan;

    fn kind_name(&self) -> &'static str {
        self.board.kind_name()
    }

    fn kind_path(&self) -> Option<&str> {
        self.board.kind_path()
    }

    fn validate(&self) -> Result<()> {
        self.moves().and_then(|_| self.trail(&[])).map(drop)
    }

    fn encode<'a>(&'a self, control: &'a Control) -> Result<Encoding<'a, Plan>> {
        self.moves()?
            .encode(control)
            .map_err(|error| self.board.kind.locate(error))
    }

    fn check(&self, plan: &Plan) -> Result<(), String> {
        self.moves().map_err(|error| error.to_string())?.check(plan)
    }

    fn cost(&self, plan: &Plan) -> Option<impl Into<Score>> {
        self.moves().ok()?.cost(plan).map(Into::<Score>::into)
    }

    fn render(&self, plan: &Plan) -> Text {
        let mut text = self.text(plan);
        self.moves().iter().for_each(|moves| {
            moves
                .render(plan)
                .pieces()
                .for_each(|(piece, style)| text.styled(piece, style))
        });
        text
    }

    fn picture(&self, plan: &Plan) -> Option<Picture> {
        self.drawn(plan, |view| view.picture(None))
    }

    fn unsolved_picture(&self) -> Option<Picture> {
        self.picture(&Plan::default())
    }

    fn hint(&self, plan: &Plan) -> Option<Hint<Plan>> {
        self.moves().ok()?.hint(plan)
    }

    fn edit(&mut self, editor: &mut Editor) -> Option<Picture> {
        let picture = self.board.edit(editor);
        *self = Journey::new(self.board.clone());
        picture
    }

    fn game(&self) -> Option<Box<dyn Game<Self>>> {
        let walk = Walk::new(self.moves().ok()?.clone())?;
        Some(Box::new(OnBoard {
            journey: self.clone(),
            walk,
        }))
    }

    fn generate(dealer: &mut Dealer<'_, Self>) -> Result<Self> {
        let like = dealer
            .template()
            .ok_or_else(|| Error::unsupported("a board is dealt by the name of its kind"))?;
        like.board
            .as_set(dealer)?
            .dealt(&mut dealer.for_other())
            .map(Journey::new)
    }
}

/// The game of its moves, on its board.
struct OnBoard {
    journey: Journey,
    walk: Walk,
}

impl Game<Journey> for OnBoard {
    fn instructions(&self) -> String {
        self.walk.instructions()
    }

    fn view(&self) -> Text {
        let mut text = self.journey.text(&self.walk.made);
        self.walk
            .view()
            .pieces()
            .for_each(|(piece, style)| text.styled(piece, style));
        text
    }

    /// A move is chosen by the cell that it leads to, unless the cells cannot tell the moves apart.
    fn picture(&self) -> Option<Picture> {
        let allowed = self
            .walk
            .allowed()
            .into_iter()
            .unique_by(|own| own.2.clone());
        let placed = allowed.map(|(spot, words, next)| {
            Some((spot, words, self.journey.trail(&[next]).ok()?.pop()?))
        });
        let placed = placed.collect::<Option<Vec<_>>>();
        let Some(placed) = placed.filter(|all| all.iter().map(|own| own.2).all_unique()) else {
            return self.walk.picture();
        };
        self.journey.drawn(&self.walk.made, |view| {
            let [left, top] = view.origin();
            let mut picture = view.picture(None)?;
            for (spot, words, cell) in placed {
                let [row, col] = cell.map(|own| own as f64);
                picture.add(
                    Shape::circle([left + col + 0.5, top + row + 0.5], 0.42)
                        .stroke(super::draw::WRITTEN, 0.03),
                );
                picture.add(Shape::spot(
                    [left + col, top + row],
                    [1.0; 2],
                    spot,
                    format!("{words}, to {}", name_of(cell)),
                ));
            }
            Some(picture)
        })
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        self.walk.choose(spot)
    }

    fn last_move(&self) -> Option<String> {
        self.walk.last_move()
    }

    fn unit(&self) -> Option<&'static str> {
        self.walk.unit()
    }

    fn moves_made(&self) -> u64 {
        self.walk.moves_made()
    }

    fn is_won(&self) -> bool {
        self.walk.is_won()
    }

    fn remaining(&self) -> Result<Journey, String> {
        Ok(Journey {
            start: Some(self.walk.state.clone()),
            ..Journey::new(self.journey.board.clone())
        })
    }

    fn winning_moves(&self, solutions: &[Plan]) -> Vec<Vec<usize>> {
        self.walk.winning_moves(solutions)
    }
}
