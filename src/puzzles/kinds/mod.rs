//! Kinds of puzzle that are files, and the grid layer that draws, reads, deals, explains and plays
//! for them and for puzzles in Rust.
//!
//! A [`Kind`] is [read](file) and compiled once. A [`Board`] is one puzzle of it: the values of its
//! [`fields`], and its [`rules`] at each of their places.

mod answer;
mod board;
mod built_in;
mod deal;
mod draw;
mod editor;
mod fields;
mod file;
mod game;
mod journey;
mod kind;
mod logic;
mod on_grid;
pub(super) mod rows;
mod rules;
#[cfg(test)]
mod tests;

pub use answer::Answer;
pub use board::Board;
pub(super) use draw::WRITTEN;
pub use journey::Journey;
pub use kind::Kind;
pub use on_grid::OnGrid;

/// A cell or a corner, as `[row, col]`.
type Place = [usize; 2];
