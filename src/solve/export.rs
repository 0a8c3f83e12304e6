//! A puzzle's way out as a file.

use std::io::{self, BufWriter, Write};

use super::{Engine, Instance};
use crate::control::Control;
use crate::encode::Names;
use crate::error::{Error, Result};
use crate::io::{dlx, model_file, mzn};
use crate::model::{Cnf, ExactCover, Kind, Model, Objective, Query};
use crate::puzzle::erased::AnyPuzzle;

/// A puzzle's model, translated for another program.
pub(crate) struct Exported {
    model: Model,
    /// Whether the puzzle's own model has one, whatever the translation has kept.
    pub has_objective: bool,
    is_maximised: bool,
    names: Names,
}

impl Engine {
    /// Writes a puzzle as a model file (`json`, or `jsonl` for one line) or in a text format of its
    /// own, or its encoding for another solver (`dlx`, `cnf` or `mzn`). The result warns of what the format cannot hold.
    pub fn export(
        &self,
        instance: &Instance,
        format: &str,
        control: &Control,
        out: &mut dyn Write,
    ) -> Result<Vec<String>> {
        let puzzle = &*instance.puzzle;
        let mut warnings = Vec::new();
        let mut encoded = |kind, out: &mut dyn Write| {
            let exported = self.model_of(puzzle, kind, control)?;
            let is_kept = kind == Kind::Constraints && exported.model.objective() != Objective::Any;
            // Where every solution is listed, the objective is only their order.
            if exported.has_objective && !is_kept && !puzzle.lists_all() {
                let text = "the objective is not carried over: a solution of this file need not be the best";
                warnings.push(text.into());
            }
            match &exported.model {
                Model::ExactCover(cover) => Ok(dlx::write(cover, &exported.names, out)),
                Model::Cnf(cnf) => Ok(write_labels(&exported.names.variables, out)
                    .and_then(|()| cnf.write_dimacs(out))),
                Model::Constraints(integers) => Ok(mzn::write(
                    integers,
                    &exported.names.variables,
                    exported.is_maximised,
                    out,
                )),
                _ => Err(Error::internal("a model of another kind was exported")),
            }
        };
        let written = match format {
            "json" => out.write_all(&model_file::laid_out(&puzzle.to_json()?)?),
            "jsonl" => out
                .write_all(&puzzle.to_json()?)
                .and_then(|()| writeln!(out)),
            "dlx" => encoded(Kind::ExactCover, out)?,
            "cnf" => encoded(Kind::Cnf, out)?,
            "mzn" => encoded(Kind::Constraints, out)?,
            _ => {
                let (text, left_out) = self.as_text(instance, format)?;
                warnings = left_out;
                out.write_all(text.as_bytes())
            }
        };
        written.map_err(|cause| Error::input(format!("the model cannot be written: {cause}")))?;
        Ok(warnings)
    }

    /// The clauses that the format `cnf` holds.
    pub(super) fn exported_clauses(&self, instance: &Instance, control: &Control) -> Result<Cnf> {
        match self.model_of(&*instance.puzzle, Kind::Cnf, control)?.model {
            Model::Cnf(cnf) => Ok(cnf),
            _ => Err(Error::internal("a model of another kind was exported")),
        }
    }

    /// Refuses a format that [`Engine::export`] writes for no puzzle.
    pub(crate) fn check_export_format(&self, format: &str) -> Result<()> {
        let own = self
            .formats()
            .into_iter()
            .filter(|format| format.is_written);
        let known = Vec::from_iter(
            ["json", "jsonl", "dlx", "cnf", "mzn"]
                .into_iter()
                .chain(own.map(|format| format.name)),
        );
        let refusal = Error::input(format!("there is no format `{format}` to export to"));
        match known.contains(&format) {
            true => Ok(()),
            false => Err(refusal.with_help(format!("the formats are {}", known.join(", ")))),
        }
    }

    /// The puzzle in a text format of its own, and a warning for each field that is left out.
    fn as_text(&self, instance: &Instance, format: &str) -> Result<(String, Vec<String>)> {
        let of_model = || {
            let write = self
                .model_formats
                .iter()
                .find(|own| own.name == format)?
                .write?;
            let (mut model, mut left_out) = (
                serde_json::to_value(instance.puzzle.fields()).ok()?,
                Vec::new(),
            );
            model
                .as_object_mut()?
                .insert("puzzle".into(), instance.name().into());
            Some(write(&model, &mut left_out).map(|text| (text, left_out)))
        };
        let Some(written) = instance.puzzle.to_text(format).or_else(of_model) else {
            self.check_export_format(format)?;
            return Err(Error::unsupported(format!(
                "the format {format} cannot hold a puzzle of {}",
                instance.name()
            )));
        };
        let (text, left_out) = written?;
        let warning = |field| {
            format!(
                "the field `{field}` has no place in the format {format}: give it again with -D"
            )
        };
        Ok((text, left_out.into_iter().map(warning).collect()))
    }

    /// The puzzle as one whole model of kind `target`. Of a run of stages it is the first that is
    /// solvable, which takes solving the puzzle.
    pub(crate) fn model_of(
        &self,
        puzzle: &dyn AnyPuzzle,
        target: Kind,
        control: &Control,
    ) -> Result<Exported> {
        Self::first_encoding(puzzle, control, &mut |_, encoding| {
            let mut encoding = encoding.complete()?;
            if encoding.stage.is_some() {
                let outcome = self.collect(puzzle, Query::Best, 1, control)?;
                outcome
                    .stopped
                    .map_or(Ok(()), |stop| Err(Error::from(stop)))?;
                let is_too_cheap =
                    |cost| outcome.objective.is_none_or(|best| i128::from(cost) < best);
                while let Some(stage) = encoding.stage.take_if(|stage| is_too_cheap(stage.cost)) {
                    encoding = (stage.next)()?;
                }
            }
            let mut names = encoding.take_names();
            if let (Model::ExactCover(cover), Kind::Cnf) = (&encoding.model, target) {
                add_items(cover, &mut names);
            }
            let has_objective = encoding.model.objective() != Objective::Any;
            let (model, variables) =
                self.translate(encoding.model, names.variables, target, control)?;
            Ok(Exported {
                model,
                has_objective,
                is_maximised: encoding.is_maximised,
                names: Names { variables, ..names },
            })
        })
    }
}

/// Adds its items to the label of each option, as clauses have no other place for them.
fn add_items(cover: &ExactCover, names: &mut Names) {
    for (label, uses) in names.variables.iter_mut().zip(cover.options.iter()) {
        for used in uses {
            let colour = (used.colour as usize)
                .checked_sub(1)
                .and_then(|colour| names.colours.get(colour));
            label.extend(
                names
                    .items
                    .get(used.item as usize)
                    .map(|item| format!(" {item}")),
            );
            label.extend(colour.map(|colour| format!(":{colour}")));
        }
    }
}

/// The comments of a DIMACS file that say what its first variables mean.
fn write_labels(labels: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    for (variable, label) in (1..).zip(labels) {
        writeln!(out, "c variable {variable} = {}", dlx::in_ascii(label))?;
    }
    out.flush()
}
