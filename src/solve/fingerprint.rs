//! The hash that tells one model's shards from another's.

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::model::{Constraints, Model};
use crate::puzzle::erased::AnyPuzzle;
use crate::show::words::hexadecimal;

/// Hashes the puzzle's fields and its encoding, as a part's numbers mean nothing without both.
/// It is the same on every platform.
pub(super) fn fingerprint(puzzle: &dyn AnyPuzzle, model: &Model) -> Result<String> {
    let mut fields =
        serde_json::to_value(puzzle.fields()).map_err(|e| Error::internal(e.to_string()))?;
    fields.sort_all_objects();
    let mut hash = Sha256::new_with_prefix(format!("{} {fields}", puzzle.name()));
    let mut add = |words: &mut dyn Iterator<Item = u32>| {
        words
            .chain([u32::MAX])
            .for_each(|word| hash.update(word.to_le_bytes()));
    };
    match model {
        Model::ExactCover(cover) => {
            add(&mut cover
                .bounds
                .iter()
                .flat_map(|bounds| [bounds.low, bounds.high]));
            for option in cover.options.iter() {
                add(&mut option.iter().flat_map(|used| [used.item, used.colour]));
            }
        }
        Model::Graph(graph) => graph
            .neighbours
            .iter()
            .for_each(|list| add(&mut list.iter().copied())),
        Model::Gf2(system) => system
            .equations
            .iter()
            .for_each(|list| add(&mut list.iter().copied())),
        Model::Cnf(cnf) => cnf
            .clauses()
            .for_each(|list| add(&mut list.iter().map(|l| l.cast_unsigned()))),
        Model::Constraints(integers) => {
            // The backend's split is hashed too, and stands for the constraints themselves.
            let ends = integers
                .domains()
                .iter()
                .flat_map(|domain| [domain.low(), domain.high()]);
            add(&mut Constraints::answer(ends).into_iter());
        }
        Model::Task(task) => add(&mut task.start.iter().copied()),
        Model::Space(space) => add(&mut space.start.iter().copied()),
    }
    Ok(hexadecimal(&hash.finalize()))
}
