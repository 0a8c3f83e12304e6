//! The game. Each move is a spot, and those that are allowed are shown.

use std::sync::OnceLock;

use itertools::Itertools;

use super::numbers::{self, BOX, WIDTH};
use super::{Moves, Plan};
use crate::puzzle::{Game, Puzzle};
use crate::puzzles::language::fields::{Amount, Nested};
use crate::show::{Colour, Picture, Shape, Style, Text};

/// A model with more moves than this is not played.
const MOST_MOVES: usize = 20_000;

pub(in crate::puzzles) struct Walk {
    model: Moves,
    all: Plan,
    pub made: Plan,
    pub state: Vec<Nested>,
    last: Option<String>,
}

impl Walk {
    pub fn new(model: Moves) -> Option<Self> {
        let all = Some(model.every_move()).filter(|own| own.moves.len() <= MOST_MOVES)?;
        let state = model.states(&Plan::default()).pop()?;
        Some(Walk {
            model,
            all,
            made: Plan::default(),
            state,
            last: None,
        })
    }

    /// Each move that is allowed: its spot, its words and the state that it leads to.
    pub fn allowed(&self) -> Vec<(usize, String, Vec<Nested>)> {
        let tried = self
            .all
            .moves
            .iter()
            .map(|step| self.model.try_move(&self.state, step));
        let allowed = tried
            .enumerate()
            .filter_map(|(spot, own)| own.map(|(words, next)| (spot, words, next)));
        allowed.collect()
    }
}

impl Game<Moves> for Walk {
    fn instructions(&self) -> String {
        "Choose a move.".into()
    }

    fn view(&self) -> Text {
        let mut text = Text::default();
        for (name, value) in self.model.variables.keys().zip(&self.state) {
            text.push(format_args!("{name} = {value}\n"));
        }
        for (spot, words, _) in self.allowed() {
            text.styled(format_args!(" {words} "), Style::default().spot(spot));
            text.push('\n');
        }
        text
    }

    fn picture(&self) -> Option<Picture> {
        let values = self.model.variables.keys().zip(&self.state).collect_vec();
        let (shapes, top) = numbers::shapes(&self.model, &values, false).unwrap_or_default();
        let allowed = self.allowed();
        let per_row = (allowed.len() / 2).isqrt().max(2);
        let size = [WIDTH / per_row as f64, (2.4 / per_row as f64).min(1.0)];
        // The rows of a few moves are always there, so that the picture keeps its size.
        let rows = allowed
            .len()
            .max(self.all.moves.len().min(8))
            .div_ceil(per_row);
        let mut picture = Picture::new(WIDTH, top + 0.3 + size[1] * rows as f64);
        shapes.into_iter().for_each(|own| picture.add(own));
        for (at, (spot, words, _)) in allowed.into_iter().enumerate() {
            let [x, y] = [
                size[0] * (at % per_row) as f64,
                top + 0.3 + size[1] * (at / per_row) as f64,
            ];
            let letters = (1.7 * size[0] / words.chars().count() as f64).min(0.4 * size[1]);
            let key = Shape::rectangle([x + 0.05, y + 0.05], size.map(|own| own - 0.1), 0.15);
            picture.add(key.fill(BOX).stroke(Colour::INK, 0.02));
            picture.add(Shape::label(
                [x + size[0] / 2.0, y + size[1] / 2.0],
                letters,
                &words,
            ));
            picture.add(Shape::spot([x, y], size, spot, words));
        }
        Some(picture)
    }

    fn choose(&mut self, spot: usize) -> Result<(), String> {
        let step = self.all.moves.get(spot).ok_or("there is no such move")?;
        let (words, next) = self
            .model
            .try_move(&self.state, step)
            .ok_or("that move is not allowed")?;
        self.made.moves.push(step.clone());
        (self.state, self.last) = (next, Some(words));
        Ok(())
    }

    fn last_move(&self) -> Option<String> {
        self.last.clone()
    }

    fn unit(&self) -> Option<&'static str> {
        let mut costs = self.model.moves.values().map(|own| &own.cost);
        let are_alike = costs.all(|own| matches!(own, None | Some(Amount::Number(1))));
        are_alike.then_some("move")
    }

    fn moves_made(&self) -> u64 {
        self.made.moves.len() as u64
    }

    fn is_won(&self) -> bool {
        self.model.check(&self.made).is_ok()
    }

    fn remaining(&self) -> Result<Moves, String> {
        let start = self
            .model
            .variables
            .keys()
            .cloned()
            .zip(self.state.clone())
            .collect();
        Ok(Moves {
            start,
            program: OnceLock::new(),
            ..self.model.clone()
        })
    }

    fn winning_moves(&self, solutions: &[Plan]) -> Vec<Vec<usize>> {
        let steps = solutions.iter().take(1).flat_map(|plan| &plan.moves);
        steps
            .filter_map(|step| Some(vec![self.all.moves.iter().position(|own| own == step)?]))
            .collect()
    }
}
