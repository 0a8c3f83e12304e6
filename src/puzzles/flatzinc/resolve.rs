//! Gives the items of a FlatZinc text their meaning: resolves names and checks types.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::builtins::{self, Builtin, SIGNATURES};
use super::parser::{Declaration, Expression, Form, Item, Parsed, Parser, fault};
use super::program::{Argument, Atom, Call, INTRODUCED, Output, Program, Set, Variable};
use crate::encode::{ValueOrder, VariableOrder};
use crate::error::nearest;

const NO_FLOATS: &str = "floats are not supported, only integers and Booleans";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Int,
    Bool,
    /// A set, an array of sets, or an empty array.
    Other,
}

type Typed = (Argument, Type);

struct Resolver<'a> {
    text: &'a str,
    names: FxHashMap<&'a str, Typed>,
    program: Program,
}

pub(super) fn program(text: &str) -> Parsed<'_, Program> {
    let (mut parser, names, program) = (Parser::new(text), Default::default(), Default::default());
    let mut resolver = Resolver {
        text,
        names,
        program,
    };
    let mut has_goal = false;
    while let Some(item) = parser.item()? {
        match item {
            Item::Predicate => {}
            Item::Declaration(declaration) => resolver.declare(declaration)?,
            Item::Constraint(name, arguments) => resolver.constrain(name, &arguments)?,
            Item::Solve { at, .. } if has_goal => return fault(at, "this is a second `solve`"),
            Item::Solve {
                annotations,
                objective,
                ..
            } => {
                has_goal = true;
                annotations.iter().for_each(|own| resolver.advise(own));
                if let Some((objective, is_maximised)) = objective {
                    let atom = resolver.argument(&objective, 'i')?.atoms()[0];
                    resolver.program.objective = Some((atom, is_maximised));
                }
            }
        }
    }
    match has_goal {
        true => Ok(resolver.program),
        false => fault(
            &text[text.trim_end().len()..],
            "the model ends with no `solve`, so it may have been cut short",
        ),
    }
}

impl<'a> Resolver<'a> {
    fn place(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn named(&self, name: &'a str) -> Parsed<'a, &Typed> {
        let undeclared = || fault(name, format!("`{name:.40}` is not declared"));
        self.names.get(name).map_or_else(undeclared, Ok)
    }

    fn value(&self, expression: &Expression<'a>) -> Parsed<'a, Typed> {
        let (at, fixed) = (expression.at, |number| Argument::One(Atom::Fixed(number)));
        let set = |set| (Argument::Set(set), Type::Other);
        Ok(match &expression.form {
            &Form::Bool(truth) => (fixed(truth.into()), Type::Bool),
            &Form::Int(number) => (fixed(number), Type::Int),
            &Form::Range(low, high) => set(Set::Range(low..=high)),
            Form::Set(values) if values.is_empty() => set(Set::EMPTY),
            Form::Set(values) => set(Set::Listed(
                values.iter().copied().sorted_unstable().collect(),
            )),
            Form::Float => return fault(at, NO_FLOATS),
            Form::Text | Form::Call(_) => return fault(at, "this belongs in an annotation"),
            Form::Name => self.named(at)?.clone(),
            &Form::Access(index) => match self.named(at)? {
                (Argument::Many(atoms), kind) if (1..=atoms.len() as i64).contains(&index) => {
                    (Argument::One(atoms[index as usize - 1]), *kind)
                }
                _ => return fault(at, format!("`{at:.40}` has no element {index}")),
            },
            Form::Array(elements) => {
                let (mut atoms, mut common) = (Vec::with_capacity(elements.len()), None);
                for element in elements {
                    match self.value(element)? {
                        (Argument::One(atom), kind) if *common.get_or_insert(kind) == kind => {
                            atoms.push(atom);
                        }
                        _ => return fault(element.at, "an array holds integers or Booleans alone"),
                    }
                }
                (Argument::Many(atoms.into()), common.unwrap_or(Type::Other))
            }
        })
    }

    /// The value of `expression`, which must have the type that `letter` has in a signature.
    fn argument(&self, expression: &Expression<'a>, letter: char) -> Parsed<'a, Argument> {
        let (value, kind) = self.value(expression)?;
        let is_fixed = || (value.atoms().iter()).all(|atom| matches!(atom, Atom::Fixed(_)));
        let (has_type, wanted) = match letter.to_ascii_lowercase() {
            'i' => (kind == Type::Int, "integer"),
            'b' => (kind == Type::Bool, "Boolean"),
            'c' => (kind == Type::Int && is_fixed(), "constant integer"),
            't' => (kind == Type::Bool && is_fixed(), "constant Boolean"),
            _ => (false, "set"),
        };
        match (&value, letter.is_uppercase()) {
            (Argument::Set(_), false) if letter == 's' => Ok(value),
            (Argument::One(_), false) if has_type => Ok(value),
            (Argument::Many(atoms), true) if has_type || atoms.is_empty() => Ok(value),
            (_, false) => fault(expression.at, format!("expected one {wanted} here")),
            (_, true) => fault(expression.at, format!("expected an array of {wanted}s")),
        }
    }

    fn constrain(&mut self, name: &'a str, given: &[Expression<'a>]) -> Parsed<'a, ()> {
        let Some((builtin, letters, reification)) = builtins::signature(name, given.len()) else {
            let hint = match nearest(name, SIGNATURES.iter().map(|known| known.0)) {
                _ if name.contains("float") => format!(": {NO_FLOATS}"),
                Some(known) => format!("; the nearest is `{known}`"),
                None => String::new(),
            };
            return fault(name, format!("there is no constraint `{name:.60}`{hint}"));
        };
        let (wanted, found) = (letters.len() + reification.iter().len(), given.len());
        if wanted != found {
            return fault(
                name,
                format!("`{name}` takes {wanted} arguments, not {found}"),
            );
        }
        let typed = given.iter().zip(letters.chars().chain(['b']));
        let typed = typed.map(|(argument, letter)| self.argument(argument, letter));
        let mut arguments: Vec<_> = typed.try_collect()?;
        let reified = reification.and_then(|kind| Some((kind, arguments.pop()?.atoms()[0])));
        // These are the only functions whose result is written first.
        if matches!(builtin, Builtin::Minimum | Builtin::Maximum) && letters == "iI" {
            arguments.reverse();
        }
        let call = Call {
            builtin,
            arguments: arguments.into(),
            reified,
            offset: self.place(name).start,
        };
        if let Some(misfit) = builtins::misfit(&call) {
            return fault(name, format!("`{name}` is malformed: {misfit}"));
        }
        self.program.calls.push(call);
        Ok(())
    }

    /// The type that a declaration states, and the values that it allows.
    fn stated_type(&self, domain: &Expression<'a>) -> Parsed<'a, (Type, Option<Set>)> {
        match (&domain.form, domain.at) {
            (Form::Name, "int") => Ok((Type::Int, None)),
            (Form::Name, "bool") => Ok((Type::Bool, Some(Set::Range(0..=1)))),
            (Form::Name, "float") => fault(domain.at, NO_FLOATS),
            _ => match self.value(domain)? {
                (Argument::Set(set), _) => Ok((Type::Int, Some(set))),
                _ => fault(domain.at, "expected a type, a range or a set"),
            },
        }
    }

    fn declare(&mut self, declared: Declaration<'a>) -> Parsed<'a, ()> {
        let (name, is_array) = (declared.name, declared.indices.is_some());
        let (kind, domain) = self.stated_type(&declared.domain)?;
        let is_empty = is_array
            && declared
                .value
                .as_ref()
                .is_some_and(|own| matches!(&own.form, Form::Array(all) if all.is_empty()));
        let letter = match (kind, declared.is_set) {
            (_, true) if is_empty => 'I',
            (_, true) if is_array && !declared.is_variable => {
                return fault(name, "arrays of sets are not supported");
            }
            (_, true) if declared.is_variable => {
                let cause = "set variables are not supported, \
                    but the library that `engine minizinc` writes turns them into Booleans";
                return fault(name, cause);
            }
            (_, true) => 's',
            (Type::Bool, _) if is_array => 'B',
            (Type::Bool, _) => 'b',
            _ if is_array => 'I',
            _ => 'i',
        };
        let value = match &declared.value {
            Some(value) => {
                let value = self.argument(value, letter)?;
                if let (Some(domain), Type::Int) = (domain, kind) {
                    self.confine(&value, &domain, name);
                }
                value
            }
            None if declared.is_variable && !is_array => {
                let (name, is_output) = (self.place(name), false);
                let number = self.program.variables.len() as u32;
                self.program.variables.push(Variable {
                    domain,
                    is_output,
                    name,
                    array: None,
                });
                Argument::One(Atom::Variable(number))
            }
            None => return fault(name, format!("`{name:.40}` is given no value")),
        };
        let length = value.atoms().len();
        if let Some(indices) = &declared.indices
            && !matches!(indices.form, Form::Range(1, last) if last == length as i64)
        {
            return fault(indices.at, format!("the indices must be 1..{length}"));
        }
        for &atom in value.atoms() {
            if let Atom::Variable(number) = atom
                && is_array
                && !name.starts_with(INTRODUCED)
            {
                let place = self.place(name);
                self.program.variables[number as usize]
                    .array
                    .get_or_insert(place);
            }
        }
        for annotation in &declared.annotations {
            self.show(annotation, name, &value, kind)?;
        }
        let kind = if declared.is_set { Type::Other } else { kind };
        match self.names.insert(name, (value, kind)) {
            Some(_) => fault(name, format!("`{name:.40}` is declared twice")),
            None => Ok(()),
        }
    }

    /// A second name for a value may have a domain of its own.
    fn confine(&mut self, value: &Argument, domain: &Set, name: &str) {
        let offset = self.place(name).start;
        let calls = value.atoms().iter().map(|&atom| Call {
            builtin: Builtin::Member,
            arguments: [Argument::One(atom), Argument::Set(domain.clone())].into(),
            reified: None,
            offset,
        });
        self.program.calls.extend(calls);
    }

    /// Makes `value` an output, if that is what `annotation` asks.
    fn show(
        &mut self,
        annotation: &Expression<'a>,
        name: &str,
        value: &Argument,
        kind: Type,
    ) -> Parsed<'a, ()> {
        let index_sets = match (annotation.at, &annotation.form, value) {
            ("output_var", Form::Name, Argument::One(_)) => Some(Vec::new()),
            ("output_array", Form::Call(given), Argument::Many(atoms)) => {
                index_sets(given, atoms.len())
            }
            ("output_var" | "output_array", ..) => None,
            _ => return Ok(()),
        };
        let Some(index_sets) = index_sets else {
            return fault(annotation.at, format!("this does not fit `{name:.40}`"));
        };
        for &atom in value.atoms() {
            if let Atom::Variable(number) = atom {
                self.program.variables[number as usize].is_output = true;
            }
        }
        self.program.outputs.push(Output {
            name: name.into(),
            index_sets,
            value: value.clone(),
            is_bool: kind == Type::Bool,
        });
        Ok(())
    }

    /// A search annotation is only advice, so one that is not understood is passed over.
    fn advise(&mut self, annotation: &Expression<'a>) {
        match (annotation.at, &annotation.form) {
            ("seq_search" | "warm_start_array", Form::Call(parts)) | ("[", Form::Array(parts)) => {
                parts.iter().for_each(|part| self.advise(part));
            }
            ("warm_start", Form::Call(arguments)) => {
                if let [variables, values] = &arguments[..]
                    && let (Ok((variables, _)), Ok((values, _))) =
                        (self.value(variables), self.value(values))
                {
                    for pair in variables.atoms().iter().zip(values.atoms()) {
                        if let (&variable, &Atom::Fixed(value)) = pair {
                            self.program.warm_start.push((variable, value));
                        }
                    }
                }
            }
            ("int_search" | "bool_search", Form::Call(arguments)) => {
                if let [variables, variable_order, value_order, ..] = &arguments[..]
                    && let Ok((variables, _)) = self.value(variables)
                {
                    let (next, first) = orders(variable_order.at, value_order.at);
                    self.program.searches.push((variables, next, first));
                }
            }
            _ => {}
        }
    }
}

/// The ranges of an `output_array`, if they index just `length` elements.
fn index_sets(arguments: &[Expression<'_>], length: usize) -> Option<Vec<(i64, i64)>> {
    let Form::Array(sets) = &arguments.iter().exactly_one().ok()?.form else {
        return None;
    };
    let ranges = sets.iter().map(|set| match &set.form {
        &Form::Range(low, high) => Some((low, high)),
        Form::Set(values) if values.is_empty() => Some((1, 0)),
        _ => None,
    });
    let ranges: Vec<_> = ranges.collect::<Option<_>>()?;
    let size = ranges.iter().try_fold(1_i128, |size, &(low, high)| {
        size.checked_mul((i128::from(high) - i128::from(low) + 1).max(0))
    })?;
    (!ranges.is_empty() && size == length as i128).then_some(ranges)
}

fn orders(variable: &str, value: &str) -> (VariableOrder, ValueOrder) {
    let variable = match variable {
        "input_order" => VariableOrder::Input,
        "first_fail" | "most_constrained" => VariableOrder::SmallestDomain,
        "anti_first_fail" => VariableOrder::LargestDomain,
        "smallest" => VariableOrder::SmallestValue,
        "largest" => VariableOrder::LargestValue,
        _ => VariableOrder::WeightedDegree,
    };
    let value = match value {
        "indomain_max" | "outdomain_min" => ValueOrder::Greatest,
        "indomain_median" | "indomain_middle" => ValueOrder::Median,
        "indomain_random" => ValueOrder::Random,
        "indomain_split" | "indomain_interval" => ValueOrder::LowerHalf,
        "indomain_reverse_split" => ValueOrder::UpperHalf,
        _ => ValueOrder::Least,
    };
    (variable, value)
}
