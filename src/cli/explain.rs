//! `engine explain`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueHint};

use super::arguments::{Limits, Sources};
use super::page::Page;
use super::{Context, Exit, messages, monitor};
use crate::control::{Control, Options};
use crate::error::Result;
use crate::io::messages::line;
use crate::io::read::Entry;
use crate::io::read::Input;
use crate::io::{files, svg};
use crate::solve::{Instance, Status};

/// Solve a logic puzzle step by step, always with the simplest reason that can be found
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine explain --example akari
  engine explain --example masyu --svg steps.svg")]
pub(super) struct Explain {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    position: Position,
    /// Draw each step into this file, with the cells that it rests on marked
    #[arg(long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
pub(super) struct Position {
    /// Start a logic puzzle from this part-solved answer, as JSON
    #[arg(long, value_name = "ANSWER", value_hint = ValueHint::FilePath)]
    pub from: Option<PathBuf>,
}

type Work<'a> = &'a dyn Fn(&Instance, Option<&Entry<'_>>, &Control, &mut Page<'_>) -> Result<Exit>;

impl Position {
    /// Does `work` on the one puzzle of `sources`.
    pub fn with_puzzle(
        &self,
        context: &Context<'_>,
        sources: &Sources,
        options: &Options,
        work: Work<'_>,
    ) -> Result<Exit> {
        let control = Arc::new(Control::new(options));
        let instance = context.only(sources, &control)?;
        let answer = self
            .from
            .as_ref()
            .map(|path| context.document(Input::file(path).format("json"), &control))
            .transpose()?;
        let (position, mut page) = (
            answer.as_ref().map(|own| own.only()).transpose()?,
            Page::new(context.console, None),
        );
        let exit = context.console.showing(monitor::figures(&control), || {
            work(&instance, position.as_ref(), &control, &mut page)
        });
        let exit = exit.unwrap_or_else(|error| page.error(&error));
        page.finish();
        Ok(exit)
    }
}

impl Explain {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        let options = context.options(&self.limits)?;
        context.know_format(&self.sources)?;
        self.svg
            .iter()
            .try_for_each(|out| files::check_output(out, svg::is_ours))?;
        let explain = |instance: &Instance,
                       position: Option<&Entry<'_>>,
                       control: &Control,
                       page: &mut Page<'_>| {
            let explanation =
                context
                    .engine
                    .explain(instance, position, self.svg.is_some(), control)?;
            if let Some(out) = &self.svg {
                let (drawn, name) = (explanation.pictures.len(), out.display());
                explanation.svg().map_or(Ok(()), |text| {
                    files::write(out, |file| file.write_all(text.as_bytes()))
                })?;
                match drawn {
                    0 => page.note(&messages::warning(&format!(
                        "{name} is not written, as there is nothing to draw"
                    ))),
                    _ if drawn < explanation.steps.len() => page.note(&messages::warning(
                        &format!("{name} shows the first {drawn} steps"),
                    )),
                    _ => {}
                }
            }
            if page.is_json() {
                page.fields(&explanation)?;
            } else {
                page.among_others
                    .inspect(|entry| page.line(format!("# {}", line(&entry.label()))));
                page.text(&explanation.text());
            }
            Ok(if explanation.status == Status::Feasible {
                Exit::Done
            } else {
                explanation.status.into()
            })
        };
        match self.svg.is_some() || self.position.from.is_some() {
            true => self
                .position
                .with_puzzle(&context, &self.sources, &options, &explain),
            false => context.each(&self.sources, &options, &|instance, control, page| {
                explain(instance, None, control, page)
            }),
        }
    }
}
