//! Reads each definition once, when it is first used.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Resolver, Role, Scope, Written, placed};
use crate::error::{Error, Result};
use crate::puzzles::common::all_ok;
use crate::puzzles::language::functions::built_in;
use crate::puzzles::language::lexer::is_name;
use crate::puzzles::language::syntax::{At, Definition, MOST_DEPTH, mistake, too_deep};
use crate::puzzles::language::vocabulary::name_of;

/// The most definitions that may wait for one another to be read, which bounds the recursion.
const MOST_PENDING: usize = 16;

impl<'p> Resolver<'p> {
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

    pub(super) fn definition(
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
