//! A small module that unpacks the engine's. A browser can unpack only gzip by itself, which would
//! make the download half as large again.
#![cfg(target_family = "wasm")]

use std::io::Read;

use lzma_rust2::XzReader;
use wasm_bindgen::prelude::*;

/// The content of an xz file.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, JsError> {
    let mut content = Vec::new();
    XzReader::new(packed, false).read_to_end(&mut content)?;
    Ok(content)
}
