//! The constraints that are understood, and what each takes.

use Builtin::*;
use Relation::*;

use itertools::Itertools;

use super::program::{Call, Reification};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    NotEqual,
    AtMost,
    Below,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    // Conditions, which may be reified. The last three are over all their arguments.
    Compare(Relation),
    Linear(Relation),
    Lexicographic(Relation),
    Member,
    Clause,
    And,
    Or,
    Odd,
    // Functions, whose last argument is the result.
    Absolute,
    Plus,
    Times,
    Quotient,
    Remainder,
    Power,
    Minimum,
    Maximum,
    Element,
    // Global constraints.
    AllDifferent,
    Table,
    Regular,
    Circuit,
    NoOverlap,
    Cumulative,
    /// In these two, what has no size may not be inside anything else.
    StrictNoOverlap,
    StrictRectangles,
    Rectangles,
    Subcircuit,
    Inverse,
    Cardinality,
    Precede,
    BinPacking,
    Connected,
}

/// A name, its builtin and a letter for each argument: `i` for an integer, `b` for a Boolean, `c`
/// for a constant integer, `t` for a constant Boolean and `s` for a set, or a capital for an array of
/// them. A `?` is the Boolean that reifies the rest.
pub(super) const SIGNATURES: &[(&str, Builtin, &str)] = &[
    ("int_eq", Compare(Equal), "ii"),
    ("int_ne", Compare(NotEqual), "ii"),
    ("int_le", Compare(AtMost), "ii"),
    ("int_lt", Compare(Below), "ii"),
    ("int_lin_eq", Linear(Equal), "CIi"),
    ("int_lin_ne", Linear(NotEqual), "CIi"),
    ("int_lin_le", Linear(AtMost), "CIi"),
    ("bool_clause", Clause, "BB"),
    ("bool2int", Compare(Equal), "bi"),
    ("bool_eq", Compare(Equal), "bb"),
    ("bool_not", Compare(NotEqual), "bb"),
    ("bool_le", Compare(AtMost), "bb"),
    ("bool_lt", Compare(Below), "bb"),
    ("bool_lin_eq", Linear(Equal), "CBi"),
    ("bool_lin_le", Linear(AtMost), "CBi"),
    ("set_in", Member, "is"),
    ("bool_and", And, "bb?"),
    ("bool_or", Or, "bb?"),
    ("bool_xor", Odd, "bb?"),
    ("bool_xor", Odd, "bb"),
    ("array_bool_and", And, "B?"),
    ("array_bool_or", Or, "B?"),
    ("array_bool_xor", Odd, "B"),
    ("int_abs", Absolute, "ii"),
    ("int_plus", Plus, "iii"),
    ("int_times", Times, "iii"),
    ("int_div", Quotient, "iii"),
    ("int_mod", Remainder, "iii"),
    ("int_pow", Power, "iii"),
    ("int_pow_fixed", Power, "ici"),
    ("int_min", Minimum, "iii"),
    ("int_max", Maximum, "iii"),
    ("array_int_minimum", Minimum, "iI"),
    ("array_int_maximum", Maximum, "iI"),
    ("array_int_element", Element, "iIi"),
    ("array_var_int_element", Element, "iIi"),
    ("array_bool_element", Element, "iBb"),
    ("array_var_bool_element", Element, "iBb"),
    ("fzn_all_different_int", AllDifferent, "I"),
    ("engine_table", Table, "IC"),
    ("engine_regular", Regular, "IccCcs"),
    ("engine_circuit", Circuit, "Ic"),
    ("engine_subcircuit", Subcircuit, "Ic"),
    ("engine_inverse", Inverse, "IIcc"),
    ("engine_bin_packing_load", BinPacking, "IICc"),
    ("engine_connected", Connected, "BCC"),
    // The standard names. Their arrays begin at 1, where ours are told their first index.
    ("fzn_table_int", Table, "IC"),
    ("fzn_table_bool", Table, "BT"),
    ("fzn_regular", Regular, "IccCcs"),
    ("fzn_circuit", Circuit, "I"),
    ("fzn_subcircuit", Subcircuit, "I"),
    ("fzn_inverse", Inverse, "II"),
    ("fzn_bin_packing_load", BinPacking, "IIC"),
    ("fzn_disjunctive", NoOverlap, "II"),
    ("fzn_disjunctive_strict", StrictNoOverlap, "II"),
    ("fzn_cumulative", Cumulative, "IIIi"),
    ("fzn_diffn", StrictRectangles, "IIII"),
    ("fzn_diffn_nonstrict", Rectangles, "IIII"),
    ("fzn_global_cardinality", Cardinality, "ICI"),
    ("fzn_value_precede_chain_int", Precede, "CI"),
    ("fzn_value_precede_int", Precede, "ccI"),
    ("fzn_lex_less_int", Lexicographic(Below), "II"),
    ("fzn_lex_less_bool", Lexicographic(Below), "BB"),
    ("fzn_lex_lesseq_int", Lexicographic(AtMost), "II"),
    ("fzn_lex_lesseq_bool", Lexicographic(AtMost), "BB"),
    // Files that were flattened with the library of 0.1 have these.
    ("engine_no_overlap", NoOverlap, "IC"),
    ("engine_cumulative", Cumulative, "ICCc"),
];

impl Builtin {
    pub fn is_condition(self) -> bool {
        matches!(
            self,
            Compare(_) | Linear(_) | Lexicographic(_) | Member | Clause | And | Or | Odd
        )
    }
}

/// What `name` means with so many `arguments`, or else with another number of them: the builtin,
/// the letters of its own arguments, and how a further one reifies it.
pub(super) fn signature(
    name: &str,
    arguments: usize,
) -> Option<(Builtin, &'static str, Option<Reification>)> {
    let (stem, suffix) = match name.rsplit_once('_') {
        Some((stem, "reif")) => (stem, Some(Reification::Full)),
        Some((stem, "imp")) => (stem, Some(Reification::Half)),
        _ => (name, None),
    };
    let named = (SIGNATURES.iter())
        .filter(|(own, builtin, _)| *own == stem && (suffix.is_none() || builtin.is_condition()));
    let meanings = named.map(|&(_, builtin, letters)| match letters.strip_suffix('?') {
        Some(letters) => (builtin, letters, suffix.or(Some(Reification::Full))),
        None => (builtin, letters, suffix),
    });
    meanings.min_by_key(|(_, letters, reified)| {
        letters.len() + usize::from(reified.is_some()) != arguments
    })
}

/// What is wrong with the lengths or the constants of a call whose arguments have the right types.
pub(super) fn misfit(call: &Call) -> Option<&'static str> {
    let length = |place: usize| call.atoms(place).len();
    let paired = match call.builtin {
        Linear(_) | NoOverlap | StrictNoOverlap => 0..2,
        Cumulative => 0..3,
        Rectangles | StrictRectangles => 0..4,
        Cardinality | BinPacking | Connected => 1..3,
        _ => 0..0,
    };
    let is_vertex = |end: i64| (1..=length(0) as i64).contains(&end);
    match call.builtin {
        _ if !paired.map(length).all_equal() => Some("its arrays differ in length"),
        Connected if !call.numbers(1).chain(call.numbers(2)).all(is_vertex) => {
            Some("an edge ends at no vertex")
        }
        Minimum | Maximum if length(0) == 0 => Some("its array is empty"),
        Table if length(0) == 0 || length(1) % length(0) != 0 => {
            Some("its table is not made of rows with a value for each variable")
        }
        Regular => {
            let (states, symbols) = (call.number(1), call.number(2));
            let is_whole = symbols > 0
                && states.checked_mul(symbols) == Some(length(3) as i64)
                && call.numbers(3).all(|next| (0..=states).contains(&next))
                && (1..=states).contains(&call.number(4));
            (!is_whole).then_some("its automaton does not have the states and symbols stated")
        }
        _ => None,
    }
}
