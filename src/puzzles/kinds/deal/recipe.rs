//! The section `deal` of a kind file, with its names resolved.

use crate::error::{Error, Result};
use crate::puzzles::common::all_ok;
use crate::puzzles::kinds::file::{Deal, Expressions, File, Form};
use crate::puzzles::kinds::kind::binding;
use crate::puzzles::language::names::Names;
use crate::puzzles::language::resolve::{Resolver, Role, Statement};

/// The data that a deal has after the board's own.
pub(super) const DATA: [&str; 5] = ["random", "parts", "part", "rank", "area"];

/// An expression for a field, or for each of its cells or clues.
#[derive(Debug)]
pub(super) struct Filler {
    /// Its place among a board's data.
    pub datum: usize,
    pub name: String,
    pub form: Form,
    pub value: Statement,
}

#[derive(Debug)]
pub(in super::super) struct Recipe {
    pub(super) part_size: Option<Statement>,
    pub(super) part_count: Option<Statement>,
    pub(super) blank: Vec<Filler>,
    pub(super) wish: Option<Statement>,
    pub(super) holds: Option<Statement>,
    pub(super) clues: Vec<Filler>,
    pub(super) spare: Vec<Filler>,
    pub(super) thin: Vec<Filler>,
    pub(super) fewest: Option<Statement>,
}

impl Recipe {
    pub fn new(deal: &Deal, file: &File, forms: &[(&str, Form)], names: &Names) -> Result<Self> {
        let (plain, resolver) = (
            &mut file.resolver(names, &[])?,
            &mut file.resolver(names, &DATA)?,
        );
        let defined = resolver.define("deal.define", &deal.define);
        let mut fillers = |section: &str, all: &Expressions, role: Role| -> Result<Vec<Filler>> {
            let filler = |(name, text): (&String, &String)| {
                let field = format!("deal.{section}.{name}");
                let unknown = || {
                    Error::input(format!("there is no field `{name}`"))
                        .suggesting(name, file.data_names())
                        .in_field(&field)
                };
                let datum = file
                    .data_names()
                    .position(|own| own == name)
                    .filter(|&own| own >= 2)
                    .ok_or_else(unknown)?;
                let form = forms.get(datum - 2).map_or(Form::Grid, |own| own.1);
                let read = |own: &mut Resolver<'_>| own.statement(field.clone(), text, role);
                let value = match form {
                    Form::Grid | Form::Regions => binding(resolver, "p", read),
                    Form::Outside | Form::Runs => binding(resolver, "i", read),
                    _ => read(resolver),
                };
                Ok(Filler {
                    datum,
                    name: name.clone(),
                    form,
                    value: value?,
                })
            };
            Error::gather(all.iter().map(filler))
        };
        let mut constant = |field: &str, text: Option<&String>| {
            text.map(|text| plain.statement(format!("deal.{field}"), text, Role::Bound))
                .transpose()
        };
        let parts = deal.parts.as_ref();
        let part_size = constant("parts.size", parts.and_then(|own| own.size.as_ref()));
        let part_count = constant("parts.count", parts.and_then(|own| own.count.as_ref()));
        let fewest = constant("fewest", deal.fewest.as_ref());
        let blank = fillers("blank", &deal.blank, Role::Bound);
        let clues = fillers("clues", &deal.clues, Role::Value);
        let spare = fillers("spare", &deal.spare, Role::Value);
        let thin = fillers("thin", &deal.thin, Role::Bound);
        let wish = |text: &String| {
            binding(resolver, "p", |own| {
                own.statement("deal.wish".into(), text, Role::Bound)
            })
        };
        let wish = deal.wish.as_ref().map(wish).transpose();
        let holds = |text: &String| resolver.statement("deal.holds".into(), text, Role::Constraint);
        let holds = deal.holds.as_ref().map(holds).transpose();
        all_ok!(
            defined, part_size, part_count, fewest, blank, clues, spare, thin, wish, holds
        )?;
        Ok(Recipe {
            part_size: part_size?,
            part_count: part_count?,
            fewest: fewest?,
            blank: blank?,
            clues: clues?,
            spare: spare?,
            thin: thin?,
            wish: wish?,
            holds: holds?,
        })
    }
}
