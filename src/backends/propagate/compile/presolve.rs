//! What is worked out before any cell is made: aliases, and how each variable is used.

use super::super::propagators::arithmetic::{ceil_div, floor_div};
use crate::backends::propagate::record::Recorder;
use crate::control::Ticker;
use crate::error::Stop;
use crate::model::Constraints;
use crate::model::constraints::{Constraint, Relation, View};

/// Aliases are kept to values this small, so that no coefficient times an offset comes near 128 bits.
const MOST_ALIASED: i64 = 1 << 32;

/// A variable is `sign` times `root`, plus `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Alias {
    pub root: u32,
    pub sign: i64,
    pub offset: i64,
}

/// What the constraints do with a variable.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Some remove single values, or read them.
    pub needs_values: bool,
    /// The length of the longest list in which it says which entry is meant.
    pub entries: u32,
    /// It is when a task starts.
    pub is_time: bool,
    /// It tells solutions apart.
    pub is_original: bool,
}

pub struct Presolved {
    pub aliases: Vec<Alias>,
    /// These two are of roots, for all their aliases. Bounds that cross refute the model.
    pub bounds: Vec<(i64, i64)>,
    pub usage: Vec<Usage>,
}

/// The values of `x` for which `scale * x + offset` is from `low` to `high`. `scale` is not 0.
pub fn preimage(scale: i128, offset: i128, (low, high): (i128, i128)) -> (i128, i128) {
    let (low, high) = if scale > 0 { (low, high) } else { (high, low) };
    match scale {
        1 | -1 => ((low - offset) * scale, (high - offset) * scale),
        _ => (
            ceil_div(low - offset, scale),
            floor_div(high - offset, scale),
        ),
    }
}

impl Presolved {
    /// `bounds` has what is known of each variable.
    pub fn new(
        model: &Constraints,
        bounds: Vec<(i64, i64)>,
        recorder: &mut Option<Recorder>,
        ticker: &mut Ticker<'_>,
    ) -> Result<Self, Stop> {
        let own = |root| Alias {
            root,
            sign: 1,
            offset: 0,
        };
        let mut presolved = Presolved {
            aliases: (0..bounds.len() as u32).map(own).collect(),
            usage: vec![Usage::default(); bounds.len()],
            bounds,
        };
        for (number, constraint) in (0..).zip(model.constraints()) {
            if let (true, Some(recorder)) = (presolved.join(constraint), &mut *recorder) {
                recorder.line("alias", [number]);
            }
        }
        for variable in 0..presolved.aliases.len() {
            let Alias { root, sign, offset } = presolved.find(variable as u32);
            let (own, (low, high)) = (presolved.bounds[variable], presolved.bounds[root as usize]);
            let (from, to) = preimage(sign.into(), offset.into(), (own.0.into(), own.1.into()));
            let (from, to) = (from.max(low.into()), to.min(high.into()));
            presolved.bounds[root as usize] = if from <= to {
                (from as i64, to as i64)
            } else {
                (1, 0)
            };
            let usage = &mut presolved.usage[root as usize];
            usage.is_original |= variable < model.originals();
            usage.needs_values |= model.domains()[variable].has_gaps();
        }
        // The gaps of what is looked up only repeat what its index says.
        for constraint in model.constraints() {
            if let Constraint::Element { result, .. } = constraint
                && result.scale != 0
            {
                presolved.usage_of(result.variable).needs_values = false;
            }
        }
        // What a constraint defines is mostly used by later ones.
        for constraint in model.constraints().iter().rev() {
            ticker.tick()?;
            presolved.note_usage(constraint);
        }
        Ok(presolved)
    }

    /// Union-find, with the paths compressed.
    fn find(&mut self, variable: u32) -> Alias {
        loop {
            let own = self.aliases[variable as usize];
            let parent = self.aliases[own.root as usize];
            if parent.root == own.root {
                return own;
            }
            // Shortening the parent's way too keeps a long chain from being walked again.
            self.skip_parent(own.root);
            self.skip_parent(variable);
        }
    }

    fn skip_parent(&mut self, variable: u32) {
        let own = self.aliases[variable as usize];
        let parent = self.aliases[own.root as usize];
        self.aliases[variable as usize] = Alias {
            root: parent.root,
            sign: own.sign * parent.sign,
            offset: own.sign * parent.offset + own.offset,
        };
    }

    /// Makes an alias of `±x ± y = c`, and returns whether it has.
    fn join(&mut self, constraint: &Constraint) -> bool {
        let Constraint::Linear {
            terms,
            relation: Relation::Equal,
            constant,
            reified: None,
        } = constraint
        else {
            return false;
        };
        let [(a @ (1 | -1), x), (b @ (1 | -1), y)] = terms[..] else {
            return false;
        };
        let is_near = |value: i64| (-MOST_ALIASED..=MOST_ALIASED).contains(&value);
        let ends = [x, y].map(|variable| self.bounds[variable as usize]);
        if !is_near(*constant) || !ends.iter().all(|ends| is_near(ends.0) && is_near(ends.1)) {
            return false;
        }
        let (x, y) = (self.find(x), self.find(y));
        let rest = constant - a * x.offset - b * y.offset;
        let mut sides = [(x.root, a * x.sign), (y.root, b * y.sign)];
        sides.sort_unstable();
        let [(root, root_sign), (other, sign)] = sides;
        let is_alias = root != other && is_near(rest / 2);
        if is_alias {
            self.aliases[other as usize] = Alias {
                root,
                sign: -root_sign * sign,
                offset: rest * sign,
            };
        }
        is_alias
    }

    fn usage_of(&mut self, variable: u32) -> &mut Usage {
        &mut self.usage[self.aliases[variable as usize].root as usize]
    }

    fn need_values<'a>(&mut self, views: impl IntoIterator<Item = &'a View>) {
        for view in views.into_iter().filter(|view| view.scale != 0) {
            self.usage_of(view.variable).needs_values = true;
        }
    }

    fn note_usage(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Linear {
                terms,
                relation,
                reified,
                ..
            } => {
                let is_test = *relation == Relation::NotEqual
                    || *relation == Relation::Equal && reified.is_some();
                for &(_, variable) in terms.iter().filter(|_| is_test && terms.len() <= 2) {
                    self.usage_of(variable).needs_values = true;
                }
            }
            Constraint::Member {
                value,
                set,
                reified,
            } if set.has_gaps() || reified.is_some() => {
                self.need_values([value]);
            }
            Constraint::Absolute { value, result }
                if self.usage_of(result.variable).needs_values =>
            {
                self.need_values([value]);
            }
            Constraint::Element { index, entries, .. } if index.scale != 0 => {
                self.need_values([index]);
                let usage = self.usage_of(index.variable);
                usage.entries = usage.entries.max(entries.len() as u32);
            }
            Constraint::AllDifferent(values)
            | Constraint::Circuit(values)
            | Constraint::Table { values, .. }
            | Constraint::Regular { values, .. } => self.need_values(values),
            Constraint::Resource { tasks, .. } => {
                tasks
                    .iter()
                    .for_each(|task| self.usage_of(task[0].variable).is_time = true);
            }
            Constraint::NoOverlap(tasks) | Constraint::Cumulative { tasks, .. } => {
                tasks
                    .iter()
                    .for_each(|task| self.usage_of(task.start.variable).is_time = true);
            }
            _ => {}
        }
    }
}
