//! The constructors whose parameter is renamed, and the ways to reach them.

use itertools::Itertools;
use magesnap_analysis::Shop;
use magesnap_analysis::graph::methods;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::TypeKind;
use magesnap_format::records::spelling::NameRole;
use magesnap_lookup::di::Di;
use magesnap_lookup::generated;

use crate::Result;
use crate::rename::conventions;
use crate::rename::source::Source;

const CONSTRUCTOR: &str = "__construct";

pub struct Constructors<'c> {
    shop: &'c Shop<'c>,
    /// The types that declare them.
    owners: Vec<String>,
    pub parameter: &'c str,
    /// Each class that has one, and each preference and virtual type that leads to such a class.
    pub names: Vec<String>,
}

/// Whether the arguments of a call go to one of the constructors.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Yes,
    Maybe,
    No,
    /// They do, and at other times they go to another that has the same parameter.
    Both,
}

impl<'c> Constructors<'c> {
    pub fn new(shop: &'c Shop<'c>, owners: Vec<String>, parameter: &'c str) -> Result<Self> {
        let mut found = Self { shop, owners, parameter, names: Vec::new() };
        for owner in found.owners.clone() {
            for class in found.below(&owner)? {
                if found.of_classes([&*class])? == Reach::Yes {
                    conventions::ensure_parameter_is_free(shop, &class, parameter)?;
                    found.names.extend(methods::names_of(shop, &class)?);
                }
            }
        }
        Ok(found)
    }

    /// For the arguments that open at a position.
    pub fn of_call(&self, source: &Source<'_>, open: usize) -> Result<Reach> {
        let (callee, class) = (source.before(open, 1), source.enclosing(open));
        let spelling = source.spelling(open.wrapping_sub(1));
        if let Some(it) =
            spelling.filter(|it| matches!(it.role, NameRole::New | NameRole::Attribute))
        {
            return self.of_classes([it.name]);
        }
        if let Some(it) = spelling.filter(|it| it.role == NameRole::Call && callee.is(CONSTRUCTOR))
        {
            return it.owner.map_or(Ok(Reach::Maybe), |owner| self.of_classes([owner]));
        }
        if let Some(anonymous) = source.types.iter().find(|it| it.keyword + 1 == open) {
            let declares = |at: usize| {
                source.at(at).is(CONSTRUCTOR)
                    && source.before(at, 1).is("function")
                    && source.enclosing(at).is_some_and(|it| it.keyword == anonymous.keyword)
            };
            return match anonymous.parent {
                _ if anonymous.body.clone().any(declares) => Ok(Reach::No),
                Some(parent) => self.of_classes([parent]),
                None => Ok(Reach::Maybe),
            };
        }
        // The class may be an expression, as in `new $this->type(`.
        let mut start = 1;
        while source.before(open, start + 1).is_any(&["->", "::"]) {
            start += 2;
        }
        if !source.before(open, start + 1).is("new") {
            let is_known = callee.is_name() && !callee.is("newInstance");
            return Ok(if is_known { Reach::No } else { Reach::Maybe });
        }
        match (class.and_then(|it| it.name), class.and_then(|it| it.parent)) {
            (_, Some(parent)) if callee.is("parent") => self.of_classes([parent]),
            (Some(own), _) if callee.is("self") && !self.is_trait(own)? => self.of_classes([own]),
            (Some(own), _) if callee.is_any(&["self", "static"]) => {
                self.of_classes(self.below(own)?.iter().map(String::as_str))
            }
            _ => Ok(Reach::Maybe),
        }
    }

    /// For a name that the object manager is asked to build, in any area.
    pub fn of_built(&self, name: &str) -> Result<Reach> {
        if !self.names.iter().any(|it| it.eq_ignore_ascii_case(name)) {
            return Ok(Reach::No);
        }
        let di = Di::new(self.shop.snapshot, &self.shop.types);
        let built: Vec<_> = Area::ALL.iter().map(|area| di.built(name, *area)).try_collect()?;
        self.of_classes(built.iter().map(|it| &*it.class))
    }

    /// For `create` on an object of `class`. Only a generated factory is known to pass its array on.
    pub fn of_factory(&self, class: &str) -> Result<Reach> {
        match class.strip_suffix(generated::FACTORY) {
            Some(built) if self.shop.types.entry(class)?.is_none() => self.of_built(built),
            _ => Ok(Reach::Maybe),
        }
    }

    fn of_classes<'n>(&self, classes: impl IntoIterator<Item = &'n str>) -> Result<Reach> {
        let mut are_ours = Vec::new();
        for class in classes {
            let constructor = self.shop.types.method(class, CONSTRUCTOR)?;
            let taker =
                constructor.filter(|it| it.parameters.iter().any(|it| it.name == self.parameter));
            are_ours.extend(taker.map(|it| self.owners.contains(&it.owner.name)));
        }
        Ok(match (are_ours.contains(&true), are_ours.contains(&false)) {
            (true, true) => Reach::Both,
            (true, false) => Reach::Yes,
            (false, _) => Reach::No,
        })
    }

    /// With the class itself.
    fn below(&self, class: &str) -> Result<Vec<String>> {
        let subtypes = self.shop.types.subtypes(class)?.into_iter().map(|it| it.name);
        Ok(subtypes.chain([class.to_owned()]).collect())
    }

    fn is_trait(&self, name: &str) -> Result<bool> {
        Ok(self.shop.types.entry(name)?.is_some_and(|it| it.kind == TypeKind::Trait))
    }
}
