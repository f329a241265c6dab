//! The merged RequireJS configuration of each theme, and the files that name each module.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};

use super::finding::Finding;
use super::ineffective::Ineffective;
use super::place::Place;
use super::script::UseKind;
use crate::{Role, Table};

pub const ROLE: Role = Role("requirejs");
pub const USES_ROLE: Role = Role("script_uses");

/// By the design's key.
pub const REQUIRE_CONFIGS: Table<RequireConfig> = Table::new(ROLE, "require_configs");
/// By the name that is asked for, before `map` and `paths`. A relative id is made whole, and a
/// Knockout template is the `text!` resource that its loader asks for.
pub const NAMINGS: Table<Vec<Naming>> = Table::new(USES_ROLE, "namings");
/// The paths of files, by [`Naming::file`] as four bytes with the highest first.
pub const NAMING_FILES: Table<String> = Table::new(USES_ROLE, "naming_files");
/// The id of every script and Knockout template, in whichever area or theme it lies.
pub const SCRIPT_IDS: Table<Vec<String>> = Table::new(USES_ROLE, "script_ids");
/// The paths of the scripts and templates that spell a URL which may be one of the REST API.
pub const URL_FILES: Table<Vec<String>> = Table::new(USES_ROLE, "url_files");

/// The key in [`RequireConfig::map`] that counts for every module.
pub const EVERY_MODULE: &str = "*";

#[derive(Debug, Clone, Default, PartialEq, Encode, Decode)]
pub struct RequireConfig {
    /// In the order of the merge.
    #[n(0)]
    pub files: Vec<String>,
    /// By the module that asks, and by the id that it asks for.
    #[n(1)]
    pub map: BTreeMap<String, BTreeMap<String, Rule>>,
    /// A path's later values are its fallbacks.
    #[n(2)]
    pub paths: BTreeMap<String, Rule>,
    /// The main module of each package.
    #[n(3)]
    pub packages: BTreeMap<String, Rule>,
    /// What must be loaded before a script that has no `define`.
    #[n(4)]
    pub shim: BTreeMap<String, Rule>,
    /// What every page loads, one id each.
    #[n(5)]
    pub deps: Vec<Rule>,
    /// By the path of their target, in the order in which they are applied.
    #[n(6)]
    pub mixins: BTreeMap<String, Vec<Mixin>>,
    /// The aliases, paths and mixins of modules that are off, by the id that they would change.
    #[n(7)]
    pub idle: BTreeMap<String, Vec<Ineffective>>,
    /// Why this may not be all.
    #[n(8)]
    pub warnings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Rule {
    #[n(0)]
    pub values: Vec<String>,
    /// Whether it counts only if some condition holds in the browser.
    #[n(1)]
    pub is_conditional: bool,
    #[n(2)]
    pub place: Place,
    #[n(3)]
    pub ineffective: Vec<Ineffective>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Mixin {
    #[n(0)]
    pub id: String,
    #[n(1)]
    pub is_conditional: bool,
    /// Its first declaration, which fixes its turn.
    #[n(2)]
    pub place: Place,
    #[n(3)]
    pub switched_off_at: Option<Place>,
}

/// A line that names a module, a template or a widget.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Naming {
    #[n(0)]
    pub kind: UseKind,
    #[n(1)]
    pub file: u32,
    #[n(2)]
    pub line: u32,
    /// The component or the property that it is set for.
    #[n(3)]
    pub holder: Option<String>,
    /// The Knockout template that the same XML gives a component.
    #[n(4)]
    pub template: Option<String>,
}
