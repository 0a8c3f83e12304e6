//! Several errors of one input, so that an editor can mark them all.

use super::{Error, ErrorKind, Result};

/// Past so many entries of a list, nothing more is read after an error.
const MOST_READ_ON: usize = 10_000;

impl Error {
    /// The most errors that are gathered. Each costs a search for its place.
    pub const MOST: usize = 100;

    /// Further errors of the same input, none of which follows from this one.
    pub fn others(&self) -> &[Error] {
        &self.0.others
    }

    /// Fails if there are any `errors`: with the first, which has the rest as its
    /// [`others`](Self::others).
    pub fn all(errors: impl IntoIterator<Item = Error>) -> Result<()> {
        let mut first = None;
        for error in errors.into_iter().take(MOST_READ_ON) {
            if !error.join(&mut first) {
                break;
            }
        }
        first.map_or(Ok(()), Err)
    }

    /// The values of all the `results`, or else [all](Self::all) their errors.
    pub fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let results = results.into_iter();
        let (mut values, mut first) = (Vec::with_capacity(results.size_hint().0), None);
        for (at, result) in results.enumerate() {
            let goes_on = match result {
                Ok(value) => {
                    values.push(value);
                    true
                }
                Err(error) => error.join(&mut first),
            };
            if !goes_on || first.is_some() && at >= MOST_READ_ON {
                break;
            }
        }
        first.map_or(Ok(values), Err)
    }

    /// Applies `change` to this error and to each of its [`others`](Self::others).
    #[must_use]
    pub fn map_each(mut self, change: &dyn Fn(Error) -> Error) -> Self {
        let others = std::mem::take(&mut self.0.others);
        let mut first = change(self);
        first.0.others.extend(others.into_iter().map(change));
        first
    }

    /// The same without its others.
    pub(crate) fn alone(mut self) -> Self {
        self.0.others.clear();
        self
    }

    /// Becomes the `first` error, or one of its others. Says whether more are wanted.
    #[cold]
    fn join(mut self, first: &mut Option<Error>) -> bool {
        let is_input = self.kind() == ErrorKind::Input;
        let Some(first) = first else {
            *first = Some(self);
            return is_input;
        };
        let others = std::mem::take(&mut self.0.others);
        for error in [self].into_iter().chain(others).filter(|_| is_input) {
            // A faulty definition fails wherever it is used.
            let is_same =
                |own: &Error| own.cause() == error.cause() && own.place() == error.place();
            if !is_same(first) && !first.others().iter().any(is_same) {
                first.0.others.push(error);
            }
        }
        first.0.others.truncate(Error::MOST - 1);
        is_input && first.others().len() < Error::MOST - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Stop;

    fn causes(error: &Error) -> Vec<&str> {
        let all = [error].into_iter().chain(error.others());
        all.map(Error::cause).collect()
    }

    #[test]
    fn nested_errors_are_flattened_in_order_and_each_is_kept_once() {
        let inner = Error::all(["b", "a", "c"].map(Error::input));
        let all = Error::gather([Ok(()), Err(Error::input("a")), inner]);
        assert_eq!(causes(&all.unwrap_err()), ["a", "b", "c"]);
        assert_eq!(Error::gather([Ok(1), Ok(2)]).unwrap(), [1, 2]);
    }

    #[test]
    fn endless_input_is_not_read_to_its_end() {
        let errors = (0..).map(|at: u64| Error::input(at.to_string()));
        assert_eq!(causes(&Error::all(errors).unwrap_err()).len(), Error::MOST);
        let results = [Err(Error::input("a"))].into_iter();
        let results = results.chain(std::iter::from_fn(|| Some(Ok(()))));
        assert_eq!(causes(&Error::gather(results).unwrap_err()), ["a"]);
    }

    #[test]
    fn a_stop_ends_the_search_for_errors() {
        let errors = [Error::input("a"), Stop::Interrupt.into(), Error::input("b")];
        assert_eq!(causes(&Error::all(errors.clone()).unwrap_err()), ["a"]);
        let stopped = Error::all(errors.into_iter().skip(1)).unwrap_err();
        assert_eq!(stopped.kind(), ErrorKind::Stopped(Stop::Interrupt));
        assert!(stopped.others().is_empty());
    }
}
