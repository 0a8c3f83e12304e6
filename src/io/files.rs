//! Files that are written whole or not at all, and never over a file of another sort.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::io::read::bytes::{described, is_standard_input};
use crate::platform::lasting_files;

pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> Error {
    // A temporary file's errors name it, which would only puzzle the user.
    let cause = described(cause);
    let cause = cause.split(" at path ").next().unwrap_or_default();
    Error::input(format!("cannot be written: {cause}")).in_file(path.display().to_string())
}

/// Tells an earlier output of one sort by its first bytes.
pub(crate) type Sort = fn(&str) -> bool;

/// Whether `path` is a file that holds an output of this `sort`, or nothing.
pub(crate) fn is_output(path: &Path, sort: Sort) -> bool {
    const TELLING_BYTES: u64 = 4096;
    let mut start = Vec::new();
    let read = |file: File| file.take(TELLING_BYTES).read_to_end(&mut start);
    path.is_file()
        && File::open(path).and_then(read).is_ok()
        && (start.is_empty() || sort(&String::from_utf8_lossy(&start)))
}

/// Refuses, before any long work, a path that holds anything but an earlier output of this `sort`,
/// or that cannot be written.
pub(crate) fn check_output(path: &Path, sort: Sort) -> Result<()> {
    if is_standard_input(path) {
        return Err(Error::input("this output needs a file of its own, not `-`"));
    } else if path.is_file() && !is_output(path, sort) {
        let error =
            Error::input("is not an earlier output of the same kind, so it is not written over");
        let help = "name another file for the output, or delete this one";
        return Err(error.with_help(help).in_file(path.display().to_string()));
    }
    let tried = target(path).and_then(|own| own.as_deref().map(unnamed_beside).transpose());
    tried.map(drop).map_err(|cause| unwritable(path, &cause))
}

/// Whether two outputs, which need not exist yet, would be one file.
#[cfg(feature = "cli")]
pub(crate) fn are_same(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let target = target(path).ok()??;
        Some(
            target
                .parent()?
                .canonicalize()
                .ok()?
                .join(target.file_name()?),
        )
    };
    place(one).is_some_and(|one| Some(one) == place(other))
}

/// The file that an output to `path` replaces. A device or a pipe is written as it is.
fn target(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Err(_) => std::path::absolute(path).map(Some),
        Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => Ok(None),
        Ok(old) if old.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        // A link stays a link.
        Ok(_) => fs::canonicalize(path).map(Some),
    }
}

/// A draft with no name, so that nothing is left if the process ends while it is being written.
fn unnamed_beside(target: &Path) -> io::Result<File> {
    tempfile::tempfile_in(target.parent().unwrap_or(target))
}

/// Puts a finished `draft` in the place of `target`, in one step.
fn replace(target: &Path, mut draft: File) -> io::Result<()> {
    let mut named = lasting_files().tempfile_in(target.parent().unwrap_or(target))?;
    if let Ok(old) = fs::metadata(target) {
        named.as_file().set_permissions(old.permissions())?;
    }
    draft.rewind()?;
    io::copy(&mut draft, named.as_file_mut())?;
    named.as_file().sync_all()?;
    named
        .persist(target)
        .map(drop)
        .map_err(|failure| failure.error)
}

/// Gives the file at `path` what `content` writes.
#[cfg(any(test, feature = "cli"))]
pub(crate) fn write(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    try_write(path, |out| {
        content(out).map_err(|cause| unwritable(path, &cause))
    })
}

/// The same for content that may fail for reasons of its own.
pub(crate) fn try_write(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let failed = |cause| unwritable(path, &cause);
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        content(&mut out)?;
        out.flush().map_err(failed)
    };
    let Some(target) = target(path).map_err(failed)? else {
        return fill(&File::options().write(true).open(path).map_err(failed)?);
    };
    let draft = unnamed_beside(&target).map_err(failed)?;
    fill(&draft)?;
    replace(&target, draft).map_err(failed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.svg");
        write(&path, |out| out.write_all(b"old")).unwrap();
        let failing = |out: &mut dyn Write| {
            out.write_all(&[0; 100_000])?;
            assert_eq!(
                fs::read_dir(folder.path())?.count(),
                1,
                "the draft has a name"
            );
            Err(io::ErrorKind::StorageFull.into())
        };
        assert!(write(&path, failing).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_an_empty_file_or_an_earlier_output_may_be_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (path, sort) = (folder.path().join("out"), |text: &str| {
            text.starts_with("ours")
        });
        for (content, is_replaced) in [("", true), ("ours 1", true), ("{}", false)] {
            fs::write(&path, content).unwrap();
            assert_eq!(check_output(&path, sort).is_ok(), is_replaced, "{content}");
        }
    }
}
