//! What a solver has done, for `--stats`.

use crate::control::Control;

#[derive(Default)]
pub(super) struct Counts {
    pub conflicts: u64,
    pub decisions: u64,
    pub restarts: u64,
    pub walks: u64,
    /// Clauses.
    pub deleted: u64,
    pub subsumed: u64,
    pub vivified: u64,
    /// Variables.
    pub failed: u64,
    pub congruent: u64,
    pub substituted: u64,
    pub eliminated: u64,
    pub added: u64,
}

impl Counts {
    pub fn report(&self, control: &Control) {
        for (name, count) in [
            ("conflicts", self.conflicts),
            ("decisions", self.decisions),
            ("restarts", self.restarts),
            ("walks", self.walks),
            ("deleted_clauses", self.deleted),
            ("subsumed_clauses", self.subsumed),
            ("vivified_clauses", self.vivified),
            ("failed_literals", self.failed),
            ("congruent_gates", self.congruent),
            ("substituted_variables", self.substituted),
            ("eliminated_variables", self.eliminated),
            ("added_variables", self.added),
        ] {
            control.add_to_counter(name, count);
        }
    }
}
