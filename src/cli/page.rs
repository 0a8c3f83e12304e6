//! What is printed about one puzzle, and the order of pages that threads write side by side.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use serde::Serialize;

use super::console::Console;
use super::{Exit, messages, paint};
use crate::error::{Error, Result};
use crate::io::read::Entry;
use crate::json;
use crate::platform::threads::locked;
use crate::show::Text;

/// A page that has grown to this size waits for its turn, which bounds the memory of a listing.
const MOST_HELD_BYTES: usize = 1 << 20;
/// The same for all the finished pages together.
const MOST_WAITING_BYTES: usize = 1 << 23;

/// Prints pages in the order of their numbers, from 0.
#[derive(Default)]
pub(super) struct Order {
    /// The page whose turn it is. It changes only under the lock.
    next: AtomicUsize,
    queue: Mutex<Queue>,
    moved: Condvar,
}

#[derive(Default)]
struct Queue {
    finished: BTreeMap<usize, (Vec<u8>, String)>,
    bytes: usize,
    sleepers: usize,
}

impl Order {
    fn is_turn_of(&self, number: usize) -> bool {
        self.next.load(Ordering::Acquire) == number
    }

    fn wait_for_turn(&self, number: usize) {
        let mut queue = locked(&self.queue);
        queue.sleepers += 1;
        let woken = self.moved.wait_while(queue, |_| !self.is_turn_of(number));
        woken.unwrap_or_else(PoisonError::into_inner).sleepers -= 1;
    }

    fn finish(&self, number: usize, page: Page<'_>) {
        let mut queue = locked(&self.queue);
        if queue.bytes > MOST_WAITING_BYTES {
            drop(queue);
            self.wait_for_turn(number);
            queue = locked(&self.queue);
        }
        queue.bytes += page.out.len() + page.notes.len();
        queue.finished.insert(number, (page.out, page.notes));
        while let Some((out, notes)) = queue.finished.remove(&self.next.load(Ordering::Relaxed)) {
            queue.bytes -= out.len() + notes.len();
            emit(page.console, &out, &notes);
            self.next.fetch_add(1, Ordering::Release);
        }
        // Waking nobody would still cost a system call for each puzzle.
        if queue.sleepers > 0 {
            self.moved.notify_all();
        }
    }
}

fn emit(console: &Console, out: &[u8], notes: &str) {
    console.print(out);
    if !notes.is_empty() {
        console.note(notes);
    }
}

/// The output of one puzzle: text, or one JSON object that is written field by field.
pub(super) struct Page<'a> {
    pub console: &'a Console,
    /// Standard output.
    pub out: Vec<u8>,
    /// Standard error.
    notes: String,
    turn: Option<(&'a Order, usize)>,
    /// The puzzle's entry, if it is one of several.
    pub among_others: Option<Entry<'a>>,
    has_fields: bool,
    is_in_list: bool,
}

impl<'a> Page<'a> {
    pub fn new(console: &'a Console, turn: Option<(&'a Order, usize)>) -> Self {
        Page {
            console,
            out: Vec::with_capacity(512),
            notes: String::new(),
            turn,
            among_others: None,
            has_fields: false,
            is_in_list: false,
        }
    }

    /// Prints an error that belongs to no puzzle's page.
    pub fn report(console: &'a Console, error: &Error) -> Exit {
        let mut page = Page::new(console, None);
        let exit = page.error(error);
        page.finish();
        exit
    }

    pub fn is_json(&self) -> bool {
        self.console.is_json
    }

    pub fn text(&mut self, text: &Text) {
        paint::paint(&mut self.out, text, self.console.palette);
    }

    pub fn line(&mut self, line: impl Into<String>) {
        self.text(&line.into().into());
    }

    /// Adds whole lines for standard error.
    pub fn note(&mut self, lines: &str) {
        self.notes += lines;
    }

    pub fn warn(&mut self, warnings: &[String]) {
        self.notes
            .extend(warnings.iter().map(|text| messages::warning(text)));
    }

    /// Ends a list that is open, and gives the character that goes before the next field.
    fn separator(&mut self) -> u8 {
        if std::mem::take(&mut self.is_in_list) {
            self.out.push(b']');
        }
        match std::mem::replace(&mut self.has_fields, true) {
            true => b',',
            false => b'{',
        }
    }

    /// Starts a field whose name needs no escapes.
    fn name(&mut self, name: &str) {
        let separator = self.separator();
        self.out.extend([separator, b'"']);
        self.out.extend(name.as_bytes());
        self.out.extend(b"\":");
    }

    /// Adds the fields of an `object` that has some.
    pub fn fields(&mut self, object: impl Serialize) -> Result<()> {
        let (separator, brace) = (self.separator(), self.out.len());
        json::write(&mut self.out, &object)?;
        self.out[brace] = separator;
        self.out.pop();
        Ok(())
    }

    pub fn field(&mut self, name: &str, value: impl Serialize) -> Result<()> {
        self.name(name);
        json::write(&mut self.out, &value)
    }

    /// A field that is left out where it does not apply.
    pub fn optional(&mut self, name: &str, value: Option<impl Serialize>) -> Result<()> {
        value.map_or(Ok(()), |value| self.field(name, value))
    }

    /// Adds what `write` writes to the list `name`, which the next field ends.
    pub fn element(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let mut separator = b',';
        if !self.is_in_list {
            self.name(name);
            (self.is_in_list, separator) = (true, b'[');
        }
        self.out.push(separator);
        write(&mut self.out)
    }

    /// Ends the page's result with an error, after whatever was found before it.
    pub fn error(&mut self, error: &Error) -> Exit {
        self.note(&messages::as_text(error, self.console.is_watched));
        if self.is_json() {
            self.fields(error).expect("an error can be written");
        }
        error.into()
    }

    /// Prints what the page holds so far, if it is its turn.
    pub fn release(&mut self) {
        match self.turn {
            Some((order, number)) if self.out.len() > MOST_HELD_BYTES => {
                order.wait_for_turn(number)
            }
            Some((order, number)) if !order.is_turn_of(number) => return,
            _ => {}
        }
        emit(self.console, &self.out, &self.notes);
        self.out.clear();
        self.notes.clear();
    }

    pub fn finish(mut self) {
        if self.has_fields {
            self.out.extend(if self.is_in_list {
                &b"]}\n"[..]
            } else {
                b"}\n"
            });
        }
        match self.turn {
            Some((order, number)) => order.finish(number, self),
            None => self.release(),
        }
    }
}
