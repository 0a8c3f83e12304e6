//! `engine verify`.

use std::sync::Arc;

use clap::Args;

use super::arguments::{Budget, Sources};
use super::page::Page;
use super::{Context, Exit, monitor};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::io::messages::line;

/// Check a certificate of "unsolvable" or "optimal", as `solve --proof` writes it
#[derive(Args)]
#[command(
    override_usage = "engine verify [OPTIONS] <FILE|--example NAME> <PROOF>",
    mut_arg("files", |files| files.help("The puzzle's file, then the certificate's; `-` is standard input")),
    after_help = "\
Examples:
  engine solve level.tubes --proof level.proof
  engine verify level.tubes level.proof"
)]
pub(super) struct Verify {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    budget: Budget,
}

impl Verify {
    pub fn run(mut self, context: Context<'_>) -> Result<Exit> {
        let proof = self.sources.files.pop();
        let Some(proof) =
            proof.filter(|_| self.sources.files.len() + self.sources.example.len() == 1)
        else {
            return Err(
                Error::input("verify takes one puzzle file and one certificate")
                    .with_help("engine verify FILE PROOF, or engine verify --example NAME PROOF"),
            );
        };
        let control = Arc::new(Control::new(&context.limited(&self.budget)));
        let instance = context.only(&self.sources, &control)?;
        let verify = || context.engine.verify(&instance, &proof, &control);
        let verification = match proof.is_file() {
            true => verify(),
            // A pipe can keep its reader waiting.
            false => monitor::reading(context.console, &control, verify),
        }?;
        let mut page = Page::new(context.console, None);
        match page.is_json() {
            true => page.fields(&verification)?,
            false => page.line(line(&verification.to_string())),
        }
        page.finish();
        Ok(if verification.valid {
            Exit::Done
        } else {
            Exit::No
        })
    }
}
