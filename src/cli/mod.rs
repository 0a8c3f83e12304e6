//! The command line: one file a command.

mod check;
mod compare;
mod completions;
mod count;
mod draw;
mod explain;
mod export;
mod flatzinc;
mod generate;
mod hint;
mod kind;
mod list;
mod merge;
mod minizinc;
mod play;
mod schema;
mod solve;
mod verify;

// What the commands share.
mod arguments;
mod batch;
mod console;
mod exit;
mod messages;
mod monitor;
mod page;
mod paint;
mod panics;
mod record;
mod solver;
mod table;

#[cfg(test)]
mod tests;

use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};

use crate::error::{Error, Result};
use crate::platform::memory;
use crate::solve::Engine;
use console::Console;
use exit::Exit;
use page::Page;

const EXAMPLES: &str = "\
Examples:
  engine solve --example colour-sort
  engine solve level.tubes --svg level.svg
  engine count --example queens -D size=10
  engine generate sudoku | engine solve - --unique

Exit status:
  0 solved, 1 proved unsolvable, 2 bad input or usage, 3 stopped early, 4 a fault in the engine";

/// Solves puzzles, and never claims what it has not proved.
#[derive(Parser)]
#[command(name = "engine", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a puzzle, on one line
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Count(count::Count),
    Compare(compare::Compare),
    Check(check::Check),
    Verify(verify::Verify),
    Hint(hint::Hint),
    Explain(explain::Explain),
    Draw(draw::Draw),
    Play(play::Play),
    Generate(generate::Generate),
    Export(export::Export),
    Merge(merge::Merge),
    Minizinc(minizinc::MiniZinc),
    Flatzinc(flatzinc::FlatZinc),
    List(list::List),
    Kind(kind::Kind),
    Schema(schema::Schema),
    Completions(completions::Completions),
}

impl Command {
    fn run(self, context: Context<'_>) -> Result<Exit> {
        match self {
            Command::Solve(command) => command.run(context),
            Command::Count(command) => command.run(context),
            Command::Compare(command) => command.run(context),
            Command::Check(command) => command.run(context),
            Command::Verify(command) => command.run(context),
            Command::Hint(command) => command.run(context),
            Command::Explain(command) => command.run(context),
            Command::Draw(command) => command.run(context),
            Command::Kind(command) => command.run(context),
            Command::Play(command) => command.run(context),
            Command::Generate(command) => command.run(context),
            Command::Export(command) => command.run(context),
            Command::Merge(command) => command.run(context),
            Command::Minizinc(command) => command.run(context),
            Command::Flatzinc(command) => command.run(context),
            Command::List(command) => command.run(context),
            Command::Schema(command) => command.run(context),
            Command::Completions(command) => command.run(context),
        }
    }
}

/// What every command works with.
struct Context<'a> {
    engine: Engine,
    console: &'a Arc<Console>,
}

/// Runs the command line of this process with the puzzles and backends of `engine`.
///
/// It takes over Ctrl-C and the panic hook, and may end the process itself, so it is meant to be
/// the whole of `main`.
pub fn run(engine: Engine) -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return usage(&error).into(),
    };
    let console = Arc::new(Console::new(arguments.json));
    memory::claim_process();
    monitor::start(&console);
    panics::quieten();
    let context = Context {
        engine,
        console: &console,
    };
    let exit = panics::caught(|| arguments.command.run(context));
    let exit = exit.unwrap_or_else(|error| Page::report(&console, &error));
    console.close(exit).into()
}

/// Prints help, the version, or what is wrong with the arguments.
fn usage(error: &clap::Error) -> Exit {
    let mut words = std::env::args_os().take_while(|word| word != "--");
    let console = Console::new(words.any(|word| word == "--json"));
    let text = messages::harmless(&error.to_string());
    if !error.use_stderr() {
        console.print(text.as_bytes());
        return console.close(Exit::Done);
    }
    console.note(&text);
    if console.is_json {
        let first = text.split("\n\n").next().unwrap_or_default();
        let words: Vec<_> = first
            .trim_start_matches("error:")
            .split_whitespace()
            .collect();
        let _ = console.print_json(&Error::input(words.join(" ")));
    }
    console.close(Exit::Refused)
}
