//! All that one parse learns from one file.
//!
//! Each part has a table of its own in the segment's facts blob, keyed by the file's number, so
//! that a reader decodes only the part that it asks about.

use std::collections::HashSet;

use minicbor::{Decode, Encode};

use super::code::Code;
use super::email::Directive;
use super::php::Symbols;
use super::phrase::Phrase;
use super::place::Lines;
use super::script::{Configuration, Use, Word};
use super::spelling::Spellings;
use super::xml::Element;
use crate::{Role, Table};

/// Declares [`Facts`] and, for each of its fields, the table that stores it.
macro_rules! facts {
    ($($(#[$doc:meta])* $field:ident: $record:ty => $table:ident,)+) => {
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct Facts {
            $($(#[$doc])* pub $field: $record,)+
        }

        $(
            $(#[$doc])*
            pub const $table: Table<$record> = Table::new(Role::FACTS, stringify!($field));
        )+

        impl Facts {
            /// Stores the facts of a segment's files, which come in the order of their numbers.
            pub fn write(files: &[&Self], tables: &mut crate::Tables) {
                $(crate::packed::write(tables, &$table, files.iter().map(|file| &file.$field));)+
            }

            pub fn read(file: crate::FileRef<'_>) -> crate::Result<Self> {
                Ok(Self { $($field: file.facts(&$table)?,)+ })
            }
        }
    };
}

facts! {
    /// The named parts of a file in any language, in the file's order.
    outline: Vec<Section> => OUTLINE,
    /// What PHP declares.
    symbols: Symbols => SYMBOLS,
    /// What PHP's bodies do.
    code: Code => CODE,
    /// The root element of a well-formed XML file that Magento reads.
    xml: Option<Element> => XML,
    /// The text that a file in any language shows to people.
    phrases: Vec<Phrase> => PHRASES,
    /// The modules, templates and URLs that a script or a template names.
    uses: Vec<Use> => USES,
    /// The names in a script, each once.
    words: Vec<Word> => WORDS,
    /// The value of a `requirejs-config.js`.
    requirejs: Configuration => REQUIREJS,
    /// The directives of an email template.
    directives: Vec<Directive> => DIRECTIVES,
    /// Every name that a file in any language spells.
    spellings: Spellings => SPELLINGS,
}

/// The numbers of the files that hold a name, by [`Index`] and name.
pub const NAME_INDEX: Table<Vec<u32>> = Table::new(Role::FACTS, "name_index");

/// A way to find files by a name in their facts. Names are indexed in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Index {
    /// Files that define a method or function of that name.
    Method = 0,
    /// Files that call a method or function of that name.
    Call = 1,
    /// Files whose bodies, constants or defaults name that class, but for the classes they declare
    /// and extend, and XML files that name it. Type hints do not count.
    Class = 2,
    /// Files that use a class constant of that name, whatever its class.
    Constant = 3,
    /// Files with that [`Name::Word`](super::names::Name::Word) as a string of PHP or a value of
    /// XML, or as a table or column in a piece of SQL, or among the [`WORDS`] of a script.
    Text = 4,
    /// Files with that name among their [`SPELLINGS`], unless the index of its kind lists them.
    Spelled = 5,
    /// Files with a constructor that has a parameter of that class.
    Injects = 16,
}

impl Index {
    pub fn key(self, name: &str) -> Vec<u8> {
        std::iter::once(self as u8).chain(name.bytes().map(|b| b.to_ascii_lowercase())).collect()
    }
}

impl Facts {
    /// The names under which the file can be found. They may repeat.
    pub fn names(&self) -> impl Iterator<Item = (Index, &str)> {
        let methods = self.symbols.types.iter().flat_map(|declared| &declared.methods);
        let constructors = self.symbols.types.iter().filter_map(|t| t.method("__construct"));
        let injected = constructors.flat_map(|c| &c.parameters).filter_map(|p| p.class());
        let names =
            methods.chain(&self.symbols.functions).map(|m| (Index::Method, m.name.as_str()));
        let names = names.chain(super::names::used(&self.symbols, &self.code));
        let names = names.chain(super::names::in_xml(self.xml.as_ref()));
        let names = names.chain(self.words.iter().map(|word| (Index::Text, word.text.as_str())));
        let names: HashSet<_> = names.chain(injected.map(|it| (Index::Injects, it))).collect();
        let spelled =
            self.spellings.names().filter(|&(kind, it)| !names.contains(&(kind.index(), it)));
        let spelled: Vec<_> = spelled.map(|(_, name)| (Index::Spelled, name)).collect();
        names.into_iter().chain(spelled)
    }
}

/// A method, a function, an XML element, a GraphQL type or a heading. Sections may nest.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Section {
    /// As a reader would name it: `Cart`, `Cart::addItem`, `type Acme\Cart`.
    #[n(0)]
    pub name: String,
    #[n(1)]
    pub lines: Lines,
}
