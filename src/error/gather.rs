//! Several errors of one input, so that an editor can mark them all.

use std::cell::Cell;

use super::{Error, ErrorKind, Result};

thread_local! {
    /// Readers and checks take no context, and few of their callers have a use for a second error.
    static IS_GATHERING: Cell<bool> = const { Cell::new(false) };
}

impl Error {
    /// The most errors that are gathered.
    pub const MOST: usize = 100;

    /// Runs `read` so that its error has [`others`](Self::others). Each of those costs a search of
    /// the input, so this is meant for a text that is being edited.
    pub fn gathering<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
        let outer = IS_GATHERING.replace(true);
        let read = read();
        IS_GATHERING.set(outer);
        read
    }

    pub(crate) fn is_gathering() -> bool {
        IS_GATHERING.get()
    }

    /// Further errors of the same input, if it was read while [`gathering`](Self::gathering).
    pub fn others(&self) -> &[Error] {
        &self.0.others
    }

    /// Fails with the first of the `errors`, if there are any. The rest are looked at only while
    /// [`gathering`](Self::gathering).
    pub fn all(errors: impl IntoIterator<Item = Error>) -> Result<()> {
        let mut first = None;
        for error in errors {
            if !error.join(&mut first) {
                break;
            }
        }
        first.map_or(Ok(()), Err)
    }

    /// The values of all the `results`, or else [all](Self::all) their errors.
    pub fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let results = results.into_iter();
        let mut values = Vec::with_capacity(results.size_hint().0);
        Error::all(results.filter_map(|result| result.map(|value| values.push(value)).err()))?;
        Ok(values)
    }

    /// Applies `change` to this error and to each of its [`others`](Self::others).
    #[must_use]
    pub fn map_each(mut self, change: &dyn Fn(Error) -> Error) -> Self {
        let others = std::mem::take(&mut self.0.others);
        let mut first = change(self);
        first.0.others.extend(others.into_iter().map(change));
        first
    }

    /// The same without its others, for where they may only follow from it.
    #[must_use]
    pub fn alone(mut self) -> Self {
        self.0.others.clear();
        self
    }

    /// Becomes the `first` error, or one of its others. Says whether more are wanted.
    #[cold]
    fn join(mut self, first: &mut Option<Error>) -> bool {
        let is_input = self.kind() == ErrorKind::Input;
        let Some(first) = first else {
            *first = Some(self);
            return is_input && Error::is_gathering();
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
        let all = Error::gathering(|| {
            let inner = Error::all(["b", "a", "c"].map(Error::input));
            Error::gather([Ok(()), Err(Error::input("a")), inner])
        });
        assert_eq!(causes(&all.unwrap_err()), ["a", "b", "c"]);
        assert_eq!(Error::gather([Ok(1), Ok(2)]).unwrap(), [1, 2]);
    }

    #[test]
    fn no_more_errors_are_made_than_are_wanted() {
        let endless = || Error::all((0..).map(|at: u64| Error::input(at.to_string())));
        assert_eq!(
            causes(&Error::gathering(endless).unwrap_err()).len(),
            Error::MOST
        );
        assert_eq!(causes(&endless().unwrap_err()), ["0"]);
    }

    #[test]
    fn a_stop_ends_the_search_for_errors() {
        let errors = [Error::input("a"), Stop::Interrupt.into(), Error::input("b")];
        let from = |at: usize| Error::gathering(|| Error::all(errors[at..].to_vec())).unwrap_err();
        assert_eq!(causes(&from(0)), ["a"]);
        let stopped = from(1);
        assert_eq!(stopped.kind(), ErrorKind::Stopped(Stop::Interrupt));
        assert!(stopped.others().is_empty());
    }
}
