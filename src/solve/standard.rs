//! The built-in puzzles, backends and reductions: one line each.

use super::Engine;

/// Registers each puzzle, and makes its type public.
macro_rules! puzzles {
    ($($module:ident::$puzzle:ident,)*) => {
        pub mod puzzles {
            //! The built-in puzzles, for programs that solve them without the command line.
            //!
            //! They have no methods of their own. A puzzle deserialises from the fields of its
            //! model file, less `puzzle`, and a solution serialises as it does in a result.
            //!
            //! ```
            //! use engine::{Engine, Options, puzzles::Toggle};
            //! use serde_json::json;
            //!
            //! let lights: Toggle = serde_json::from_value(json!({"rows": 3, "cols": 3}))?;
            //! let outcome = Engine::standard().solve(&lights, &Options::default())?;
            //! assert_eq!(json!(outcome.solutions), json!([{"presses": [0, 2, 4, 6, 8]}]));
            //! # Ok::<(), Box<dyn std::error::Error>>(())
            //! ```

            $(pub use crate::puzzle::$module::$puzzle;)*
        }

        fn with_puzzles(engine: Engine) -> Engine {
            engine$(.puzzle::<puzzles::$puzzle>())*
        }
    };
}

puzzles! {
    colour_sort::ColourSort,
    toggle::Toggle,
    fillit::Fillit,
    knights_tour::KnightsTour,
    set::Set,
    packing::Packing,
    sudoku::Sudoku,
    queens::Queens,
    exact_cover::ExactCover,
    gf2::Gf2,
    sat::Sat,
    graph::Graph,
}

impl Engine {
    /// An engine with all the built-in puzzles and backends.
    pub fn standard() -> Self {
        with_puzzles(Engine::empty())
            // By default a model goes to the first backend here that can take it.
            .backend(crate::backend::bitset::Bitset)
            .backend(crate::backend::gauss::Gauss::default())
            .backend(crate::backend::hamilton::Warnsdorff)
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
