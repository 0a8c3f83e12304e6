//! Writes the certificate of a result.

use std::path::Path;

use itertools::Itertools;

use super::{Engine, Instance, Status};
use crate::backend::Record;
use crate::backends::{gauss, hamilton, planning};
use crate::certify::{self, Best, Flaw, HEADER, Refutation, VERSION, states};
use crate::control::{Control, ProofFormat};
use crate::encode::next_stage;
use crate::error::{Error, ErrorKind, Result, Stop};
use crate::io::read::guess::PACKED_ENDINGS;
use crate::io::report::Report;
use crate::io::{files, messages};
use crate::model::{Kind, Model};
use crate::prove::{Refuted, Writer, clauses, confirm, cover, helpers, record};
use crate::reduce::cheaper_than;

/// Refuses a path that a certificate cannot be written to, or that holds something else.
pub(crate) fn check_proof_path(path: &Path) -> Result<()> {
    let name = path.to_string_lossy().to_lowercase();
    if PACKED_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        let cause = "a certificate is written as plain text, and can be packed afterwards";
        return Err(Error::input(cause).in_file(path.display().to_string()));
    }
    let are_steps = |start: &str| start.chars().all(|mark| "0123456789-d \n".contains(mark));
    match ProofFormat::of(path) {
        ProofFormat::Certificate => files::check_output(path, |start| start.starts_with(HEADER)),
        _ => files::check_output(path, are_steps),
    }
}

fn fault(flaw: Flaw) -> Error {
    flaw.into_fault("the claim that was to be certified")
}

/// Refutes a space or a task, or any solution cheaper than `cost`, by all the states that come into question.
fn refute_by_states(
    model: &Model,
    cost: Option<i128>,
    writer: &mut Writer<'_>,
    control: &Control,
) -> Result<()> {
    let (closure, through) = match model {
        Model::Task(task) => (
            states::closure(&task.as_space(), cost, control),
            Some(Kind::Space),
        ),
        Model::Space(space) => (states::closure(space, cost, control), None),
        _ => return Err(Error::internal("the model has no states")),
    };
    writer.states(&closure.map_err(fault)?, through)
}

impl Engine {
    /// Writes to `path` a certificate of an `unsolvable` or `optimal` report on `instance`, and
    /// names its kind in [`Report::proof`]. [`Engine::verify`] checks it. The endings `.lrat` and
    /// `.drat` ask for a refutation, in that format, of the clauses that [`Engine::export`] writes.
    ///
    /// It may take a second search, unless the report was made with [`Options::proof`](crate::Options::proof).
    /// The file is written whole or not at all, and over no file but an earlier certificate. If there
    /// is no such claim, a warning is added to the report. If no certificate can be made within the limits,
    /// the report also says that it was [stopped](Report::stopped).
    ///
    /// ```
    /// use engine::{Control, Engine, Input, Options, Request};
    ///
    /// let (engine, control) = (Engine::standard(), Control::new(&Options::default()));
    /// let queens = engine.load(Input::example("queens").set("size", "3"), &control)?;
    /// let mut report = engine.report(&queens, &Request::solve(), &control)?;
    /// let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("queens.proof");
    /// engine.prove(&queens, &mut report, &path, &control)?;
    /// assert!(report.proof.is_some() && engine.verify(&queens, &path, &control)?.valid);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prove(
        &self,
        instance: &Instance,
        report: &mut Report,
        path: &Path,
        control: &Control,
    ) -> Result<()> {
        if report.evidence.puzzle != instance.address() {
            return Err(Error::input("the report is not one on this instance"));
        }
        check_proof_path(path)?;
        let unwritten = |why: &str| format!("{} is not written, as {why}", path.display());
        if !matches!(report.status, Status::Optimal | Status::Unsolvable) {
            report
                .warnings
                .push(unwritten("the result is neither optimal nor unsolvable"));
            return Ok(());
        }
        let (control, mut kind) = (&control.for_another_run(), String::new());
        let failed = |cause| files::unwritable(path, &cause);
        let written = files::try_write(path, |out| {
            let mut writer = Writer::new(out, &failed, control);
            match ProofFormat::of(path) {
                ProofFormat::Certificate => {
                    self.write_certificate(instance, report, &mut writer, control)
                }
                format => self.write_standard(instance, report, format, &mut writer, control),
            }?;
            kind = writer.kinds.iter().unique().join("+");
            Ok(())
        });
        report.elapsed = control.elapsed();
        let Err(error) = written else {
            report.proof = Some(kind);
            return Ok(());
        };
        let (stop, why) = match error.kind() {
            ErrorKind::Stopped(stop) => (stop, unwritten(&messages::stopped(stop))),
            ErrorKind::Unsupported => (Stop::GaveUp, unwritten(error.cause())),
            // A reduction may be past a stated limit that the puzzle is within.
            ErrorKind::Input if error.place().file.is_none() => {
                (Stop::GaveUp, unwritten(error.cause()))
            }
            _ => return Err(error),
        };
        report.stopped = Some(stop);
        report.warnings.push(why.clone());
        report.unproved = Some(why);
        Ok(())
    }

    fn write_standard(
        &self,
        instance: &Instance,
        report: &Report,
        format: ProofFormat,
        writer: &mut Writer<'_>,
        control: &Control,
    ) -> Result<()> {
        let name = if format == ProofFormat::Lrat {
            "lrat"
        } else {
            "drat"
        };
        if report.status == Status::Optimal {
            return Err(Error::unsupported(format!(
                "the ending .{name} is for an unsolvable puzzle, and any other certifies an optimum"
            )));
        }
        writer.kinds.push(name);
        let (cnf, evidence) = (self.exported_clauses(instance, control)?, &report.evidence);
        // An export has the very clauses that were searched only if those were the puzzle's own.
        if let (
            [
                Refuted {
                    through: None,
                    record: Some(record),
                    ..
                },
            ],
            0,
        ) = (&evidence.refuted[..], evidence.encoder)
            && let Record::Clauses(derivation) = &**record
            && derivation.unnamed.is_none()
        {
            return clauses::write(derivation, format, writer, control);
        }
        clauses::refute(&cnf, format, writer, control)
    }

    fn write_certificate(
        &self,
        instance: &Instance,
        report: &Report,
        writer: &mut Writer<'_>,
        control: &Control,
    ) -> Result<()> {
        writer.line(HEADER, [VERSION])?;
        let (evidence, status) = (&report.evidence, report.status);
        let best = evidence.best.as_ref().filter(|_| status == Status::Optimal);
        match best {
            Some(&(_, objective)) => writer.line("claim optimal", [objective]),
            None => writer.words("claim unsolvable"),
        }?;
        writer.line("encoding", [evidence.encoder])?;
        // The stages are encoded again only as far as they are needed.
        let (mut stages, mut passed) = (None, 0);
        let mut stage = |number: usize| {
            let mut encoding = match stages.take() {
                Some(next) => next_stage(next)?,
                None => instance.puzzle.encode(evidence.encoder, control)?,
            };
            for _ in std::mem::replace(&mut passed, number + 1)..number {
                encoding = next_stage(encoding.stage)?;
            }
            let is_staged = encoding.stage.is_some();
            stages = Some(encoding.stage);
            Ok::<_, Error>((encoding.model, is_staged))
        };
        for (number, refuted) in evidence.refuted.iter().enumerate() {
            if let Some(refutation) = &refuted.refutation {
                writer.refutation(refutation, refuted.through)?;
            } else if let Some(own) = &refuted.record {
                record::write(own, refuted.through, writer, control)?;
            } else {
                self.refute(&stage(number)?.0, refuted.through, writer, control)?;
            }
        }
        if let Some((answer, _)) = best {
            let (model, is_staged) = stage(evidence.refuted.len())?;
            let mut whole = helpers::completed(&model, answer, control)?;
            writer.words("answer")?;
            writer.list("list", &whole)?;
            certify::answer::check(&model, &mut whole, control).map_err(fault)?;
            if let Some(cost) = model.cost(answer).filter(|_| !is_staged) {
                match evidence
                    .record
                    .as_ref()
                    .filter(|_| model.trivial_bound() != Some(cost))
                {
                    Some(own) => {
                        let through = Some(own.kind()).filter(|&kind| kind != model.kind());
                        record::write(own, through, writer, control)?;
                    }
                    None => self.refute_cheaper(&model, Best { answer, cost }, writer, control)?,
                }
            }
        }
        if writer.kinds.is_empty() {
            writer.kinds.push(Refutation::Trivial.kind());
        }
        writer.words("end")
    }

    /// Writes the shortest refutation that is found of `model`. `searched` is the kind of model that
    /// the backend saw, if that was a reduction.
    fn refute(
        &self,
        model: &Model,
        searched: Option<Kind>,
        writer: &mut Writer<'_>,
        control: &Control,
    ) -> Result<()> {
        let mut through = None;
        let found = match model {
            Model::Space(_) => return refute_by_states(model, None, writer, control),
            Model::Task(task) => match planning::invariants(task, control)? {
                Some(invariants) => Ok(Some(Refutation::Parities(invariants))),
                None => return refute_by_states(model, None, writer, control),
            },
            Model::Gf2(system) => {
                Ok(gauss::refutation(system, control)?
                    .filter(|own| matches!(own, Refutation::Sum(_))))
            }
            Model::Graph(graph) => confirm(model, &mut hamilton::witness(graph, control)?, control),
            Model::Constraints(_) => {
                through = Some(Kind::ExactCover);
                match self.reduced(model, Kind::ExactCover, false, control) {
                    Ok(reduced) => cover::refutation(&reduced, searched == through, control),
                    Err(error) if error.kind() == ErrorKind::Unsupported => Ok(None),
                    Err(error) => return Err(error),
                }
            }
            _ => cover::refutation(model, searched.is_none(), control),
        };
        match found.map_err(fault)? {
            Some(refutation) => writer.refutation(&refutation, through),
            None => self.refute_by_clauses(model, None, writer, control),
        }
    }

    /// The same for any solution cheaper than `best`.
    fn refute_cheaper(
        &self,
        model: &Model,
        best: Best<'_>,
        writer: &mut Writer<'_>,
        control: &Control,
    ) -> Result<()> {
        if model.trivial_bound() == Some(best.cost) {
            return writer.refutation(&Refutation::Trivial, None);
        }
        if matches!(model, Model::Space(_) | Model::Task(_)) {
            return refute_by_states(model, Some(best.cost), writer, control);
        }
        if let Model::Gf2(system) = model
            && let Some(basis @ Refutation::Basis(_)) = gauss::refutation(system, control)?
        {
            // A basis exists whether or not the answer is the lightest.
            if gauss::has_lighter(model, best.answer.len(), control)? {
                return Err(fault(Flaw::False("some solution has fewer ones".into())));
            }
            return writer.refutation(&basis, None);
        }
        self.refute_by_clauses(model, Some(best.cost), writer, control)
    }

    /// Refutes `model`, or any solution cheaper than `cost`, through its reduction to clauses.
    fn refute_by_clauses(
        &self,
        model: &Model,
        cost: Option<i128>,
        writer: &mut Writer<'_>,
        control: &Control,
    ) -> Result<()> {
        let through = Some(Kind::Cnf).filter(|&kind| kind != model.kind());
        let reduced = through.map(|kind| self.reduced(model, kind, cost.is_some(), control));
        let reduced = reduced.transpose()?;
        let Model::Cnf(cnf) = reduced.as_ref().unwrap_or(model) else {
            return Err(Error::internal("a reduction to clauses gave none"));
        };
        let cheaper = cost
            .map(|cost| cheaper_than(cnf, cost, control))
            .transpose()?;
        writer.begin_refutation("clauses", through)?;
        clauses::refute(
            cheaper.as_ref().unwrap_or(cnf),
            ProofFormat::Certificate,
            writer,
            control,
        )
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::control::Options;
    use crate::io::read::Input;
    use crate::solve::Request;

    #[test]
    fn an_optimum_is_certified_by_the_search_that_proved_it() {
        let (engine, folder) = (Engine::standard(), tempfile::tempdir().unwrap());
        let (path, words) = (folder.path().join("a.proof"), RefCell::new(BTreeSet::new()));
        let covers = (vec(1..12_i64, 16), vec([0..16, 0..16, 0..16], 10..45));
        proptest!(crate::seeded::cases(40), |((weights, triples) in covers)| {
            let model = json!({
                "puzzle": "constraints",
                "data": {"w": weights, "triples": triples},
                "variables": {"x": {"range": [0, 1], "shape": [16]}},
                "constraints": ["all(x[a] or x[b] or x[c] and not x[15 - a] for a, b, c in triples)"],
                "minimise": "sum(w[i] * x[i] for i in range(16))",
            });
            for (backend, kind) in [("cdcl", "cores"), ("propagate", "inferences")] {
                let control = Control::new(&Options::default().backend(backend).proof(Some(&path)));
                let instance = engine.load(Input::bytes("model.json", model.to_string()), &control)?;
                let mut report = engine.report(&instance, &Request::solve(), &control)?;
                engine.prove(&instance, &mut report, &path, &control)?;
                prop_assert_eq!(report.proof.as_deref(), Some(kind));
                let verification = engine.verify(&instance, &path, &control)?;
                prop_assert!(verification.valid, "{verification}");
                let text = std::fs::read_to_string(&path)?;
                words.borrow_mut().extend(text.lines().filter_map(|line| line.split(' ').next()).map(String::from));
            }
        });
        for word in [
            "bound", "count", "given", "core", "costly", "guard", "lemma", "d",
        ] {
            assert!(words.borrow().contains(word), "no certificate has `{word}`");
        }
    }
}
