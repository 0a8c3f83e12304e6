//! Parses the strings of a model, and resolves their names.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::fields::{Amount, Amounts, Declaration, Nested};
use super::lexer::{KEYWORDS, is_name};
use super::parser::{parse, parse_loops};
use super::syntax::{Expr, Form, Function, Loop, MOST_DEPTH, Subscript, mistake, too_deep};
use crate::error::{Error, ErrorKind, Result};

/// The most sides of an array, which keeps a result well within the depth that JSON may have.
const MOST_SIDES: usize = 64;

/// An expression, and the field that holds it.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub field: String,
    pub expr: Expr,
}

impl Statement {
    /// Names its field in an error that is about it.
    pub fn blame(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::Input => error.in_field(&self.field),
            _ => error,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Given {
    Number(i64),
    Computed(Box<Statement>),
}

#[derive(Clone, Debug)]
pub(crate) enum Values {
    Range(Given, Given),
    Listed(Vec<Given>),
    Computed(Statement),
}

#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub field: String,
    pub values: Values,
    pub shape: Vec<Given>,
}

/// What an expression may hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// Constants alone.
    Bound,
    /// Variables too.
    Value,
    /// A global constraint too.
    Constraint,
}

pub(crate) struct Resolver<'p> {
    data: &'p IndexMap<String, Nested>,
    variables: &'p IndexMap<String, Declaration>,
    /// The field of each name, and what it stands for, until it is used.
    unused: FxHashMap<&'p str, String>,
    role: Role,
    /// For each name that a comprehension binds, its places in order of nesting.
    locals: FxHashMap<String, Vec<usize>>,
    bound: usize,
    loops: usize,
}

impl<'p> Resolver<'p> {
    /// Also gives what is declared of each variable.
    pub fn new(
        data: &'p IndexMap<String, Nested>,
        variables: &'p IndexMap<String, Declaration>,
    ) -> Result<(Self, Vec<Declared>)> {
        let mut resolver = Resolver {
            data,
            variables,
            unused: FxHashMap::default(),
            role: Role::Bound,
            locals: FxHashMap::default(),
            bound: 0,
            loops: 0,
        };
        for (section, name) in (data.keys().map(|name| ("data", name)))
            .chain(variables.keys().map(|name| ("variables", name)))
        {
            resolver.declare(name, format!("{section}.{name}"))?;
        }
        let declared = variables
            .iter()
            .map(|(name, given)| resolver.declared(name, given));
        let declared = declared.collect::<Result<_>>()?;
        Ok((resolver, declared))
    }

    /// The fields of the data and variables that no expression has named.
    pub fn unused(mut self) -> Vec<String> {
        let names = self.data.keys().chain(self.variables.keys());
        names
            .filter_map(|name| self.unused.remove(name.as_str()))
            .collect()
    }

    /// The loops of a comprehension over constants, without the first `for`. Their names can be used
    /// until they are [left](Self::leave).
    pub fn enter(&mut self, field: &str, text: &str) -> Result<Vec<Loop>> {
        self.role = Role::Bound;
        let loops = parse_loops(text).and_then(|mut loops| self.bind(&mut loops).map(|()| loops));
        loops.map_err(|error| error.in_field(field))
    }

    fn declare(&mut self, name: &'p str, field: String) -> Result<()> {
        let error = match self.unused.insert(name, field.clone()) {
            Some(_) => Error::input(format!("`{name}` is in `data` too")),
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
        self.role = role;
        let resolved = parse(text).and_then(|mut expr| {
            self.resolve(&mut expr, role == Role::Constraint)?;
            Ok(expr)
        });
        let expr = resolved.map_err(|error| error.in_field(&field))?;
        Ok(Statement { field, expr })
    }

    fn amounts(&mut self, field: &str, amounts: &[Amount]) -> Result<Vec<Given>> {
        let given = amounts.iter().enumerate().map(|(at, amount)| match amount {
            Amount::Number(number) => Ok(Given::Number(*number)),
            Amount::Expression(text) => {
                let statement = self.statement(format!("{field}[{at}]"), text, Role::Bound);
                Ok(Given::Computed(statement?.into()))
            }
        });
        given.collect()
    }

    fn range(&mut self, field: &str, ends: &[Amount]) -> Result<Values> {
        match <[Given; 2]>::try_from(self.amounts(field, ends)?) {
            Ok([low, high]) => Ok(Values::Range(low, high)),
            Err(_) => Err(Error::input("a range is [low, high]")
                .with_help(r#"other values are listed as {"values": [2, 3, 5]}"#)
                .in_field(field)),
        }
    }

    fn declared(&mut self, name: &str, declaration: &Declaration) -> Result<Declared> {
        let field = format!("variables.{name}");
        let (inner, refuse) = (
            |part: &str| format!("{field}.{part}"),
            |cause: String| Err(Error::input(cause).in_field(&field)),
        );
        let (values, shape) = match declaration {
            Declaration::Short(ends) => (self.range(&field, ends)?, Vec::new()),
            Declaration::Long(details) => {
                let values = match (&details.range, &details.values) {
                    (Some(ends), None) => self.range(&inner("range"), ends)?,
                    (None, Some(Amounts::Listed(values))) => {
                        Values::Listed(self.amounts(&inner("values"), values)?)
                    }
                    (None, Some(Amounts::Expression(text))) => {
                        Values::Computed(self.statement(inner("values"), text, Role::Bound)?)
                    }
                    _ => return refuse("a variable has either `range` or `values`".into()),
                };
                (values, self.amounts(&inner("shape"), &details.shape)?)
            }
        };
        if shape.len() > MOST_SIDES {
            return refuse(format!("the shape is past the limit of {MOST_SIDES} sides"));
        }
        Ok(Declared {
            field,
            values,
            shape,
        })
    }

    fn meaning(&mut self, name: &str) -> Result<Form> {
        if let Some(&place) = self.locals.get(name).and_then(|places| places.last()) {
            return Ok(Form::Local(place));
        }
        self.unused.remove(name);
        let (data, variables) = (self.data, self.variables);
        match (data.get_index_of(name), variables.get_index_of(name)) {
            (Some(place), _) => Ok(Form::Data(place)),
            (_, Some(_)) if self.role == Role::Bound => Err(Error::input(format!(
                "`{name}` is a variable, but this field may use only `data`"
            ))),
            (_, Some(place)) => Ok(Form::Variable(place)),
            _ => {
                let locals = self.locals.iter().filter(|(_, places)| !places.is_empty());
                let mut locals = Vec::from_iter(locals.map(|(name, _)| name));
                locals.sort_unstable();
                let known = locals
                    .into_iter()
                    .chain(variables.keys())
                    .chain(data.keys());
                let known = known.map(String::as_str).chain(["True", "False"]);
                Err(Error::input(format!("there is no name `{name}`"))
                    .with_help("declare it in `variables` or `data`")
                    .suggesting(name, known))
            }
        }
    }

    fn resolve_all<'e>(&mut self, parts: impl IntoIterator<Item = &'e mut Expr>) -> Result<()> {
        (parts.into_iter()).try_for_each(|part| self.resolve(part, false))
    }

    /// `stands_alone` says that nothing but `all(… for …)` is around it, in a constraint.
    fn resolve(&mut self, expr: &mut Expr, stands_alone: bool) -> Result<()> {
        match &mut expr.form {
            Form::Name(name) => {
                let meaning = self.meaning(name);
                expr.form = meaning.map_err(|error| error.at_character(expr.at + 1))?;
                Ok(())
            }
            Form::Number(_) | Form::Local(_) | Form::Data(_) | Form::Variable(_) => Ok(()),
            Form::Global(..) if self.role != Role::Constraint => Err(mistake(
                expr.at,
                "a global constraint can stand only in the field `constraints`",
            )),
            Form::Global(..) if !stands_alone => {
                let cause = "a global constraint cannot be part of an expression";
                let help = "give it a string of its own, or put it directly under `all(… for …)`";
                Err(mistake(expr.at, cause).with_help(help))
            }
            Form::Call(Function::All, parts) => match &mut parts[0].form {
                Form::Comprehension(entry, loops) => self.comprehension(entry, loops, stands_alone),
                _ => self.resolve_all(parts),
            },
            Form::Comprehension(entry, loops) => self.comprehension(entry, loops, false),
            Form::Negative(inner) | Form::Not(inner) => self.resolve(inner, false),
            Form::List(parts) | Form::And(parts) | Form::Or(parts) => self.resolve_all(parts),
            Form::Call(_, parts) | Form::Global(_, parts) => self.resolve_all(parts),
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
            self.loops += 1;
            if self.loops > MOST_DEPTH {
                return Err(too_deep(one.list.at));
            }
            for name in &one.names {
                (self.locals.entry(name.clone()).or_default()).push(self.bound);
                self.bound += 1;
            }
            self.resolve_all(&mut one.filters)?;
        }
        Ok(())
    }

    pub fn leave(&mut self, loops: &[Loop]) {
        self.loops -= loops.len();
        for name in loops.iter().flat_map(|one| &one.names) {
            self.locals.get_mut(name).and_then(Vec::pop);
            self.bound -= 1;
        }
    }
}
