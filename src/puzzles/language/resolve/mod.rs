//! Parses the strings of a model, and resolves their names.

mod definitions;
mod expressions;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::lexer::{KEYWORDS, is_name};
use super::names::Names;
use super::parser::parse_loops;
use super::syntax::{Definition, Expr, Loop};
use crate::error::{Error, ErrorKind, Result};

/// An expression, and the field that holds it.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub field: String,
    pub expr: Expr,
}

impl Statement {
    /// Names its field in an error that is about it.
    pub fn blame(&self, error: Error) -> Error {
        placed(error, &self.field)
    }
}

/// An error inside a definition has its field already.
fn placed(error: Error, field: &str) -> Error {
    match (error.kind(), &error.place().field) {
        (ErrorKind::Input, None) => error.in_field(field),
        _ => error,
    }
}

/// What an expression may hold.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Role {
    /// Constants alone.
    #[default]
    Bound,
    /// Variables too.
    Value,
    /// A global constraint too.
    Constraint,
}

/// The expression in hand.
#[derive(Default)]
struct Scope {
    role: Role,
    /// For each name that a comprehension binds, its places in order of nesting.
    locals: FxHashMap<String, Vec<usize>>,
    bound: usize,
    loops: usize,
    is_in_vocabulary: bool,
    reads_variables: bool,
    has_global: bool,
}

impl Scope {
    fn depth(&self) -> [usize; 2] {
        [self.bound, self.loops]
    }

    /// Leaves the comprehensions that an `error` is in, so that the next expression can be read.
    fn unwind(&mut self, [bound, loops]: [usize; 2], error: Error) -> Error {
        for places in self.locals.values_mut() {
            places.retain(|&place| place < bound);
        }
        (self.bound, self.loops) = (bound, loops);
        error
    }
}

/// A definition as it is written. One of the vocabulary has no field.
#[derive(Clone)]
struct Written<'p> {
    field: Option<String>,
    signature: &'p str,
    body: &'p str,
}

pub(crate) struct Resolver<'p> {
    data: IndexSet<&'p str>,
    variables: IndexSet<&'p str>,
    pub(super) names: &'p Names,
    written: IndexMap<&'p str, Written<'p>>,
    /// By signature, and whether it is of the vocabulary. It is `None` while it is being read.
    definitions: IndexMap<(&'p str, bool), Option<Arc<Definition>>>,
    /// Why each of the model's own definitions that is faulty could not be read.
    failures: FxHashMap<&'p str, Error>,
    /// The field of each name, until it is used.
    unused: IndexMap<&'p str, String>,
    scope: Scope,
}

impl<'p> Resolver<'p> {
    pub fn new(
        data: impl IntoIterator<Item = &'p str>,
        variables: impl IntoIterator<Item = &'p str>,
        names: &'p Names,
    ) -> Result<Self> {
        let mut errors = Vec::new();
        let mut resolver = Resolver {
            data: IndexSet::new(),
            variables: IndexSet::new(),
            names,
            written: IndexMap::new(),
            definitions: IndexMap::new(),
            failures: FxHashMap::default(),
            unused: IndexMap::new(),
            scope: Scope::default(),
        };
        for name in data {
            errors.extend(resolver.declare(name, format!("data.{name}")).err());
            resolver.data.insert(name);
        }
        for name in variables {
            errors.extend(resolver.declare(name, format!("variables.{name}")).err());
            resolver.variables.insert(name);
        }
        Error::all(errors).map(|()| resolver)
    }

    /// The fields of the data, variables and definitions that no expression has named.
    pub fn unused(self) -> Vec<String> {
        self.unused
            .into_values()
            .filter(|field| !field.is_empty())
            .collect()
    }

    /// The loops of a comprehension over constants, without the first `for`. Their names can be used
    /// until they are [left](Self::leave).
    pub fn enter(&mut self, field: &str, text: &str) -> Result<Vec<Loop>> {
        self.scope.role = Role::Bound;
        let depth = self.scope.depth();
        let loops = parse_loops(text).and_then(|mut loops| self.bind(&mut loops).map(|()| loops));
        loops.map_err(|error| self.scope.unwind(depth, placed(error, field)))
    }

    fn declare(&mut self, name: &'p str, field: String) -> Result<()> {
        let error = match self.unused.insert(name, field.clone()) {
            Some(first) => Error::input(format!(
                "`{name}` is in `{}` too",
                first.split('.').next().unwrap_or_default()
            )),
            None if KEYWORDS.contains(&name) => Error::input(format!(
                "`{name}` is a word of the language, and so no name"
            )),
            None if is_name(name) => return Ok(()),
            None => Error::input(format!("`{name}` is no name"))
                .with_help("a name has letters, digits and `_`, and no digit first"),
        };
        Err(error.in_field(field))
    }

    pub fn statement(&mut self, field: String, text: &str, role: Role) -> Result<Statement> {
        self.scope.role = role;
        let depth = self.scope.depth();
        let expr = self
            .expression(text)
            .map_err(|error| self.scope.unwind(depth, placed(error, &field)))?;
        Ok(Statement { field, expr })
    }
}
