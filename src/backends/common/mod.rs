//! What several backends share.

pub(super) mod cuthill_mckee;
pub(super) mod lex_first;
pub(super) mod narrow_order;
pub(super) mod numbering;
pub(super) mod pace;
pub(super) mod simd;
pub(super) mod store;
pub(super) mod teardown;
mod tuning;
pub(super) mod union_find;
pub(super) mod work_split;
