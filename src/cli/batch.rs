//! From the files named to each of their puzzles, side by side where a file has several.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::arguments::Sources;
use super::page::{Order, Page};
use super::{Context, Exit, messages, monitor, panics, record};
use crate::control::{Control, Options};
use crate::error::{Error, Result};
use crate::io::read::{Document, Entry, Input, data, guess};
use crate::platform::threads::{self, locked};
use crate::show::words::{counted, grouped};
use crate::solve::Instance;

/// What a command does with one puzzle.
pub(super) type Work<'a> = &'a (dyn Fn(&Instance, &Control, &mut Page<'_>) -> Result<Exit> + Sync);

impl Sources {
    /// At least one input.
    pub fn inputs(&self) -> Result<Vec<Input>> {
        let mut settings = Vec::new();
        for (name, file) in &self.data {
            settings.push((format!("data.{name}"), data::read(Path::new(file))?));
        }
        settings.extend_from_slice(&self.settings);
        let files = self.files.iter().map(|file| match file.to_str() {
            Some(link) if link.starts_with("https://") || link.starts_with("http://") => {
                Input::bytes("the link", link).format("link")
            }
            _ => Input::file(file),
        });
        let inputs = files.chain(self.example.iter().map(Input::example));
        let inputs = inputs.map(|input| Input {
            format: self.format.clone().or(input.format.clone()),
            settings: settings.clone(),
            is_strict: self.is_strict,
            ..input
        });
        let inputs = inputs.collect_vec();
        if inputs.is_empty() {
            return Err(Error::input("no puzzle was given")
                .with_help("name a FILE, `-` for standard input, or --example NAME"));
        }
        Ok(inputs)
    }
}

/// How many puzzles have ended in each exit code.
#[derive(Default)]
struct Tally([AtomicU64; 5]);

impl Tally {
    const EXITS: [(Exit, &'static str); 5] = [
        (Exit::Done, "done"),
        (Exit::No, "unsolvable"),
        (Exit::Refused, "refused"),
        (Exit::Stopped, "stopped"),
        (Exit::Fault, "failed"),
    ];

    fn add(&self, exit: Exit) {
        self.0[exit as usize].fetch_add(1, Relaxed);
    }

    fn counts(&self) -> impl Iterator<Item = (u64, (Exit, &'static str))> {
        let counts = self.0.iter().map(|count| count.load(Relaxed));
        counts.zip(Self::EXITS).filter(|&(count, _)| count > 0)
    }

    fn total(&self) -> u64 {
        self.counts().map(|(count, _)| count).sum()
    }

    fn describe(&self) -> String {
        let mut parts = self
            .counts()
            .map(|(n, (_, word))| format!("{} {word}", grouped(n)));
        format!("{}: {}", counted(self.total(), "puzzle"), parts.join(", "))
    }
}

impl Context<'_> {
    pub fn document(&self, input: Input, control: &Arc<Control>) -> Result<Document> {
        monitor::reading(self.console, control, || self.engine.open(input, control))
    }

    /// The puzzle of a command that takes exactly one. Its warnings are printed.
    pub fn only(&self, sources: &Sources, control: &Arc<Control>) -> Result<Instance> {
        let several = |_| Error::input("there are several puzzles, where only one can be taken");
        let input = sources
            .inputs()?
            .into_iter()
            .exactly_one()
            .map_err(several)?;
        let instance =
            monitor::reading(self.console, control, || self.engine.load(input, control))?;
        self.warn(instance.warnings());
        Ok(instance)
    }

    pub fn warn(&self, warnings: &[String]) {
        for text in warnings {
            self.console.note(&messages::warning(text));
        }
    }

    /// Does `work` on every puzzle, and prints the pages in order. A bad puzzle spares the others.
    pub fn each(&self, sources: &Sources, options: &Options, work: Work<'_>) -> Result<Exit> {
        let inputs = sources.inputs()?;
        if let Some(name) = &sources.format {
            guess::named(name, &self.engine.formats())?;
        }
        let (tally, clock) = (Arc::<Tally>::default(), Control::new(options));
        let batch = Batch {
            context: self,
            work,
            tally: &tally,
        };
        let has_others = inputs.len() > 1;
        for input in inputs {
            let control = Arc::new(Control::new(options));
            match self.document(input, &control) {
                Ok(document) => batch.document(&document, has_others, &control),
                Err(error) => tally.add(Page::report(self.console, &error)),
            }
            if self.is_called_off(&tally) {
                break;
            }
        }
        if self.console.is_watched && tally.total() > 1 {
            let time = record::duration(clock.elapsed());
            self.console
                .note(&format!("{} in {time}\n", tally.describe()));
        }
        Ok(tally
            .counts()
            .map(|(_, (exit, _))| exit)
            .max()
            .unwrap_or_default())
    }

    /// After Ctrl-C, puzzles are taken up until one has said that it was stopped.
    fn is_called_off(&self, tally: &Tally) -> bool {
        self.console.interrupt.load(Relaxed) && tally.0[Exit::Stopped as usize].load(Relaxed) > 0
    }
}

struct Batch<'a> {
    context: &'a Context<'a>,
    work: Work<'a>,
    tally: &'a Arc<Tally>,
}

impl Batch<'_> {
    /// `control` has been running since before the file was opened.
    fn document(&self, document: &Document, has_others: bool, control: &Arc<Control>) {
        let console = self.context.console;
        match document.entries().take(2).collect_vec()[..] {
            [entry] => {
                let mut page = Page::new(console, None);
                page.among_others = has_others.then_some(entry);
                let read = || monitor::reading(console, control, || self.read(&entry));
                console.showing(monitor::figures(control), || {
                    self.puzzle(&entry, read(), control, page)
                });
            }
            _ => {
                let tally = self.tally.clone();
                console.showing(
                    move || tally.describe(),
                    || self.collection(document, control),
                );
            }
        }
    }

    /// Each puzzle gets limits of its own, and the threads are shared out among those in hand.
    fn collection(&self, document: &Document, control: &Control) {
        let workers = document.entries().take(control.threads()).count();
        let options = control
            .options()
            .clone()
            .threads(control.threads() / workers);
        let (entries, order) = (Mutex::new(document.entries().enumerate()), Order::default());
        let next = || locked(&entries).next();
        let worker = || {
            while !self.context.is_called_off(self.tally)
                && let Some((number, entry)) = next()
            {
                let mut page = Page::new(self.context.console, Some((&order, number)));
                page.among_others = Some(entry);
                let control = Control::new(&options);
                self.puzzle(&entry, self.read(&entry), &control, page);
            }
        };
        threads::run(workers, worker);
    }

    fn read(&self, entry: &Entry<'_>) -> Result<Instance> {
        panics::caught(|| self.context.engine.read(entry))
    }

    fn puzzle(
        &self,
        entry: &Entry<'_>,
        read: Result<Instance>,
        control: &Control,
        mut page: Page<'_>,
    ) {
        let exit = read.and_then(|instance| {
            page.warn(instance.warnings());
            if !instance.warnings().is_empty() {
                page.release();
            }
            panics::caught(|| (self.work)(&instance, control, &mut page))
        });
        self.tally
            .add(exit.unwrap_or_else(|error| page.error(&entry.locate(error))));
        page.finish();
    }
}
