//! Files that are written whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::io::read::bytes::{described, is_standard_input};
use crate::platform::lasting_files;

pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> Error {
    // A temporary file's errors name it, which would only puzzle the user.
    let cause = described(cause);
    let cause = cause.split(" at path ").next().unwrap_or_default();
    Error::input(format!("cannot be written: {cause}")).in_file(path.display().to_string())
}

/// Refuses, before any long work, a path that is one of `inputs` or cannot be written.
pub(crate) fn check_output(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    if is_standard_input(path) {
        return Err(Error::input("this output needs a file of its own, not `-`"));
    }
    let is_input = |input: &PathBuf| match is_standard_input(input) {
        true => Ok(Handle::stdin()? == Handle::from_path(path)?),
        // Opening a pipe to compare it would wait for its writer.
        false if !input.is_file() => Ok(false),
        false => same_file::is_same_file(input, path),
    };
    if path.is_file() && inputs.iter().any(|input| is_input(input).unwrap_or(false)) {
        let error = Error::input("is an input, which is never written over");
        return Err(error.in_file(path.display().to_string()));
    }
    match draft(path) {
        Ok(_) => Ok(()),
        Err(cause) => Err(unwritable(path, &cause)),
    }
}

/// Whether two outputs, which need not exist yet, would be one file.
#[cfg(feature = "cli")]
pub(crate) fn are_same(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        draft(path).ok().flatten().and_then(|(_, target)| {
            Some(
                target
                    .parent()?
                    .canonicalize()
                    .ok()?
                    .join(target.file_name()?),
            )
        })
    };
    place(one).is_some_and(|one| Some(one) == place(other))
}

/// A temporary file, and the file that it is to replace. A device or a pipe gets none.
fn draft(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let old = fs::metadata(path).ok();
    let target = match &old {
        None => std::path::absolute(path)?,
        Some(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() => return Ok(None),
        Some(old) if old.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        // A link stays a link.
        Some(_) => fs::canonicalize(path)?,
    };
    let file = lasting_files().tempfile_in(target.parent().unwrap_or(&target))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(Some((file, target)))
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
    let Some((draft, target)) = draft(path).map_err(failed)? else {
        return fill(&File::options().write(true).open(path).map_err(failed)?);
    };
    fill(draft.as_file())?;
    draft.as_file().sync_all().map_err(failed)?;
    draft
        .persist(target)
        .map(drop)
        .map_err(|failure| failed(failure.error))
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
            Err(io::ErrorKind::StorageFull.into())
        };
        assert!(write(&path, failing).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
