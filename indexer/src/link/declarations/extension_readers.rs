//! Finds the kinds of file that extensions bring, by their readers: the subclasses and the virtual
//! types of `Config\Reader\Filesystem`.

use indexmap::IndexMap;
use itertools::Itertools;
use magesnap_format::Result;
use magesnap_format::records::code::{CallKind, Code, Value as CodeValue, ValueId};
use magesnap_format::records::di::{Argument, MentionKind, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::Expression;
use magesnap_format::records::place::Place;
use magesnap_lookup::context::Context;
use magesnap_lookup::di::Di;
use magesnap_lookup::etc;
use magesnap_lookup::strings::Strings;
use magesnap_lookup::types::Types;

use crate::link::Sources;

const FILESYSTEM: &str = r"Magento\Framework\Config\Reader\Filesystem";
const DOM: &str = r"Magento\Framework\Config\Dom";
/// A reader that overrides one of these merges in a way of its own.
const MERGING_METHODS: [&str; 2] = ["_readFiles", "_createConfigMerger"];
/// The parameters of `Filesystem::__construct` that say what is merged and how, by position.
const PARAMETERS: [(&str, usize); 3] =
    [("fileName", 4), ("idAttributes", 5), ("domDocumentClass", 6)];

pub struct ExtensionReader {
    /// The class or the virtual type.
    pub name: String,
    pub place: Place,
    pub file: String,
    pub ids: IndexMap<String, Given>,
}

/// A string or an array, whether `di.xml` or PHP gives it.
#[derive(Clone)]
pub enum Given {
    Text(String),
    Array(Vec<(String, Given)>),
}

/// One for each file that has no row. A reader whose merge only PHP could tell is left out.
pub fn find(shop: &Sources<'_>) -> Result<Vec<ExtensionReader>> {
    let (types, by_folder) = (shop.types(), shop.components.by_folder());
    let di = Di::new(shop.snapshot, types);
    let is_of_extension = |path: &str| {
        by_folder
            .holding(path)
            .is_some_and(|it| it.enabled && !it.name.to_lowercase().starts_with("magento"))
    };
    let (mut virtual_types, mut classes) = (Vec::new(), Vec::new());
    let subtypes = types.subtypes(FILESYSTEM)?.into_iter().map(|it| it.name);
    for class in subtypes.chain([FILESYSTEM.to_owned()]) {
        let aliases = di.aliases(&class, None)?.into_iter();
        let aliases = aliases.filter(|it| it.kind == MentionKind::VirtualType);
        virtual_types.extend(aliases.map(|it| (it.owner, it.place, it.area)));
        let place = types.entry(&class)?.map(|it| shop.place_of_entry(&it));
        classes.extend(place.map(|place| (class, place, Area::Global)));
    }
    let mut readers = Vec::new();
    for (name, place, area) in classes.into_iter().chain(virtual_types) {
        if is_of_extension(&place.file) {
            let built = di.built(&name, area)?;
            let injected = di.arguments(&built.type_name, area)?;
            let merge = merge_of(types, &built.class, &injected)?;
            readers.extend(merge.map(|(file, ids)| ExtensionReader { name, place, file, ids }));
        }
    }
    readers.retain(|it| it.file.ends_with(".xml") && etc::config_type(&it.file).is_none());
    Ok(readers.into_iter().unique_by(|it| it.file.clone()).collect())
}

/// The file's name and the ids, as `Filesystem::__construct` works them out.
fn merge_of(
    types: &Types<'_>,
    class: &str,
    injected: &[Argument],
) -> Result<Option<(String, IndexMap<String, Given>)>> {
    let lineage = types.lineage(class)?;
    let below = Vec::from_iter(lineage.iter().take_while(|it| it.name != FILESYSTEM));
    if below.iter().any(|it| MERGING_METHODS.iter().any(|name| it.method(name).is_some())) {
        return Ok(None);
    }
    let Some([Some(Given::Text(file)), passed, dom]) = constructed_with(types, class, injected)?
    else {
        return Ok(None);
    };
    if matches!(dom, Some(Given::Text(dom)) if dom.trim_start_matches('\\') != DOM) {
        return Ok(None);
    }
    let declared = below.iter().find_map(|it| it.property("_idAttributes")?.default.as_ref());
    let declared = declared.map(|it| types.evaluate(it, class)).transpose()?;
    let mut ids = IndexMap::new();
    for given in declared.map(|it| Given::of_expression(&it)).into_iter().chain(passed.map(Some)) {
        let Some(Given::Array(items)) = given else { return Ok(None) };
        ids.extend(items);
    }
    Ok(Some((file, ids)))
}

/// What reaches [`PARAMETERS`], through each constructor on the way. Nothing if one is not known.
fn constructed_with(
    types: &Types<'_>,
    class: &str,
    injected: &[Argument],
) -> Result<Option<[Option<Given>; 3]>> {
    let by_name =
        |name: &str| Given::of_argument(&injected.iter().find(|it| it.name == name)?.value);
    let constructors = types.declarations_of(class, "__construct")?;
    // By position. Until a constructor passes some on, the object manager does so by name.
    let mut passed: Option<Vec<Option<Given>>> = None;
    for constructor in constructors.iter().take_while(|it| it.owner.name != FILESYSTEM) {
        let mut received = Vec::new();
        for (position, parameter) in constructor.parameters.iter().enumerate() {
            let default = match (&parameter.default_value, parameter.default.as_deref()) {
                (Some(value), _) => Given::of_expression(&types.evaluate(value, class)?),
                (None, written) => written.and_then(Given::of_written),
            };
            received.push(match &passed {
                Some(passed) => passed.get(position).cloned().unwrap_or(default),
                None => by_name(&parameter.name).or(default),
            });
        }
        let Some((code, body)) = types.body(constructor)? else { return Ok(None) };
        let call = body.calls.iter().find(|it| it.kind == CallKind::Parent && it.name == body.name);
        let sets_itself = body.assignments.iter().any(|it| it.property == "_idAttributes");
        let Some(call) = call.filter(|_| !sets_itself) else { return Ok(None) };
        let strings = Strings::new(types);
        let known = |id| Ok(strings.known(Context::new(code, body).on(class), id)?.pop());
        let arguments =
            call.arguments.iter().map(|id| Given::of_code(code, *id, &received, &known));
        passed = Some(arguments.collect::<Result<_>>()?);
    }
    Ok(match passed {
        None => Some(PARAMETERS.map(|(name, _)| by_name(name))),
        Some(passed) if matches!(passed.get(PARAMETERS[1].1), Some(None)) => None,
        Some(passed) => {
            Some(PARAMETERS.map(|(_, position)| passed.get(position).cloned().flatten()))
        }
    })
}

impl Given {
    pub fn is_list(&self) -> bool {
        matches!(self, Self::Array(_))
    }

    /// Itself, or its items.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => vec![text],
            Self::Array(items) => items.iter().flat_map(|(_, item)| item.names()).collect(),
        }
    }

    fn of_argument(value: &Value) -> Option<Self> {
        match value {
            Value::Text(text) => Some(Self::Text(text.clone())),
            Value::Array(items) => {
                let item = |it: &Argument| Some((it.name.clone(), Self::of_argument(&it.value)?));
                items.iter().map(item).collect::<Option<_>>().map(Self::Array)
            }
            _ => None,
        }
    }

    fn of_expression(value: &Expression) -> Option<Self> {
        let Expression::Array(items) = value else { return value.to_text().map(Self::Text) };
        let items = items.iter().map(|it| {
            let key = it.key.as_ref().map_or(Some(String::new()), Expression::to_text);
            key.zip(Self::of_expression(&it.value))
        });
        items.collect::<Option<_>>().map(Self::Array)
    }

    /// The defaults that are too plain to be stored as values.
    fn of_written(default: &str) -> Option<Self> {
        match default {
            "[]" | "array()" => Some(Self::Array(Vec::new())),
            _ => Some(Self::Text(
                default.strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?.to_owned(),
            )),
        }
    }

    fn of_code(
        code: &Code,
        id: ValueId,
        received: &[Option<Self>],
        known: &dyn Fn(ValueId) -> Result<Option<String>>,
    ) -> Result<Option<Self>> {
        match code.untyped(id) {
            CodeValue::Parameter(position) => {
                Ok(received.get(*position as usize).cloned().flatten())
            }
            CodeValue::Array(pairs) => {
                let mut items = Vec::new();
                for (key, value) in pairs {
                    let value = match code.untyped(*value) {
                        CodeValue::Array(list) => {
                            let names = list.iter().map(|(_, it)| {
                                Ok(known(*it)?.map(|it| (String::new(), Self::Text(it))))
                            });
                            names.collect::<Result<Option<_>>>()?.map(Self::Array)
                        }
                        _ => known(*value)?.map(Self::Text),
                    };
                    items.push(known(*key)?.zip(value));
                }
                Ok(items.into_iter().collect::<Option<_>>().map(Self::Array))
            }
            _ => Ok(known(id)?.map(Self::Text)),
        }
    }
}
