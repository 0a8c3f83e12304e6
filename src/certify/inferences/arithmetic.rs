//! The rules that refute a product, a division and a maximum: by intervals, and value by value
//! where the values are few.

use itertools::{Itertools, iproduct};
use num_integer::Integer;

use super::domains::Domains;
use super::linear::{Form, Sum};
use super::terms::{Interval, Term, meet};
use crate::certify::Checked;
use crate::model::constraints::Relation;

/// The most combinations of operands that are tried.
const MOST_TRIES: u128 = 1 << 12;

/// Whether `result` can be `function` of the `operands`. With too many values, it can.
fn may_equal(
    domains: &mut Domains,
    operands: &[Term],
    result: Term,
    function: impl Fn(&[i128]) -> Option<i128>,
) -> bool {
    let counts = operands.iter().map(|&term| domains.count(term));
    if counts.fold(1, u128::saturating_mul) > MOST_TRIES {
        return true;
    }
    let values = Vec::from_iter(operands.iter().map(|&x| domains.values(x).collect_vec()));
    values.into_iter().multi_cartesian_product().any(|row| {
        let pairs = operands.iter().copied().zip(row.iter().copied());
        function(&row).is_some_and(|value| domains.admits(pairs.chain([(result, value)])))
    })
}

fn hull(intervals: impl Iterator<Item = Interval>) -> Option<Interval> {
    let both = intervals.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    both.filter(|(low, high)| low <= high)
}

/// The hull of what `function` makes of the ends of two intervals.
fn of_ends(a: Interval, b: Interval, function: fn(i128, i128) -> Interval) -> Option<Interval> {
    hull(iproduct!([a.0, a.1], [b.0, b.1]).map(|(a, b)| function(a, b)))
}

fn without_zero(all: Interval) -> impl Iterator<Item = Interval> {
    let sides = [(i128::MIN, -1), (1, i128::MAX)].into_iter();
    sides.filter_map(move |side| meet(all, side))
}

/// What is left of `own` if its product with one of `other` is in `product`.
fn narrowed_factor(own: Interval, other: Interval, product: Interval) -> Option<Interval> {
    if meet(other, (0, 0)).and(meet(product, (0, 0))).is_some() {
        return Some(own);
    }
    let between = |a, b| (Integer::div_ceil(&a, &b), Integer::div_floor(&a, &b));
    let quotients = without_zero(other).filter_map(|side| of_ends(product, side, between));
    meet(own, hull(quotients)?)
}

fn narrowed_product(a: Interval, b: Interval, product: Interval) -> Option<[Interval; 3]> {
    let a = narrowed_factor(a, b, product)?;
    let b = narrowed_factor(b, a, product)?;
    Some([a, b, meet(product, of_ends(a, b, |a, b| (a * b, a * b))?)?])
}

pub(super) fn allows_product(domains: &mut Domains, [a, b, result]: [Term; 3]) -> Checked<bool> {
    let ends = [a, b, result].map(|term| domains.bounds(term));
    let fixed = (domains.value(a).map(|own| (own, b))).or(domains.value(b).map(|own| (own, a)));
    if let Some(multiple) = fixed {
        let difference = Form::new(&Sum::of([multiple, (-1, result)], 0)?, domains)?;
        return Ok(difference.allows(Relation::Equal, true, domains)
            && may_equal(domains, &[a, b], result, |x| Some(x[0] * x[1])));
    }
    if a != b {
        return Ok(narrowed_product(ends[0], ends[1], ends[2]).is_some()
            && may_equal(domains, &[a, b], result, |x| Some(x[0] * x[1])));
    }
    let Some((least, most)) = meet(ends[2], (0, i128::MAX)) else {
        return Ok(false);
    };
    let (near, far) = (least.isqrt(), most.isqrt());
    let near = near + i128::from(near * near < least);
    let has_root = meet(ends[0], (near, far)).or(meet(ends[0], (-far, -near)));
    Ok(has_root.is_some() && may_equal(domains, &[a], result, |x| Some(x[0] * x[0])))
}

/// The dividend is a multiple of the divisor, which is positive, plus a remainder below that.
fn divides([dividend, divisor, quotient, remainder]: [Interval; 4]) -> Option<()> {
    let floor = |a, b| (Integer::div_floor(&a, &b), Integer::div_floor(&a, &b));
    let quotient = meet(quotient, of_ends(dividend, divisor, floor)?)?;
    let remainder = meet(remainder, (0, divisor.1 - 1))?;
    let divisor = meet(divisor, (remainder.0 + 1, i128::MAX))?;
    let multiple = (dividend.0 - remainder.1, dividend.1 - remainder.0);
    let [quotient, mut divisor, multiple] = narrowed_product(quotient, divisor, multiple)?;
    if dividend.0 >= 0 {
        divisor = meet(divisor, (dividend.0 / (quotient.1 + 1) + 1, i128::MAX))?;
    }
    narrowed_product(quotient, divisor, multiple).map(drop)
}

pub(super) fn allows_division(domains: &mut Domains, terms: [Term; 3], is_quotient: bool) -> bool {
    let ([dividend, divisors, result], any) = (
        terms.map(|term| domains.bounds(term)),
        (-i128::MAX, i128::MAX),
    );
    let (quotient, remainder) = if is_quotient {
        (result, any)
    } else {
        (any, result)
    };
    // Negating both operands keeps the quotient and negates the remainder.
    let fits = |divisor: Interval| {
        let signed = |own: Interval| if divisor.0 > 0 { own } else { (-own.1, -own.0) };
        divides([
            signed(dividend),
            signed(divisor),
            quotient,
            signed(remainder),
        ])
        .is_some()
    };
    let function = |x: &[i128]| {
        let (quotient, remainder) = (x[1] != 0).then(|| x[0].div_mod_floor(&x[1]))?;
        Some(if is_quotient { quotient } else { remainder })
    };
    without_zero(divisors).any(fits) && may_equal(domains, &terms[..2], terms[2], function)
}

pub(super) fn allows_maximum(domains: &Domains, values: &[Term], result: Term) -> bool {
    let ends = values.iter().map(|&term| domains.bounds(term));
    let greatest = ends.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)));
    greatest.is_some_and(|own| meet(own, domains.bounds(result)).is_some())
}

pub(super) fn allows_absolute(domains: &mut Domains, value: Term, result: Term) -> bool {
    domains.bounds(result).1 >= 0
        && allows_maximum(domains, &[value, value.scaled(-1, 0)], result)
        && may_equal(domains, &[value], result, |x| Some(x[0].abs()))
}
