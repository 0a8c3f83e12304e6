//! `engine check`.

use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use itertools::{EitherOrBoth, Itertools};

use super::arguments::Sources;
use super::page::Page;
use super::{Context, Exit, monitor};
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::io::messages::line;
use crate::io::read::{Entry, Input};

/// How long the solution that is asked for is sought, to compare a valid answer with it.
const SOLVING_TIME: Duration = Duration::from_secs(10);

/// Judge an answer by the puzzle's rules: a result or a bare solution as JSON, or a printed fillit or sudoku
#[derive(Args)]
#[command(
    override_usage = "engine check [OPTIONS] <FILE|--example NAME> <ANSWER>",
    mut_arg("files", |files| files.help("The puzzle's file, then the answer's; `-` is standard input")),
    after_help = "\
Examples:
  engine check level.tubes answer.json
  echo '{\"presses\":[0,2,4,6,8]}' | engine check --example toggle -"
)]
pub(super) struct Check {
    #[command(flatten)]
    sources: Sources,
}

impl Check {
    pub fn run(mut self, mut context: Context<'_>) -> Result<Exit> {
        context.know_format(&self.sources)?;
        let answer = self.sources.files.pop();
        let is_given = !self.sources.files.is_empty() || !self.sources.example.is_empty();
        let inputs = if is_given {
            self.sources.inputs()?
        } else {
            Vec::new()
        };
        let (Some(answer), Ok(input)) = (answer, inputs.into_iter().exactly_one()) else {
            return Err(
                Error::input("check takes one puzzle file and one answer file")
                    .with_help("engine check FILE ANSWER, or engine check --example NAME ANSWER"),
            );
        };
        let options = Options::default().interrupt(context.console.interrupt.clone());
        let control = Arc::new(Control::new(&options));
        let puzzles = context.document(input, &control)?;
        let mut answers = context.document(Input::file(answer).format("json"), &control)?;
        let is_collection = puzzles.entries().nth(1).is_some();
        if let Some(Ok(first)) = puzzles
            .entries()
            .next()
            .filter(|_| is_collection)
            .map(|entry| context.engine.read(&entry))
        {
            let own = context
                .engine
                .formats()
                .into_iter()
                .find(|format| format.puzzle == first.name());
            answers.split_answers(own.and_then(|format| format.parts))?;
        }
        let mut highest = Exit::Done;
        for pair in puzzles.entries().zip_longest(answers.entries()) {
            let (entry, answer) = match pair {
                EitherOrBoth::Both(entry, answer) => (entry, answer),
                EitherOrBoth::Left(entry) => {
                    return Err(entry.locate(Error::input("this puzzle has no answer")));
                }
                EitherOrBoth::Right(answer) => {
                    return Err(answer.locate(Error::input("there are more answers than puzzles")));
                }
            };
            control.check()?;
            let mut page = Page::new(context.console, None);
            page.among_others = is_collection.then_some(entry);
            let exit = monitor::reading(context.console, &control, || {
                Self::check(&context, &entry, &answer, &mut page)
            });
            highest = highest.max(exit.unwrap_or_else(|error| page.error(&error)));
            page.finish();
        }
        Ok(highest)
    }

    fn check(
        context: &Context<'_>,
        entry: &Entry<'_>,
        answer: &Entry<'_>,
        page: &mut Page<'_>,
    ) -> Result<Exit> {
        let instance = context.engine.read(entry)?;
        page.warn(instance.warnings());
        let options = Options::default().interrupt(context.console.interrupt.clone());
        let control = Control::new(&options.time_limit(SOLVING_TIME));
        let verdict = context.engine.check(&instance, answer, &control)?;
        page.warn(&verdict.warnings);
        if page.is_json() {
            page.fields(&verdict)?;
        } else {
            let label = page.among_others.map(|entry| entry.label() + ": ");
            let said = format!("{}{verdict}", label.unwrap_or_default());
            page.line(if verdict.valid { said } else { line(&said) });
        }
        Ok(if verdict.valid { Exit::Done } else { Exit::No })
    }
}
