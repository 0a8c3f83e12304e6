//! Brute force for models with many helpers, and the promises that a model must keep.

use itertools::Itertools;

use super::{Constraint, Constraints, Literal, View};

impl Constraint {
    /// Its views, with each term as one, and its literals.
    fn places(&self) -> (Vec<View>, Vec<Literal>) {
        use Constraint::*;
        let view = |&(scale, variable): &(i64, u32)| View {
            variable,
            scale,
            offset: 0,
        };
        let views = match self {
            Linear { terms, .. } => terms.iter().map(view).collect(),
            Member { value, .. } => vec![*value],
            Product { factors, result } => vec![factors[0], factors[1], *result],
            Quotient {
                dividend,
                divisor,
                result,
            }
            | Remainder {
                dividend,
                divisor,
                result,
            } => vec![*dividend, *divisor, *result],
            Absolute { value, result } => vec![*value, *result],
            Maximum { values, result } => [&values[..], &[*result]].concat(),
            Element {
                index,
                entries,
                result,
            } => [&entries[..], &[*index, *result]].concat(),
            AllDifferent(values) | Circuit(values) => values.clone(),
            Table { values, .. } | Regular { values, .. } => values.clone(),
            NoOverlap(tasks) | Cumulative { tasks, .. } => tasks.iter().map(|t| t.start).collect(),
            Resource { tasks, capacity } => [tasks.as_flattened(), &[*capacity]].concat(),
            RegionSizes { sizes, joins, .. } => [&sizes[..], joins].concat(),
            Clause { .. } | Parity { .. } | Connected { .. } => Vec::new(),
        };
        let literals = match self {
            Linear { reified, .. } | Member { reified, .. } => Vec::from_iter(*reified),
            Clause { literals, reified } => literals.iter().chain(reified).copied().collect(),
            Parity { literals, .. } => literals.clone(),
            Connected { vertices, .. } => vertices.clone(),
            _ => Vec::new(),
        };
        (views, literals)
    }
}

impl Constraints {
    /// Panics if a view or a product may overflow, a literal is not of 0 and 1, or terms repeat.
    pub(crate) fn assert_well_formed(&self) {
        let ends = |view: &View| {
            let domain = &self.domains[view.variable as usize];
            let at = |end: i64| end.checked_mul(view.scale)?.checked_add(view.offset);
            [domain.low(), domain.high()].map(|end| at(end).expect("a view fits"))
        };
        let are_distinct = |terms: &[(i64, u32)]| {
            terms.iter().all(|term| term.0 != 0) && terms.iter().map(|term| term.1).all_unique()
        };
        assert!(self.cost.iter().all(|cost| are_distinct(&cost.terms)));
        for constraint in &self.constraints {
            let (views, literals) = constraint.places();
            let bounds = views.iter().map(ends).collect_vec();
            for literal in literals {
                let domain = &self.domains[literal.variable as usize];
                assert!(domain.low() >= 0 && domain.high() <= 1, "{constraint:?}");
            }
            let mut corners = bounds.iter().take(2).multi_cartesian_product();
            let is_sound = match constraint {
                Constraint::Linear { terms, .. } => are_distinct(terms),
                Constraint::Product { .. } => {
                    corners.all(|two| two[0].checked_mul(*two[1]).is_some())
                }
                _ => true,
            };
            assert!(is_sound, "{constraint:?}");
        }
    }

    /// Like [`Self::all_assignments`], but tests each constraint once its last variable is set.
    pub(crate) fn assignments_by_backtracking(&self) -> Vec<Vec<i64>> {
        let mut due = vec![Vec::new(); self.domains.len() + 1];
        for constraint in &self.constraints {
            let (views, literals) = constraint.places();
            let variables = views.iter().map(|view| view.variable);
            let last = variables.chain(literals.iter().map(|l| l.variable)).max();
            due[last.map_or(0, |last| last as usize + 1)].push(constraint);
        }
        let mut found = Vec::new();
        self.extend(&mut Vec::new(), &due, &mut found);
        found
    }

    fn extend(&self, values: &mut Vec<i64>, due: &[Vec<&Constraint>], found: &mut Vec<Vec<i64>>) {
        if !due[values.len()].iter().all(|one| one.holds(values)) {
            return;
        }
        let Some(domain) = self.domains.get(values.len()) else {
            return found.push(values.clone());
        };
        for value in domain.values() {
            values.push(value);
            self.extend(values, due, found);
            values.pop();
        }
    }
}
