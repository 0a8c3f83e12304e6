//! `engine minizinc`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use clap::{Args, ValueHint};
use serde_json::json;

use super::{Context, Exit};
use crate::error::{Error, Result};
use crate::io::files;
use crate::show::words::escaped;

/// Marks each file as ours, and so as safe to write again.
const MARK: &str = "Written by `engine minizinc`";

macro_rules! library {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("library/", $name)))),*]
    };
}

/// What takes the place of the standard library's decompositions.
const LIBRARY: &[(&str, &str)] = library![
    "fzn_all_different_int.mzn",
    "fzn_bin_packing_load.mzn",
    "fzn_circuit.mzn",
    "fzn_connected.mzn",
    "fzn_cumulative.mzn",
    "fzn_cumulative_opt.mzn",
    "fzn_diffn.mzn",
    "fzn_diffn_nonstrict.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_dpath_enum.mzn",
    "fzn_dtree_enum.mzn",
    "fzn_dtree_int.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_reachable_enum.mzn",
    "fzn_reachable_int.mzn",
    "fzn_regular.mzn",
    "fzn_seq_precede_chain_int.mzn",
    "fzn_subcircuit.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_int.mzn",
    "fzn_tree_enum.mzn",
    "fzn_tree_int.mzn",
    "fzn_value_precede_chain_int.mzn",
    "fzn_value_precede_int.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions.mzn",
];

/// Write a solver configuration, with which MiniZinc can use this program
#[derive(Args)]
#[command(after_help = "\
Examples:
  engine minizinc solvers
  MZN_SOLVER_PATH=solvers minizinc --solver engine model.mzn data.dzn")]
pub(super) struct MiniZinc {
    /// The folder to write `engine.msc` and its library into
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
}

fn fault(path: &Path, cause: impl Into<String>) -> Error {
    Error::input(cause).in_file(path.display().to_string())
}

fn configuration() -> Result<String> {
    let program = env::current_exe().ok();
    let program = program.as_deref().and_then(Path::to_str);
    let program = program.ok_or_else(|| Error::input("this program's own path is not known"))?;
    let configuration = json!({
        "id": "puzzle-solving-engine.engine",
        "name": "Engine",
        "description": MARK,
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [program, "flatzinc"],
        "mznlib": "engine-library",
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-n", "-i", "-f", "-s", "-p", "-r", "-t"],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    Ok(format!("{configuration:#}\n"))
}

impl MiniZinc {
    pub fn run(self, context: Context<'_>) -> Result<Exit> {
        let (library, main) = (
            self.folder.join("engine-library"),
            self.folder.join("engine.msc"),
        );
        let marked = |&(name, text)| (library.join::<&str>(name), format!("% {MARK}.\n{text}"));
        let mut contents = Vec::from_iter(LIBRARY.iter().map(marked));
        contents.push((main.clone(), configuration()?));
        for (path, _) in contents.iter().filter(|(path, _)| path.exists()) {
            files::check_output(path, |start| start.contains(MARK))?;
        }
        fs::create_dir_all(&library)
            .map_err(|cause| fault(&library, format!("cannot be made: {}", cause.kind())))?;
        for (path, text) in contents {
            files::write(&path, |file| file.write_all(text.as_bytes()))?;
        }
        let [main, folder] = [&main, &self.folder].map(|path| path.display().to_string());
        if context.console.is_json {
            context
                .console
                .print_json(&json!({"configuration": main}))?;
        } else {
            let (main, folder) = (escaped(&main), escaped(&folder));
            let usage = format!("MZN_SOLVER_PATH={folder} minizinc --solver engine MODEL");
            (context.console).print(format!("wrote {main}; now run: {usage}\n").as_bytes());
        }
        Ok(Exit::Done)
    }
}
