//! Writes the record of a search as a refutation.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Writer, clauses};
use crate::backend::{Log, Record};
use crate::clauses::Extension;
use crate::control::{Control, ProofFormat};
use crate::error::Result;
use crate::model::Kind;

/// `through` is the kind of model that was searched, if that was a reduction.
pub(crate) fn write(
    record: &Record,
    through: Option<Kind>,
    writer: &mut Writer<'_>,
    control: &Control,
) -> Result<()> {
    let derivation = match record {
        Record::Inferences { logs, tree } => {
            writer.begin_refutation("inferences", through)?;
            write_trimmed(logs, writer, control)?;
            return write_reversed(tree, writer);
        }
        Record::Clauses(derivation) => {
            writer.begin_refutation("clauses", through)?;
            derivation
        }
        Record::Cores(derivation, extensions) => {
            writer.begin_refutation("cores", through)?;
            for extension in extensions {
                match extension {
                    Extension::Bound(most) => writer.line("bound", [*most]),
                    Extension::Count(top, literals) => {
                        writer.line("count", [&[*top as i32], &literals[..]].concat())
                    }
                }?;
            }
            derivation
        }
    };
    clauses::write(derivation, ProofFormat::Certificate, writer, control)
}

/// Leaves out the lemmas that nothing needs, and deletes each other one after its last use.
fn write_trimmed(logs: &[Arc<Log>], writer: &mut Writer<'_>, control: &Control) -> Result<()> {
    let chunks =
        || (logs.iter()).flat_map(|log| (0..log.spool.chunks()).map(move |chunk| (log, chunk)));
    // For each lemma, how many uses are still to come.
    let (mut uses, mut buffer) = (FxHashMap::<u32, u64>::default(), Vec::new());
    for (log, chunk) in chunks().rev() {
        control.check()?;
        for entry in log.entries(chunk, &mut buffer)?.iter().rev() {
            if entry.lemma == 0 || uses.contains_key(&entry.lemma) {
                (entry.uses.iter()).for_each(|&lemma| *uses.entry(lemma).or_default() += 1);
            }
        }
    }
    for (log, chunk) in chunks() {
        for entry in log.entries(chunk, &mut buffer)? {
            if entry.lemma == 0 || uses.contains_key(&entry.lemma) {
                writer.lines(entry.text)?;
                let is_last = |lemma: &&u32| {
                    let left = uses.entry(**lemma).or_insert(1);
                    *left -= 1;
                    *left == 0
                };
                writer.list(
                    "d",
                    &Vec::from_iter(entry.uses.iter().filter(is_last).copied()),
                )?;
            }
        }
    }
    Ok(())
}

fn write_reversed(tree: &Log, writer: &mut Writer<'_>) -> Result<()> {
    let mut buffer = Vec::new();
    for chunk in (0..tree.spool.chunks()).rev() {
        (tree.entries(chunk, &mut buffer)?.iter().rev())
            .try_for_each(|entry| writer.lines(entry.text))?;
    }
    Ok(())
}
