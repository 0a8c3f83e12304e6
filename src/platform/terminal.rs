//! Signals, and what a terminal can show.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A request to end, other than Ctrl-C. Only Unix sends these.
#[derive(Clone, Copy)]
pub(crate) enum Signal {
    Terminate,
    Quit,
    HangUp,
}

/// Makes `signal` set `flag`. If that fails, the signal ends the process as it usually does.
#[cfg(unix)]
pub(crate) fn raise_on(signal: Signal, flag: &Arc<AtomicBool>) {
    let number = match signal {
        Signal::Terminate => signal_hook::consts::SIGTERM,
        Signal::HangUp => signal_hook::consts::SIGHUP,
        Signal::Quit => signal_hook::consts::SIGQUIT,
    };
    let _ = signal_hook::flag::register(number, flag.clone());
}

#[cfg(not(unix))]
pub(crate) fn raise_on(_: Signal, _: &Arc<AtomicBool>) {}

/// Whether a terminal understands the escape sequences for colours. Old consoles of Windows do not.
pub(crate) fn has_escape_sequences() -> bool {
    #[cfg(windows)]
    return crossterm::ansi_support::supports_ansi();
    #[cfg(not(windows))]
    true
}
