//! The built-in puzzles, backends and reductions: one line each.

use super::Engine;
use crate::backends::planning::{Method, Planner};
use crate::puzzle::Format;
use crate::puzzles;

/// The game that is dealt when none is named.
#[cfg(feature = "cli")]
pub(crate) const USUAL_GAME: &str = "toggle";

/// Any model, with the fields that it has in JSON.
const TOML: Format<serde_json::Value> = Format::new(
    "toml",
    &["toml"],
    |text| {
        text.lines().take(50).any(|line| {
            line.strip_prefix("puzzle")
                .is_some_and(|rest| rest.trim_start().starts_with('='))
        })
    },
    |source| source.read_toml(),
);

impl Engine {
    /// An engine with all the built-in puzzles and backends.
    pub fn standard() -> Self {
        Engine::empty()
            .puzzle::<puzzles::ColourSort>()
            .puzzle::<puzzles::Toggle>()
            .puzzle::<puzzles::Fillit>()
            .puzzle::<puzzles::KnightsTour>()
            .puzzle::<puzzles::Set>()
            .puzzle::<puzzles::Packing>()
            .puzzle::<puzzles::Sudoku>()
            .puzzle::<puzzles::Nonogram>()
            .puzzle::<puzzles::Kakuro>()
            .puzzle::<puzzles::Slitherlink>()
            .built_in_kinds()
            .puzzle::<puzzles::Queens>()
            .puzzle::<puzzles::SlidingTiles>()
            .puzzle::<puzzles::SlidingBlocks>()
            .puzzle::<puzzles::Sokoban>()
            .puzzle::<puzzles::Pegs>()
            .puzzle::<puzzles::ExactCover>()
            .puzzle::<puzzles::Gf2>()
            .puzzle::<puzzles::Sat>()
            .puzzle::<puzzles::Graph>()
            .puzzle::<puzzles::Constraints>()
            .puzzle::<puzzles::FlatZinc>()
            .puzzle::<puzzles::Moves>()
            .puzzle::<puzzles::Sas>()
            .model_format(TOML)
            .model_format(puzzles::links::LINK)
            .model_format(puzzles::links::PZPRV3)
            // By default a model goes to the first backend here that can take it.
            .backend(crate::backends::bitset::Bitset)
            .backend(crate::backends::gauss::Gauss::default())
            .backend(crate::backends::hamilton::Warnsdorff)
            .backend(crate::backends::dfs::Dfs)
            .backend(crate::backends::frontier::Frontier)
            .backend(crate::backends::search::Astar::default())
            .backend(crate::backends::search::Bfs)
            .backend(Planner::new(Method::PatternDatabases))
            .backend(Planner::new(Method::LandmarkCut))
            .backend(Planner::new(Method::IterativeDeepening))
            .backend(Planner::new(Method::Bidirectional))
            .backend(Planner::new(Method::Greedy))
            .backend(Planner::new(Method::Invariants))
            .backend(crate::backends::propagate::Propagate::default())
            .backend(crate::backends::Sat::cdcl())
            .with_other_solvers()
            // It counts clauses, and comes last as the others are quicker to find one solution.
            .backend(crate::backends::components::Components)
            .reductions(&[
                crate::reduce::CONSTRAINTS_TO_CNF,
                crate::reduce::CONSTRAINTS_TO_COVER,
                crate::reduce::COVER_TO_CNF,
                crate::reduce::COVER_TO_CONSTRAINTS,
                crate::reduce::GF2_TO_CNF,
                crate::reduce::GF2_TO_SPACE,
                crate::reduce::GRAPH_TO_CNF,
                crate::reduce::TASK_TO_SPACE,
            ])
    }

    /// Other people's solvers, to compare with. The page leaves out those that would add most to its download.
    fn with_other_solvers(self) -> Self {
        let engine = self.backend(crate::backends::DancingLinks);
        match cfg!(target_family = "wasm") {
            true => engine.backend(crate::backends::Sat::batsat()),
            false => engine
                .backend(crate::backends::Pumpkin)
                .backend(crate::backends::Sat::batsat())
                .backend(crate::backends::Sat::varisat()),
        }
    }
}
