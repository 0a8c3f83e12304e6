//! Writes a module with its JavaScript glue into a folder. It stands in for `wasm-bindgen`'s own
//! command, which would have to be installed in just the version that `Cargo.lock` has.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: bind MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?;
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
