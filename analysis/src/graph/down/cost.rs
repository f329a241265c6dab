//! How far a call leads off the main path of a method. The weights only order a walk.

use magesnap_format::records::code::{Body, Call, CallKind, Code, Flags, Value};
use magesnap_format::records::component::ComponentKind;
use magesnap_lookup::types::Member;

use crate::graph::queue::PUBLISHING;
use crate::{Result, Shop};

pub const PLUGIN: u32 = 14;
/// The framework's own observers cost nothing: they are how it runs a model's `afterSave`.
pub const OBSERVER: u32 = 12;
pub const CONSUMER: u32 = 4;
pub const REPEATED: u32 = 16;
/// The framework dispatches several events for every load and save.
pub const UNOBSERVED_IN_LIBRARY: u32 = 30;

const OWN_METHOD: u32 = 3;
const OTHER_OBJECT: u32 = 8;
const READS: u32 = 12;
const ACCESSOR: u32 = 24;
const CONDITIONAL: u32 = 8;
const FAILURE: u32 = 30;
const LIBRARY: u32 = 10;
const LONG_LIST: u32 = 10;
const PLUMBING_BODY: u32 = 60;

const PLUMBING: [&str; 3] = [
    r"Magento\Framework\DB\Adapter\AdapterInterface",
    r"Magento\Framework\DB\Select",
    r"Psr\Log\LoggerInterface",
];

const PROFILER: &str = r"Magento\Framework\Profiler";
const STORE_MANAGER: &str = r"Magento\Store\Model\StoreManagerInterface";

/// They reach nothing but an object's own fields, and every class has hundreds of them.
const FIELD_ACCESS: [&str; 8] =
    ["getData", "setData", "hasData", "addData", "unsetData", "_getData", "getId", "getOrigData"];

/// Nothing for a call that is not followed at all.
pub fn of_call(code: &Code, body: &Body, position: usize) -> Option<u32> {
    let call = &body.calls[position];
    if !call.is_method() || FIELD_ACCESS.contains(&call.name.as_str()) {
        return None;
    }
    let is_own = call.kind == CallKind::Parent || code[call.receiver] == Value::This;
    let is_message = call.name == "dispatch" || PUBLISHING.contains(&call.name.as_str());
    let is_returned = code[body.returns] == Value::Result(position as u32);
    let weights = [
        (true, if is_own || is_message || is_returned { OWN_METHOD } else { OTHER_OBJECT }),
        (is_named_like_accessor(call), if is_accessor(code, call) { ACCESSOR } else { READS }),
        (call.flags.has(Flags::CONDITIONAL) && !call.flags.has(Flags::IN_LOOP), CONDITIONAL),
        (call.flags.has(Flags::IN_CATCH | Flags::THROWN), FAILURE),
    ];
    Some(weights.into_iter().filter(|(applies, _)| *applies).map(|(_, weight)| weight).sum())
}

/// Leaving the modules for the framework leads away, unless that stores or loads a model.
pub fn of_entering_library(method: &str) -> u32 {
    if matches!(method, "save" | "delete" | "load") { 0 } else { LIBRARY }
}

/// How the database adapter or a package that is no part of Magento works is seldom the question.
pub fn of_body(shop: &Shop<'_>, member: &Member, class: &str) -> Result<u32> {
    let file = &member.owner.file_class;
    let is_plumbing =
        (!file.own && file.component.is_none()) || shop.types.is_any(class, &PLUMBING)?;
    Ok(if is_plumbing { PLUMBING_BODY } else { 0 })
}

/// The more members a list has, the less each tells.
pub fn of_member(members: usize) -> u32 {
    (members as u32).min(LONG_LIST)
}

pub fn is_named_like_accessor(call: &Call) -> bool {
    let name = call.name.trim_start_matches('_');
    let rests = ["get", "set", "is", "has", "can", "uns"].map(|verb| name.strip_prefix(verb));
    rests.into_iter().flatten().any(|rest| !rest.starts_with(char::is_lowercase))
}

/// A getter of an injected service does work. That of `$this` or of a value seldom does.
pub fn is_accessor(code: &Code, call: &Call) -> bool {
    is_named_like_accessor(call) && !matches!(code[call.receiver], Value::Property(..))
}

/// Nearly every method times itself or asks for the current store, which says nothing about it.
pub fn is_routine(shop: &Shop<'_>, class: &str, method: &str) -> Result<bool> {
    let asks = ["get", "is", "has"].iter().any(|verb| method.starts_with(verb));
    Ok(class == PROFILER || (asks && shop.types.is_a(class, STORE_MANAGER)?))
}

pub fn is_library(shop: &Shop<'_>, member: &Member) -> Result<bool> {
    let (class, components) = (&member.owner.file_class, shop.snapshot.components()?);
    let component = class.component.as_deref().and_then(|name| components.named(name));
    Ok(!class.own && component.is_none_or(|component| component.kind == ComponentKind::Library))
}
