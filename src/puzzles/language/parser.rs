//! Recursive descent over a subset of Python's expressions, with its precedence.

use super::functions::{self, hidden};
use super::lexer::{Lexer, Token};
use super::syntax::{
    At, Comparator, Expr, Form, Loop, MOST_DEPTH, Operator, Step, Subscript, mistake, too_deep,
};
use crate::error::{Error, Result};

const COMPARATORS: [(&str, Comparator); 8] = [
    ("==", Comparator::Equal),
    ("!=", Comparator::NotEqual),
    ("<", Comparator::Below),
    ("<=", Comparator::AtMost),
    (">", Comparator::Above),
    (">=", Comparator::AtLeast),
    ("in", Comparator::In),
    ("not", Comparator::NotIn),
];
const ADDITIVE: [(&str, Operator); 2] = [("+", Operator::Plus), ("-", Operator::Minus)];
const MULTIPLICATIVE: [(&str, Operator); 3] = [
    ("*", Operator::Times),
    ("//", Operator::Over),
    ("%", Operator::Modulo),
];

/// The one expression that is all of `text`. Its names are not yet resolved.
pub(super) fn parse(text: &str) -> Result<Expr> {
    parse_all(text, Parser::expression)
}

/// The loops of a comprehension, without the first `for`.
pub(super) fn parse_loops(text: &str) -> Result<Vec<Loop>> {
    parse_all(text, |parser| {
        parser.takes("for")?;
        parser.loops()
    })
}

fn parse_all<'t, T>(text: &'t str, rule: fn(&mut Parser<'t>) -> Result<T>) -> Result<T> {
    let mut lexer = Lexer::new(text);
    let (at, token) = lexer.token()?;
    let mut parser = Parser {
        lexer,
        at,
        token,
        depth: 0,
    };
    let parsed = rule(&mut parser)?;
    match parser.token {
        Token::End => Ok(parsed),
        _ => Err(parser.unexpected("an operator")),
    }
}

struct Parser<'t> {
    lexer: Lexer<'t>,
    at: At,
    token: Token<'t>,
    depth: usize,
}

type Rule<'t> = fn(&mut Parser<'t>) -> Result<Expr>;

impl<'t> Parser<'t> {
    fn advance(&mut self) -> Result<()> {
        (self.at, self.token) = self.lexer.token()?;
        Ok(())
    }

    fn sees(&self, mark: &str) -> bool {
        self.token == Token::Mark(mark)
    }

    fn takes(&mut self, mark: &str) -> Result<bool> {
        match self.sees(mark) {
            true => self.advance().map(|()| true),
            false => Ok(false),
        }
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        match self.takes(mark)? {
            true => Ok(()),
            false => Err(self.unexpected(&format!("`{mark}`"))),
        }
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Error {
        let found = match self.token {
            Token::Number(number) => format!("`{number}`"),
            Token::Name(word) | Token::Mark(word) => format!("`{word}`"),
            Token::Quoted(_) => "a name in quotes".into(),
            Token::End => "the end".into(),
        };
        let error = mistake(self.at, format!("expected {wanted}, but found {found}"));
        let help = match (self.token, wanted) {
            (Token::Mark("for"), _) => "put it in `all(… for …)`, or in square brackets of its own",
            (Token::Mark(","), "an operator") => "join conditions with `and`",
            (Token::Mark("not"), "a value") => "put `not` and its condition in brackets",
            (Token::Mark("if"), "a value") | (_, "`else`") => "write `a if condition else b`",
            (Token::Name("mod"), _) => "write `%`",
            (Token::Name("div"), _) => "write `//`",
            (Token::Name("xor"), _) => "write `!=`",
            (Token::Name("is"), _) => "write `==`",
            (Token::Name("where"), _) => "write `if`",
            (Token::Name("implies"), _) => "write `not a or b`",
            (Token::Name(word), _) => return error.suggesting(word, ["and", "or", "for", "else"]),
            _ => return error,
        };
        error.with_help(help)
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        (self.depth <= MOST_DEPTH)
            .then_some(())
            .ok_or_else(|| too_deep(self.at))
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.deepen()?;
        self.advance()?;
        let inner = rule(self);
        self.depth -= 1;
        inner
    }

    /// What lies between the bracket in hand and `closer`.
    fn bracketed<T>(
        &mut self,
        closer: &str,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let opener = self.at;
        let inner = self.nested(rule)?;
        if self.token == Token::End {
            let error = mistake(opener, "this bracket is never closed");
            return Err(error.with_help(format!("add `{closer}`")));
        }
        self.expect(closer).map(|()| inner)
    }

    fn expression(&mut self) -> Result<Expr> {
        let then = self.disjunction()?;
        if !self.takes("if")? {
            return Ok(then);
        }
        let (at, test) = (then.at, self.disjunction()?);
        if !self.sees("else") {
            return Err(self.unexpected("`else`"));
        }
        let form = Form::If(Box::new([test, then, self.nested(Self::expression)?]));
        Ok(Expr { at, form })
    }

    fn joined(&mut self, word: &str, rule: Rule<'t>, join: fn(Vec<Expr>) -> Form) -> Result<Expr> {
        let first = rule(self)?;
        if !self.sees(word) {
            return Ok(first);
        }
        let (at, mut parts) = (first.at, vec![first]);
        while self.takes(word)? {
            parts.push(rule(self)?);
        }
        let form = join(parts);
        Ok(Expr { at, form })
    }

    fn disjunction(&mut self) -> Result<Expr> {
        let conjunction = |parser: &mut Self| parser.joined("and", Self::negation, Form::And);
        self.joined("or", conjunction, Form::Or)
    }

    fn negation(&mut self) -> Result<Expr> {
        if !self.sees("not") {
            return self.chain(&COMPARATORS, Self::sum, Form::Comparison);
        }
        let at = self.at;
        let form = Form::Not(self.nested(Self::negation)?.into());
        Ok(Expr { at, form })
    }

    fn chain<T: Copy>(
        &mut self,
        operators: &[(&str, T)],
        rule: Rule<'t>,
        join: fn(Box<Expr>, Vec<Step<T>>) -> Form,
    ) -> Result<Expr> {
        let (first, mut steps) = (rule(self)?, Vec::new());
        while let Some(&(mark, operator)) = operators.iter().find(|(mark, _)| self.sees(mark)) {
            let at = self.at;
            self.advance()?;
            if mark == "not" {
                self.expect("in")?;
            }
            steps.push(Step {
                at,
                operator,
                operand: rule(self)?,
            });
        }
        Ok(match steps.is_empty() {
            true => first,
            false => Expr {
                at: first.at,
                form: join(first.into(), steps),
            },
        })
    }

    fn sum(&mut self) -> Result<Expr> {
        let product = |own: &mut Self| own.chain(&MULTIPLICATIVE, Self::signed, Form::Arithmetic);
        self.chain(&ADDITIVE, product, Form::Arithmetic)
    }

    fn signed(&mut self) -> Result<Expr> {
        let at = self.at;
        match self.token {
            Token::Mark("+") => self.nested(Self::signed),
            Token::Mark("-") => {
                let form = Form::Negative(self.nested(Self::signed)?.into());
                Ok(Expr { at, form })
            }
            _ => self.subscripted(),
        }
    }

    fn subscripted(&mut self) -> Result<Expr> {
        let (mut whole, mut subscripts, depth) = (self.atom()?, Vec::new(), self.depth);
        while self.sees("[") {
            let (ends, step) = match self.bracketed("]", Self::subscript)? {
                (Subscript::Slice(ends), Some(step)) => (ends, step),
                (plain, _) => {
                    subscripts.push(plain);
                    continue;
                }
            };
            let (at, mut before) = (step.at, std::mem::take(&mut subscripts));
            whole = if step.is_signed() {
                let checked = |end: Expr| {
                    if end.is_signed() {
                        end
                    } else {
                        hidden(end.at, "unsigned", vec![end])
                    }
                };
                let [start, end] = ends.map(|end| list(at, Vec::from_iter(end.map(checked))));
                hidden(
                    at,
                    "backwards",
                    vec![subscripted(whole, before), start, end, step],
                )
            } else {
                before.push(Subscript::Slice(ends));
                hidden(at, "forwards", vec![subscripted(whole, before), step])
            };
            self.deepen()?;
        }
        self.depth = depth;
        Ok(subscripted(whole, subscripts))
    }

    /// With the step of a slice.
    fn subscript(&mut self) -> Result<(Subscript, Option<Expr>)> {
        let start = (!self.sees(":")).then(|| self.expression()).transpose()?;
        match (self.takes(":")?, start) {
            (false, Some(index)) => Ok((Subscript::Index(self.perhaps_tuple(index, "]")?), None)),
            (_, start) => {
                let has_end = !self.sees("]") && !self.sees(":");
                let end = has_end.then(|| self.expression()).transpose()?;
                let has_step = self.takes(":")? && !self.sees("]");
                Ok((
                    Subscript::Slice([start, end]),
                    has_step.then(|| self.expression()).transpose()?,
                ))
            }
        }
    }

    fn perhaps_tuple(&mut self, first: Expr, closer: &str) -> Result<Expr> {
        if !self.sees(",") {
            return Ok(first);
        }
        let (at, mut entries) = (first.at, vec![first]);
        while self.takes(",")? && !self.sees(closer) {
            entries.push(self.expression()?);
        }
        Ok(list(at, entries))
    }

    fn atom(&mut self) -> Result<Expr> {
        let at = self.at;
        let form = match self.token {
            Token::Mark("(") => {
                return self.bracketed(")", |parser| {
                    let inner = parser.expression()?;
                    match parser.sees("for") {
                        true => parser.perhaps_comprehension(inner),
                        false => parser.perhaps_tuple(inner, ")"),
                    }
                });
            }
            Token::Mark("[") => match self.bracketed("]", |parser| parser.entries("]"))? {
                (mut entries, true) => entries.remove(0).form,
                (entries, false) => Form::List(entries),
            },
            Token::Name(name) => {
                self.advance()?;
                match self.sees("(") {
                    true => self.call(at, name)?,
                    false => Form::Name(name.into(), None),
                }
            }
            Token::Quoted(name) => self.advance().map(|()| Form::Quoted(name.into()))?,
            Token::Number(number) => self.advance().map(|()| Form::Number(number))?,
            Token::Mark("True") => self.advance().map(|()| Form::Number(1))?,
            Token::Mark("False") => self.advance().map(|()| Form::Number(0))?,
            _ => return Err(self.unexpected("a value")),
        };
        Ok(Expr { at, form })
    }

    /// Expressions between commas, and whether they are instead one bare comprehension.
    fn entries(&mut self, closer: &str) -> Result<(Vec<Expr>, bool)> {
        let mut entries = Vec::new();
        while !self.sees(closer) && self.token != Token::End {
            let entry = self.expression()?;
            if entries.is_empty() && self.sees("for") {
                let only = self.perhaps_comprehension(entry)?;
                if self.sees(",") {
                    let error = mistake(only.at, "a bare comprehension must stand alone");
                    return Err(error.with_help("put it in square brackets"));
                }
                return Ok((vec![only], true));
            }
            entries.push(entry);
            if !self.takes(",")? {
                break;
            }
        }
        Ok((entries, false))
    }

    /// The first `for` has been taken.
    fn loops(&mut self) -> Result<Vec<Loop>> {
        let mut loops = Vec::new();
        while loops.is_empty() || self.takes("for")? {
            let outer = loops.len();
            self.targets(None, &mut loops)?;
            self.expect("in")?;
            loops[outer].list = self.disjunction()?;
            while self.takes("if")? {
                let last = loops.len() - 1;
                loops[last].filters.push(self.disjunction()?);
            }
        }
        Ok(loops)
    }

    fn perhaps_comprehension(&mut self, entry: Expr) -> Result<Expr> {
        Ok(match self.takes("for")? {
            true => Expr {
                at: entry.at,
                form: Form::Comprehension(entry.into(), self.loops()?),
            },
            false => entry,
        })
    }

    /// Adds a loop for the names after `for`. Those in inner brackets get a loop of one turn, over
    /// the part that the name `whole` stands for.
    fn targets(&mut self, whole: Option<String>, loops: &mut Vec<Loop>) -> Result<()> {
        let (at, own) = (self.at, loops.len());
        let part = whole.map(|name| Expr {
            at,
            form: Form::Name(name, None),
        });
        loops.push(Loop {
            names: Vec::new(),
            unpacks: part.is_some(),
            list: list(at, Vec::from_iter(part)),
            filters: Vec::new(),
        });
        loop {
            let name = match self.token {
                Token::Name(name) => self.advance().map(|()| name.into())?,
                Token::Mark(opener @ ("(" | "[")) => {
                    let name = format!("({})", self.at);
                    let closer = if opener == "(" { ")" } else { "]" };
                    let inner = loops.len();
                    self.bracketed(closer, |parser| parser.targets(Some(name.clone()), loops))?;
                    // Brackets around all the names add nothing.
                    if loops[own].names.is_empty()
                        && !self.sees(",")
                        && loops[own].list.parts().is_empty()
                    {
                        let all = loops.remove(inner);
                        loops[own].unpacks = opener == "[" || all.names.len() > 1;
                        loops[own].names = all.names;
                        return Ok(());
                    }
                    name
                }
                _ if loops[own].names.is_empty() => return Err(self.unexpected("a name")),
                _ => return Ok(()),
            };
            loops[own].names.push(name);
            if !self.takes(",")? {
                return Ok(());
            }
            loops[own].unpacks = true;
        }
    }

    fn call(&mut self, at: At, name: &str) -> Result<Form> {
        let (arguments, _) = self.bracketed(")", |parser| parser.entries(")"))?;
        functions::call(at, name, arguments)
    }
}

fn list(at: At, entries: Vec<Expr>) -> Expr {
    Expr {
        at,
        form: Form::List(entries),
    }
}

fn subscripted(whole: Expr, subscripts: Vec<Subscript>) -> Expr {
    match subscripts.is_empty() {
        true => whole,
        false => Expr {
            at: whole.at,
            form: Form::Subscripts(whole.into(), subscripts),
        },
    }
}
