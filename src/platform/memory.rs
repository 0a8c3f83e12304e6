//! How much memory the process has, and may have.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

static IS_WHOLE_PROCESS: AtomicBool = AtomicBool::new(false);

/// The bytes that the process holds. They are zero where the system does not tell.
#[derive(Clone, Copy, Default)]
struct Usage {
    resident: u64,
    /// Addresses that are mapped, whether or not they have been touched.
    mapped: u64,
}

#[cfg(not(target_family = "wasm"))]
fn usage() -> Usage {
    memory_stats::memory_stats().map_or_else(Usage::default, |stats| Usage {
        resident: stats.physical_mem as u64,
        mapped: stats.virtual_mem as u64,
    })
}

/// WebAssembly's memory only ever grows.
#[cfg(target_family = "wasm")]
fn usage() -> Usage {
    let bytes = (std::arch::wasm32::memory_size(0) as u64) << 16;
    Usage {
        resident: bytes,
        mapped: bytes,
    }
}

/// Says that the engine is this whole program, so that every run answers for all of its memory.
#[cfg(feature = "cli")]
pub(crate) fn claim_process() {
    IS_WHOLE_PROCESS.store(true, Relaxed);
}

/// The resident bytes that a run which starts now does not answer for.
pub(crate) fn of_host() -> u64 {
    match IS_WHOLE_PROCESS.load(Relaxed) {
        true => 0,
        false => usage().resident,
    }
}

/// The bytes left to a run that may add `limit` to those of its `host`. Both are resident
/// bytes, unless a `gauge` measures them.
pub(crate) fn spare(limit: u64, host: u64, gauge: Option<fn() -> u64>) -> u64 {
    let Usage { resident, mapped } = usage();
    let added = gauge.map_or(resident, |own| own()).saturating_sub(host);
    // Running out of addresses aborts, and a list that doubles maps as much again in one step.
    let addresses = address_limit().map_or(u64::MAX, |most| most.saturating_sub(mapped + added));
    limit.saturating_sub(added).min(addresses)
}

/// The most resident memory that this process has had or, where the system does not tell, what it
/// has now. `getrusage` will not do, as a child inherits its parent's figure.
#[cfg(feature = "cli")]
pub(crate) fn peak_memory() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = peak.and_then(|text| text.split_whitespace().next()?.parse::<u64>().ok());
    kibibytes.map_or_else(|| usage().resident, |kibibytes| kibibytes << 10)
}

/// Half of what the machine, the process's control group and its own limits allow.
pub(crate) fn default_limit() -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let of_system = System::new().map_or([None; 3], |mut system| {
            system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
            let container = system.cgroup_limits().map(|limits| limits.total_memory);
            [Some(system.total_memory()), container, of_own_group(system)]
        });
        let known = of_system.into_iter().chain(process_limits()).flatten();
        let least = known.filter(|&bytes| bytes > 0).min();
        least.map_or(u64::MAX, |bytes| bytes / 2)
    })
}

/// A scheduler or a service manager limits a group below the container's own.
fn of_own_group(mut system: System) -> Option<u64> {
    let own = sysinfo::get_current_pid().ok()?;
    let wanted = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    Some(system.process(own)?.cgroup_limits()?.total_memory)
}

/// The most addresses that the process may map, used or not.
pub(super) fn address_limit() -> Option<u64> {
    static LIMIT: OnceLock<Option<u64>> = OnceLock::new();
    *LIMIT.get_or_init(|| process_limits()[1])
}

/// `ulimit -d` and `ulimit -v`.
#[cfg(unix)]
fn process_limits() -> [Option<u64>; 2] {
    [rlimit::Resource::DATA, rlimit::Resource::AS].map(|resource| {
        let limit = resource.get_soft().ok();
        limit.filter(|&bytes| bytes != rlimit::INFINITY)
    })
}

#[cfg(not(unix))]
fn process_limits() -> [Option<u64>; 2] {
    [None, cfg!(target_family = "wasm").then_some(1 << 32)]
}
