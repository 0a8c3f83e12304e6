//! `engine solve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{ArgGroup, Args, ValueHint};

use super::arguments::{Limits, Sources};
use super::page::Page;
use super::record::Record;
use super::{Context, Exit, messages, monitor, panics};
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::io::read::{data, guess};
use crate::io::{files, svg};
use crate::show::Picture;
use crate::show::words::grouped;
use crate::solve::{Engine, Instance, Request, check_proof_path};

/// Print one solution, the best where the puzzle has an objective
#[derive(Args)]
#[command(group = ArgGroup::new("several").args(["all", "limit", "unique"]).multiple(true), after_help = "\
Examples:
  engine solve level.tubes
  engine solve --example knights-tour -D start=G8 --svg tour.svg
  engine solve --example queens --limit 3
  engine solve collection.sudoku --unique --json")]
pub(super) struct Solve {
    #[command(flatten)]
    sources: Sources,
    /// Print every solution as it is found
    #[arg(long, conflicts_with = "unique")]
    all: bool,
    /// Print up to this many solutions
    #[arg(long, value_name = "N", conflicts_with = "unique", value_parser = clap::value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// Look for a second solution, and show where it differs
    #[arg(long)]
    unique: bool,
    /// With --all, --limit or --unique, take as one the solutions that the board's rotations and reflections turn into each other
    #[arg(long, requires = "several")]
    up_to_symmetry: bool,
    /// If there is no solution, name some constraints that cannot hold together
    #[arg(long)]
    why: bool,
    /// Try the values of this earlier result first; for a `constraints` model
    #[arg(long, value_name = "RESULT", value_hint = ValueHint::FilePath)]
    warm_start: Option<PathBuf>,
    /// Draw the solution into this file
    #[arg(long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    svg: Option<PathBuf>,
    /// Write a certificate of "unsolvable" or "optimal" for `engine verify`; OUT.lrat and OUT.drat refute what `export --to cnf` prints
    #[arg(long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    proof: Option<PathBuf>,
    /// Hold the file to the letter of its format's standard, and print `error` for anything else
    #[arg(long, conflicts_with = "example")]
    strict: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Solve {
    pub fn run(mut self, mut context: Context<'_>) -> Result<Exit> {
        if let Some(file) = &self.warm_start {
            let setting = ("warm_start".into(), data::read(file)?);
            self.sources.settings.insert(0, setting);
        }
        context.know_format(&self.sources)?;
        let options = context.options(&self.limits)?.proof(self.proof.as_deref());
        self.svg
            .iter()
            .try_for_each(|out| files::check_output(out, svg::is_ours))?;
        self.proof
            .iter()
            .try_for_each(|out| check_proof_path(out))?;
        if let (Some(picture), Some(proof)) = (&self.svg, &self.proof)
            && files::are_same(picture, proof)
        {
            return Err(Error::input("--svg and --proof need a file each"));
        }
        if !self.strict {
            return self.solve_all(&context, &options);
        }
        guess::strict(self.sources.format.as_deref(), &context.engine.formats())?;
        if self.sources.files.len() != 1 {
            return Err(Error::input("--strict takes one file")
                .with_help("usage: engine solve --strict FILE"));
        }
        self.sources.is_strict = true;
        let exit = self.solve_all(&context, &options);
        let exit = exit.unwrap_or_else(|error| Page::report(context.console, &error));
        if exit == Exit::Refused && !context.console.is_json {
            context.console.print(b"error\n");
        }
        Ok(exit)
    }

    fn solve_all(&self, context: &Context<'_>, options: &Options) -> Result<Exit> {
        if self.svg.is_none() && self.proof.is_none() {
            return context.each(&self.sources, options, &|instance, control, page| {
                self.solve(&context.engine, instance, control, page)
            });
        }
        let control = Arc::new(Control::new(options));
        let instance = context.only(&self.sources, &control)?;
        let mut page = Page::new(context.console, None);
        let exit = context.console.showing(monitor::figures(&control), || {
            panics::caught(|| self.solve(&context.engine, &instance, &control, &mut page))
        });
        let exit = exit.unwrap_or_else(|error| page.error(&error));
        page.finish();
        Ok(exit)
    }

    fn request(&self) -> Request {
        let request = match (self.unique, self.all || self.limit.is_some()) {
            (true, _) => Request::unique(),
            (_, true) => Request::list(self.limit),
            _ => Request::solve(),
        };
        let request = if self.up_to_symmetry {
            request.up_to_symmetry()
        } else {
            request
        };
        if self.why { request.why() } else { request }
    }

    fn solve(
        &self,
        engine: &Engine,
        instance: &Instance,
        control: &Control,
        page: &mut Page<'_>,
    ) -> Result<Exit> {
        let (mut pictures, mut record) = (Vec::new(), Record::new(page, instance));
        let mut report = record.run(engine, &self.request(), control, |solution| {
            if self.svg.is_some() && svg::has_room(&pictures) {
                let unable = || Error::unsupported(format!("{} has no picture", instance.name()));
                pictures.push(solution.picture().ok_or_else(unable)?);
            }
            Ok(())
        })?;
        if let Some(out) = &self.svg {
            draw(&pictures, record.found, out, record.page)?;
        }
        let Some(out) = &self.proof else {
            return record.conclude(report);
        };
        let known = report.warnings.len();
        engine.prove(instance, &mut report, out, control)?;
        if report.unproved.is_none() {
            record.page.warn(&report.warnings[known..]);
        }
        let is_missing = report.proof.is_none() && report.stopped.is_some();
        let exit = record.conclude(report)?;
        Ok(if is_missing { Exit::Stopped } else { exit })
    }
}

fn draw(pictures: &[Picture], found: u64, out: &Path, page: &mut Page<'_>) -> Result<()> {
    let (name, drawn) = (out.display(), pictures.len());
    if drawn == 0 {
        page.note(&messages::warning(&format!(
            "{name} is not written, as there is nothing to draw"
        )));
        return Ok(());
    }
    if (drawn as u64) < found {
        let text = format!(
            "{name} shows the first {drawn} of {} solutions",
            grouped(found)
        );
        page.note(&messages::warning(&text));
    }
    files::write(out, |file| svg::write(pictures, file))
}
