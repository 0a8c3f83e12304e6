//! Linear expressions, for writing one constraint in terms of others.

use std::ops::{Add, Mul, Sub};

use super::View;

/// Terms and a constant. A variable may be in several terms.
#[derive(Clone, Default)]
pub(crate) struct Sum {
    pub terms: Vec<(i128, u32)>,
    pub constant: i128,
}

impl Sum {
    pub fn weighted(terms: &[(i64, u32)]) -> Self {
        let terms = terms.iter().map(|&(k, v)| (k.into(), v)).collect();
        Sum { terms, constant: 0 }
    }

    /// The same sum with each variable once, in order, and none that has a `fixed` value.
    pub fn simplified(mut self, fixed: impl Fn(u32) -> Option<i128>) -> Sum {
        self.terms.sort_by_cached_key(|term| term.1);
        let mut terms = Vec::new();
        for alike in self.terms.chunk_by(|a, b| a.1 == b.1) {
            let (coefficient, variable) = (alike.iter().map(|term| term.0).sum(), alike[0].1);
            match fixed(variable) {
                Some(value) => self.constant += coefficient * value,
                None if coefficient != 0 => terms.push((coefficient, variable)),
                None => {}
            }
        }
        Sum { terms, ..self }
    }
}

impl From<View> for Sum {
    fn from(view: View) -> Self {
        Sum::weighted(&[(view.scale, view.variable)]) + view.offset
    }
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        let (terms, constant) = (Vec::new(), constant.into());
        Sum { terms, constant }
    }
}

impl<T: Into<Sum>> Add<T> for Sum {
    type Output = Sum;

    fn add(mut self, other: T) -> Sum {
        let other = other.into();
        self.terms.extend(other.terms);
        self.constant += other.constant;
        self
    }
}

impl<T: Into<Sum>> Sub<T> for Sum {
    type Output = Sum;

    fn sub(self, other: T) -> Sum {
        self.add(other.into() * -1)
    }
}

impl Mul<i128> for Sum {
    type Output = Sum;

    fn mul(mut self, factor: i128) -> Sum {
        self.terms.iter_mut().for_each(|term| term.0 *= factor);
        self.constant *= factor;
        self
    }
}
