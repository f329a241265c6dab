//! Email templates.

use minicbor::{Decode, Encode};

use super::file::Area;
use super::ineffective::Ineffective;
use super::place::Place;
use crate::{Role, Table};

pub const ROLE: Role = Role("emails");

/// By id.
pub const EMAIL_TEMPLATES: Table<EmailTemplate> = Table::new(ROLE, "email_templates");
/// The declarations in modules that are off, by id.
pub const IDLE_EMAILS: Table<Vec<Ineffective>> = Table::new(ROLE, "idle_emails");

/// `{{name arguments}}`, or a part of the comments that open a template.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Directive {
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub arguments: String,
    #[n(2)]
    pub line: u32,
}

impl Directive {
    /// The name for `<!--@subject ... @-->`. The directives inside it follow.
    pub const SUBJECT: &str = "@subject";
}

/// A declaration of `email_templates.xml`.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct EmailTemplate {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub label: String,
    /// Below the `email` folder of `module`.
    #[n(2)]
    pub template: String,
    #[n(3)]
    pub module: String,
    #[n(4)]
    pub area: Area,
    /// `html` or `text`.
    #[n(5)]
    pub kind: String,
    #[n(6)]
    pub place: Place,
    #[n(7)]
    pub ineffective: Vec<Ineffective>,
}
