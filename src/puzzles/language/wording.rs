//! A sentence with expressions in braces.

use super::resolve::{Resolver, Role, Statement};
use super::syntax::{Expr, mistake};
use crate::error::Result;

/// Pieces of text, each with the expression after it.
#[derive(Clone, Debug)]
pub(crate) struct Wording(Vec<(String, Option<Statement>)>);

impl Wording {
    pub fn filled(&self, mut words: impl FnMut(&Expr) -> String) -> String {
        let piece = |(text, after): &(String, Option<Statement>)| {
            text.clone()
                + &after
                    .as_ref()
                    .map(|own| words(&own.expr))
                    .unwrap_or_default()
        };
        self.0.iter().map(piece).collect()
    }
}

impl Resolver<'_> {
    /// Cuts `text` at its braces. A doubled brace stands for itself.
    pub fn wording(&mut self, field: &str, text: &str, role: Role) -> Result<Wording> {
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some(brace) = rest.find(['{', '}']) {
            let (before, (mark, after)) = (&rest[..brace], rest[brace..].split_at(1));
            let at = text[..text.len() - after.len()].chars().count();
            if let Some(after) = after.strip_prefix(mark) {
                pieces.push((format!("{before}{mark}"), None));
                rest = after;
            } else if let Some((inside, after)) = after.split_once('}').filter(|_| mark == "{") {
                // The spaces keep each character in its place, for a message.
                let statement = self.statement(field.into(), &(" ".repeat(at) + inside), role)?;
                pieces.push((before.into(), Some(statement)));
                rest = after;
            } else {
                let error = mistake(at - 1, "this brace has no partner");
                return Err(error
                    .with_help("write a brace twice to show it")
                    .in_field(field));
            }
        }
        pieces.push((rest.into(), None));
        Ok(Wording(pieces))
    }
}
