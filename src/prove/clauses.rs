//! Writes the record of a search that has refuted clauses, as LRAT or DRAT.

use rustc_hash::FxHashMap;

use super::Writer;
use crate::backends::sat;
use crate::cdcl::{ClauseId, Derivation, Grounds};
use crate::certify::clauses::Premise;
use crate::control::{Control, ProofFormat};
use crate::error::{Error, Result};
use crate::model::Cnf;

/// Searches for a refutation of `cnf`, and writes it. It is an internal error if there is a solution.
pub(crate) fn refute(
    cnf: &Cnf,
    format: ProofFormat,
    writer: &mut Writer<'_>,
    control: &Control,
) -> Result<()> {
    let solvable = || Error::internal("a solution that was ruled out has been found");
    let derivation = sat::refutation(cnf, format, control)?.ok_or_else(solvable)?;
    write(&derivation, format, writer, control)
}

/// Writes the steps that the refutation needs, and deletes each after its last use.
pub(crate) fn write(
    derivation: &Derivation,
    format: ProofFormat,
    writer: &mut Writer<'_>,
    control: &Control,
) -> Result<()> {
    let has_hints = format != ProofFormat::Drat;
    // DRAT deletes a lemma by its literals.
    let mut lemmas = FxHashMap::<ClauseId, Vec<i64>>::default();
    let (mut line, mut names, mut unnamed) = (
        Vec::new(),
        derivation.names.clone(),
        derivation.unnamed.unwrap_or(0),
    );
    derivation.replay(control, &mut |step, done| {
        line.clear();
        line.extend((has_hints).then_some(i64::from(step.id)));
        let (hints, sign) = match step.grounds {
            Grounds::Hints(hints) => (hints, 1),
            Grounds::Blocked(opposed) => (opposed, -1),
            Grounds::Premise(reason) => {
                line.extend(reason[1..].iter().map(|&number| i64::from(number as i32)));
                return writer.line(Premise::WORDS[reason[0] as usize], line.iter().copied());
            }
            Grounds::Core(lemma, weight) => {
                return writer.line("core", [step.id.into(), lemma.into(), weight]);
            }
        };
        for own in step.clause {
            let name = names[own.variable()].get_or_insert_with(|| {
                unnamed += 1;
                unnamed - 1
            });
            let too_many = |_| Error::unsupported("the proof has too many variables");
            let literal = i64::from(i32::try_from(*name + 1).map_err(too_many)?);
            line.push(if own.is_positive() { literal } else { -literal });
        }
        line.push(0);
        if has_hints {
            line.extend(hints.iter().map(|&hint| sign * i64::from(hint)));
            line.push(0);
        }
        writer.line("", line.iter().copied())?;
        match has_hints {
            _ if step.clause.is_empty() => Ok(()),
            true if done.is_empty() => Ok(()),
            true => {
                let numbers = done.iter().copied().chain([0]);
                writer.line(format_args!("{} d", step.id), numbers)
            }
            false => {
                // Checkers disagree about what deleting a unit means.
                lemmas.extend((step.clause.len() > 1).then(|| (step.id, line.clone())));
                let mut deleted = done.iter().filter_map(|id| lemmas.remove(id));
                deleted.try_for_each(|lemma| writer.line("d", lemma))
            }
        }
    })
}
