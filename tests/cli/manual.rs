//! Runs every `console` block of the README and the manual.
//!
//! A line `$ COMMAND` is followed by its output, standard error included. In that output `...`
//! stands for anything. A page's commands share a folder that holds a copy of the project's data.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{ENGINE, Scratch, project};

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(folder) => folder
            .flat_map(|file| files_under(file.unwrap().path()))
            .collect(),
        Err(_) => path.is_file().then_some(path).into_iter().collect(),
    }
}

/// Each command of a page, with the output that the page gives for it.
fn commands(page: &str) -> Vec<(&str, String)> {
    let mut commands = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| line.trim() != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => commands.push((command, String::new())),
                None => {
                    commands.last_mut().expect("a block starts with `$ `").1 += &format!("{line}\n")
                }
            }
        }
    }
    commands
}

fn fits(pattern: &str, text: &str) -> bool {
    let tidy = |text: &str| {
        text.lines()
            .map(str::trim_end)
            .collect::<Vec<_>>()
            .join("\n")
    };
    let (pattern, text) = (tidy(pattern), tidy(text));
    let pieces: Vec<_> = pattern.split("...").collect();
    let [first, middle @ .., last] = &pieces[..] else {
        return pattern == text;
    };
    let inner = text
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    let after = |rest: &str, piece: &&str| Some(rest.split_once(piece)?.1.to_owned());
    inner.is_some_and(|inner| {
        middle
            .iter()
            .try_fold(inner.to_owned(), |rest, piece| after(&rest, piece))
            .is_some()
    })
}

fn faults_of(page: &Path) -> Vec<String> {
    let (scratch, text) = (Scratch::new(), fs::read_to_string(page).unwrap());
    let data = ["models", "examples", "docs", "tests/fixtures"].map(|name| project().join(name));
    for file in data.into_iter().flat_map(files_under) {
        let copy = scratch.0.path().join(file.strip_prefix(project()).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    let folder = Path::new(ENGINE).parent().unwrap();
    let path = format!("{}:{}", folder.display(), env::var("PATH").unwrap());
    let fault = |(command, wanted): (&str, String)| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {command}")]);
        let output = shell
            .current_dir(scratch.0.path())
            .env("PATH", &path)
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        // A refusal must not hide behind `...`.
        let is_meant = match output.status.code() {
            Some(0 | 1 | 3) => true,
            _ => wanted.contains("error"),
        };
        let is_right = is_meant && fits(&wanted, &printed);
        (!is_right).then(|| {
            format!(
                "{}: $ {command}\n{wanted}-- but it printed --\n{printed}",
                page.display()
            )
        })
    };
    commands(&text).into_iter().filter_map(fault).collect()
}

#[test]
fn every_command_in_the_manual_prints_what_the_manual_says() {
    let files = ["README.md", "docs", "examples"].map(|name| project().join(name));
    let pages = files.into_iter().flat_map(files_under);
    let pages: Vec<_> = pages
        .filter(|file| file.extension().is_some_and(|ending| ending == "md"))
        .collect();
    assert!(pages.len() > 1);
    let faults: Vec<_> = pages.iter().flat_map(|page| faults_of(page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn only_an_ellipsis_lets_output_differ() {
    assert_eq!(
        commands("```console\n$ a\nb\n```\n$ c"),
        [("a", "b\n".into())]
    );
    assert!(fits("a\n...\nd ... f\n", "a \nb\nc\nd e f"));
    assert!(!fits("a\n", "a\nb\n") && !fits("a...b...c", "a c"));
}
