//! Says what a schema wants in place of what it rejects.

use itertools::Itertools;
use magesnap_format::records::place::Place;
use magesnap_lookup::dom::{Node, Value};
use xsd_schema::validation::{SchemaInfo, ValidationError, ValidationRoot};

use super::fault::{Fault, Part};
use super::{Run, TYPE, Validator};
use crate::near;
use crate::words::clip;

const MAX_LISTED: usize = 8;
const LONGEST_VALUE: usize = 80;

impl Validator<'_> {
    /// `run` has just left `node`.
    pub(super) fn misplaced(&self, node: &Node, parent: Option<&Node>, run: &Run<'_>) -> Fault {
        let name = &node.name;
        let expected = if parent.is_some() { self.expected_elements(run) } else { self.roots() };
        let mut declared = self.schema.arenas.elements.values().filter_map(|it| it.name);
        let is_known = declared.any(|it| self.name(it) == name);
        let part = if is_known { Part::Structure } else { Part::Element };
        let message = match parent {
            Some(parent) if is_known => format!("<{name}> may not stand here in <{}>", parent.name),
            Some(parent) => format!("<{}> has no element <{name}>", parent.name),
            None => format!("<{name}> may not be the root"),
        };
        fault(node, part, node.place(), message)
            .offering(if is_known { "" } else { name }, &expected)
    }

    pub(super) fn mistyped(
        &self,
        node: &Node,
        info: &SchemaInfo,
        error: &ValidationError,
    ) -> Fault {
        let (name, kinds) = (&node.name, self.kinds(info));
        match node.value(TYPE) {
            Some(kind) if error.constraint.starts_with("cvc-elt.4") => {
                let message = format!("<{name}> has no {TYPE} \"{}\"", shown(kind));
                fault(node, Part::Value, kind.place(), message).offering(&kind.text, &kinds)
            }
            None if error.constraint == "cvc-type.2" => {
                let message = format!("<{name}> lacks the attribute {TYPE}");
                fault(node, Part::Structure, node.place(), message).offering("", &kinds)
            }
            _ => fault(node, Part::Structure, node.place(), reason(error)),
        }
    }

    pub(super) fn unknown_attribute(
        &self,
        node: &Node,
        name: &str,
        value: &Value,
        run: &Run<'_>,
    ) -> Fault {
        let expected = run.get_expected_attributes().into_iter();
        let unused = expected.map(|it| self.name(it.local_name).to_owned());
        let unused = Vec::from_iter(unused.filter(|it| node.attribute(it).is_none()));
        let kind = node.attribute(TYPE).map(|it| format!(" {TYPE}=\"{it}\"")).unwrap_or_default();
        let message = format!("<{}{kind}> has no attribute `{name}`", node.name);
        fault(node, Part::Attribute(name.to_owned()), value.place(), message)
            .offering(name, &unused)
    }

    pub(super) fn missing_attributes(&self, node: &Node, run: &Run<'_>) -> Fault {
        let required = run.get_expected_attributes().into_iter().filter(|it| it.required);
        let names = required.map(|it| self.name(it.local_name));
        let missing = names.filter(|it| node.attribute(it).is_none()).join("` and `");
        let message = format!("<{}> lacks the attribute `{missing}`", node.name);
        fault(node, Part::Structure, node.place(), message)
    }

    pub(super) fn bad_value(
        &self,
        node: &Node,
        holder: &str,
        value: &Value,
        info: &SchemaInfo,
        error: &ValidationError,
    ) -> Fault {
        let mut message = format!("{holder} may not be \"{}\"", shown(value));
        let values = self.values(info.schema_type);
        if let Some((_, pattern)) = error.message.rsplit_once("does not match pattern ") {
            message += &format!(", since it must match {pattern}");
        } else if values.is_empty() {
            message += &format!(" ({})", reason(error));
        }
        fault(node, Part::Value, value.place(), message).offering(value.text.trim(), &values)
    }

    pub(super) fn incomplete(&self, node: &Node, info: &SchemaInfo) -> Fault {
        // The run that met the fault has left the element, so another goes as far as its end.
        let mut run = self.start();
        run.set_validation_root(info.schema_type.map(ValidationRoot::Type).unwrap_or_default());
        super::allowed::enter(&mut run, &node.name, None);
        node.children.iter().for_each(|child| super::allowed::pass(&mut run, &child.name));
        let message = format!("<{}> lacks an element at its end", node.name);
        fault(node, Part::Structure, node.place(), message)
            .offering("", &self.expected_elements(&run))
    }

    pub(super) fn broken_key(&self, node: &Node, error: &ValidationError) -> Fault {
        // The library names the key only in its message.
        let named = error.message.split('\'').nth(1).unwrap_or_default();
        let mut keys = self.schema.arenas.identity_constraints.values();
        let fields =
            keys.find(|key| self.name(key.name) == named).into_iter().flat_map(|it| &it.fields);
        let field = |path: &str| match path.strip_prefix('@') {
            Some(name) => {
                node.value(name).map_or(name.to_owned(), |it| format!("{name}=\"{}\"", shown(it)))
            }
            None if path == "." => format!("the text \"{}\"", shown(&node.content)),
            None => path.to_owned(),
        };
        let (name, fields) = (&node.name, fields.map(|it| field(it.xpath.trim())).join(" and "));
        let message = match error.constraint.trim_start_matches("cvc-identity-constraint") {
            ".4.2.2" => format!("<{name}> repeats {fields}, which must be unique"),
            ".4.2.1" => format!("<{name}> must have exactly one {fields}"),
            ".4.3" => format!("{fields} of <{name}> refers to nothing that is declared"),
            _ => reason(error),
        };
        fault(node, Part::Key, node.place(), message)
    }
}

pub(super) fn stray_text(node: &Node) -> Fault {
    let message = if node.text().is_empty() {
        format!("<{}> must be empty, without even a blank or a line break", node.name)
    } else {
        format!("<{}> may not hold the text \"{}\"", node.name, shown(&node.content))
    };
    fault(node, Part::Value, node.content.place(), message)
}

fn fault(node: &Node, part: Part, place: Place, message: String) -> Fault {
    Fault { part, place, declared: node.origins().cloned().collect(), message, meant: None }
}

impl Fault {
    /// Names the one of `allowed` that `written` is a slip for, or else the first few.
    fn offering(mut self, written: &str, allowed: &[String]) -> Self {
        let is_other = |it: &String| it != written && written.len() > 2;
        self.meant = near::matches(written, allowed).into_iter().next().filter(is_other);
        if self.meant.is_none() && !allowed.is_empty() {
            let more = if allowed.len() > MAX_LISTED { ", …" } else { "" };
            self.message +=
                &format!(" (allowed: {}{more})", allowed.iter().take(MAX_LISTED).join(", "));
        }
        self
    }
}

fn shown(value: &Value) -> String {
    clip(
        &value.text.trim_matches(['\r', '\n']).split(['\r', '\n']).map(str::trim).join(r"\n"),
        LONGEST_VALUE,
    )
    .into_owned()
}

fn reason(error: &ValidationError) -> String {
    clip(&error.message.split_whitespace().join(" "), 2 * LONGEST_VALUE).into_owned()
}
