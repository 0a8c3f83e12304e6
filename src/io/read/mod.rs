//! Takes all input in one place: bytes, then text, then format, then puzzles.

pub(crate) mod bytes;
#[cfg(feature = "cli")]
pub(crate) mod data;
mod document;
mod entry;
mod fields;
pub(crate) mod guess;
mod input;
pub(crate) mod json;
pub(crate) mod stream;
pub(crate) mod text;
mod unpack;

pub(crate) use crate::puzzle::Setting;
pub use document::Document;
pub use entry::Entry;
pub(crate) use entry::Reading;
pub(crate) use fields::{from_object, with_settings};
pub(crate) use guess::KnownFormat;
pub use input::Input;
pub(crate) use input::Origin;
