//! What the object manager gives a class: its arguments, and what its constructor gets.

use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::Parameter;
use magesnap_format::records::place::Place;
use serde::Serialize;

use super::outcome::Outcome;
use super::plugins::PluginDeclaration;
use crate::{Result, Shop};

/// What a name is given in one area.
#[derive(PartialEq)]
pub struct Injection {
    pub type_name: String,
    pub arguments: Vec<Argument>,
    pub plugins: Vec<PluginDeclaration>,
}

impl Injection {
    pub fn new(shop: &Shop<'_>, name: &str, area: Area) -> Result<Self> {
        let built = shop.di().built(name, area)?;
        Ok(Self {
            arguments: shop.di().arguments(&built.type_name, area)?,
            plugins: PluginDeclaration::of_class(shop, &built.class, area)?,
            type_name: built.type_name,
        })
    }
}

/// A constructor parameter, and what the object manager passes for it.
pub struct Injected {
    pub name: String,
    pub hint: Option<String>,
    pub source: ValueSource,
    /// The value, or the name that is asked for.
    pub value: Option<String>,
    /// The class that is built for that name.
    pub class: Option<String>,
    /// The argument or the preference that decides, or else the parameter.
    pub place: Place,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueSource {
    #[serde(rename = "di.xml")]
    DiXml,
    TypeHint,
    Default,
    /// Only a factory's caller can give it.
    Caller,
}

pub fn constructor(shop: &Shop<'_>, built: &Outcome, area: Area) -> Result<Vec<Injected>> {
    let Some(method) = shop.types.method(&built.class, "__construct")? else {
        return Ok(Vec::new());
    };
    let arguments = shop.di().arguments(&built.type_name, area)?;
    let injected = |parameter: &Parameter| {
        let argument = arguments.iter().find(|argument| argument.name == parameter.name);
        let declared_at = Place::new(&method.owner.file, parameter.line);
        Injected::new(shop, parameter, argument, declared_at, area)
    };
    method.parameters.iter().map(injected).collect()
}

impl Injected {
    /// Mirrors `ObjectManager\Factory\AbstractFactory`, which builds nothing for a parameter that
    /// has a default.
    fn new(
        shop: &Shop<'_>,
        parameter: &Parameter,
        argument: Option<&Argument>,
        declared_at: Place,
        area: Area,
    ) -> Result<Self> {
        let default = parameter.default.as_deref().or(parameter.variadic.then_some("[]"));
        let (source, value, asked) =
            match (argument.map(|it| &it.value), default, parameter.class()) {
                (Some(Value::Object { instance, .. }), ..) => {
                    (ValueSource::DiXml, None, Some(instance.as_str()))
                }
                (Some(value), ..) => (ValueSource::DiXml, Some(value.summary()), None),
                (None, Some(default), _) => (ValueSource::Default, Some(default.to_owned()), None),
                (None, None, Some(class)) => (ValueSource::TypeHint, None, Some(class)),
                (None, None, None) => (ValueSource::Caller, None, None),
            };
        let built = asked.map(|name| shop.di().built(name, area)).transpose()?;
        let preference = built.iter().flat_map(|it| it.steps.first()).map(|(_, it)| &it.place);
        let mut places = argument.map(|it| &it.place).into_iter().chain(preference);
        Ok(Self {
            name: parameter.name.clone(),
            hint: parameter.hint.clone(),
            source,
            value: value.or(asked.map(str::to_owned)),
            place: places.next().cloned().unwrap_or(declared_at),
            class: built.as_ref().map(|built| built.class.clone()),
        })
    }
}
