//! The searches that remember the states of a space: `astar` and `bfs`.

mod astar;
mod beam;
mod bfs;
mod cheapest;
mod hindsight;
mod partial_expansion;
#[cfg(test)]
mod tests;
mod tuning;

pub(crate) use astar::Astar;
pub(crate) use bfs::Bfs;
