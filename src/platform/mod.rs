//! All that differs between Unix, Windows and WebAssembly.

#[cfg(any(test, feature = "cli"))]
pub(crate) mod child;
pub(crate) mod memory;
pub(crate) mod spool;
#[cfg(feature = "cli")]
pub(crate) mod terminal;
pub(crate) mod threads;

/// The standard clock, or the browser's where the standard one would panic.
pub(crate) use web_time::Instant;

/// Makes temporary files that others may read as they may any new file, for those that are kept.
pub(crate) fn lasting_files() -> tempfile::Builder<'static, 'static> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder
}
