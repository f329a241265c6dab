//! What setup code does to an EAV attribute, from its calls of `EavSetup` and its arrays of options.

use indexmap::IndexMap;
use magesnap_format::records::code::GAP;
use magesnap_format::records::code::{Call, Usage, Value, ValueId};
use magesnap_format::records::php::short_name;
use magesnap_lookup::context::Context;
use magesnap_lookup::strings::Strings;
use serde::Serialize;

use crate::uses::{Site, Uses};
use crate::{Result, Shop, clip};

/// An array with one of these keys is taken for the options of an attribute.
const ATTRIBUTE_OPTIONS: [&str; 4] = ["type", "input", "label", "backend"];
const MAX_DEPTH: u32 = 3;
const LONGEST_VALUE: usize = 150;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Added,
    Changed,
    Removed,
}

#[derive(Serialize, PartialEq)]
pub struct SetupStep {
    pub action: Action,
    /// `*` where only the running shop knows.
    pub entity: String,
    pub options: IndexMap<String, String>,
    /// The method that is called. An item in a list of attributes has none.
    #[serde(skip)]
    pub call: Option<String>,
    #[serde(skip)]
    pub line: u32,
}

/// Whether setup code adds or changes an attribute of that code.
pub fn is_set_up(shop: &Shop<'_>, code: &str) -> Result<bool> {
    let uses = Uses::of_key(shop, code, |site| SetupReader::new(shop, site, code).steps())?;
    Ok(uses.php.iter().any(|steps| !steps.is_empty()))
}

/// An item of an array literal.
struct Item {
    array: ValueId,
    key: ValueId,
    value: ValueId,
}

pub struct SetupReader<'a> {
    strings: Strings<'a>,
    context: Context<'a>,
    site: Site<'a>,
    code: &'a str,
}

impl<'a> SetupReader<'a> {
    /// `site` names the attribute `code`.
    pub fn new(shop: &'a Shop<'_>, site: Site<'a>, code: &'a str) -> Self {
        let context = Context::new(site.code, site.body);
        Self { strings: Strings::new(&shop.types), context, site, code }
    }

    /// The same call comes once for each site of its body.
    pub fn steps(&self) -> Result<Vec<SetupStep>> {
        let mut steps = Vec::new();
        for call in self.site.body.calls.iter().filter(|call| call.name.contains("Attribute")) {
            steps.extend(self.called(call)?);
        }
        if self.site.usage == Usage::ArrayKey && self.is_setup() {
            steps.extend(self.listed()?);
        }
        Ok(steps)
    }

    fn is_setup(&self) -> bool {
        self.site.file.path.split('/').any(|folder| folder == "Setup")
    }

    fn called(&self, call: &Call) -> Result<Vec<SetupStep>> {
        let position = match (call.name.as_str(), call.arguments.len()) {
            ("addAttribute" | "updateAttribute", 3..) => 1,
            ("removeAttribute" | "getAttribute", 2) if self.is_setup() => 1,
            ("addAttributeToGroup" | "addAttributeToSet", 4..) => 3,
            _ => return Ok(Vec::new()),
        };
        if !self
            .strings
            .resolve(self.context, call.argument(position))?
            .iter()
            .any(|it| it == self.code)
        {
            return Ok(Vec::new());
        }
        let (action, options) = match call.name.as_str() {
            "addAttribute" => (Action::Added, self.options(call.argument(2))?),
            "updateAttribute" => (Action::Changed, self.assigned(call, 2)?),
            "removeAttribute" => (Action::Removed, IndexMap::new()),
            "getAttribute" => (Action::Changed, self.set_on(call)?),
            _ => (Action::Changed, [("group".to_owned(), self.show(call.argument(2), 0)?)].into()),
        };
        if call.name == "getAttribute" && options.is_empty() {
            return Ok(Vec::new());
        }
        self.for_entities(call.argument(0), action, &options, Some(call))
    }

    /// `'code' => [options]`, as `getDefaultEntities()` and loops over attributes have it.
    fn listed(&self) -> Result<Vec<SetupStep>> {
        let Site { code, body, value, .. } = self.site;
        let mut items = Vec::new();
        for (array, value) in code.numbered() {
            if let Value::Array(literal) = value {
                items.extend(literal.iter().map(|&(key, value)| Item { array, key, value }));
            }
        }
        let holder = |inner| items.iter().find(|item| item.value == inner);
        let adding = body.calls.iter().find(|call| call.name == "addAttribute");
        // Equal keys share a value, so the nth mention goes with the nth array that has the key.
        let mentions =
            body.mentions.iter().filter(|it| it.value == value && it.usage == Usage::ArrayKey);
        let earlier = mentions.take_while(|it| it.line < self.site.line).count();
        let Some(attribute) = items.iter().filter(|item| item.key == value).nth(earlier) else {
            return Ok(Vec::new());
        };
        let options = self.options(attribute.value)?;
        let (action, entity) = match (holder(attribute.array), adding) {
            _ if options.is_empty() => return Ok(Vec::new()),
            // `'entity' => ['attributes' => ['code' => …]]`
            (Some(list), _) if code.text(list.key) == Some("attributes") => {
                (Action::Added, holder(list.array).map(|entity| entity.key).unwrap_or_default())
            }
            (None, Some(call)) if ATTRIBUTE_OPTIONS.iter().any(|it| options.contains_key(*it)) => {
                (Action::Added, call.argument(0))
            }
            (Some(entity), _) if body.calls.iter().any(|it| it.name == "upgradeAttributes") => {
                (Action::Changed, entity.key)
            }
            _ => return Ok(Vec::new()),
        };
        self.for_entities(entity, action, &options, None)
    }

    /// A step for each entity that `entity` may be.
    fn for_entities(
        &self,
        entity: ValueId,
        action: Action,
        options: &IndexMap<String, String>,
        call: Option<&Call>,
    ) -> Result<Vec<SetupStep>> {
        let step = |entity| SetupStep {
            action,
            entity,
            options: options.clone(),
            call: call.map(|call| call.name.clone()),
            line: call.map_or(self.site.line, |call| call.line),
        };
        Ok(self.entities(entity)?.into_iter().map(step).collect())
    }

    /// An entity's code, which may have gone through `getEntityTypeId()` or the like.
    fn entities(&self, mut value: ValueId) -> Result<Vec<String>> {
        for _ in 0..MAX_DEPTH {
            let Value::Result(position) = self.site.code[value] else { break };
            match self.context.call(position) {
                Some(call)
                    if call.name.starts_with("getEntityType") && !call.arguments.is_empty() =>
                {
                    value = call.argument(0);
                }
                Some(call) if call.name.ends_with("Id") => value = call.receiver,
                _ => break,
            }
        }
        Ok(self.strings.resolve(self.context, value)?)
    }

    /// What is set on the attribute that `lookup` returns, such as `used_in_forms`.
    fn set_on(&self, lookup: &Call) -> Result<IndexMap<String, String>> {
        let mut options = IndexMap::new();
        let mut attribute = Vec::from_iter(self.site.result_of(lookup));
        for call in &self.site.body.calls {
            if attribute.contains(&call.receiver)
                && matches!(call.name.as_str(), "setData" | "addData")
            {
                options.extend(self.assigned(call, 0)?);
                attribute.extend(self.site.result_of(call));
            }
        }
        Ok(options)
    }

    /// The arguments from `position` on: an array of options, or one option and its value.
    fn assigned(&self, call: &Call, position: usize) -> Result<IndexMap<String, String>> {
        if call.arguments.len() <= position + 1 {
            return self.options(call.argument(position));
        }
        let [key, value] = [position, position + 1].map(|it| self.show(call.argument(it), 0));
        Ok([(key?, value?)].into())
    }

    fn options(&self, array: ValueId) -> Result<IndexMap<String, String>> {
        let items =
            self.site.code.items(array).into_iter().filter(|(key, _)| *key != ValueId::UNKNOWN);
        items.map(|(key, value)| Ok((self.show(key, 0)?, self.show(value, 0)?))).collect()
    }

    fn show(&self, id: ValueId, depth: u32) -> Result<String> {
        let code = self.site.code;
        let text = match &code[id] {
            Value::Null => "null".to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Array(_) | Value::With { .. } if depth < MAX_DEPTH => {
                let items = code.items(id).into_iter().map(|(_, item)| self.show(item, depth + 1));
                format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(", "))
            }
            value => match (self.strings.resolve(self.context, id)?.join(" or "), value) {
                // A number says less than the name of its constant, as with `SCOPE_STORE`.
                (text, Value::Constant(class, name))
                    if text == GAP || text.parse::<i64>().is_ok() =>
                {
                    format!("{}::{name}", short_name(code.text(*class).unwrap_or_default()))
                }
                (text, _) => text,
            },
        };
        Ok(clip(&text, LONGEST_VALUE).into_owned())
    }
}
