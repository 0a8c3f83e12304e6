//! The puzzle files in a folder.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Result};
use crate::io::read::bytes::described;

/// `paths`, with each folder replaced by the files in and below it, by name. Hidden ones and
/// those that are about the puzzles, such as `README.md` or an earlier output, are left out.
pub(super) fn expanded(
    paths: Vec<PathBuf>,
    is_output: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path);
            continue;
        }
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let is_passed_over = [".", "readme", "license", "licence"]
                .iter()
                .any(|start| name.starts_with(start));
            entry.depth() == 0 || !is_passed_over
        };
        let entries = WalkDir::new(&path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted);
        let found = entries
            .map_ok(DirEntry::into_path)
            .filter_ok(|file| file.is_file() && !is_output(file));
        let found: Vec<_> = found.try_collect().map_err(|cause| {
            let name = cause.path().unwrap_or(&path).display().to_string();
            let cause = cause
                .io_error()
                .map_or_else(|| cause.to_string(), described);
            Error::input(format!("cannot be read: {cause}")).in_file(name)
        })?;
        if found.is_empty() {
            return Err(Error::input("the folder has no file").in_file(path.display().to_string()));
        }
        files.extend(found);
    }
    Ok(files)
}
