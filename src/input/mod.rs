//! Takes all input in one place: bytes, then text, then format, then puzzles.
