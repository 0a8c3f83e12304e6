//! The rules, item by item. The check, the game and the drawings use these; the encoder does not.

use std::num::NonZero;

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Capacity, ColourSort, Goal, HIDDEN, Move, Order, Rule};
use crate::show::words::{counted, escaped};

/// Messages number tubes from 1, as all text does.
#[derive(Clone)]
pub(super) struct Position {
    /// Bottom first, as indices into `names`.
    pub tubes: Vec<Vec<usize>>,
    pub names: IndexSet<String>,
    pub sizes: Vec<usize>,
    pub rule: Rule,
    pub goal: Goal,
    pub rows: Option<NonZero<usize>>,
}

impl Position {
    pub fn of(puzzle: &ColourSort) -> Self {
        let mut names = IndexSet::new();
        let mut tubes = Vec::new();
        for listed in &puzzle.tubes {
            let mut tube = Vec::from_iter(listed.iter().map(|n| names.insert_full(n.clone()).0));
            if puzzle.order == Order::TopFirst {
                tube.reverse();
            }
            tubes.push(tube);
        }
        tubes.resize(tubes.len() + puzzle.extra, Vec::new());
        Position {
            tubes,
            names,
            sizes: puzzle.sizes(),
            rule: puzzle.rule,
            goal: puzzle.goal(),
            rows: puzzle.rows,
        }
    }

    pub fn as_puzzle(&self) -> ColourSort {
        let listed = |tube: &Vec<usize>| tube.iter().map(|&c| self.names[c].clone()).collect();
        ColourSort {
            tubes: self.tubes.iter().map(listed).collect(),
            order: Order::BottomFirst,
            capacity: Some(Capacity::of(
                self.sizes.iter().map(|&size| size.max(1)).collect(),
            )),
            extra: 0,
            rule: self.rule,
            goal: Some(self.goal),
            rows: self.rows,
        }
    }

    fn name(&self, colour: usize) -> String {
        escaped(&self.names[colour])
    }

    fn tube(&self, index: usize) -> Result<&[usize], String> {
        let last = self.tubes.len() - 1;
        let tube = self.tubes.get(index).map(Vec::as_slice);
        tube.ok_or_else(|| format!("the tube index {index} is out of the range 0 to {last}"))
    }

    /// The colour on top of a tube, if that can be moved.
    pub fn top(&self, index: usize) -> Result<usize, String> {
        let top = self.tube(index)?.last().copied();
        match top.ok_or_else(|| format!("tube {} is empty", index + 1))? {
            top if self.names[top] == HIDDEN => {
                Err(format!("the item on top of tube {} is hidden", index + 1))
            }
            top => Ok(top),
        }
    }

    /// Pours as much as the rule says, and returns the colour and the number of items.
    pub fn pour(&mut self, from: usize, to: usize) -> Result<(usize, usize), String> {
        let (source, target, colour) = (self.tube(from)?, self.tube(to)?, self.top(from)?);
        let (number, room) = (to + 1, self.sizes[to] - target.len());
        if from == to {
            return Err(format!("tube {number} cannot be poured into itself"));
        }
        if room == 0 {
            return Err(format!("tube {number} is full"));
        }
        if let Some(&other) = target.last().filter(|&&other| other != colour) {
            let (colour, other) = (self.name(colour), self.name(other));
            return Err(format!(
                "{colour} cannot go on the {other} in tube {number}"
            ));
        }
        let run = || source.iter().rev().take_while(|&&c| c == colour).count();
        let count = match self.rule {
            Rule::Ball => 1,
            Rule::Pour => run().min(room),
            Rule::WholeRun if run() <= room => run(),
            Rule::WholeRun => {
                let items = counted(run(), "item");
                return Err(format!(
                    "the {items} must move together, but tube {number} has room for {room}"
                ));
            }
        };
        let left = source.len() - count;
        self.tubes[from].truncate(left);
        self.tubes[to].extend(std::iter::repeat_n(colour, count));
        Ok((colour, count))
    }

    /// Makes a move, which must be just what the rule moves.
    pub fn make(&mut self, claimed: &Move) -> Result<(), String> {
        let (colour, count) = self.pour(claimed.from, claimed.to)?;
        if self.names[colour] != claimed.colour {
            let (moved, claimed) = (self.name(colour), escaped(&claimed.colour));
            return Err(format!("it moves {moved}, not {claimed}"));
        }
        if count != claimed.count {
            let moved = counted(count, "item");
            return Err(format!("it moves {moved}, not {}", claimed.count));
        }
        Ok(())
    }

    /// Gives a hidden item its colour. Once none is left, the goal is to sort the tubes.
    pub fn name_item(&mut self, tube: usize, level: usize, colour: &str) {
        self.tubes[tube][level] = self.names.insert_full(colour.into()).0;
        let totals = self
            .tubes
            .iter()
            .flatten()
            .map(|&own| &self.names[own][..])
            .counts();
        if !totals.contains_key(HIDDEN) {
            let fits = totals.values().max() <= self.sizes.iter().max();
            self.goal = if fits { Goal::OneTube } else { Goal::FullTubes };
        }
    }

    /// The first tube with a hidden item on top.
    pub fn uncovered(&self) -> Option<usize> {
        self.tubes
            .iter()
            .position(|tube| tube.last().is_some_and(|&top| self.names[top] == HIDDEN))
    }

    pub fn check_goal(&self) -> Result<(), String> {
        if self.goal.uncovers() {
            return self
                .uncovered()
                .map(drop)
                .ok_or_else(|| "no hidden item is uncovered".into());
        }
        let mut homes = vec![None; self.names.len()];
        for (number, tube) in (1..).zip(&self.tubes).filter(|tube| !tube.1.is_empty()) {
            if !tube.iter().all_equal() {
                return Err(format!("tube {number} is still mixed"));
            }
            if self.goal == Goal::FullTubes && tube.len() < self.sizes[number - 1] {
                return Err(format!("tube {number} is only partly full"));
            }
            if let (Goal::OneTube, Some(other)) = (self.goal, homes[tube[0]].replace(number)) {
                let colour = self.name(tube[0]);
                return Err(format!("{colour} is still in tubes {other} and {number}"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::Solution;
    use super::*;
    use crate::puzzle::Puzzle;

    fn verdict(tubes: &str, rule: Rule, moves: &[(usize, usize, &str, usize)]) -> String {
        let step = |&(from, to, colour, count): &(_, _, &str, _)| Move {
            from,
            to,
            colour: colour.into(),
            count,
        };
        let moves = moves.iter().map(step).collect();
        let verdict = ColourSort::lettered(tubes, 3, rule).check(&Solution { moves });
        verdict.err().unwrap_or_default()
    }

    #[test]
    fn each_wrong_move_is_named() {
        for (step, rule) in [
            ((0, usize::MAX, "B", 2), "out of the range"),
            ((usize::MAX, 0, "B", 2), "out of the range"),
            ((3, 0, "B", 2), "tube 4 is empty"),
            ((1, 1, "B", 1), "itself"),
            ((1, 0, "B", 1), "tube 1 is full"),
            ((0, 2, "B", 2), "B cannot go on the A"),
            ((0, 3, "A", 2), "moves B, not A"),
            ((0, 3, "B", 1), "moves 2 items, not 1"),
            ((0, 1, "B", 1), "tube 1 is still mixed"),
        ] {
            let said = verdict("ABB AB A -", Rule::Pour, &[step]);
            assert!(said.contains(rule), "{said}");
        }
    }

    #[test]
    fn the_rules_differ_in_how_much_moves() {
        assert!(verdict("ABB AB", Rule::WholeRun, &[(0, 1, "B", 1)]).contains("together"));
        assert!(verdict("ABB -", Rule::Ball, &[(0, 1, "B", 2)]).contains("1 item, not 2"));
        assert_eq!(verdict("ABB -", Rule::Pour, &[(0, 1, "B", 2)]), "");
    }

    #[test]
    fn a_hidden_item_stays_and_is_the_goal() {
        assert_eq!(verdict("?A -", Rule::Pour, &[(0, 1, "A", 1)]), "");
        assert!(verdict("?A -", Rule::Pour, &[]).contains("no hidden item"));
        assert!(
            verdict("?A - -", Rule::Pour, &[(0, 1, "A", 1), (0, 2, "?", 1)]).contains("is hidden")
        );
    }

    #[test]
    fn a_colour_in_two_pure_tubes_is_not_sorted() {
        assert_eq!(
            verdict("A B A", Rule::Pour, &[]),
            "A is still in tubes 1 and 3"
        );
    }
}
