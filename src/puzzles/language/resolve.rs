//! Parses the strings of a model, and resolves their names.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::functions::{built_in, miscalled, no_function};
use super::lexer::{KEYWORDS, is_name};
use super::names::Names;
use super::parser::{parse, parse_loops};
use super::syntax::{
    At, Definition, Expr, Form, Function, Loop, MOST_DEPTH, Subscript, mistake, too_deep,
};
use super::vocabulary::{WORDS, name_of};
use crate::error::{Error, ErrorKind, Result};
use crate::puzzles::common::all_ok;

/// The most definitions that may wait for one another to be read, which bounds the recursion.
const MOST_PENDING: usize = 16;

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

    /// Takes a definition such as `near(a, b)`, which is read when it is first used.
    pub fn add_definition(
        &mut self,
        field: String,
        signature: &'p str,
        body: &'p str,
    ) -> Result<()> {
        let name = name_of(signature);
        if name != signature && (name == "zip" || built_in().any(|own| own == name)) {
            return Err(
                Error::input(format!("`{name}` is a function of the language already"))
                    .in_field(field),
            );
        }
        self.declare(name, field.clone())?;
        self.written.insert(
            name,
            Written {
                field: Some(field),
                signature,
                body,
            },
        );
        Ok(())
    }

    /// Takes the definitions in a `field`, and reads all that there are.
    pub fn define(&mut self, field: &str, definitions: &'p IndexMap<String, String>) -> Result<()> {
        let added = Error::gather(definitions.iter().map(|(signature, body)| {
            self.add_definition(format!("{field}.{signature}"), signature, body)
        }));
        let all = Vec::from_iter(self.written.values().cloned());
        let read = Error::gather(all.into_iter().map(|own| self.definition(own, 0)));
        all_ok!(added, read)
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

    fn expression(&mut self, text: &str) -> Result<Expr> {
        let mut expr = parse(text)?;
        self.resolve(&mut expr, self.scope.role == Role::Constraint)
            .map(|()| expr)
    }

    fn definition(
        &mut self,
        Written {
            field,
            signature,
            body,
        }: Written<'p>,
        at: At,
    ) -> Result<Arc<Definition>> {
        let (key, name) = ((signature, field.is_none()), name_of(signature));
        if let Some(error) = self.failures.get(signature).filter(|_| field.is_some()) {
            return Err(error.clone());
        }
        match self.definitions.get(&key) {
            Some(Some(known)) => return Ok(known.clone()),
            Some(None) => return Err(mistake(at, format!("`{name}` is defined by itself"))),
            None if self
                .definitions
                .values()
                .filter(|own| own.is_none())
                .count()
                == MOST_PENDING =>
            {
                return Err(too_deep(at).with_help("put each definition after those that it uses"));
            }
            None => {}
        }
        let (number, _) = self.definitions.insert_full(key, None);
        let scope = Scope {
            role: Role::Constraint,
            is_in_vocabulary: field.is_none(),
            ..Scope::default()
        };
        let outer = std::mem::replace(&mut self.scope, scope);
        let read = parameters(signature).and_then(|parameters| {
            parameters.iter().for_each(|name| self.add_local(name));
            let body = self.expression(body)?;
            (body.height() <= MOST_DEPTH)
                .then_some((parameters, body))
                .ok_or_else(|| too_deep(0))
        });
        let Scope {
            reads_variables,
            has_global,
            ..
        } = std::mem::replace(&mut self.scope, outer);
        if read.is_err() {
            // Its next use must not find it still being read.
            self.definitions.shift_remove_index(number);
        }
        let (parameters, body) = read.map_err(|error| match &field {
            Some(field) => self
                .failures
                .entry(signature)
                .or_insert(placed(error, field))
                .clone(),
            None if error.place().field.is_some() || self.scope.is_in_vocabulary => error,
            None => mistake(at, format!("`{name}` cannot be used, as {}", error.cause())),
        })?;
        let height = body.height();
        let definition = Arc::new(Definition {
            number,
            field,
            parameters,
            body,
            reads_variables,
            has_global,
            height,
        });
        self.definitions[number] = Some(definition.clone());
        Ok(definition)
    }

    /// Notes that the expression in hand reads variables, by way of `name`.
    fn read_variable(&mut self, name: &str, what: &str, at: At) -> Result<()> {
        self.scope.reads_variables = true;
        match self.scope.role {
            Role::Bound => Err(mistake(
                at,
                format!("`{name}` {what}, but this field may use only `data`"),
            )),
            _ => Ok(()),
        }
    }

    fn allow_global(&mut self, at: At, stands_alone: bool) -> Result<()> {
        self.scope.has_global = true;
        match (self.scope.role, stands_alone) {
            (Role::Constraint, true) => Ok(()),
            (Role::Constraint, false) => Err(mistake(
                at,
                "a global constraint cannot be part of an expression",
            )
            .with_help(
                "give it a string of its own, or put it directly under `and` or `all(… for …)`",
            )),
            _ => Err(mistake(
                at,
                "a global constraint can stand only in the field `constraints`",
            )),
        }
    }

    fn meaning(
        &mut self,
        name: &str,
        arguments: Option<Vec<Expr>>,
        at: At,
        stands_alone: bool,
    ) -> Result<Form> {
        let local = self.scope.locals.get(name).and_then(|places| places.last());
        if let (Some(&place), None) = (local, &arguments) {
            return Ok(Form::Local(place));
        }
        let word = || {
            let &(signature, body) = WORDS.iter().find(|own| name_of(own.0) == name)?;
            Some(Written {
                field: None,
                signature,
                body,
            })
        };
        let mut written = self.scope.is_in_vocabulary.then(word).flatten();
        if written.is_none() {
            self.unused
                .get_mut(name)
                .into_iter()
                .for_each(String::clear);
            match (
                self.data.get_index_of(name),
                self.variables.get_index_of(name),
                &arguments,
            ) {
                (Some(place), _, None) => return Ok(Form::Data(place)),
                (_, Some(place), None) => {
                    return self
                        .read_variable(name, "is a variable", at)
                        .map(|()| Form::Variable(place));
                }
                _ => written = self.written.get(name).cloned().or_else(word),
            }
        }
        let written = written
            .filter(|own| arguments.is_some() || own.field.is_some() || own.signature == name);
        let definition = self.definition(
            written.ok_or_else(|| self.unknown(name, arguments.is_some(), at))?,
            at,
        )?;
        let mut arguments = arguments.unwrap_or_default();
        if arguments.len() != definition.parameters.len() {
            return Err(miscalled(at, name, &definition.parameters.join(", ")));
        }
        if definition.reads_variables {
            self.read_variable(name, "reads a variable", at)?;
        }
        if definition.has_global {
            self.allow_global(at, stands_alone)?;
        }
        self.resolve_all(&mut arguments)?;
        Ok(Form::Defined(definition, arguments))
    }

    #[cold]
    fn unknown(&self, name: &str, is_called: bool, at: At) -> Error {
        let words = WORDS
            .iter()
            .filter(|own| !own.0.starts_with('.') && own.0.contains('(') == is_called);
        let defined = self
            .written
            .keys()
            .copied()
            .chain(words.map(|own| name_of(own.0)));
        if is_called {
            return no_function(at, name, defined);
        }
        let locals = self
            .scope
            .locals
            .iter()
            .filter(|(_, places)| !places.is_empty());
        let locals = itertools::sorted_unstable(locals.map(|(name, _)| name.as_str()));
        let known = locals.chain(self.variables.iter().chain(&self.data).copied());
        let help = match self.names.number(name) {
            Ok(_) => format!("write a named value in quotes, as `'{name}'`"),
            Err(_) => "declare it in `variables`, `data` or `define`".into(),
        };
        mistake(at, format!("there is no name `{name}`"))
            .with_help(help)
            .suggesting(name, known.chain(["True", "False"]).chain(defined))
    }

    fn add_local(&mut self, name: &str) {
        (self.scope.locals.entry(name.into()).or_default()).push(self.scope.bound);
        self.scope.bound += 1;
    }

    fn resolve_all<'e>(&mut self, parts: impl IntoIterator<Item = &'e mut Expr>) -> Result<()> {
        (parts.into_iter()).try_for_each(|part| self.resolve(part, false))
    }

    /// `stands_alone` says that nothing but `all(… for …)` is around it, in a constraint.
    fn resolve(&mut self, expr: &mut Expr, stands_alone: bool) -> Result<()> {
        match &mut expr.form {
            Form::Name(name, arguments) => {
                expr.form = self.meaning(name, arguments.take(), expr.at, stands_alone)?;
                Ok(())
            }
            Form::Quoted(name) => {
                expr.form = Form::Number(
                    self.names
                        .number(name)
                        .map_err(|error| error.at_character(expr.at + 1))?,
                );
                Ok(())
            }
            Form::Number(_)
            | Form::Local(_)
            | Form::Data(_)
            | Form::Variable(_)
            | Form::Defined(..) => Ok(()),
            Form::Global(_, parts) => self
                .allow_global(expr.at, stands_alone)
                .and_then(|()| self.resolve_all(parts)),
            Form::Call(Function::All, parts) => match &mut parts[0].form {
                Form::Comprehension(entry, loops) => self.comprehension(entry, loops, stands_alone),
                _ => self.resolve_all(parts),
            },
            Form::Comprehension(entry, loops) => self.comprehension(entry, loops, false),
            Form::Negative(inner) | Form::Not(inner) => self.resolve(inner, false),
            Form::And(parts) => parts
                .iter_mut()
                .try_for_each(|part| self.resolve(part, stands_alone)),
            Form::List(parts) | Form::Or(parts) => self.resolve_all(parts),
            Form::Call(_, parts) => self.resolve_all(parts),
            Form::If(parts) => self.resolve_all(&mut **parts),
            Form::Arithmetic(first, steps) => {
                self.resolve(first, false)?;
                self.resolve_all(steps.iter_mut().map(|step| &mut step.operand))
            }
            Form::Comparison(first, steps) => {
                self.resolve(first, false)?;
                self.resolve_all(steps.iter_mut().map(|step| &mut step.operand))
            }
            Form::Subscripts(whole, subscripts) => {
                self.resolve(whole, false)?;
                subscripts.iter_mut().try_for_each(|one| match one {
                    Subscript::Index(index) => self.resolve(index, false),
                    Subscript::Slice(ends) => self.resolve_all(ends.iter_mut().flatten()),
                })
            }
        }
    }

    fn comprehension(&mut self, entry: &mut Expr, loops: &mut [Loop], alone: bool) -> Result<()> {
        self.bind(loops)?;
        self.resolve(entry, alone)?;
        self.leave(loops);
        Ok(())
    }

    fn bind(&mut self, loops: &mut [Loop]) -> Result<()> {
        for one in loops {
            self.resolve(&mut one.list, false)?;
            self.scope.loops += 1;
            if self.scope.loops > MOST_DEPTH {
                return Err(too_deep(one.list.at));
            }
            one.names.iter().for_each(|name| self.add_local(name));
            self.resolve_all(&mut one.filters)?;
        }
        Ok(())
    }

    pub fn leave(&mut self, loops: &[Loop]) {
        self.scope.loops -= loops.len();
        for name in loops.iter().flat_map(|one| &one.names) {
            self.scope.locals.get_mut(name).and_then(Vec::pop);
            self.scope.bound -= 1;
        }
    }
}

fn parameters(signature: &str) -> Result<Vec<String>> {
    let Some((_, rest)) = signature.split_once('(') else {
        return Ok(Vec::new());
    };
    let listed = rest
        .trim_end()
        .strip_suffix(')')
        .map(|list| Vec::from_iter(list.split(',').map(str::trim)));
    match listed {
        Some(names) if names == [""] => Ok(Vec::new()),
        Some(names)
            if names.iter().all(|own| is_name(own))
                && IndexSet::<_>::from_iter(&names).len() == names.len() =>
        {
            Ok(names.into_iter().map(String::from).collect())
        }
        _ => Err(Error::input(
            "a function is defined as `name(a, b)`, with a different name for each parameter",
        )),
    }
}
