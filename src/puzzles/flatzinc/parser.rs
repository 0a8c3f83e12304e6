//! The syntax of FlatZinc, one item at a time.
//!
//! Every part keeps its slice of the text, so that a later fault can point at it. The crates for
//! this format keep no such places.

/// Annotations are the only part that nests.
const MOST_DEPTH: usize = 128;

/// A mistake, and the part of the text where it is.
pub(super) struct Fault<'a> {
    pub at: &'a str,
    pub cause: String,
}

pub(super) type Parsed<'a, T> = Result<T, Fault<'a>>;

pub(super) fn fault<T>(at: &str, cause: impl Into<String>) -> Parsed<'_, T> {
    let cause = cause.into();
    Err(Fault { at, cause })
}

pub(super) struct Expression<'a> {
    /// Its first token. For a name, a call or an access, that is the name.
    pub at: &'a str,
    pub form: Form<'a>,
}

pub(super) enum Form<'a> {
    Bool(bool),
    Int(i64),
    Range(i64, i64),
    Set(Vec<i64>),
    /// A float, or a range or set of them.
    Float,
    Text,
    Name,
    Access(i64),
    Call(Vec<Expression<'a>>),
    Array(Vec<Expression<'a>>),
}

pub(super) struct Declaration<'a> {
    pub name: &'a str,
    /// The index set, if it declares an array.
    pub indices: Option<Expression<'a>>,
    pub is_variable: bool,
    pub is_set: bool,
    /// The name of a type, or the values.
    pub domain: Expression<'a>,
    pub annotations: Vec<Expression<'a>>,
    pub value: Option<Expression<'a>>,
}

pub(super) enum Item<'a> {
    Predicate,
    Declaration(Declaration<'a>),
    Constraint(&'a str, Vec<Expression<'a>>),
    Solve {
        at: &'a str,
        annotations: Vec<Expression<'a>>,
        /// What is optimised, and whether it is maximised.
        objective: Option<(Expression<'a>, bool)>,
    },
}

pub(super) struct Parser<'a> {
    /// Empty at the end of the text.
    token: &'a str,
    rest: &'a str,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

pub(super) fn is_identifier(text: &str) -> bool {
    is_name(text) && text.bytes().all(is_in_word)
}

/// The length of the token with which `text` begins.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let end_of = |is_inside: &dyn Fn(usize) -> bool| {
        let mut places = 1..bytes.len();
        places.find(|&at| !is_inside(at)).unwrap_or(bytes.len())
    };
    match bytes {
        [b':', b':', ..] | [b'.', b'.', ..] => 2,
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => end_of(&|at| match bytes[at] {
            b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
            b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E'),
            byte => is_in_word(byte),
        }),
        [first, ..] if is_in_word(*first) => end_of(&|at| is_in_word(bytes[at])),
        [b'"', inside @ ..] => {
            let mut is_escaped = false;
            let end = inside.iter().position(|&byte| {
                let is_end = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                is_end
            });
            end.map_or(1, |end| end + 2)
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let (token, rest) = text.split_at(0);
        let mut parser = Parser { token, rest };
        parser.advance();
        parser
    }

    /// Passes the current token, and returns it.
    fn advance(&mut self) -> &'a str {
        let mut rest = self.rest.trim_start();
        while rest.starts_with('%') {
            rest = rest[rest.find('\n').unwrap_or(rest.len())..].trim_start();
        }
        let passed = self.token;
        (self.token, self.rest) = rest.split_at(token_length(rest));
        passed
    }

    fn takes(&mut self, token: &str) -> bool {
        self.token == token && !self.advance().is_empty()
    }

    fn unexpected<T>(&self, wanted: &str) -> Parsed<'a, T> {
        let found = match self.token {
            "" => "the end of the file".into(),
            token => format!("`{token:.40}`"),
        };
        fault(self.token, format!("expected {wanted}, but found {found}"))
    }

    fn expect(&mut self, token: &str) -> Parsed<'a, ()> {
        match self.takes(token) {
            true => Ok(()),
            false => self.unexpected(&format!("`{token}`")),
        }
    }

    fn name(&mut self) -> Parsed<'a, &'a str> {
        match is_name(self.token) {
            true => Ok(self.advance()),
            false => self.unexpected("a name"),
        }
    }

    /// An integer, or `None` for a float.
    fn number(&mut self) -> Parsed<'a, Option<i64>> {
        let (sign, digits) = (self.token.strip_prefix('-')).map_or((1, self.token), |d| (-1, d));
        if !digits.starts_with(|first: char| first.is_ascii_digit()) {
            return self.unexpected("a value");
        }
        let at = self.advance();
        let size = match digits.split_at_checked(2) {
            Some(("0x", digits)) => u64::from_str_radix(digits, 16),
            Some(("0o", digits)) => u64::from_str_radix(digits, 8),
            _ if digits.contains(['.', 'e', 'E']) && digits.parse::<f64>().is_ok() => {
                return Ok(None);
            }
            _ => digits.parse(),
        };
        match size.map(|size| i64::try_from(sign * i128::from(size))) {
            Ok(Ok(number)) => Ok(Some(number)),
            _ => fault(at, format!("`{at:.40}` is no integer that fits 64 bits")),
        }
    }

    fn list<T>(
        &mut self,
        closing: &str,
        mut element: impl FnMut(&mut Self) -> Parsed<'a, T>,
    ) -> Parsed<'a, Vec<T>> {
        let mut elements = Vec::new();
        while !self.takes(closing) {
            elements.push(element(self)?);
            if self.token != closing && !self.takes(",") {
                return self.unexpected(&format!("`,` or `{closing}`"));
            }
        }
        Ok(elements)
    }

    fn expression(&mut self, depth: usize) -> Parsed<'a, Expression<'a>> {
        let (at, inner) = (self.token, |parser: &mut Self| parser.expression(depth + 1));
        if depth > MOST_DEPTH {
            return fault(at, format!("the limit is {MOST_DEPTH} levels of nesting"));
        }
        let form = if self.takes("[") {
            Form::Array(self.list("]", inner)?)
        } else if self.takes("{") {
            let values: Option<_> = self.list("}", Self::number)?.into_iter().collect();
            values.map_or(Form::Float, Form::Set)
        } else if self.takes("true") || self.takes("false") {
            Form::Bool(at == "true")
        } else if is_name(at) {
            self.advance();
            if self.takes("(") {
                Form::Call(self.list(")", inner)?)
            } else if self.takes("[") {
                let index = self.number()?.map_or(Form::Float, Form::Access);
                self.expect("]").map(|()| index)?
            } else {
                Form::Name
            }
        } else if at.len() > 1 && at.starts_with('"') {
            self.advance();
            Form::Text
        } else {
            let low = self.number()?;
            let form = match self.takes("..") {
                true => (low.zip(self.number()?)).map(|(low, high)| Form::Range(low, high)),
                false => low.map(Form::Int),
            };
            form.unwrap_or(Form::Float)
        };
        Ok(Expression { at, form })
    }

    fn annotations(&mut self) -> Parsed<'a, Vec<Expression<'a>>> {
        let mut annotations = Vec::new();
        while self.takes("::") {
            annotations.push(self.expression(0)?);
        }
        Ok(annotations)
    }

    fn declaration(&mut self) -> Parsed<'a, Declaration<'a>> {
        let mut indices = None;
        if self.takes("array") {
            self.expect("[")?;
            indices = Some(self.expression(0)?);
            self.expect("]").and_then(|()| self.expect("of"))?;
        }
        let (is_variable, is_set) = (self.takes("var"), self.takes("set"));
        if is_set {
            self.expect("of")?;
        }
        let domain = self.expression(0)?;
        self.expect(":")?;
        Ok(Declaration {
            name: self.name()?,
            indices,
            is_variable,
            is_set,
            domain,
            annotations: self.annotations()?,
            value: self.takes("=").then(|| self.expression(0)).transpose()?,
        })
    }

    fn solve(&mut self, at: &'a str) -> Parsed<'a, Item<'a>> {
        let (annotations, goal) = (self.annotations()?, self.token);
        let objective = if self.takes("minimize") || self.takes("maximize") {
            Some((self.expression(0)?, goal == "maximize"))
        } else if self.takes("satisfy") {
            None
        } else {
            return self.unexpected("`satisfy`, `minimize` or `maximize`");
        };
        Ok(Item::Solve {
            at,
            annotations,
            objective,
        })
    }

    /// The next item, if the text has not ended.
    pub fn item(&mut self) -> Parsed<'a, Option<Item<'a>>> {
        let at = self.token;
        let item = if at.is_empty() {
            return Ok(None);
        } else if self.takes("predicate") {
            // What a predicate takes is known from its name.
            self.name().and_then(|_| self.expect("("))?;
            while !matches!(self.token, ")" | ";" | "") {
                self.advance();
            }
            self.expect(")")?;
            Item::Predicate
        } else if self.takes("constraint") {
            let name = self.name()?;
            self.expect("(")?;
            let arguments = self.list(")", |parser| parser.expression(0))?;
            self.annotations()?;
            Item::Constraint(name, arguments)
        } else if self.takes("solve") {
            self.solve(at)?
        } else {
            Item::Declaration(self.declaration()?)
        };
        self.expect(";").map(|()| Some(item))
    }
}
