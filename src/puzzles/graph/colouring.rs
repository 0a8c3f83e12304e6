//! Colouring with the fewest colours: an integer for each vertex.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::name::Edge;
use super::{Answer, Graph, quoted};
use crate::control::Control;
use crate::encode::{Encoding, Int, Integers, ValueOrder, VariableOrder};
use crate::error::{Error, Result};
use crate::show::Text;
use crate::show::words::{counted, escaped};

/// The vertices by falling degree, but with those of one clique first; and the size of that.
fn clique_first(neighbours: &[FxHashSet<usize>]) -> (Vec<usize>, usize) {
    let by_degree = (0..neighbours.len()).sorted_by_cached_key(|&own| !neighbours[own].len());
    let (mut clique, mut others) = (Vec::new(), Vec::new());
    for vertex in by_degree {
        match clique.iter().all(|own| neighbours[vertex].contains(own)) {
            true => clique.push(vertex),
            false => others.push(vertex),
        }
    }
    let size = clique.len();
    ([clique, others].concat(), size)
}

/// The colours that it takes to give each vertex in turn the first that is free.
fn greedy_colours(order: &[usize], neighbours: &[FxHashSet<usize>]) -> i64 {
    let mut colours = vec![-1; order.len()];
    for &vertex in order {
        let taken = FxHashSet::from_iter(neighbours[vertex].iter().map(|&own| colours[own]));
        colours[vertex] = (0..).find(|own| !taken.contains(own)).unwrap_or(0);
    }
    colours.into_iter().max().unwrap_or(0) + 1
}

/// Colours can be renamed, so the clique gets the first ones, and no later vertex gets a colour
/// above its place in the order.
pub(super) fn encode<'a>(graph: &'a Graph, control: &'a Control) -> Result<Encoding<'a, Answer>> {
    let names = IndexSet::<&str, FxBuildHasher>::from_iter(graph.names());
    let number = |name: &str| names.get_index_of(name).unwrap_or(0);
    let edges = Vec::from_iter(
        graph
            .edges
            .iter()
            .map(|Edge([a, b])| [number(a), number(b)]),
    );
    let mut neighbours = vec![FxHashSet::default(); names.len()];
    for &[a, b] in &edges {
        neighbours[a].insert(b);
        neighbours[b].insert(a);
    }
    control.check()?;
    let (order, clique) = clique_first(&neighbours);
    let (model, most) = (Integers::new(control), greedy_colours(&order, &neighbours));
    let mut ranges = vec![0..=0; names.len()];
    for (place, &vertex) in (0..).zip(&order) {
        ranges[vertex] = if place < clique as i64 { place } else { 0 }..=place.min(most - 1);
    }
    let declare = |(vertex, range)| model.variable(vertex, range);
    let colours: Vec<Int<'_>> = ranges.into_iter().enumerate().map(declare).try_collect()?;
    for &[a, b] in &edges {
        model.require(colours[a].ne(colours[b]))?;
    }
    let highest = model.max(colours.iter().copied());
    for colour in clique as i64..most {
        let is_used = model.any(colours.iter().map(|own| own.eq(colour)));
        model.require(highest.lt(colour) | is_used)?;
    }
    model.minimise(highest + 1)?;
    let ordered = order.iter().map(|&vertex| colours[vertex]);
    model.branch(ordered, VariableOrder::SmallestDomain, ValueOrder::Least)?;
    if let Some(&[vertex, _]) = edges.iter().find(|[a, b]| a == b) {
        model.explain(format!("an edge joins {} to itself", quoted(names[vertex])));
    }
    let encoding = model.decode(move |colours| {
        let named = |(vertex, colour): (usize, i64)| (names[vertex].into(), colour as u32);
        Answer::Colours(colours.into_iter().map(named).collect())
    })?;
    let refusal = "a colouring asks for the fewest colours, so there is nothing to count or list";
    Ok(encoding.for_best_only(move || Err(Error::unsupported(refusal))))
}

pub(super) fn check(graph: &Graph, colours: &IndexMap<String, u32>) -> Result<(), String> {
    let names = FxHashSet::from_iter(graph.names());
    if let Some(name) = graph.names().find(|&name| !colours.contains_key(name)) {
        return Err(format!("{} has no colour", quoted(name)));
    } else if let Some(name) = colours.keys().find(|name| !names.contains(&name[..])) {
        return Err(format!("there is no vertex {}", quoted(name)));
    }
    let mut ends = graph.edges.iter().map(|Edge([a, b])| (&**a, &**b));
    match ends.find(|&(a, b)| colours[a] == colours[b]) {
        Some((a, b)) => Err(format!(
            "{} and {} are joined, and have one colour",
            quoted(a),
            quoted(b)
        )),
        None => Ok(()),
    }
}

/// The vertices of each colour on a line.
pub(super) fn text(colours: &IndexMap<String, u32>) -> Text {
    let mut classes = IndexMap::<u32, Vec<String>>::new();
    for (name, &colour) in colours {
        classes.entry(colour).or_default().push(escaped(name));
    }
    let mut text = Text::from(counted(classes.len(), "colour") + "\n");
    for colour in classes.keys().copied().sorted_unstable() {
        text.push(format_args!("{colour}: {}\n", classes[&colour].join(", ")));
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::model::Model;
    use crate::puzzle::Puzzle;

    proptest! {
        #![proptest_config(crate::seeded::cases(100))]

        #[test]
        fn the_fewest_colours_are_those_of_brute_force(edges in prop::collection::vec([0..6u32, 0..6u32], 1..12)) {
            let allows = |colours: &u32| {
                let mut all = (0..6).map(|_| 0..*colours).multi_cartesian_product();
                all.any(|own| edges.iter().all(|&[a, b]| own[a as usize] != own[b as usize]))
            };
            let graph: Graph = serde_json::from_value(json!({"goal": "colouring", "edges": edges}))?;
            let control = Control::for_tests();
            let encoding = graph.encode(&control)?;
            let Model::Constraints(model) = &encoding.model else { unreachable!() };
            let answers = model.assignments_by_backtracking().into_iter().map(crate::model::Constraints::answer);
            let mut costs = Vec::new();
            for answer in answers {
                let solution = (encoding.decode)(&answer);
                prop_assert_eq!(graph.check(&solution), Ok(()));
                prop_assert_eq!(graph.cost(&solution).map(|own| own.into().value()), model.cost_of(&answer));
                costs.extend(model.cost_of(&answer));
            }
            prop_assert_eq!(costs.into_iter().min(), (1..=6).find(allows).map(i128::from));
        }
    }
}
