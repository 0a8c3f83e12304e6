//! A kind file with its expressions parsed and its names resolved.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use schemars::Schema;
use serde_json::{Map, json};

use super::deal::Recipe;
use super::file::{File, Form, Looks, Words};
use crate::error::{Error, ErrorKind, Result};
use crate::puzzle::Source;
use crate::puzzles::common::all_ok;
use crate::puzzles::language::names::Names;
use crate::puzzles::language::resolve::{Resolver, Role, Statement};
use crate::puzzles::language::syntax::Loop;
use crate::puzzles::language::wording::Wording;

const CORNER_PAIRS: &str =
    "[((r, c), (r + d[0], c + d[1])) for r in range(rows + 1) for c in range(cols + 1)
    for d in directions[:2] if r + d[0] <= rows and c + d[1] <= cols]";

/// A kind of puzzle that is defined by a file of TOML. Clones share it.
#[derive(Clone, Debug)]
pub struct Kind {
    compiled: Arc<Compiled>,
    /// What a model calls its file, unless it goes by its name.
    pub(super) path: Option<&'static str>,
}

#[derive(Debug)]
pub struct Compiled {
    pub(super) name: &'static str,
    file_name: String,
    text: String,
    example: Option<&'static str>,
    pub(super) file: File,
    /// The name and the form of each field.
    pub(super) forms: Vec<(&'static str, Form)>,
    pub(super) names: Names,
    pub(super) needs: Vec<Statement>,
    pub(super) boxes: Option<Statement>,
    pub(super) values: Option<Statement>,
    pub(super) words: Option<Wording>,
    /// The pairs that lines may join, and how many may.
    pub(super) lines: Option<[Statement; 2]>,
    pub(super) rules: Vec<Rule>,
    pub(super) likely: Vec<Statement>,
    pub(super) recipe: Option<Recipe>,
    pub(super) start: Vec<Statement>,
}

#[derive(Debug)]
pub(super) struct Rule {
    pub name: String,
    pub loops: Vec<Loop>,
    pub holds: Statement,
    pub say: Wording,
}

impl Deref for Kind {
    type Target = Compiled;

    fn deref(&self) -> &Compiled {
        &self.compiled
    }
}

/// Results name their puzzle by a text that lasts. Each is kept once, however often it is read.
fn interned(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = texts
        .get(text)
        .copied()
        .unwrap_or_else(|| String::leak(text.into()));
    texts.insert(lasting);
    lasting
}

/// What `read` gives where these names are bound.
pub(super) fn binding<T>(
    resolver: &mut Resolver<'_>,
    names: &str,
    read: impl FnOnce(&mut Resolver<'_>) -> Result<T>,
) -> Result<T> {
    let loops = resolver.enter("", &format!("{names} in []"))?;
    let read = read(resolver);
    resolver.leave(&loops);
    read
}

impl File {
    /// The names of a board's data, in order.
    pub(super) fn data_names(&self) -> impl Iterator<Item = &str> {
        ["rows", "cols"]
            .into_iter()
            .chain(self.fields.keys().map(String::as_str))
            .chain(self.has_signs().then_some("sign"))
    }

    pub(super) fn has_signs(&self) -> bool {
        self.fields
            .get("grid")
            .is_some_and(|grid| !grid.signs.is_empty())
    }

    /// `more` are the names of data after the board's own.
    pub(super) fn resolver<'p>(
        &'p self,
        names: &'p Names,
        more: &[&'p str],
    ) -> Result<Resolver<'p>> {
        let mut resolver = self.resolver_before_definitions(names, more)?;
        resolver.define("define", &self.define).map(|()| resolver)
    }

    fn resolver_before_definitions<'p>(
        &'p self,
        names: &'p Names,
        more: &[&'p str],
    ) -> Result<Resolver<'p>> {
        let variables = [
            self.cells.as_ref().map(|_| "x"),
            self.lines.as_ref().map(|_| "lines"),
        ];
        let of_moves = self
            .variables
            .iter()
            .filter_map(|own| own.as_object())
            .flat_map(|own| own.keys().map(String::as_str));
        let mut resolver = Resolver::new(
            self.data_names().chain(more.iter().copied()),
            variables.into_iter().flatten().chain(of_moves),
            names,
        )?;
        if let Some(lines) = &self.lines {
            let usual = if lines.corners { CORNER_PAIRS } else { "edges" };
            resolver.add_definition(
                "lines.pairs".into(),
                "pairs",
                lines.pairs.as_deref().unwrap_or(usual),
            )?;
        }
        Ok(resolver)
    }

    fn forms(&self) -> Result<Vec<(&'static str, Form)>> {
        let of_fields = self
            .fields
            .iter()
            .map(|(name, field)| (format!("fields.{name}.look"), &field.look));
        let of_cells = self
            .cells
            .iter()
            .map(|cells| ("cells.look".into(), &cells.look));
        let looks = Error::all(of_fields.chain(of_cells).filter_map(|(field, look)| {
            let Some(Looks::Unknown(name)) = look else {
                return None;
            };
            let cause = serde_json::from_value::<super::file::Look>(json!(name)).err()?;
            Some(Error::input(cause.to_string().replace("variant", "look")).in_field(field))
        }));
        let form = |(name, field): (&String, &super::file::Field)| {
            let is_side = matches!(&name[..], "top" | "bottom" | "left" | "right");
            let refusal = |cause: &str| Err(Error::input(cause).in_field(format!("fields.{name}")));
            let form = match (field.form, &name[..], &field.default) {
                (Some(form), ..) => form,
                (_, "grid", _) => Form::Grid,
                (_, "regions", _) => Form::Regions,
                _ if is_side => Form::Outside,
                (_, _, Some(default)) if default.is_boolean() => Form::Flag,
                (_, _, Some(default)) if default.is_number() => Form::Number,
                _ => return refusal("this field needs a `type`"),
            };
            match form {
                _ if matches!(
                    &name[..],
                    "rows" | "cols" | "size" | "puzzle" | "comment" | "sign"
                ) =>
                {
                    refusal("this name is taken")
                }
                Form::Outside | Form::Runs if !is_side => {
                    refusal("clues outside the grid are `top`, `bottom`, `left` or `right`")
                }
                _ if (name == "grid") != (form == Form::Grid)
                    && (name == "grid" || !field.signs.is_empty()) =>
                {
                    refusal("`grid` is a grid, and no other field has signs")
                }
                _ if field.numbers.is_some_and(|[least, _]| least < 0) => {
                    refusal("a clue cannot be below 0")
                }
                _ => Ok((interned(name), form)),
            }
        };
        let forms = Error::gather(self.fields.iter().map(form));
        all_ok!(looks, forms).and(forms)
    }

    fn check_parts(&self) -> Result<()> {
        let has_moves = [
            self.variables.is_some(),
            self.moves.is_some(),
            self.goal.is_some(),
        ];
        let has_answer = self.cells.is_some() || self.lines.is_some();
        let (field, cause) = match () {
            () if self.name.is_empty()
                || !self
                    .name
                    .chars()
                    .all(|own| own.is_alphanumeric() || own == '-') =>
            {
                ("name", "a name has letters, digits and `-`")
            }
            () if has_moves == [true; 3] && !has_answer && self.rules.is_empty() => return Ok(()),
            () if has_moves != [false; 3] || !has_answer => (
                "name",
                "a kind has either `cells` or `lines` with `rules`, or else `variables`, `moves` and a `goal`",
            ),
            () if self.cells.as_ref().is_some_and(|own| own.givens)
                && !self.fields.contains_key("grid") =>
            {
                ("cells.givens", "there is no field `grid` to give them")
            }
            () => return Ok(()),
        };
        Err(Error::input(cause).in_field(field))
    }
}

impl Compiled {
    fn new(file_name: &str, text: &str, file: File) -> Result<Self> {
        file.check_parts()?;
        let (forms, mut names) = (file.forms(), Names::default());
        names.add(".");
        for field in file.fields.values() {
            field
                .marks
                .split_whitespace()
                .for_each(|mark| _ = names.add(mark));
            field
                .signs
                .chars()
                .for_each(|sign| _ = names.add(&sign.to_string()));
        }
        let resolver = &mut file.resolver_before_definitions(&names, &[])?;
        let defined = resolver.define("define", &file.define);
        let mut section = |name: &str, all: &super::file::Expressions, role| -> Result<Vec<_>> {
            Error::gather(
                all.iter()
                    .map(|(key, text)| resolver.statement(format!("{name}.{key}"), text, role)),
            )
        };
        let (needs, start, likely) = (
            section("needs", &file.needs, Role::Bound),
            section("start", &file.start, Role::Bound),
            section("likely", &file.likely, Role::Value),
        );
        let boxes = file
            .boxes
            .as_ref()
            .map(|text| resolver.statement("boxes".into(), text, Role::Bound))
            .transpose();
        let values = file
            .cells
            .as_ref()
            .map(|cells| {
                binding(resolver, "p", |own| {
                    own.statement("cells.values".into(), &cells.values, Role::Bound)
                })
            })
            .transpose();
        let words = match file.cells.as_ref().and_then(|cells| cells.words.as_ref()) {
            Some(Words::Wording(text)) => binding(resolver, "v", |own| {
                own.wording("cells.words", text, Role::Bound).map(Some)
            }),
            _ => Ok(None),
        };
        let lines = file
            .lines
            .as_ref()
            .map(|lines| {
                let most = resolver.statement(
                    "lines.most".into(),
                    lines.most.as_deref().unwrap_or("1"),
                    Role::Bound,
                )?;
                Ok::<_, Error>([
                    resolver.statement("lines.pairs".into(), "pairs", Role::Bound)?,
                    most,
                ])
            })
            .transpose();
        let rules = file.rules.iter().map(|(name, rule)| {
            let field = |part: &str| format!("rules.{name}.{part}");
            let loops = rule
                .loops
                .as_ref()
                .map_or(Ok(Vec::new()), |text| resolver.enter(&field("for"), text))?;
            let holds = resolver.statement(field("holds"), &rule.holds, Role::Constraint);
            let say = resolver.wording(&field("say"), &rule.say, Role::Bound);
            resolver.leave(&loops);
            all_ok!(holds, say)?;
            Ok(Rule {
                name: name.clone(),
                loops,
                holds: holds?,
                say: say?,
            })
        });
        let rules = Error::gather(rules);
        let recipe = file
            .deal
            .as_ref()
            .zip(forms.as_ref().ok())
            .map(|(deal, forms)| Recipe::new(deal, &file, forms, &names))
            .transpose();
        all_ok!(
            forms, defined, needs, start, likely, boxes, values, words, lines, rules, recipe
        )?;
        Ok(Compiled {
            name: interned(&file.name),
            file_name: file_name.into(),
            text: text.into(),
            example: file.example.as_ref().map(|own| interned(&own.to_string())),
            values: values?,
            lines: lines?,
            file,
            boxes: boxes?,
            forms: forms?,
            names,
            needs: needs?,
            words: words?,
            rules: rules?,
            likely: likely?,
            recipe: recipe?,
            start: start?,
        })
    }

    /// Places an error whose field is one of the kind's file.
    pub(super) fn locate(&self, error: Error) -> Error {
        located(&self.file_name, &self.text, error)
    }
}

fn located(file_name: &str, text: &str, error: Error) -> Error {
    match error.kind() {
        ErrorKind::Input if error.place().field.is_some() => Source::new(text, 1)
            .locate_in_toml(error)
            .in_file(file_name),
        _ => error,
    }
}

impl Kind {
    /// Reads the `text` of a kind file. Errors give its `file_name`.
    pub fn read(file_name: &str, text: &str) -> Result<Self> {
        let file = Source::new(text, 1)
            .read_toml()
            .map_err(|error| error.in_file(file_name))?;
        let compiled = Compiled::new(file_name, text, file)
            .map_err(|error| located(file_name, text, error))?;
        Ok(Kind {
            compiled: Arc::new(compiled),
            path: None,
        })
    }

    /// The same, for models that name it by the `path` of its file.
    #[must_use]
    pub fn at_path(mut self, path: &str) -> Self {
        self.path = Some(interned(path));
        self
    }

    /// The name that its file gives it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether `text` is meant as a kind file, whatever faults it has.
    pub fn fits(text: &str) -> bool {
        let has = |key: &str| {
            let mut keys = text
                .lines()
                .filter_map(|line| line.split(['=', '.', ']']).next());
            keys.any(|own| own.trim().trim_start_matches('[') == key)
        };
        !has("puzzle")
            && ["name", "about", "fields"]
                .into_iter()
                .filter(|key| has(key))
                .count()
                > 1
    }

    /// The `puzzle` field of its models.
    pub fn reference(&self) -> &'static str {
        self.path.unwrap_or(self.name)
    }

    /// The text of its file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The fields of its example, as JSON.
    pub fn example(&self) -> Option<&'static str> {
        self.example
    }

    /// Whether its rules are moves, so that a board of it is solved as a [`Journey`](super::Journey).
    pub fn has_moves(&self) -> bool {
        self.file.moves.is_some()
    }

    /// The JSON Schema of its fields.
    pub fn schema(&self) -> Schema {
        let fields = self
            .forms
            .iter()
            .zip(self.file.fields.values())
            .map(|(&(name, form), field)| (name.into(), field.schema(form)));
        schemars::json_schema!({"description": self.file.about, "type": "object", "properties": Map::from_iter(fields), "additionalProperties": false})
    }
}
