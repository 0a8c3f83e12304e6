//! Checks a certificate against a puzzle: encodes it again, and hands each step to its checker.

use std::fmt;
use std::io::BufRead;
use std::path::Path;

use serde::Serialize;

use super::{Engine, Instance, Status};
use crate::certify::cores::Cores;
use crate::certify::{self, Best, Checked, Flaw, HEADER, Reader, Refutation, VERSION};
use crate::clauses::{CostClauses, Extension};
use crate::control::{Control, ProofFormat};
use crate::encode::next_stage;
use crate::error::{Error, ErrorKind, Result};
use crate::io::read::{bytes, stream};
use crate::model::{Cnf, Kind, Model, limit_entries};
use crate::puzzle::Score;
use crate::puzzle::erased::{AnyEncoding, AnyPuzzle};
use crate::reduce::cheaper_than;
use crate::show::words::grouped;

/// Whether a certificate proves its claim. It prints and serialises as `engine verify` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The kind of puzzle.
    pub puzzle: &'static str,
    /// Whether every step holds. If not, the claim may be true or false.
    pub valid: bool,
    /// What the certificate claims: [`Status::Unsolvable`] or [`Status::Optimal`].
    pub claim: Status,
    /// The objective that it claims to be best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<i128>,
    /// The line on which the first step that fails begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Why that step fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flaw: Option<String>,
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.line.zip(self.flaw.as_ref()), self.objective) {
            (Some((line, flaw)), _) => write!(f, "invalid: line {line}: {flaw}"),
            (_, Some(objective)) => write!(f, "valid: optimal, objective {}", grouped(objective)),
            _ => write!(f, "valid: unsolvable"),
        }
    }
}

/// A way through the encoder or the reductions that does not exist is a step that fails.
fn taken<T>(way: Result<T>) -> Checked<T> {
    way.map_err(|error| match error.kind() {
        ErrorKind::Unsupported => Flaw::False(error.cause().into()),
        _ => Flaw::Error(error),
    })
}

impl Engine {
    /// Checks the certificate in the file at `path`, as [`Engine::prove`] writes it, with no search.
    /// A file in the LRAT format must refute the clauses that [`Engine::export`] writes.
    ///
    /// It is an error if the file cannot be read as a certificate, or if a limit is reached.
    pub fn verify(
        &self,
        instance: &Instance,
        path: &Path,
        control: &Control,
    ) -> Result<Verification> {
        let verification = match ProofFormat::of(path) {
            ProofFormat::Drat => Err(Error::input(
                "a DRAT proof has no hints, so checking it takes a search",
            )
            .with_help("give it to a DRAT checker, or write a proof that ends in .lrat")),
            _ => stream::text(path, control)
                .and_then(|text| self.verify_text(instance, text, control)),
        };
        verification.map_err(|error| error.in_file(bytes::name_of(path)))
    }

    pub(crate) fn verify_text<'a>(
        &self,
        instance: &Instance,
        text: Box<dyn BufRead + 'a>,
        control: &'a Control,
    ) -> Result<Verification> {
        let unreadable = |flaw| match flaw {
            Flaw::False(cause) => Error::input(format!("this is no certificate: {cause}")),
            Flaw::Error(error) => error,
        };
        let mut reader = Reader::new(text, control).map_err(unreadable)?;
        let is_lrat = matches!(reader.words(), Some("" | "d"));
        let is_staged = || {
            instance
                .puzzle
                .encode(0, control)
                .is_ok_and(|own| own.stage.is_some())
        };
        if is_lrat && is_staged() {
            let cause = format!(
                "the clauses of {} are those of one stage, so LRAT proves nothing of it",
                instance.name()
            );
            return Err(Error::unsupported(cause));
        }
        let objective = if is_lrat {
            Ok(None)
        } else {
            claim(&mut reader)
        };
        let objective = objective.map_err(unreadable)?;
        let checked = match is_lrat {
            true => taken(self.exported_clauses(instance, control))
                .and_then(|cnf| certify::clauses::check(&cnf, None, &mut reader, control)),
            false => self.check_stages(instance, objective, &mut reader, control),
        };
        let flaw = match checked {
            Ok(()) => None,
            Err(Flaw::False(flaw)) => Some(flaw),
            Err(Flaw::Error(error)) => return Err(error),
        };
        Ok(Verification {
            puzzle: instance.name(),
            valid: flaw.is_none(),
            claim: objective.map_or(Status::Unsolvable, |_| Status::Optimal),
            objective,
            line: flaw.as_ref().map(|_| reader.step.max(1)),
            flaw,
        })
    }

    fn check_stages(
        &self,
        instance: &Instance,
        objective: Option<i128>,
        reader: &mut Reader<'_>,
        control: &Control,
    ) -> Checked {
        reader.begin_step();
        let [encoder] = reader.expect("encoding")?;
        let mut encoding = taken(instance.puzzle.encode(encoder, control))?;
        loop {
            if let Some(objective) = objective.filter(|_| reader.words() == Some("answer")) {
                self.check_optimum(&*instance.puzzle, &encoding, objective, reader, control)?;
                break;
            }
            self.check_refutation(&encoding.model, None, reader, control)?;
            if objective.is_none() && encoding.stage.is_none() {
                break;
            }
            encoding = taken(next_stage(encoding.stage))?;
        }
        reader.expect::<u8, 0>("end")?;
        match reader.words() {
            Some(_) => Err(reader.unreadable("there is more after the end of the certificate")),
            None => Ok(()),
        }
    }

    /// The earlier stages have been refuted.
    fn check_optimum(
        &self,
        puzzle: &dyn AnyPuzzle,
        encoding: &AnyEncoding<'_>,
        objective: i128,
        reader: &mut Reader<'_>,
        control: &Control,
    ) -> Checked {
        let (model, refuse) = (&encoding.model, |why: String| Err(Flaw::False(why)));
        reader.begin_step();
        reader.expect::<u8, 0>("answer")?;
        let mut answer = reader.list("list")?;
        certify::answer::check(model, &mut answer, control)?;
        let staged = encoding.stage.as_ref().map(|stage| stage.cost.into());
        let Some(cost) = staged.or_else(|| model.cost(&answer)) else {
            return refuse("the puzzle has no objective".into());
        };
        let modelled = Score::of_cost(cost, encoding.is_maximised);
        match puzzle
            .judge(&(encoding.decode)(&answer))
            .map(|own| own.unwrap_or(modelled))
        {
            Err(rule) => refuse(format!("the answer breaks a rule: {rule}")),
            Ok(score) if score != modelled || score.value() != objective => {
                refuse(format!("the answer has {score}"))
            }
            Ok(_) if staged.is_some() => Ok(()),
            Ok(_) => self.check_refutation(
                model,
                Some(Best {
                    answer: &answer,
                    cost,
                }),
                reader,
                control,
            ),
        }
    }

    /// That `model` has no solution, or none that is cheaper than `best`.
    fn check_refutation(
        &self,
        model: &Model,
        best: Option<Best<'_>>,
        reader: &mut Reader<'_>,
        control: &Control,
    ) -> Checked {
        reader.begin_step();
        let words = reader.words().unwrap_or_default().to_owned();
        let (kind, through) = match Vec::from_iter(words.split(' '))[..] {
            ["refutation", kind] => (kind, None),
            ["refutation", kind, "through", "sat"] => (kind, Some(Kind::Cnf)),
            ["refutation", kind, "through", "exact-cover"] => (kind, Some(Kind::ExactCover)),
            ["refutation", kind, "through", "constraints"] => (kind, Some(Kind::Constraints)),
            ["refutation", kind, "through", "state-space"] => (kind, Some(Kind::Space)),
            _ => return Err(reader.missing("refutation")),
        };
        reader.expect::<u8, 0>(&words)?;
        let reduced = through.map(|kind| taken(self.reduced(model, kind, best.is_some(), control)));
        let (reduced, cost) = (reduced.transpose()?, best.map(|best| best.cost));
        match (kind, reduced.as_ref().unwrap_or(model)) {
            ("states", Model::Space(space)) => certify::states::check(space, cost, reader, control),
            ("clauses", Model::Cnf(cnf)) => {
                let cheaper = cost
                    .map(|cost| cheaper_than(cnf, cost, control))
                    .transpose()?;
                certify::clauses::check(cheaper.as_ref().unwrap_or(cnf), None, reader, control)
            }
            ("cores", Model::Cnf(cnf)) if let Some(cost) = cost => {
                let cores = extended(cnf, cost, reader, control)?;
                certify::clauses::check(cnf, Some(cores), reader, control)
            }
            ("inferences", Model::Constraints(model)) => {
                certify::inferences::check(model, cost, reader, control)
            }
            (_, model) => Refutation::read(kind, reader)?.check(model, best, control),
        }
    }
}

/// Reads the extensions that a search for a solution below `cost` has made, and makes them again.
pub(crate) fn extended(
    cnf: &Cnf,
    cost: i128,
    reader: &mut Reader<'_>,
    control: &Control,
) -> Checked<Cores> {
    let (base, ladders) = cnf.ladders();
    let mut cores = Cores::new(ladders.entries(), cost - base);
    let mut clauses = CostClauses::new(ladders);
    cores.variables = cnf.variables;
    loop {
        reader.begin_step();
        let is_known =
            |literal: &i32| (1..=cores.variables).contains(&(literal.unsigned_abs() as usize));
        let extension = match reader.take::<i32>("count")?.as_deref() {
            Some([top, literals @ ..]) if *top > 0 && literals.iter().all(is_known) => {
                Extension::Count(*top as usize, literals.into())
            }
            Some(_) => {
                return Err(Flaw::False(
                    "`count` needs a top, and literals that exist".into(),
                ));
            }
            None if reader.words() == Some("bound") => {
                Extension::Bound(reader.expect::<_, 1>("bound")?[0])
            }
            None => return Ok(cores),
        };
        let (outputs, more) = clauses.extend(&extension, cores.variables, control)?;
        match extension {
            Extension::Bound(most) => drop(cores.guards.insert(outputs[0], most)),
            Extension::Count(_, literals) => cores.add_counter(literals, &outputs),
        }
        cores.variables = more.variables;
        (more.clauses()).for_each(|clause| cores.clauses.push(clause.iter().copied()));
        limit_entries(cores.clauses.entries().len() as u64)?;
    }
}

/// Reads the first two lines, and gives the objective if the claim has one.
fn claim(reader: &mut Reader<'_>) -> Checked<Option<i128>> {
    if reader.words() != Some(HEADER) {
        return Err(reader.unreadable(format!("a certificate begins with `{HEADER} {VERSION}`")));
    }
    let [version]: [i128; 1] = reader.expect(HEADER)?;
    if version != VERSION {
        let cause = format!("this certificate has version {version}, and only {VERSION} is known");
        return Err(Error::input(cause).into());
    }
    match reader.words() {
        Some("claim optimal") => reader
            .expect("claim optimal")
            .map(|[objective]| Some(objective)),
        Some("claim unsolvable") => reader.expect::<u8, 0>("claim unsolvable").map(|[]| None),
        _ => Err(reader.unreadable("the claim is missing")),
    }
}
