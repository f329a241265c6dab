//! The files of a shop, and what their paths tell.

use std::borrow::Cow;

use minicbor::{Decode, Encode};

use super::place::Span;
use crate::words::word_enum;
use crate::{Role, Table};

/// What the walk left out, by path.
pub const SKIPPED: Table<Skipped> = Table::new(Role::SHOP, "skipped");

/// A larger file is listed without its text.
pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// The files that Magento reads, and the team's notes, by how their names end.
const ENDINGS: [(&str, Language); 13] = [
    (".php", Language::Php),
    (".phtml", Language::Template),
    (".xml", Language::Xml),
    (".xsd", Language::Xsd),
    (".js", Language::JavaScript),
    (".html", Language::Html),
    (".graphqls", Language::GraphQl),
    (".less", Language::Style),
    (".css", Language::Style),
    (".csv", Language::Csv),
    (".md", Language::Markdown),
    ("composer.json", Language::Json),
    (WHITELIST, Language::Json),
];
/// Lists what `setup:upgrade` may drop, in a module's `etc`.
pub const WHITELIST: &str = "db_schema_whitelist.json";

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct File {
    /// Relative to the shop's root, with `/`.
    #[n(0)]
    pub path: String,
    #[n(1)]
    pub class: FileClass,
    /// BLAKE3 of the bytes on disk, or of the stored text if the file is `masked`.
    #[cbor(n(2), with = "minicbor::bytes")]
    pub hash: [u8; 32],
    /// The length of the stored text, which is UTF-8.
    #[n(3)]
    pub size: u32,
    #[n(4)]
    pub diagnostics: Vec<Diagnostic>,
    /// Why the file is listed without its text, if it is.
    #[n(5)]
    pub skipped: Option<String>,
    /// Whether secret values were replaced in the stored text.
    #[n(6)]
    pub masked: bool,
    /// Where each run of stars starts and ends, if they are all by which the stored text differs
    /// from the bytes on disk.
    #[n(7)]
    pub masks: Option<Vec<(u32, u32)>>,
    /// Whether it is `skipped` by a rule, as a bundle is, and not because of a fault.
    #[cbor(n(8), default)]
    pub by_rule: bool,
}

impl File {
    pub fn name(&self) -> &str {
        // Every link stage asks this of every file, and `rsplit` takes several times as long.
        let slash = self.path.bytes().rposition(|byte| byte == b'/');
        &self.path[slash.map_or(0, |slash| slash + 1)..]
    }

    /// Why the snapshot lacks a text that it should have, if it does.
    pub fn unread(&self) -> Option<&str> {
        self.skipped.as_deref().filter(|_| !self.by_rule)
    }

    /// Whether it is of a package that is no Magento component, such as Symfony's.
    pub fn is_plain_library(&self) -> bool {
        !self.class.own && self.class.component.is_none() && self.path.starts_with("vendor/")
    }

    /// Whether it only says what other files may hold. Ranked search leaves it out.
    pub fn is_constraint(&self) -> bool {
        self.class.language == Language::Xsd || self.name() == WHITELIST
    }

    /// Whether [`Self::was`] can tell.
    pub fn is_comparable(&self) -> bool {
        self.skipped.is_none() && (!self.masked || self.masks.is_some())
    }

    /// Whether this is the content that was indexed, but for its secrets.
    pub fn was(&self, content: &[u8]) -> bool {
        let mut content = Cow::from(content);
        for &(start, end) in self.masks.iter().flatten() {
            content.to_mut().get_mut(start as usize..end as usize).unwrap_or_default().fill(b'*');
        }
        blake3::hash(&content) == self.hash
    }
}

/// All that a file's place in the tree says about it.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct FileClass {
    #[n(0)]
    pub language: Language,
    #[n(1)]
    pub kind: FileKind,
    /// The name of the innermost component that holds the file.
    #[n(2)]
    pub component: Option<String>,
    /// The area that the path names, as in `etc/frontend` or `Controller/Adminhtml`.
    #[n(3)]
    pub area: Option<Area>,
    /// The shop's own code, as opposed to Magento's and that of other packages.
    #[n(4)]
    pub own: bool,
    /// A test or a development package, which stays out of answers unless it is asked for.
    #[n(5)]
    pub development: bool,
}

word_enum! {
    Language {
        0 Php = "php",
        1 Template = "phtml",
        2 Xml = "xml",
        3 JavaScript = "js",
        4 Html = "html",
        5 GraphQl = "graphqls",
        /// Less or CSS.
        6 Style = "style",
        /// Values with a comma, semicolon or tab between them.
        7 Csv = "csv",
        8 Json = "json",
        9 Markdown = "markdown",
        10 Xsd = "xsd",
        /// Code in a language that Magento does not run, and whose outline the indexer knows.
        11 Source = "source",
        /// Any other text.
        12 Text = "text",
    }
}

impl Language {
    /// Whether an answer about Magento's wiring can rest on such a file.
    pub fn is_for_magento(self) -> bool {
        !matches!(self, Self::Source | Self::Text)
    }

    /// Nothing unless it [is for Magento](Self::is_for_magento).
    pub fn for_name(name: &str) -> Option<Self> {
        let fits =
            |ending: &str| name.ends_with(ending) && (ending.starts_with('.') || name == ending);
        ENDINGS.iter().find(|(ending, _)| fits(ending)).map(|(_, language)| *language)
    }
}

word_enum! {
    /// The part that a file plays in Magento. Answers call it the role.
    FileKind {
        0 Other = "other",
        1 Controller = "controller",
        2 Plugin = "plugin",
        3 Observer = "observer",
        4 Repository = "repository",
        5 Resolver = "resolver",
        6 Block = "block",
        7 ViewModel = "view_model",
        8 Model = "model",
        9 ResourceModel = "resource_model",
        10 Collection = "collection",
        11 Helper = "helper",
        12 Api = "api",
        13 Cron = "cron",
        14 Command = "command",
        15 Patch = "patch",
        /// Any other PHP class.
        16 Class = "class",
        /// A file under `etc/`.
        17 Config = "config",
        18 Layout = "layout",
        19 UiComponent = "ui_component",
        20 Template = "template",
        21 Email = "email",
        22 Script = "script",
        23 Style = "style",
        24 Schema = "graphql_schema",
        25 Translation = "translation",
        26 Package = "package",
        27 Doc = "doc",
        28 Test = "test",
        /// `app/etc/config.php` or a configuration export: values that may need masking.
        29 Settings = "settings",
        /// Code in a language that Magento does not run.
        30 Source = "source",
    }
}

word_enum! {
    /// A scope of Magento's configuration. Every other area is read on top of `Global`.
    Area {
        0 Global = "global",
        1 Frontend = "frontend",
        2 Adminhtml = "adminhtml",
        3 Crontab = "crontab",
        4 WebapiRest = "webapi_rest",
        5 WebapiSoap = "webapi_soap",
        6 Graphql = "graphql",
    }
}

pub const PHP_SYNTAX_ERROR: &str =
    "PHP syntax error; the code around it may be missing from answers";

/// A fault that a parser met in a file. What did parse is kept.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Diagnostic {
    #[n(0)]
    pub line: u32,
    #[n(1)]
    pub message: String,
    /// What the parser could not place. It is empty where something is missing.
    #[n(2)]
    pub span: Option<Span>,
}

impl Diagnostic {
    pub fn new(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), span: None }
    }

    pub fn with_span(self, span: impl Into<Span>) -> Self {
        Self { span: Some(span.into()), ..self }
    }
}

/// A file, or a whole folder, that the walk left out.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Skipped {
    /// A folder's path ends in `/`.
    #[n(0)]
    pub path: String,
    #[n(1)]
    pub reason: String,
    /// Left out by a rule, such as an ignore file, and not because of a fault.
    #[n(2)]
    pub by_rule: bool,
}
