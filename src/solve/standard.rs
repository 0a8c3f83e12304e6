//! The built-in puzzles, backends and reductions: one line each.

use super::Engine;

impl Engine {
    /// An engine with all the built-in puzzles and backends.
    pub fn standard() -> Self {
        Engine::empty()
            // Puzzles over exact covers.
            .puzzle::<crate::puzzle::fillit::Fillit>()
            .puzzle::<crate::puzzle::packing::Packing>()
            .puzzle::<crate::puzzle::sudoku::Sudoku>()
            .puzzle::<crate::puzzle::queens::Queens>()
            .puzzle::<crate::puzzle::exact_cover::ExactCover>()
            // Puzzles over linear systems and graphs.
            .puzzle::<crate::puzzle::toggle::Toggle>()
            .puzzle::<crate::puzzle::gf2::Gf2>()
            .puzzle::<crate::puzzle::knights_tour::KnightsTour>()
            .puzzle::<crate::puzzle::graph::Graph>()
            //
            // Puzzles over state spaces.
            .puzzle::<crate::puzzle::colour_sort::ColourSort>()
            .puzzle::<crate::puzzle::set::Set>()
            //
            // Puzzles over clauses.
            .puzzle::<crate::puzzle::sat::Sat>()
            //
            // By default a model goes to the first backend here that can take it.
            .backend(crate::backend::bitset::Bitset)
            //
            .backend(crate::backend::gauss::Gauss::default())
            .backend(crate::backend::hamilton::Warnsdorff)
            //
            .backend(crate::backend::dfs::Dfs)
            .backend(crate::backend::search::Astar::default())
            .backend(crate::backend::search::Bfs)
            // Other people's solvers.
            .backend(crate::backend::DancingLinks)
            .backend(crate::backend::Sat::batsat())
            .backend(crate::backend::Sat::varisat())
            // Reductions.
            .reduction(crate::reduce::COVER_TO_CNF)
            .reduction(crate::reduce::GF2_TO_CNF)
            .reduction(crate::reduce::GF2_TO_SPACE)
            .reduction(crate::reduce::GRAPH_TO_CNF)
    }
}
