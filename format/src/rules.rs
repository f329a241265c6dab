//! Every rule that a [`Finding`](crate::records::finding::Finding) may name.
//!
//! A new rule takes a row here, a row in `docs/check.md` and a case in
//! `tests/e2e/commands/rules.txt`.

use crate::records::finding::Severity::{self, Error, Warning};

/// The one rule whose findings come from Magento itself.
pub const MAGENTO_REJECTS: &str = "magento-rejects";
/// The rule for a value that Magento reads otherwise than it is written.
pub const MISREAD_VALUE: &str = "misread-value";
/// The rule for a file that is not well-formed XML.
pub const INVALID_XML: &str = "invalid-xml";
/// The rule for a file that `Config\Dom` cannot merge into the files before it.
pub const UNMERGEABLE_XML: &str = "unmergeable-xml";
/// The rule for a `schema.graphqls` with a syntax error.
pub const INVALID_GRAPHQL: &str = "invalid-graphql";
/// The rule for a value that makes Magento's reader throw. The rest of its file is used.
pub const INVALID_VALUE: &str = "invalid-value";
/// The rule for a type whose plugins and arguments are unknown for that reason.
pub const INHERITANCE_TOO_DEEP: &str = "inheritance-too-deep";
/// The rule for a file that Magento would read and that the snapshot lacks.
pub const UNREAD_FILE: &str = "unread-file";
/// The rule for a shop that Composer has not finished installing.
pub const INCOMPLETE_SHOP: &str = "incomplete-shop";

#[derive(Debug, Clone, Copy)]
pub struct Rule {
    /// Stable, since reports and CI settings name it.
    pub id: &'static str,
    /// The worst that it reports. A finding is milder where Magento would not reach the fault.
    pub severity: Severity,
    pub meaning: &'static str,
}

impl Rule {
    pub fn named(id: &str) -> Option<&'static Self> {
        RULES.iter().find(|rule| rule.id == id)
    }
}

const fn rule(id: &'static str, severity: Severity, meaning: &'static str) -> Rule {
    Rule { id, severity, meaning }
}

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    // What was not read
    rule(INCOMPLETE_SHOP, Error, "The shop lacks `vendor/` or `app/etc/di.xml`"),
    rule(UNREAD_FILE, Error, "A file that Magento loads is too large, binary or cannot be opened"),

    // Modules
    rule("duplicate-component", Error, "A module, theme or library is registered in two folders"),
    rule("module-declaration", Error, "A module's `module.xml` is missing or names another module"),
    rule("sequence-cycle", Error, "The `sequence` entries of some modules form a circle"),
    rule("sequence-not-applied", Warning, "`config.php` orders two modules against their `sequence`"),
    rule("module-not-in-config", Warning, "A module is on disk but not in `config.php`, so it is off"),
    rule("module-not-installed", Warning, "`config.php` enables a module that is not on disk"),
    rule("unloaded-registration", Warning, "Nothing loads a `registration.php`"),
    rule("unreadable-config", Warning, "`config.php` or `env.php` does not list its modules in a plain array"),

    // Any configuration file
    rule(INVALID_XML, Error, "A file is not well-formed XML"),
    rule(UNMERGEABLE_XML, Error, "Magento cannot merge a file into those before it"),
    rule(INVALID_VALUE, Error, "A value or element makes Magento's reader throw"),
    rule(MAGENTO_REJECTS, Error, "Magento's own reader or schema rejects a file; only with `--php`"),
    rule(MISREAD_VALUE, Warning, "Magento reads a value otherwise than it is written"),
    rule("accidental-order", Warning, "A result hangs on an order of modules that no `sequence` demands"),
    rule("missing-class", Error, "The configuration names a class that does not exist"),
    rule("missing-method", Error, "The configuration names a method that is missing or not public"),
    rule("class-name-case", Warning, "A class is named in another letter case than its own"),

    // PHP types
    rule("inheritance-cycle", Error, "A type inherits from itself"),
    rule(INHERITANCE_TOO_DEEP, Error, "A type or virtual type inherits through more than 200 levels"),
    rule("missing-ancestor", Warning, "A type extends, implements or uses one that does not exist"),

    // Dependency injection
    rule("preference-cycle", Error, "Preferences lead back to the name that they start from"),
    rule("virtual-type-cycle", Error, "A virtual type is based on itself"),
    rule("unrelated-preference", Warning, "The preferred class is no subtype of the type that it stands for"),
    rule("unknown-type", Warning, "A `<type>` configures a class that does not exist"),
    rule("unknown-argument", Warning, "No constructor takes an argument of that name"),
    rule("dropped-declaration", Warning, "A `<type>` or `<virtualType>` replaces its namesake instead of merging"),
    rule("plugin-on-final-class", Error, "A final class has a plugin, so PHP refuses its interceptor"),
    rule("plugin-never-runs", Warning, "A plugin aims at a method or type that Magento does not intercept"),
    rule("undecided-plugin", Warning, "A subtype half restates a plugin that its parent disables, so it may or may not run"),
    rule("unknown-plugin", Warning, "A `<plugin>` without a class changes no plugin of its type"),

    // Entry points
    rule("wrong-interface", Error, "An observer, indexer or section source lacks the interface that Magento asks for"),
    rule("observer-lost", Warning, "An `<event>` replaces the observers of its namesake"),
    rule("event-never-dispatched", Warning, "An observer waits for an event that no code is found to dispatch"),
    rule("unreachable-route", Error, "A route has another's front name, or a router that its area does not read"),
    rule("invalid-schedule", Error, "A cron schedule does not have five fields"),
    rule(INVALID_GRAPHQL, Error, "A `schema.graphqls` has a syntax error"),
    rule("ignored-graphql-type", Warning, "Magento's schema reader passes over a type"),
    rule("duplicate-acl", Error, "An ACL resource is declared under two parents"),
    rule("undeclared-acl", Error, "Something asks for an ACL resource that no `acl.xml` declares"),
    rule("broken-menu", Error, "A menu item is added twice, never added, or has an unknown parent"),

    // Tables and settings
    rule("invalid-schema", Error, "A column or key breaks a rule that `setup:upgrade` enforces"),
    rule("missing-table", Error, "A foreign key refers to a table that is not declared, or is disabled"),
    rule("missing-column", Error, "A key uses a column that is not declared, or is disabled"),
    rule("undeclared-table", Warning, "A view or a join uses a table that no `db_schema.xml` declares"),
    rule("undeclared-column", Warning, "A view or a join uses a column that no `db_schema.xml` declares"),
    rule("broken-indexer", Error, "An indexer depends on itself, or on one that is not declared"),
    rule("broken-section", Error, "A section of `system.xml` has an unknown tab, or no ACL resource"),
    rule("unreadable-settings", Warning, "Saved values in `config.php` or in an export cannot be read"),

    // Storefront
    rule("theme-ancestry", Warning, "A theme's parent is not installed, or its ancestors form a circle"),
    rule("orphaned-override", Error, "A theme overrides a layout file, template or email that does not exist"),
    rule("layout-cycle", Warning, "The `<update>` entries of some handles form a circle"),
    rule("ignored-layout-instruction", Warning, "Magento passes over an instruction where it stands"),
    rule("missing-template", Error, "A block's template exists in no theme that reads the layout file"),
    rule("unknown-layout-element", Warning, "A reference or move names an element that no layout declares"),

    // Scripts, translations and emails
    rule("missing-script", Error, "A component, dependency or mixin leads to no file"),
    rule("missing-knockout-template", Warning, "A Knockout template does not exist"),
    rule("mixin-never-applied", Warning, "A mixin's target is an alias, or does not exist"),
    rule("invalid-requirejs-config", Error, "A `requirejs-config.js` has a syntax error, or no `config`"),
    rule("computed-requirejs-config", Warning, "Only the browser knows a part of a `requirejs-config.js`"),
    rule("missing-email-template", Error, "The file of a declared email template does not exist"),
];
