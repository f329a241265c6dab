//! What a query's words say of the kind of file that it wants.

use magesnap_format::records::file::{Area, File, FileKind};

use super::query::Query;

struct Kind {
    holds: fn(&File) -> bool,
    /// What people call such a file, or what is in it. The file itself seldom says that.
    words: &'static str,
}

const fn kind(holds: fn(&File) -> bool, words: &'static str) -> Kind {
    Kind { holds, words }
}

#[rustfmt::skip]
const KINDS: &[Kind] = &[
    kind(is_declaration, "xml declare declaration define definition"),
    kind(is_system_xml, "setting admin field option configuration enable toggle"),
    kind(|file| is_config(file, "config.xml"), "default value setting configuration"),
    kind(|file| is_config(file, "db_schema.xml"), "table column key index database constraint schema"),
    kind(|file| is_config(file, "webapi.xml"), "rest endpoint api route"),
    kind(|file| is_config(file, "crontab.xml"), "cron job schedule"),
    kind(|file| is_config(file, "events.xml"), "observer event listen"),
    kind(|file| is_config(file, "acl.xml"), "acl permission resource"),
    kind(|file| is_config(file, "menu.xml"), "menu entry admin"),
    kind(|file| is_config(file, "di.xml"), "preference plugin virtual argument di inject pool register"),
    kind(|file| is_ui_component(file, &["listing", "grid"]), "grid column listing admin filter"),
    kind(|file| is_ui_component(file, &["form"]), "form field edit admin"),
    kind(|file| is(file, FileKind::Schema), "graphql mutation query type schema"),
    kind(|file| is(file, FileKind::Layout), "layout handle block container move"),
    kind(|file| is(file, FileKind::Template), "template markup html"),
    kind(|file| is(file, FileKind::Template) && file.path.ends_with(".phtml"), "phtml"),
    kind(|file| is(file, FileKind::Template) && file.path.ends_with(".html"), "knockout"),
    kind(|file| is(file, FileKind::Email), "template email"),
    kind(|file| is(file, FileKind::Script), "js javascript script mixin widget ajax"),
    kind(|file| is(file, FileKind::Style), "less css style"),
    kind(|file| is(file, FileKind::Command), "cli command console"),
    kind(|file| is(file, FileKind::Controller), "controller action endpoint"),
];

/// Kinds that are seldom meant, unless the query has one of their words.
#[rustfmt::skip]
const MINOR_KINDS: &[Kind] = &[
    kind(File::is_plain_library, ""),
    kind(|file| is(file, FileKind::Other), ""),
    kind(|file| !file.class.own && is(file, FileKind::Source), "typescript"),
    kind(|file| is(file, FileKind::Settings), "setting saved config"),
    kind(|file| is(file, FileKind::Style), "css less style"),
    kind(|file| is(file, FileKind::Translation), "translation i18n"),
    kind(|file| is(file, FileKind::Package), "composer registration"),
    kind(|file| file.path.ends_with("Interface.php"), "interface contract"),
    kind(|file| !file.class.own && file.path.contains("/Fixture"), "fixture"),
    kind(|file| !file.class.own && file.path.contains("/docs/"), "docs documentation"),
];

/// A third word for one kind adds no certainty.
const MAX_WORDS_OF_A_KIND: usize = 2;

pub struct Intent {
    /// Each with how many of its words the query has.
    requested: Vec<(&'static Kind, usize)>,
    minor_kinds: Vec<&'static Kind>,
    is_about_admin: bool,
    pub is_bug_report: bool,
    /// In a long query, any one word is more often there, or missing, by chance.
    length: f32,
}

impl Intent {
    pub fn new(query: &Query) -> Self {
        let said = |kind: &Kind| kind.words.split(' ').filter(|word| query.says(word)).count();
        let kinds = KINDS.iter().map(|kind| (kind, said(kind)));
        let is_bug_report = query.is_bug_report();
        Self {
            // The grid or the setting in a bug report is where the fault shows, not what is sought.
            requested: kinds.filter(|(_, said)| *said > 0 && !is_bug_report).collect(),
            is_bug_report,
            minor_kinds: MINOR_KINDS.iter().filter(|kind| said(kind) == 0).collect(),
            is_about_admin: query.is_about_admin,
            length: query.word_count().max(1) as f32,
        }
    }

    /// The share of the query's words that ask for this kind of file.
    pub fn request(&self, file: &File) -> f32 {
        let kinds = self.requested.iter().filter(|(kind, _)| (kind.holds)(file));
        kinds.map(|(_, said)| said).sum::<usize>().min(MAX_WORDS_OF_A_KIND) as f32 / self.length
    }

    /// Whether the file only declares the things that a bug report names, whose fault lies in code.
    /// A `di.xml` chooses that code.
    pub fn is_declaration_in_bug_report(&self, file: &File) -> bool {
        let only_declares = is_declaration(file) || is(file, FileKind::Layout);
        self.is_bug_report && only_declares && file.name() != "di.xml"
    }

    /// Up to one, for a file of the admin area if the query does not speak of that.
    pub fn unasked_admin(&self, file: &File) -> f32 {
        let is_unasked = file.class.area == Some(Area::Adminhtml) && !self.is_about_admin;
        f32::from(is_unasked) / self.length.sqrt()
    }

    pub fn is_of_minor_kind(&self, file: &File) -> bool {
        self.minor_kinds.iter().any(|kind| (kind.holds)(file))
    }
}

fn is(file: &File, kind: FileKind) -> bool {
    file.class.kind == kind
}

fn is_declaration(file: &File) -> bool {
    matches!(file.class.kind, FileKind::Config | FileKind::UiComponent | FileKind::Schema)
}

fn is_config(file: &File, name: &str) -> bool {
    is(file, FileKind::Config) && file.name() == name
}

fn is_system_xml(file: &File) -> bool {
    is(file, FileKind::Config) && file.path.contains("/etc/adminhtml/system")
}

fn is_ui_component(file: &File, names: &[&str]) -> bool {
    is(file, FileKind::UiComponent) && names.iter().any(|name| file.name().contains(name))
}
