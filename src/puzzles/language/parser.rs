//! Recursive descent over a subset of Python's expressions, with its precedence.

use super::lexer::{Lexer, Token};
use super::syntax::{
    At, Comparator, Expr, Form, Function, Global, Loop, MOST_DEPTH, Operator, Step, Subscript,
    mistake, too_deep,
};
use crate::error::{Error, Result};

const FUNCTIONS: [(&str, Function, &str); 8] = [
    ("abs", Function::Abs, "a"),
    ("len", Function::Len, "xs"),
    ("range", Function::Range, "start, end, step"),
    ("sum", Function::Sum, "xs"),
    ("min", Function::Min, "xs"),
    ("max", Function::Max, "xs"),
    ("all", Function::All, "xs"),
    ("any", Function::Any, "xs"),
];

const GLOBALS: [(&str, Global, &str); 7] = [
    ("all_different", Global::AllDifferent, "xs"),
    ("table", Global::Table, "xs, rows"),
    ("regular", Global::Regular, "xs, moves, start, accepting"),
    ("circuit", Global::Circuit, "xs"),
    ("no_overlap", Global::NoOverlap, "starts, durations"),
    (
        "cumulative",
        Global::Cumulative,
        "starts, durations, demands, capacity",
    ),
    ("connected", Global::Connected, "xs, edges"),
];

/// Functions of other languages, and what does their work here.
const STAND_INS: [(&[&str], &str); 8] = [
    (&["alldiff", "distinct", "unique"], "`all_different(xs)`"),
    (&["forall"], "`all(… for i in …)`"),
    (&["exists"], "`any(… for i in …)`"),
    (&["count"], "`sum(x == value for x in xs)`"),
    (&["enumerate", "zip"], "`for i in range(len(xs))`"),
    (&["disjunctive"], "`no_overlap(starts, durations)`"),
    (&["implies"], "`not a or b`"),
    (&["int", "bool", "bool2int", "list"], "the argument alone"),
];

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
            Token::End => "the end".into(),
        };
        let error = mistake(self.at, format!("expected {wanted}, but found {found}"));
        let help = match (self.token, wanted) {
            (Token::Mark("for"), _) => "put it in `all(… for …)`, or in square brackets of its own",
            (Token::Mark(","), "`]`") => "write `x[i][j]` for two indices",
            (Token::Mark(","), "`)`") => "write a list in square brackets",
            (Token::Mark(","), "an operator") => "join conditions with `and`",
            (Token::Mark(":"), "`]`") => "a slice has two ends, and no step",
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

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MOST_DEPTH {
            return Err(too_deep(self.at));
        }
        self.depth += 1;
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
        let (whole, mut subscripts) = (self.atom()?, Vec::new());
        while self.sees("[") {
            subscripts.push(self.bracketed("]", Self::subscript)?);
        }
        Ok(match subscripts.is_empty() {
            true => whole,
            false => Expr {
                at: whole.at,
                form: Form::Subscripts(whole.into(), subscripts),
            },
        })
    }

    fn subscript(&mut self) -> Result<Subscript> {
        let start = (!self.sees(":")).then(|| self.expression()).transpose()?;
        match (self.takes(":")?, start) {
            (false, Some(index)) => Ok(Subscript::Index(index)),
            (_, start) => {
                let has_end = !self.sees("]") && !self.sees(":");
                let end = has_end.then(|| self.expression()).transpose()?;
                Ok(Subscript::Slice([start, end]))
            }
        }
    }

    fn atom(&mut self) -> Result<Expr> {
        let at = self.at;
        let form = match self.token {
            Token::Mark("(") => {
                return self.bracketed(")", |parser| {
                    let inner = parser.expression()?;
                    parser.perhaps_comprehension(inner)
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
                    false => Form::Name(name.into()),
                }
            }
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
            let (names, unpacks) = self.targets()?;
            self.expect("in")?;
            let (list, mut filters) = (self.disjunction()?, Vec::new());
            while self.takes("if")? {
                filters.push(self.disjunction()?);
            }
            loops.push(Loop {
                names,
                unpacks,
                list,
                filters,
            });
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

    /// The names after `for`, and whether they unpack a list.
    fn targets(&mut self) -> Result<(Vec<String>, bool)> {
        let closer = match (self.takes("(")?, self.takes("[")?) {
            (true, true) => return Err(self.unexpected("one level of brackets")),
            (true, _) => Some(")"),
            (_, true) => Some("]"),
            _ => None,
        };
        let (mut names, mut unpacks) = (Vec::new(), closer == Some("]"));
        while let Token::Name(name) = self.token {
            names.push(name.into());
            self.advance()?;
            if !self.takes(",")? {
                break;
            }
            unpacks = true;
        }
        if names.is_empty() {
            return Err(self.unexpected("a name"));
        }
        closer.map_or(Ok(()), |closer| self.expect(closer))?;
        Ok((names, unpacks))
    }

    fn call(&mut self, at: At, name: &str) -> Result<Form> {
        let function = FUNCTIONS.iter().find(|known| known.0 == name);
        let global = GLOBALS.iter().find(|known| known.0 == name);
        let Some(usage) = function.map(|f| f.2).or(global.map(|g| g.2)) else {
            return Err(no_function(at, name));
        };
        let (arguments, _) = self.bracketed(")", |parser| parser.entries(")"))?;
        let wanted = usage.split(',').count();
        let allowed = match function {
            Some((_, Function::Min | Function::Max, _)) => 1..=usize::MAX,
            Some((_, Function::Range, _)) => 1..=wanted,
            _ => wanted..=wanted,
        };
        match (function, global) {
            _ if !allowed.contains(&arguments.len()) => Err(miscalled(at, name, usage)),
            (Some(known), _) => Ok(Form::Call(known.1, arguments)),
            (_, Some(known)) => Ok(Form::Global(known.1, arguments)),
            _ => Err(no_function(at, name)),
        }
    }
}

#[cold]
fn miscalled(at: At, name: &str, usage: &str) -> Error {
    let list = match usage {
        "xs" => ", where `xs` is one list, such as `[a, b, c]`",
        _ => "",
    };
    mistake(at, format!("`{name}` has the wrong number of arguments"))
        .with_help(format!("write `{name}({usage})`{list}"))
}

#[cold]
fn no_function(at: At, name: &str) -> Error {
    let error = mistake(at, format!("there is no function `{name}`"));
    let known = FUNCTIONS.iter().map(|f| f.0).chain(GLOBALS.map(|g| g.0));
    match STAND_INS.iter().find(|(names, _)| names.contains(&name)) {
        Some((_, instead)) => error.with_help(format!("write {instead}")),
        None => {
            let all = Vec::from_iter(known.clone()).join(", ");
            let help = format!("an index goes in square brackets, and the functions are {all}");
            error.with_help(help).suggesting(name, known)
        }
    }
}
