//! Writes the modules with their JavaScript glue into a folder, and packs the engine's. It stands in
//! for `wasm-bindgen`'s own command, which would have to be installed in just the version that
//! `Cargo.lock` has.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use lzma_rust2::{XzOptions, XzWriter};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, built, folder] = &Vec::from_iter(std::env::args_os().map(PathBuf::from))[..] else {
        return Err("usage: bind BUILT FOLDER".into());
    };
    for (module, name) in [
        ("puzzle_engine_web.wasm", "engine"),
        ("examples/unpack.wasm", "unpack"),
    ] {
        let mut bindgen = Bindgen::new();
        bindgen
            .input_path(built.join(module))
            .out_name(name)
            .typescript(true)
            .web(true)?;
        bindgen.remove_name_section(true).generate(folder)?;
    }
    let (whole, packed) = (folder.join("engine_bg.wasm"), folder.join("engine.wasm.xz"));
    let mut writer = XzWriter::new(File::create(packed)?, XzOptions::with_preset(6))?;
    writer.write_all(&fs::read(&whole)?)?;
    writer.finish()?;
    Ok(())
}
