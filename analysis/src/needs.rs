//! What a reader of a method's body would have to look up next.

use itertools::Itertools;
use magesnap_format::records::code::Value;
use magesnap_format::records::file::Area;
use magesnap_format::records::php::{Expression, short_name};
use magesnap_lookup::context::Context;
use magesnap_lookup::types::Member;

use crate::graph::down::{self, Budget};
use crate::graph::entries::Entry;
use crate::graph::methods;
use crate::graph::tree::{Focus, Node, NodeKind};
use crate::settings::{self, Read};
use crate::{Result, Shop, di};

const NEARBY: Budget = Budget { depth: 3, calls: 120 };
/// A method of more lines does more than hand a setting on.
const GETTER_LINES: u32 = 10;

#[derive(Default)]
pub struct Needs {
    pub settings: Vec<Read>,
    /// Each with its value, unless its name or a setting tells that. Namesakes have their classes.
    pub constants: Vec<(String, String)>,
}

/// What lies a few calls below a method.
#[derive(Default)]
pub struct Below {
    /// The methods of other classes of modules that it calls itself, each with the line.
    pub calls: Vec<(u32, String)>,
    /// The private and protected methods of its own file that it calls.
    pub helpers: Vec<Member>,
    pub consumers: Vec<Node>,
}

/// A class that some areas build in place of the one that was asked about.
pub struct Substitute {
    pub areas: Vec<Area>,
    pub class: String,
    /// Its method, unless that is the same one.
    pub own: Option<Member>,
}

impl Needs {
    pub fn of(shop: &Shop<'_>, class: &str, method: &Member) -> Result<Self> {
        let Some((code, body)) = shop.types.body(method)? else { return Ok(Self::default()) };
        let settings = settings::read_by(shop, class, method)?;
        let (context, mut constants) = (Context::new(code, body).on(class), Vec::new());
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        for value in body.mentions.iter().map(|it| it.value).unique() {
            let Value::Constant(owner, name) = &code[value] else { continue };
            let Some(owner) = context.class(*owner) else { continue };
            let value = match shop.types.constant(owner, name)? {
                Some(Expression::String(text)) => {
                    let is_told = letters(name).ends_with(&letters(&text))
                        || settings.iter().any(|it| it.setting.path.contains(&text));
                    (!is_told).then(|| format!("'{text}'"))
                }
                Some(Expression::Bool(value)) => Some(value.to_string()),
                other => other.and_then(|it| it.to_text()),
            };
            constants.extend(value.map(|value| (owner, name, value)));
        }
        let namesakes = constants.iter().counts_by(|(_, name, _)| *name);
        let named = constants.into_iter().map(|(owner, name, value)| match namesakes[name] {
            1 => (name.clone(), value),
            _ => (format!("{}::{name}", short_name(owner)), value),
        });
        Ok(Self { settings, constants: named.collect() })
    }
}

impl Below {
    /// A getter is left out if its line is among those that read `settings`.
    pub fn of(shop: &Shop<'_>, class: &str, method: &Member, settings: &[Read]) -> Result<Self> {
        let mut below = Self::default();
        let Some((code, body)) = shop.types.body(method)? else { return Ok(below) };
        let is_getter = |callee: &Member, line| {
            let is_short = callee.lines.end.saturating_sub(callee.lines.start) < GETTER_LINES;
            is_short && settings.iter().any(|it| it.line == line)
        };
        let own = body.calls.iter().filter(|call| code[call.receiver] == Value::This);
        for call in own.unique_by(|call| &call.name).filter(|call| call.name != method.name) {
            below.helpers.extend(shop.types.method(class, &call.name)?.filter(|it| {
                it.owner.file == method.owner.file
                    && !it.modifiers.is_public()
                    && !is_getter(it, call.line)
            }));
        }
        let entry = Entry::calling(class, &method.name, Area::Global, method.place());
        for node in down::walk(shop, &[entry], Area::Global, NEARBY, Focus::Calls)?.nodes {
            if node.kind == NodeKind::Consumer {
                below.consumers.push(node);
            } else if matches!(node.kind, NodeKind::Call | NodeKind::Member)
                && node.parent == Some(0)
                && !node.is_library
                && let (Some(other), Some(name), Some(at)) =
                    (&node.class, &node.method, &node.called_at)
                && !(other == class || other.ends_with("Logger") || name.starts_with("set"))
                && let Some(callee) = shop.types.method(other, name)?
            {
                let is_foreign =
                    callee.owner.file_class.component != method.owner.file_class.component;
                if !(is_getter(&callee, at.line) || node.is_accessor && is_foreign) {
                    below.calls.push((at.line, format!("{}::{name}", shortest(shop, other)?)));
                }
            }
        }
        Ok(below)
    }
}

/// The short name, if no other class has it.
fn shortest<'c>(shop: &Shop<'_>, class: &'c str) -> Result<&'c str> {
    let short = short_name(class);
    Ok(if shop.types.with_short_name(short)?.len() == 1 { short } else { class })
}

pub fn substitutes(shop: &Shop<'_>, class: &str, method: &str) -> Result<Vec<Substitute>> {
    let usual = shop.di().built(class, Area::Global)?.class;
    let usual_place = shop.types.method(&usual, method)?.map(|it| it.place());
    let mut built = Vec::new();
    for name in methods::names_of(shop, class)? {
        if shop.di().built(&name, Area::Global)?.class == usual {
            for area in di::special_areas(shop, &name)? {
                built.push((shop.di().built(&name, area)?.class, area));
            }
        }
    }
    let others = built.into_iter().filter(|(other, _)| *other != usual).sorted().dedup();
    let mut found = Vec::new();
    for (class, areas) in &others.chunk_by(|(class, _)| class.clone()) {
        let own = shop.types.method(&class, method)?.filter(|it| Some(it.place()) != usual_place);
        found.push(Substitute { areas: areas.map(|(_, area)| area).collect(), class, own });
    }
    Ok(found)
}
