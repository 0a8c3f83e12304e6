//! Walks an expression, and replaces each name with what it means there.

use super::{Resolver, Role, Written};
use crate::error::{Error, Result};
use crate::puzzles::language::functions::{miscalled, no_function};
use crate::puzzles::language::parser::parse;
use crate::puzzles::language::syntax::{
    At, Expr, Form, Function, Loop, MOST_DEPTH, Subscript, mistake, too_deep,
};
use crate::puzzles::language::vocabulary::{WORDS, name_of};

impl Resolver<'_> {
    pub(super) fn expression(&mut self, text: &str) -> Result<Expr> {
        let mut expr = parse(text)?;
        self.resolve(&mut expr, self.scope.role == Role::Constraint)
            .map(|()| expr)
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

    pub(super) fn add_local(&mut self, name: &str) {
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

    pub(super) fn bind(&mut self, loops: &mut [Loop]) -> Result<()> {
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
