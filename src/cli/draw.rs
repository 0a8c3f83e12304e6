//! `engine draw`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueHint};

use super::arguments::Sources;
use super::{Context, Exit};
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::io::{files, svg};

const MOST_PUZZLES: usize = 120;

/// Draw puzzles unsolved, several to a sheet that can be printed
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine draw --example masyu --svg masyu.svg
  engine generate akari --count 6 | engine draw - --svg sheet.svg")]
pub(super) struct Draw {
    #[command(flatten)]
    sources: Sources,
    /// The file to draw into
    #[arg(long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    svg: PathBuf,
}

impl Draw {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        files::check_output(&self.svg, svg::is_ours)?;
        context.know_format(&self.sources)?;
        let control = Arc::new(Control::new(
            &Options::default().interrupt(context.console.interrupt.clone()),
        ));
        let mut pictures = Vec::new();
        for input in self.sources.inputs()? {
            for entry in context.document(input, &control)?.entries() {
                if pictures.len() == MOST_PUZZLES {
                    return Err(entry.locate(Error::input(format!(
                        "a sheet has room for {MOST_PUZZLES} puzzles"
                    ))));
                }
                let instance = context.engine.read(&entry)?;
                context.warn(instance.warnings());
                let unable = || {
                    entry.locate(Error::unsupported(format!(
                        "this {} cannot be drawn unsolved",
                        instance.name()
                    )))
                };
                pictures.push(instance.picture().ok_or_else(unable)?);
            }
        }
        if pictures.len() > 1 {
            pictures = (1..)
                .zip(pictures)
                .map(|(number, picture)| picture.captioned(number))
                .collect();
        }
        files::write(&self.svg, |file| {
            file.write_all(svg::sheet(&pictures).as_bytes())
        })?;
        if context.console.is_json {
            context
                .console
                .print_json(&serde_json::json!({"drawn": pictures.len()}))?;
        }
        Ok(Exit::Done)
    }
}
