//! Work on several threads. The caller's own thread always takes part, so one thread needs no
//! other, and the share of a thread that cannot start is done by those that did.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Builder};

use super::memory;

/// Whether the platform has threads at all.
pub(crate) const CAN_START: bool = !cfg!(target_family = "wasm");

/// More threads than this only cost stacks.
const MOST_THREADS: usize = 256;
/// What a main thread usually has. Frames are far larger without optimisation.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 64 } else { 8 } << 20;
/// What a main thread has on Windows.
#[cfg(test)]
pub(crate) const SMALL_STACK_BYTES: usize = STACK_BYTES / 8;
/// The addresses that a thread takes, with the heap that the allocator sets aside for it, and as
/// many again for its work.
const ADDRESSES_PER_THREAD: u64 = 2 * (STACK_BYTES as u64 + (64 << 20));

/// A panic is reported on its own, so the data behind a poisoned lock is only ever dropped or shown.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How many threads are worth starting where `wanted` are allowed; by default, one for each core.
pub(crate) fn usable(wanted: Option<usize>) -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let fitting = memory::address_limit().map_or(u64::MAX, |bytes| bytes / ADDRESSES_PER_THREAD);
    let most = match cfg!(target_family = "wasm") {
        true => 1,
        false => fitting.clamp(1, MOST_THREADS as u64) as usize,
    };
    let wanted = wanted.unwrap_or_else(|| *CORES.get_or_init(cores));
    wanted.min(most)
}

/// Starts `work` on a thread of its own.
pub(crate) fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<thread::JoinHandle<T>> {
    Builder::new().stack_size(STACK_BYTES).spawn(work)
}

/// The same, if the platform has room for one more thread than `running`.
pub(crate) fn spawn_beside(
    running: usize,
    work: impl FnOnce() + Send + 'static,
) -> Option<thread::JoinHandle<()>> {
    #[cfg(test)]
    if CANNOT_START.get() {
        return None;
    }
    (usable(Some(running + 1)) > running).then(|| spawn(work).ok())?
}

#[cfg(test)]
thread_local! {
    /// Makes this thread behave as on a platform that has no other.
    pub(crate) static CANNOT_START: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs `worker` once on each of up to `threads` threads, which have all ended when this returns.
/// The results are in no order.
pub(crate) fn run<T: Send>(threads: usize, worker: impl Fn() -> T + Sync) -> Vec<T> {
    run_with_stacks(threads, STACK_BYTES, worker)
}

fn run_with_stacks<T: Send>(threads: usize, stack: usize, worker: impl Fn() -> T + Sync) -> Vec<T> {
    if threads <= 1 {
        return vec![worker()];
    }
    let results = Mutex::new(Vec::new());
    run_on_each(threads, stack, &|| {
        let result = worker();
        locked(&results).push(result);
    });
    std::mem::take(&mut *locked(&results))
}

/// It is not generic, so that the starting of threads is compiled once.
fn run_on_each(threads: usize, stack: usize, worker: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        let start = |_| Builder::new().stack_size(stack).spawn_scoped(scope, worker);
        let others: Vec<_> = (1..threads).map(start).map_while(Result::ok).collect();
        worker();
        for other in others {
            other.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    });
}

/// Runs `work` on another thread while this one runs `watch`. If there can be no other, `work` runs
/// first.
pub(crate) fn beside<T: Send>(work: impl FnOnce() -> T + Send, watch: impl FnOnce()) -> T {
    let work = Mutex::new(Some(work));
    let take_up = || {
        locked(&work)
            .take()
            .expect("only one thread takes the work")()
    };
    thread::scope(|scope| {
        let started = (Builder::new().stack_size(STACK_BYTES)).spawn_scoped(scope, take_up);
        let done = started.map_err(|_| take_up());
        watch();
        done.map_or_else(
            |result| result,
            |other| other.join().unwrap_or_else(|panic| resume_unwind(panic)),
        )
    })
}

/// Hands out `jobs` one at a time and in order, until one fails. Each thread that gets any makes
/// one workspace for them all.
pub(crate) fn try_for_each<J, W, E: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    new_workspace: impl Fn() -> Result<W, E> + Sync,
    work: impl Fn(&mut W, J) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let threads = threads.min(jobs.size_hint().1.unwrap_or(usize::MAX));
    let (jobs, has_failed) = (Mutex::new(jobs), AtomicBool::new(false));
    let next = || locked(&jobs).next().filter(|_| !has_failed.load(Relaxed));
    let worker = || {
        let Some(first) = next() else { return Ok(()) };
        let mut workspace = new_workspace()?;
        let mut own = std::iter::once(first).chain(std::iter::from_fn(next));
        own.try_for_each(|job| work(&mut workspace, job))
    };
    let noted = || worker().inspect_err(|_| has_failed.store(true, Relaxed));
    run(threads, noted).into_iter().collect()
}

/// The result of `work` for each of `jobs`, in their order, unless one fails.
pub(crate) fn try_map<J, T: Send, E: Send>(
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let results = Mutex::new(Vec::new());
    let keep = |(): &mut (), (index, job): (usize, J)| {
        work(job).map(|result| locked(&results).push((index, result)))
    };
    try_for_each(threads, jobs.enumerate(), || Ok(()), keep)?;
    let mut results = std::mem::take(&mut *locked(&results));
    results.sort_by_cached_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_thread_is_the_callers_own() {
        assert_eq!(run(1, || thread::current().id()), [thread::current().id()]);
    }

    #[test]
    fn work_goes_on_without_threads_that_cannot_start() {
        let ran = run_with_stacks(4, 1 << (usize::BITS - 2), || thread::current().id());
        assert_eq!(ran, [thread::current().id()]);
    }

    #[test]
    fn results_keep_the_order_of_their_jobs_and_a_failure_is_returned() {
        let squares = try_map(3, 0..100, |n| Ok::<_, ()>(n * n));
        assert_eq!(squares, Ok((0..100).map(|n| n * n).collect()));
        let failing = |n| if n == 7 { Err(n) } else { Ok(()) };
        assert_eq!(try_map(3, 0.., failing), Err(7));
    }
}
