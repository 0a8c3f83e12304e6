//! The real terminal: taking it over, the loop of events, and giving it back.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::screen::Screen;
use crate::cli::Exit;
use crate::error::{Error, Result};
use crate::platform::terminal::{Signal, raise_on};

/// How long to wait for the player before looking at the solver, the animation and signals.
const BUSY_WAIT: Duration = Duration::from_millis(10);
const IDLE_WAIT: Duration = Duration::from_millis(100);

/// Restores the terminal when it is dropped, which a panic does too.
struct Takeover;

impl Takeover {
    fn begin(interrupt: &Arc<AtomicBool>) -> io::Result<Self> {
        raise_on(Signal::Quit, interrupt);
        raise_on(Signal::HangUp, interrupt);
        terminal::enable_raw_mode()?;
        let takeover = Takeover;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        // A terminal that fails here has gone, and needs no restoring.
        let _ = execute!(
            io::stdout(),
            DisableMouseCapture,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

fn failed(cause: io::Error) -> Error {
    Error::input(format!("the terminal cannot be used: {cause}"))
}

/// The player's events. They are read on a thread, as reading from a terminal that has been closed
/// never returns.
struct Events {
    received: Receiver<io::Result<Event>>,
    is_wanted: Arc<AtomicBool>,
}

impl Events {
    fn start() -> io::Result<Self> {
        let ((sender, received), is_wanted) = (mpsc::channel(), Arc::new(AtomicBool::new(true)));
        let goes_on = is_wanted.clone();
        thread::Builder::new().spawn(move || {
            while goes_on.load(Relaxed) {
                let next = event::poll(BUSY_WAIT)
                    .and_then(|is_there| is_there.then(event::read).transpose());
                if next
                    .transpose()
                    .is_some_and(|next| sender.send(next).is_err())
                {
                    break;
                }
            }
        })?;
        Ok(Events {
            received,
            is_wanted,
        })
    }
}

impl Drop for Events {
    /// Waits a moment for the thread, lest it take a key that is meant for the shell.
    fn drop(&mut self) {
        self.is_wanted.store(false, Relaxed);
        while matches!(self.received.recv_timeout(IDLE_WAIT), Ok(Ok(_))) {}
    }
}

/// Plays until the player quits, the terminal is closed, or `interrupt` is set.
pub(super) fn run(screen: &mut Screen, interrupt: &Arc<AtomicBool>) -> Result<Exit> {
    let _takeover = Takeover::begin(interrupt).map_err(failed)?;
    // Dropping it would write to the terminal, and panic if that has gone.
    let terminal = Terminal::new(CrosstermBackend::new(io::stdout())).map_err(failed)?;
    let (mut terminal, events) = (
        ManuallyDrop::new(terminal),
        Events::start().map_err(failed)?,
    );
    let (mut is_stale, is_open) = (true, || io::stdout().is_terminal());
    while !interrupt.load(Relaxed) && is_open() {
        is_stale |= screen.tick(Instant::now())?;
        let drawn = is_stale.then(|| terminal.draw(|frame| screen.draw(frame)).map(drop));
        let wait = if screen.is_waiting() {
            BUSY_WAIT
        } else {
            IDLE_WAIT
        };
        match drawn
            .transpose()
            .and_then(|_| events.received.recv_timeout(wait).ok().transpose())
        {
            Ok(Some(event)) if !screen.handle(&event) => return Ok(Exit::Done),
            Ok(event) => is_stale = event.is_some(),
            Err(cause) if is_open() => return Err(failed(cause)),
            Err(_) => break,
        }
    }
    Ok(Exit::Stopped)
}
