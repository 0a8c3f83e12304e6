//! Depth-first search, in memory that does not grow with the number of solutions.

mod tree;

use super::{hamilton, wrong_kind};
use crate::backend::{Backend, Findings, Share};
use crate::control::Control;
use crate::error::Result;
use crate::model::{Feature, Kind, Model, Query};

pub(crate) struct Dfs;

impl Backend for Dfs {
    fn name(&self) -> &str {
        "dfs"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Space, Kind::Graph]
    }

    fn features(&self, kind: Kind) -> &[Feature] {
        use Feature::*;
        match kind {
            Kind::Graph => hamilton::FEATURES,
            _ => &[Listing, Counting, Shards, FirstInOrder],
        }
    }

    fn share(&self, model: &Model, query: Query) -> Share {
        match (model, query) {
            (Model::Space(_), Query::Best | Query::All) => Share::FULL,
            (Model::Space(_), _) => Share::FULL.on_all_threads(),
            // On a graph it would only repeat a part of `warnsdorff`.
            _ => Share::NONE,
        }
    }

    fn solve(
        &self,
        model: &Model,
        query: Query,
        control: &Control,
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        match model {
            Model::Space(space) => Ok(tree::solve(space, query, control, findings)?),
            Model::Graph(graph) => Ok(hamilton::search(graph, query, control, findings)?),
            _ => Err(wrong_kind(model)),
        }
    }
}
