//! One step of the object manager. Mirrors `ObjectManager\Factory\Dynamic\Developer::create`.

use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Modifiers, Parameter, TypeKind};
use magesnap_format::records::place::Place;
use magesnap_lookup::builtin::Builtin;
use magesnap_lookup::types::Class;

use crate::{Result, Shop};

/// `App\ObjectManagerFactory` makes these itself, and hands them over as shared instances.
const READY_MADE: [&str; 13] = [
    r"App\DeploymentConfig",
    r"App\Filesystem\DirectoryList",
    r"Filesystem\DirectoryList",
    r"Filesystem\DriverPool",
    r"Interception\DefinitionInterface",
    r"Interception\ObjectManager\ConfigInterface",
    r"ObjectManager\Config\Config",
    r"ObjectManager\Config\Mapper\Dom",
    r"ObjectManager\ConfigInterface",
    r"ObjectManager\ConfigLoaderInterface",
    r"ObjectManager\DefinitionInterface",
    r"ObjectManager\RelationsInterface",
    "ObjectManagerInterface",
];

/// The constructor arguments that the caller of `create` passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Given {
    Named(&'static [&'static str]),
    /// Any that is no object.
    Scalars,
    Anything,
}

impl Given {
    pub const NOTHING: Self = Self::Named(&[]);

    fn covers(self, parameter: &Parameter) -> bool {
        match self {
            Self::Named(names) => names.contains(&parameter.name.as_str()),
            Self::Scalars => parameter.class().is_none(),
            Self::Anything => true,
        }
    }
}

/// What is built for one name. That of a class which the shop does not declare is empty.
#[derive(Debug, Default)]
pub struct Recipe {
    pub needs: Vec<Need>,
    pub flaws: Vec<Flaw>,
}

/// A name that is built first.
#[derive(Debug, Clone)]
pub struct Need {
    pub name: String,
    /// The constructor's parameter. A preference has none.
    pub parameter: Option<String>,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Flaw {
    /// PHP's word for what it cannot instantiate: `interface`, `abstract class`, `trait`, `enum`.
    NotInstantiable(&'static str),
    HiddenConstructor,
    /// A required parameter that names no class, and has no argument.
    MissingArgument {
        parameter: String,
        place: Place,
    },
}

impl Recipe {
    pub fn new(shop: &Shop<'_>, name: &str, area: Area, given: Given) -> Result<Self> {
        let (di, mut recipe) = (shop.di(), Self::default());
        let setup = di.setup(name, area)?;
        if let Some(preference) = setup.preference {
            recipe.needs.push(Need {
                name: preference.to,
                parameter: None,
                place: preference.place,
            });
            return Ok(recipe);
        }
        let inner = name.strip_prefix(r"Magento\Framework\");
        if setup.is_too_deep || inner.is_some_and(|it| READY_MADE.contains(&it)) {
            return Ok(recipe);
        }
        let real = if setup.base.is_some() { &di.built(name, area)?.class } else { name };
        let Some(class) = shop.types.class(real)? else {
            let interface = Builtin::named(real).filter(|it| it.is_interface);
            recipe.flaws.extend(interface.map(|_| Flaw::NotInstantiable("interface")));
            return Ok(recipe);
        };
        if class.kind != TypeKind::Class || class.modifiers.has(Modifiers::ABSTRACT) {
            let is_class = class.kind == TypeKind::Class;
            let word = if is_class { "abstract class" } else { class.kind.as_str() };
            recipe.flaws.push(Flaw::NotInstantiable(word));
            return Ok(recipe);
        }
        // Most classes declare a constructor, which spares decoding all that is above them.
        let owner = match class.method("__construct") {
            Some(_) => Some(class),
            None => shop.types.method(real, "__construct")?.map(|it| it.owner),
        };
        let Some((owner, constructor)) =
            owner.as_ref().and_then(|it| Some((it, it.method("__construct")?)))
        else {
            return Ok(recipe);
        };
        // An interceptor has a public constructor of its own.
        if !constructor.modifiers.is_public() && setup.interception.is_none() {
            recipe.flaws.push(Flaw::HiddenConstructor);
        }
        let mut arguments = di.arguments(name, area)?;
        for parameter in constructor.parameters.iter().filter(|it| !given.covers(it)) {
            match arguments.extract_if(.., |it| it.name == parameter.name).next() {
                Some(argument) => recipe.add_argument(parameter, argument),
                None if parameter.default.is_some() || parameter.variadic => {}
                None => recipe.add_required(shop, owner, parameter)?,
            }
        }
        Ok(recipe)
    }

    fn add_argument(&mut self, parameter: &Parameter, argument: Argument) {
        // Only a parameter that names a class has an object built for it, but any array does.
        if parameter.class().is_some() != matches!(argument.value, Value::Object { .. }) {
            return;
        }
        let mut pending = vec![argument];
        while let Some(Argument { value, place, .. }) = pending.pop() {
            match value {
                Value::Object { instance: name, .. } => {
                    self.needs.push(Need { name, parameter: Some(parameter.name.clone()), place });
                }
                Value::Array(items) => pending.extend(items.into_iter().rev()),
                _ => {}
            }
        }
    }

    fn add_required(&mut self, shop: &Shop<'_>, owner: &Class, wanted: &Parameter) -> Result<()> {
        let (parameter, place) = (wanted.name.clone(), parameter_place(owner, wanted));
        match wanted.class() {
            // Reflection gives the name as the class spells it.
            Some(hint) => {
                let name = shop.types.entry(hint)?.map_or_else(|| hint.to_owned(), |it| it.name);
                self.needs.push(Need { name, parameter: Some(parameter), place });
            }
            None => self.flaws.push(Flaw::MissingArgument { parameter, place }),
        }
        Ok(())
    }
}

pub fn parameter_place(owner: &Class, parameter: &Parameter) -> Place {
    Place::new(&owner.file, parameter.line).with_span(parameter.name_span)
}
