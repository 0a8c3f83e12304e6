//! `engine play`.

mod board;
mod job;
mod screen;
mod session;
mod status;
mod terminal;
#[cfg(test)]
mod tests;

use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;

use super::arguments::{Limits, Sources};
use super::generate::fresh_seed;
use super::{Context, Exit};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::io::read::Input;
use crate::solve::registry::NO_MODEL;
use crate::solve::standard::USUAL_GAME;
use crate::solve::{Wishes, is_kind_file};
use screen::Screen;
use session::Session;

/// How long a position is studied, unless `--time-limit` says otherwise.
const THINKING: Duration = Duration::from_secs(3);

/// Play a puzzle in the terminal, by keys or mouse. A puzzle's name for FILE deals a new one
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine play
  engine play -D rows=5 -D cols=5
  engine play set
  engine play level.tubes")]
pub(super) struct Play {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    limits: Limits,
}

impl Play {
    pub fn run(self, mut context: Context<'_>) -> Result<Exit> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        if !std::io::stdout().is_terminal() || is_dumb {
            return Err(Error::input("playing needs a terminal")
                .with_help("`engine hint` and `engine solve` work without one"));
        }
        let seed = self.limits.seed.unwrap_or_else(fresh_seed);
        let options = context.options(&self.limits)?.seed(seed);
        let control = Arc::new(Control::new(&options));
        context.know_format(&self.sources)?;
        // A file of TOML that is no model may be a kind.
        let kind_file = self
            .sources
            .files
            .first()
            .and_then(|file| file.to_str())
            .filter(|name| is_kind_file(name));
        let kind_file = kind_file.filter(|name| {
            context
                .engine
                .load(Input::file(name), &control)
                .is_err_and(|error| error.cause() == NO_MODEL)
        });
        kind_file
            .iter()
            .try_for_each(|name| context.know_kind(name))?;
        let (engine, console) = (&context.engine, context.console);
        let named = match (&self.sources.files[..], &self.sources.example[..]) {
            ([], []) => Some(USUAL_GAME),
            ([_], []) if kind_file.is_some() => kind_file,
            ([file], []) if !file.is_file() => file
                .to_str()
                .filter(|name| engine.puzzle_named(name).is_ok()),
            _ => None,
        };
        let instance = if let Some(name) = named {
            let mut wishes = Wishes::default();
            wishes.settings = self.sources.settings.clone();
            engine.generate(name, &wishes, &control)?
        } else {
            context.only(&self.sources, &control)?
        };
        let name = instance.name();
        let options = options.time_limit(self.limits.budget.time_limit.unwrap_or(THINKING));
        let Some(session) = Session::new(&instance, engine.clone(), options) else {
            let examples = engine
                .puzzles()
                .map(|kind| engine.load(Input::example(kind.name()), &control));
            let games = examples
                .flatten()
                .filter(|example| example.play().is_some());
            let names = games.map(|game| game.name()).join(", ");
            return Err(
                Error::unsupported(format!("this {name} cannot be played")).with_help(format!(
                    "the games are {names}, on boards of up to 65,536 cells"
                )),
            );
        };
        let mut screen = Screen::new(name, session, console.palette);
        let ending = terminal::run(&mut screen, &console.interrupt);
        screen.session.close();
        ending
    }
}
