//! States a FlatZinc model on the builder of integer models.

use itertools::{Itertools, izip};

use super::bounds::Bounds;
use super::builtins::{Builtin, Relation};
use super::program::{Argument, Atom, Call, Program, Reification, Set};
use super::{Assignment, FlatZinc};
use crate::control::Control;
use crate::encode::{Condition, Encoding, Int, Integers};
use crate::error::{Error, ErrorKind, Result};

/// A higher power of anything but 0, 1 and -1 is beyond 64 bits, so only its parity matters.
const HIGHEST_EXPONENT: i64 = 65;

/// How far a variable with no bound is searched. The next is taken if a product would overflow.
const REACHES: [i128; 4] = [1 << 31, 1 << 20, 1 << 10, 1 << 5];

struct Encoder<'m, 'a> {
    model: &'m Integers<'a, usize>,
    variables: Vec<Int<'m>>,
}

pub(super) fn encode<'a>(
    puzzle: &'a FlatZinc,
    program: &'a Program,
    control: &'a Control,
) -> Result<Encoding<'a, Assignment>> {
    let bounds = Bounds::infer(program);
    let Some(unbounded) = bounds.unbounded().map(|number| &program.variables[number]) else {
        return within(puzzle, program, &bounds.ranges(0), control);
    };
    let cause = format!(
        "no bounds within 64 bits could be inferred for {}",
        unbounded.called(&puzzle.source)
    );
    let refusal = (puzzle.locate(Error::unsupported(cause), unbounded.name.start))
        .with_help("give it a range, such as 0..1000000, in place of `int`");
    for reach in REACHES {
        let ranges = bounds.clone().ranges(reach);
        match within(puzzle, program, &ranges, control) {
            Err(error) if error.kind() == ErrorKind::Input => {}
            encoding => {
                return Ok(
                    encoding?.partial(move |cost| bounds.has_all_below(cost, &ranges), refusal)
                );
            }
        }
    }
    Err(refusal)
}

fn within<'a>(
    puzzle: &'a FlatZinc,
    program: &'a Program,
    ranges: &[[i64; 2]],
    control: &'a Control,
) -> Result<Encoding<'a, Assignment>> {
    let model = Integers::new(control);
    let mut encoder = Encoder {
        model: &model,
        variables: Vec::new(),
    };
    for (key, (variable, &[low, high])) in program.variables.iter().zip(ranges).enumerate() {
        let declared = match (&variable.domain, variable.is_output) {
            (Some(Set::Listed(values)), true) => model.variable_among(key, values.to_vec())?,
            (_, true) => model.variable(key, low..=high)?,
            (_, false) => model.auxiliary(key, low..=high)?,
        };
        if let (Some(set @ Set::Listed(_)), false) = (&variable.domain, variable.is_output) {
            model.require(member(declared, set))?;
        }
        encoder.variables.push(declared);
    }
    for call in &program.calls {
        encoder.post(call).map_err(|error| match error.kind() {
            ErrorKind::Input => puzzle.locate(error, call.offset),
            _ => error,
        })?;
    }
    model.start_from(
        program
            .warm_start
            .iter()
            .map(|&(atom, value)| (encoder.int(atom), value)),
    )?;
    for &(ref variables, variable_order, value_order) in &program.searches {
        model.branch(encoder.ints(variables.atoms()), variable_order, value_order)?;
    }
    match program.objective {
        Some((atom, true)) => model.maximise(encoder.int(atom))?,
        Some((atom, false)) => model.minimise(encoder.int(atom))?,
        None => {}
    }
    let outputs = program.variables.iter().filter(|own| own.is_output);
    let labels = outputs.map(|own| puzzle.source[own.name.clone()].into());
    let encoding = model
        .decode(|values| Assignment::of(program, values.into_iter().map(|own| own.1).collect()))?;
    Ok(encoding.labelled(labels))
}

fn member<'m>(value: Int<'m>, set: &Set) -> Condition<'m> {
    match set {
        Set::Range(range) => value.is_within(range.clone()),
        Set::Listed(values) => value.is_among(values.iter().copied()),
    }
}

fn related<'m>(left: Int<'m>, relation: Relation, right: Int<'m>) -> Condition<'m> {
    match relation {
        Relation::Equal => left.eq(right),
        Relation::NotEqual => left.ne(right),
        Relation::AtMost => left.le(right),
        Relation::Below => left.lt(right),
    }
}

impl<'m> Encoder<'m, '_> {
    fn int(&self, atom: Atom) -> Int<'m> {
        match atom {
            Atom::Fixed(number) => self.model.constant(number),
            Atom::Variable(number) => self.variables[number as usize],
        }
    }

    fn ints(&self, atoms: &[Atom]) -> impl Iterator<Item = Int<'m>> {
        atoms.iter().map(|&atom| self.int(atom))
    }

    fn all_of(&self, arguments: &[Argument]) -> impl Iterator<Item = Int<'m>> {
        arguments.iter().flat_map(|own| self.ints(own.atoms()))
    }

    fn post(&self, call: &Call) -> Result<()> {
        let list = |place: usize| self.ints(call.atoms(place));
        let places =
            |place: usize, first: usize| list(place).map(move |own| own - call.first_index(first));
        let (model, first) = (self.model, list(0));
        match call.builtin {
            Builtin::AllDifferent => model.all_different(first),
            Builtin::Table => {
                let cells = call.numbers(1).collect_vec();
                model.table(first, cells.chunks(call.atoms(0).len()))
            }
            Builtin::Regular => {
                let (states, accepting) = (1..=call.number(1), call.set(5));
                let moves = states.clone().cartesian_product(1..=call.number(2));
                let moves = moves.zip(call.numbers(3)).filter(|&(_, next)| next != 0);
                let moves = moves.map(|((state, symbol), next)| (state, symbol, next));
                let accepting = states.filter(|&state| accepting.contains(state));
                model.regular(first, moves, call.number(4), accepting)
            }
            Builtin::Circuit => model.circuit(places(0, 1)),
            Builtin::Subcircuit => model.subcircuit(places(0, 1)),
            Builtin::Inverse => model.inverse(places(0, 3), places(1, 2)),
            Builtin::BinPacking => model.bin_packing(places(1, 3).zip(call.numbers(2)), first),
            Builtin::Cardinality => model.global_cardinality(first, call.numbers(1).zip(list(2))),
            Builtin::Precede => {
                let last = call.arguments.len() - 1;
                model.value_precede(list(last), (0..last).flat_map(|own| call.numbers(own)))
            }
            Builtin::Connected => {
                let edges = call
                    .numbers(1)
                    .zip(call.numbers(2))
                    .map(|(a, b)| [a, b].map(|end| end as usize - 1));
                model.connected(first.map(|own| own.eq(1)), edges)
            }
            Builtin::NoOverlap | Builtin::StrictNoOverlap => {
                model.no_overlap(first.zip(list(1)))?;
                self.keep_flat_ones_out(call, 1)
            }
            Builtin::Rectangles | Builtin::StrictRectangles => {
                model.no_overlap_2d(izip!(first, list(1), list(2), list(3)).map(Into::into))?;
                self.keep_flat_ones_out(call, 2)
            }
            Builtin::Cumulative => {
                model.cumulative(izip!(first, list(1), list(2)), self.int(call.atom(3)))
            }
            builtin if builtin.is_condition() => {
                let holds = self.condition(call);
                model.require(match call.reified {
                    Some((Reification::Full, flag)) => self.int(flag).eq(holds),
                    Some((Reification::Half, flag)) => self.int(flag).eq(1).implies(holds),
                    None => holds,
                })
            }
            _ => {
                let result = self.int(call.atom(call.arguments.len() - 1));
                model.require(self.function(call, result)?.eq(result))
            }
        }
    }

    /// If `call` is strict, even a box that has no size along one of its `axes` lies apart from the others.
    fn keep_flat_ones_out(&self, call: &Call, axes: usize) -> Result<()> {
        let (part, all) = (
            |place: usize, of: usize| self.int(call.atoms(place)[of]),
            0..call.atoms(0).len(),
        );
        let is_strict = matches!(
            call.builtin,
            Builtin::StrictNoOverlap | Builtin::StrictRectangles
        );
        let may_be_flat = |&own: &usize| {
            is_strict && (0..axes).any(|axis| *part(axes + axis, own).bounds().start() <= 0)
        };
        for (a, b) in all
            .clone()
            .filter(may_be_flat)
            .cartesian_product(all)
            .filter(|(a, b)| a != b)
        {
            let sides = (0..axes).cartesian_product([(a, b), (b, a)]);
            let apart = sides
                .map(|(axis, (a, b))| (part(axis, a) + part(axes + axis, a)).le(part(axis, b)));
            self.model.require(self.model.any(apart))?;
        }
        Ok(())
    }

    fn condition(&self, call: &Call) -> Condition<'m> {
        let (model, int) = (self.model, |place: usize| self.int(call.atom(place)));
        let truths = self.all_of(&call.arguments).map(|flag| flag.eq(1));
        match call.builtin {
            Builtin::Compare(relation) => related(int(0), relation, int(1)),
            Builtin::Linear(relation) => {
                let terms = self.ints(call.atoms(1)).zip(call.numbers(0));
                related(model.sum(terms.map(|(x, k)| x * k)), relation, int(2))
            }
            Builtin::Lexicographic(relation) => {
                let (a, b) = (call.atoms(0), call.atoms(1));
                let tie = a.len() < b.len() + usize::from(relation == Relation::AtMost);
                model.lex_less(self.ints(a).zip(self.ints(b)), tie)
            }
            Builtin::Member => member(int(0), &call.set(1)),
            Builtin::Clause => {
                let positive = self.ints(call.atoms(0)).map(|flag| flag.eq(1));
                model.any(positive.chain(self.ints(call.atoms(1)).map(|flag| flag.eq(0))))
            }
            Builtin::And => model.all(truths),
            Builtin::Or => model.any(truths),
            _ => truths.fold(model.any([]), |odd, truth| odd ^ truth),
        }
    }

    /// The value of a function, which is required to have one.
    fn function(&self, call: &Call, result: Int<'m>) -> Result<Int<'m>> {
        let (model, int) = (self.model, |place: usize| self.int(call.atom(place)));
        let operands = self.all_of(&call.arguments[..call.arguments.len() - 1]);
        let defined = |(value, is_defined)| model.require(is_defined).map(|()| value);
        Ok(match call.builtin {
            Builtin::Absolute => int(0).abs(),
            Builtin::Plus => int(0) + int(1),
            Builtin::Times => int(0) * int(1),
            Builtin::Minimum => model.min(operands),
            Builtin::Maximum => model.max(operands),
            Builtin::Element => defined(model.element(int(0) - 1, self.ints(call.atoms(1))))?,
            Builtin::Power => self.power(int(0), int(1), result)?,
            // FlatZinc rounds towards zero, where the builder rounds down.
            builtin => {
                let (dividend, divisor) = (int(0), int(1));
                let left = defined(dividend.mod_floor(divisor))?;
                let is_too_low = (dividend.lt(0) ^ divisor.lt(0)) & left.ne(0);
                match builtin {
                    Builtin::Quotient => dividend.div_floor(divisor).0 + is_too_low,
                    _ => left - divisor * is_too_low,
                }
            }
        })
    }

    /// Exact wherever `result` could hold it. A negative exponent gives 1 over the power.
    fn power(&self, base: Int<'m>, exponent: Int<'m>, result: Int<'m>) -> Result<Int<'m>> {
        let model = self.model;
        let beyond = model.constant(result.abs().bounds().end().saturating_add(1));
        let mut powers = vec![model.constant(1)];
        for lower in 0..(*exponent.bounds().end()).clamp(1, HIGHEST_EXPONENT) {
            let power = powers[lower as usize] * base;
            powers.push(model.max([model.min([power, beyond]), -beyond]));
        }
        let (parity, is_negative) = (exponent.mod_floor(2).0, exponent.lt(0));
        let capped =
            (exponent.gt(HIGHEST_EXPONENT)).select(parity + HIGHEST_EXPONENT - 1, exponent);
        let power = model.element(is_negative.select(parity, capped), powers).0;
        model.require(is_negative.implies(base.ne(0)))?;
        Ok((is_negative & base.abs().gt(1)).select(0, power))
    }
}
