//! What a schema rejects in a tree, with one fault for each cause.

use foldhash::HashSet;
use magesnap_format::records::setting::is_masked;
use magesnap_lookup::dom::{Node, Value};
use xsd_schema::namespace::context::NamespaceContextSnapshot;
use xsd_schema::namespace::table::XSI_NAMESPACE;
use xsd_schema::validation::{PathStep, SchemaInfo, ValidationError};

use super::fault::{Fault, Part};
use super::{Run, TYPE, Validator};

const INSTANCE_ATTRIBUTES: [&str; 4] =
    [TYPE, "xsi:nil", "xsi:schemaLocation", "xsi:noNamespaceSchemaLocation"];

impl Validator<'_> {
    pub fn faults(&self, root: &Node) -> Vec<Fault> {
        let mut walk = Walk { validator: self, run: self.start(), root, faults: Vec::new() };
        walk.element(root, None);
        // The library gives up on a file past its limits, and its errors then prove nothing.
        if walk.run.operational_failure().is_some() {
            return Vec::new();
        }
        walk.faults
    }
}

struct Walk<'a> {
    validator: &'a Validator<'a>,
    run: Run<'a>,
    root: &'a Node,
    faults: Vec<Fault>,
}

impl Walk<'_> {
    /// Whether the element may stand where it does.
    fn element(&mut self, node: &Node, parent: Option<&Node>) -> bool {
        let namespaces = NamespaceContextSnapshot::default();
        let namespace = node.attribute("xmlns").unwrap_or_default();
        let (kind, nil) = (node.attribute(TYPE), node.attribute("xsi:nil"));
        let info = self.run.validate_element(&node.name, namespace, kind, nil, &namespaces);
        if let Some(error) = self.errors().into_iter().next() {
            self.run.validate_end_of_attributes_novalue();
            self.run.validate_end_element_novalue();
            self.errors();
            let is_misplaced = matches!(error.constraint, "cvc-complex-type.2.4" | "cvc-elt.1");
            self.faults.push(if is_misplaced {
                self.validator.misplaced(node, parent, &self.run)
            } else {
                self.validator.mistyped(node, &info, &error)
            });
            return !is_misplaced;
        }
        let is_wrapper = parent.is_none() && self.validator.root_type.is_some();
        let before = self.faults.len();
        if is_wrapper {
            self.run.validate_end_of_attributes_novalue();
            self.errors();
        } else {
            self.attributes(node);
        }
        let has_bad_attribute = self.faults.len() > before;
        if !is_wrapper {
            self.text(node);
        }
        let mut is_orderly = true;
        for child in &node.children {
            // What follows a misplaced element is often only out of place because of it.
            if !self.element(child, Some(node)) && !std::mem::replace(&mut is_orderly, false) {
                self.faults.pop_if(|fault| fault.part == Part::Structure);
            }
        }
        self.end(node, &info, is_orderly, has_bad_attribute);
        true
    }

    fn attributes(&mut self, node: &Node) {
        let mut has_unknown = false;
        for (name, value) in &node.attributes {
            if name.starts_with("xmlns") || INSTANCE_ATTRIBUTES.contains(&name.as_str()) {
                continue;
            }
            let (local, namespace) =
                name.strip_prefix("xsi:").map_or((name.as_str(), ""), |it| (it, XSI_NAMESPACE));
            let info = self.run.validate_attribute(local, namespace, &value.text);
            let Some(error) = self.errors().into_iter().next() else { continue };
            if error.constraint.starts_with("cvc-complex-type.3") {
                has_unknown = true;
                self.faults.push(self.validator.unknown_attribute(node, name, value, &self.run));
            } else {
                self.bad_value(node, name, value, &info, &error);
            }
        }
        self.run.validate_end_of_attributes_novalue();
        // An unknown attribute is most likely the missing one, misspelled.
        if !self.errors().is_empty() && !has_unknown {
            self.faults.push(self.validator.missing_attributes(node, &self.run));
        }
    }

    fn text(&mut self, node: &Node) {
        let text = &node.content.text;
        if !text.trim().is_empty() {
            self.run.validate_text(text);
        } else if !text.is_empty() {
            self.run.validate_whitespace(text);
        }
        if !self.errors().is_empty() {
            self.faults.push(super::wording::stray_text(node));
        }
    }

    fn end(&mut self, node: &Node, info: &SchemaInfo, is_orderly: bool, has_bad_attribute: bool) {
        self.run.validate_end_element_novalue();
        for error in self.errors() {
            if error.constraint.starts_with("cvc-identity-constraint") {
                if !has_bad_attribute {
                    let subject = self.subject(&error).unwrap_or(node);
                    let fault = self.validator.broken_key(subject, &error);
                    // What lies in a repeated element is repeated with it, and ends before it.
                    let inner = HashSet::from_iter(subject.descendants().map(|it| it.place().span));
                    while self
                        .faults
                        .pop_if(|it| it.part == Part::Key && inner.contains(&it.place.span))
                        .is_some()
                    {}
                    self.faults.push(fault);
                }
            } else if error.constraint == "cvc-complex-type.2.4" {
                if is_orderly {
                    self.faults.push(self.validator.incomplete(node, info));
                }
            } else if node.children.is_empty() {
                self.bad_value(node, &format!("<{}>", node.name), &node.content, info, &error);
            }
        }
    }

    fn bad_value(
        &mut self,
        node: &Node,
        holder: &str,
        value: &Value,
        info: &SchemaInfo,
        error: &ValidationError,
    ) {
        if !is_masked(&value.text) {
            self.faults.push(self.validator.bad_value(node, holder, value, info, error));
        }
    }

    /// The element that an error is about, which for a key may have ended long before.
    fn subject(&self, error: &ValidationError) -> Option<&Node> {
        error.instance_path()?.steps().skip(1).try_fold(self.root, |node, step| match step {
            PathStep::Element { name, position, .. } => {
                let mut namesakes = node.children.iter().filter(|it| it.name == name.local_name());
                namesakes.nth(position.checked_sub(1)?)
            }
            _ => Some(node),
        })
    }

    fn errors(&mut self) -> Vec<ValidationError> {
        std::mem::take(&mut self.run.sink.0)
    }
}
