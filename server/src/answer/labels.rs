//! Methods, entry points and the nodes of a tree in a few words.

use magesnap_analysis::graph::named::Named;
use magesnap_analysis::graph::tree::{List, Node, NodeKind, Note};
use magesnap_format::records::php::short_name;

use super::{Render, Text};

pub use magesnap_analysis::words::{entry_point, method};

/// The same with the class in full.
pub fn full_method(class: Option<&str>, name: &str) -> String {
    class.map_or_else(|| method(None, name), |class| format!("{class}::{name}"))
}

pub fn node(node: &Node) -> String {
    let (name, class) = (node.name.as_deref().unwrap_or_default(), node.class.as_deref());
    let method = method(class, node.method.as_deref().unwrap_or_default());
    match node.kind {
        NodeKind::Call | NodeKind::Member => method,
        NodeKind::Unresolved => format!("?->{method}"),
        NodeKind::Plugin => format!("plugin {name}: {method}"),
        NodeKind::Event => format!("event {name}"),
        NodeKind::Observer => format!("observer {}", class.map_or(name, short_name)),
        NodeKind::Topic => format!("topic {name}"),
        NodeKind::Consumer => format!("consumer {name}: {method}"),
    }
}

pub fn note(node: &Node) -> Option<String> {
    Some(match node.note.as_ref()? {
        Note::Member(List::Pool, number, count) => format!("pool member {number}/{count}"),
        Note::Member(List::Totals, number, count) => format!("total {number}/{count}"),
        Note::Member(List::Carriers, number, count) => format!("carrier {number}/{count}"),
        Note::Member(List::Implementations, number, count) => {
            format!("implementation {number}/{count}")
        }
        Note::ModuleOff => "module off".to_owned(),
        Note::NoSuchMethod => "no such method".to_owned(),
        Note::Replaced(plugin) => {
            format!("its own body never runs: {plugin} does not call $proceed")
        }
        Note::OnlyIn(area) => format!("for {area}"),
        Note::Asynchronous => "asynchronous".to_owned(),
        Note::NoConsumer => "no consumer reads it".to_owned(),
    })
}

impl Render for Named {
    fn write(&self, out: &mut Text) {
        out.fact(format_args!("{} in {}", self.name, short_name(&self.by)), &self.place);
    }
}
