//! What a caller may choose about a run.

use std::panic::RefUnwindSafe;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::watch::{Glimpse, Watcher};

/// The backend, limits, threads and seed of a run.
///
/// By default: the backends that suit the model in turns, no time limit, half of the machine's
/// memory, all cores and a fixed seed. A finished run's status, objective and count never depend
/// on threads or seed.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) backend: Option<String>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) memory_gauge: Option<fn() -> u64>,
    pub(crate) threads: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) interrupt: Option<Arc<AtomicBool>>,
    pub(crate) wants_stats: bool,
    pub(crate) proof: Option<ProofFormat>,
    /// Whether a search for the best solution hands over each better one as it comes.
    pub(crate) wants_improvements: bool,
    pub(crate) watcher: Option<Watcher>,
}

/// What a proof is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProofFormat {
    /// The engine's own, which may hold LRAT.
    Certificate,
    /// Lemmas with numbers and hints.
    Lrat,
    /// The lemmas alone.
    Drat,
}

impl ProofFormat {
    /// The one that the ending of `path` asks for.
    pub fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default() {
            ending if ending.eq_ignore_ascii_case("lrat") => ProofFormat::Lrat,
            ending if ending.eq_ignore_ascii_case("drat") => ProofFormat::Drat,
            _ => ProofFormat::Certificate,
        }
    }
}

impl Options {
    /// Uses the backend of this name and no other. `auto` names the default.
    pub fn backend(mut self, name: impl Into<String>) -> Self {
        self.backend = Some(name.into());
        self
    }

    /// Stops after this long, encoding included.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Stops before the run has added this many bytes to the resident memory of the process. What
    /// other threads of the process add meanwhile counts too.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Measures memory by the bytes that `gauge` says are in use, in place of the resident memory. A
    /// host that goes on working beside the run can so leave its own memory out.
    pub fn memory_gauge(mut self, gauge: fn() -> u64) -> Self {
        self.memory_gauge = Some(gauge);
        self
    }

    /// Uses at most this many threads, all of which end with the run.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    /// Seeds every random choice.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Puts the model's size and the backend's own counters into the result's `stats`.
    pub fn stats(mut self, is_wanted: bool) -> Self {
        self.wants_stats = is_wanted;
        self
    }

    /// Says that [`Engine::prove`](crate::Engine::prove) will be given this path. A search of clauses
    /// or integers then records its steps in a temporary file, so that it need not be run again.
    pub fn proof(mut self, path: Option<&Path>) -> Self {
        self.proof = path.map(ProofFormat::of);
        self
    }

    /// Makes a search for the best solution hand each better one to [`Engine::stream`](crate::Engine::stream)
    /// as it comes, and not only the last.
    pub fn improvements(mut self, are_wanted: bool) -> Self {
        self.wants_improvements = are_wanted;
        self
    }

    /// Calls `watcher` while the run goes on, up to a thousand times a second and on any of its
    /// threads. It should return at once.
    pub fn watch(
        mut self,
        watcher: impl Fn(Glimpse) + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.watcher = Some(Watcher(Arc::new(watcher)));
        self
    }

    /// Stops soon after `flag` becomes true.
    pub fn interrupt(mut self, flag: Arc<AtomicBool>) -> Self {
        self.interrupt = Some(flag);
        self
    }
}
