//! `astar`, `bfs` and `dfs` against plain reckoning on small random graphs.

use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;

use super::tuning::Tuning;
use super::{Astar, Bfs};
use crate::backend::Backend;
use crate::backend::Transcript;
use crate::backends::dfs::Dfs;
use crate::control::{Control, Options};
use crate::error::{ErrorKind, Stop};
use crate::model::{Count, Model, Objective, Query, Rules, Shard, Space, Successors, Witness};

const FAR: u32 = 1000;

#[derive(Clone, Debug)]
struct Listed {
    edges: Vec<Vec<u32>>,
    goals: Vec<bool>,
    bounds: Vec<u32>,
    expands_partly: bool,
}

impl Rules for Listed {
    fn is_goal(&self, state: &[u32]) -> bool {
        self.goals[state[0] as usize]
    }

    fn expand(&self, state: &[u32], successors: &mut Vec<u32>) {
        successors.extend(&self.edges[state[0] as usize]);
    }

    fn lower_bound(&self, state: &[u32]) -> u32 {
        self.bounds[state[0] as usize]
    }

    fn expand_partly(
        &self,
        state: &[u32],
        wanted: RangeInclusive<u32>,
        successors: &mut Successors,
    ) -> Option<u32> {
        let nexts = self.edges[state[0] as usize].iter();
        let bounded = nexts.map(|&next| (next, self.lower_bound(&[next])));
        let is_built = |bound: &u32| !self.expands_partly || wanted.contains(bound);
        for (next, bound) in bounded.clone().filter(|next| is_built(&next.1)) {
            successors.states.push(next);
            successors.bounds.push(bound);
        }
        let left = bounded.map(|next| next.1).filter(|bound| !is_built(bound));
        left.filter(|bound| bound > wanted.end()).min()
    }
}

impl Listed {
    /// From each vertex to its nearest goal, or `FAR`.
    fn distances(&self) -> Vec<u32> {
        let mut distances = Vec::from_iter(self.goals.iter().map(|&goal| FAR * u32::from(!goal)));
        for _ in &self.edges {
            for (from, nexts) in self.edges.iter().enumerate() {
                for &next in nexts {
                    distances[from] = distances[from].min(distances[next as usize] + 1);
                }
            }
        }
        distances
    }

    fn reachable(&self) -> u64 {
        let mut seen = std::collections::BTreeSet::from([0]);
        for _ in &self.edges {
            let nexts = seen.iter().flat_map(|&from| &self.edges[from as usize]);
            seen.extend(nexts.copied().collect::<Vec<u32>>());
        }
        seen.len() as u64
    }

    fn goals_in_order(&self, path: &[u32], found: &mut Vec<Vec<u32>>) {
        let last = path[path.len() - 1] as usize;
        found.extend(self.goals[last].then(|| path.to_vec()));
        for &next in &self.edges[last] {
            self.goals_in_order(&[path, &[next]].concat(), found);
        }
    }

    fn model(&self, is_tree: bool) -> Model {
        model(self.clone(), vec![0], is_tree)
    }
}

fn model(rules: impl Rules + 'static, start: Vec<u32>, is_tree: bool) -> Model {
    Model::Space(Space {
        start,
        rules: Box::new(rules),
        is_tree,
        sequels: None,
        objective: Objective::Fewest,
    })
}

/// Long graphs, whose heuristics are admissible but not consistent.
fn graphs() -> impl Strategy<Value = Listed> {
    let vertex = (vec(0..9u32, 1..5), 0..25u32, 0..4u32);
    (vec(vertex, 1..90), any::<bool>()).prop_map(|(vertices, expands_partly)| {
        let last = vertices.len() as u32 - 1;
        let near = |from: u32, step: &u32| (from + step).saturating_sub(3).min(last);
        let numbered = || (0..).zip(&vertices);
        let mut graph = Listed {
            edges: numbered()
                .map(|(from, v)| v.0.iter().map(|step| near(from, step)).collect())
                .collect(),
            goals: numbered()
                .map(|(at, v)| v.1 == 0 && 2 * at >= last)
                .collect(),
            bounds: Vec::new(),
            expands_partly,
        };
        let shares = graph.distances().into_iter().zip(&vertices);
        graph.bounds = shares.map(|(far, v)| far * v.2 / 3).collect();
        graph
    })
}

fn trees() -> impl Strategy<Value = Listed> {
    vec((any::<u32>(), any::<bool>()), 1..400).prop_map(|vertices| {
        let mut edges = vec![Vec::new(); vertices.len()];
        for (child, vertex) in (0..).zip(&vertices).skip(1) {
            edges[(vertex.0 % child) as usize].push(child);
        }
        Listed {
            edges,
            goals: vertices.iter().map(|vertex| vertex.1).collect(),
            bounds: vec![0; vertices.len()],
            expands_partly: false,
        }
    })
}

/// Runs narrow beams from the first visit on.
fn hasty(patience: u64) -> Astar {
    Astar(Tuning {
        head_start: 1,
        first_width: 1,
        proof_share: 0,
        patience,
    })
}

fn run(backend: &dyn Backend, model: &Model, query: Query, control: &Control) -> Transcript {
    Transcript::of(control, |found| backend.solve(model, query, control, found))
}

fn stop_of(transcript: &Transcript) -> Option<ErrorKind> {
    transcript.ending.as_ref().err().map(|error| error.kind())
}

proptest! {
    #![proptest_config(crate::seeded::cases(1500))]

    #[test]
    fn the_fewest_moves_are_found_under_inconsistent_heuristics(graph in graphs()) {
        let fewest = graph.distances()[0];
        for backend in [&Astar::default() as &dyn Backend, &hasty(u64::MAX), &Bfs] {
            let said = Transcript::complete(backend, &graph.model(false), Query::Best);
            let Some(path) = said.answers.last() else {
                prop_assert_eq!(fewest, FAR);
                prop_assert_eq!(said.witness, Witness::Reachable(graph.reachable()));
                continue;
            };
            prop_assert_eq!(path.len() as u32 - 1, fewest);
            prop_assert!(said.bound <= Some(fewest.into()));
            prop_assert!(path[0] == 0 && graph.is_goal(&path[path.len() - 1..]));
            prop_assert!(path.windows(2).all(|s| graph.edges[s[0] as usize].contains(&s[1])));
            prop_assert!(said.answers.is_sorted_by(|a, b| a.len() > b.len()));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded::cases(60))]

    #[test]
    fn the_goals_of_a_tree_are_listed_and_counted(tree in trees(), parts in 1..4u32) {
        let (model, mut goals) = (tree.model(true), Vec::new());
        tree.goals_in_order(&[0], &mut goals);
        let count = Count::from(goals.len() as u64);
        prop_assert_eq!(&Transcript::complete(&Dfs, &model, Query::All).answers, &goals);
        let first = Transcript::complete(&Dfs, &model, Query::Best).answers;
        prop_assert_eq!(&first[..], &goals[..goals.len().min(1)]);
        let mut by_depth = Transcript::complete(&Bfs, &model, Query::All).answers;
        by_depth.sort();
        prop_assert_eq!(by_depth, goals);
        prop_assert_eq!(&Transcript::complete(&Bfs, &model, Query::Count).count, &count);
        let threads = Control::new(&Options::default().threads(3));
        prop_assert_eq!(&run(&Dfs, &model, Query::Count, &threads).count, &count);
        let mut merged = Count::default();
        for part in 1..=parts {
            let query = Query::CountShard(Shard { part, parts });
            merged += Transcript::complete(&Dfs, &model, query).count;
        }
        prop_assert_eq!(merged, count);
    }
}

/// Forty binary digits to be chosen in turn. The bound is of no help, and every way is a solution.
struct Digits;

impl Rules for Digits {
    fn is_goal(&self, state: &[u32]) -> bool {
        state[0] == 40
    }

    fn expand(&self, state: &[u32], successors: &mut Vec<u32>) {
        for digit in 0..2 {
            successors.extend([state[0] + 1, state[1] << 1 | digit]);
        }
    }
}

#[test]
fn a_hopeless_proof_gives_up_with_a_solution_and_a_bound() {
    let (model, control) = (model(Digits, vec![0, 0], false), Control::for_tests());
    let backend = Astar(Tuning {
        head_start: 20,
        patience: 100,
        ..Tuning::default()
    });
    let deep = Control::for_tests().satisfied_by_bound(5);
    let enough = run(&hasty(u64::MAX), &model, Query::Best, &deep);
    assert_eq!(stop_of(&enough), Some(ErrorKind::Stopped(Stop::GaveUp)));
    assert_eq!((enough.answers[0].len(), enough.bound), (82, Some(5)));
    let said = run(&backend, &model, Query::Best, &control);
    assert_eq!(stop_of(&said), Some(ErrorKind::Stopped(Stop::GaveUp)));
    assert_eq!(said.answers[0].len(), 82);
    assert!((Some(7)..Some(40)).contains(&said.bound));
}

#[test]
fn a_heuristic_that_is_inadmissible_on_the_solution_is_an_error() {
    let graph = Listed {
        edges: vec![vec![1], vec![2], vec![]],
        goals: vec![false, false, true],
        bounds: vec![0, 5, 0],
        expands_partly: false,
    };
    let (model, control) = (graph.model(false), Control::for_tests());
    let said = run(&Astar::default(), &model, Query::Best, &control);
    assert_eq!(stop_of(&said), Some(ErrorKind::Internal));
}
