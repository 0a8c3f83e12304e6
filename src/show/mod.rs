//! What a puzzle shows: text and pictures, free of any terminal or file format.

mod colour;
pub(crate) mod picture;
pub(crate) mod text;
pub(crate) mod words;

pub use colour::Colour;
pub use picture::{Picture, Shape};
pub use text::{Style, Text};
