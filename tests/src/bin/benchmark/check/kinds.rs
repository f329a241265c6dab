//! The kinds of mistake, and the places in a shop's own code where each can be made.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::shop;

const TABLES: &str = concat!(include_str!("classes.toml"), include_str!("configuration.toml"));

/// A row of the tables. All but the change are regular expressions.
#[derive(Deserialize)]
pub struct Kind {
    /// The paths of the files.
    files: String,
    /// What such a file must hold besides.
    having: Option<String>,
    /// What must stand before the name of the file's class, in some XML or GraphQL file.
    named: Option<String>,
    find: String,
    #[serde(flatten)]
    change: Change,
    /// Whether one mistake changes all matches in a file.
    #[serde(default)]
    everywhere: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    /// Replaces a match in the text. `USER` is a class whose constructor asks for the file's.
    Put(String),
    /// Replaces a match in the path.
    Move(String),
}

pub fn all() -> Result<BTreeMap<String, Kind>> {
    Ok(toml::from_str(TABLES)?)
}

/// The file at `from` gives way to one with `text` at `to`.
pub struct Mistake {
    pub from: String,
    pub to: String,
    pub text: String,
    pub line: usize,
    /// The class of a PHP file, or the one whose entry in a `di.xml` changes.
    pub class: String,
}

impl Mistake {
    pub fn component(&self) -> &str {
        component_of(&self.from)
    }
}

/// The texts of the enabled modules in `app/code` and of the themes in `app/design`, by path.
pub struct OwnCode(BTreeMap<String, String>);

impl OwnCode {
    pub fn read(root: &Path) -> Result<Self> {
        let config = fs::read_to_string(root.join(shop::CONFIG_PHP))?;
        let disabled = Regex::new(r#"(\w+)_(\w+)['"]\s*=>\s*0"#)?;
        let disabled =
            disabled.captures_iter(&config).map(|it| format!("|/{}/{}/", &it[1], &it[2]));
        let left_out = Regex::new(&format!("(?i)/(tests?|dev)/{}", String::from_iter(disabled)))?;
        let wanted =
            Regex::new(r"^app/(code|design)/.*(/[A-Z]\w*\.php|\.(phtml|xml|graphqls|js))$")?;
        let file = |file: &Path| {
            let path = file.strip_prefix(root).ok()?.to_str()?;
            let path = Some(path).filter(|it| wanted.is_match(it) && !left_out.is_match(it))?;
            Some((path.to_owned(), fs::read_to_string(file).ok()?))
        };
        Ok(Self(shop::files_under(&root.join("app"))?.iter().filter_map(|it| file(it)).collect()))
    }

    /// Up to `count` mistakes that the seed picks, in different modules as far as there are any.
    pub fn mistakes<'a>(&'a self, kind: &Kind, seed: &str, count: usize) -> Result<Vec<Mistake>> {
        let (files, find) = (Regex::new(&kind.files)?, Regex::new(&kind.find)?);
        let having = Regex::new(kind.having.as_deref().unwrap_or_default())?;
        let named = kind.named.as_deref().map(|before| self.classes_after(before)).transpose()?;
        let lot =
            |text: &str, number: usize| Sha256::digest(format!("{seed} {text} {number}")).to_vec();
        let mut sites = Vec::new();
        for (path, text) in self.0.iter().filter(|(path, _)| files.is_match(path)) {
            if having.is_match(text) && named.as_ref().is_none_or(|it| it.contains(&class_of(path)))
            {
                sites.extend(kind.starts(&find, path, text).into_iter().map(|start| (path, start)));
            }
        }
        sites.sort_by_cached_key(|&(path, start)| lot(path, start));
        let mut turns = BTreeMap::<&str, usize>::new();
        let take_turn = |(path, start): (&'a String, usize)| {
            let turn = turns.entry(component_of(path)).or_default();
            *turn += 1;
            (*turn, lot(component_of(path), *turn), path, start)
        };
        let sites = BTreeSet::from_iter(sites.into_iter().map(take_turn));
        let mistakes =
            sites.iter().filter_map(|&(_, _, path, at)| self.make(kind, &find, path, at));
        Ok(mistakes.take(count).collect())
    }

    fn make(&self, kind: &Kind, find: &Regex, path: &str, start: usize) -> Option<Mistake> {
        let (old, class) = (&self.0[path], class_of(path));
        let (mut to, mut text) = (path.to_owned(), old.clone());
        match &kind.change {
            Change::Move(new) => to = find.replace(path, new).into_owned(),
            Change::Put(new) => {
                let user = if new.contains("USER") { self.user_of(&class)? } else { String::new() };
                let limit = if kind.everywhere { 0 } else { 1 };
                let rest = find.replacen(&old[start..], limit, new.replace("USER", &user));
                text.replace_range(start.., &rest);
            }
        }
        let end = find.find_at(old, start).map_or(start, |it| it.end());
        let is_new = to == path || !self.0.contains_key(&to);
        is_new.then(|| Mistake {
            from: path.to_owned(),
            line: old[..end].lines().count().max(1),
            class: if path.ends_with("/di.xml") { last_entry(&old[..end]) } else { class },
            to,
            text,
        })
    }

    fn classes_after(&self, before: &str) -> Result<BTreeSet<String>> {
        let name = Regex::new(&format!(r"{before}\\*([\w\\]+)"))?;
        let files =
            self.0.iter().filter(|it| it.0.ends_with(".xml") || it.0.ends_with(".graphqls"));
        let names = files.flat_map(|(_, text)| name.captures_iter(text));
        Ok(names.map(|it| it[1].replace(r"\\", r"\")).collect())
    }

    fn user_of(&self, class: &str) -> Option<String> {
        let parameter = format!("\\{class} $");
        let asks = |text: &str| {
            let parameters = text.split_once("function __construct(")?.1.split_once(')')?.0;
            Some(parameters.contains(&parameter))
        };
        self.0.iter().find(|(_, text)| asks(text) == Some(true)).map(|(path, _)| class_of(path))
    }
}

impl Kind {
    /// Where the mistake can start, comments aside.
    fn starts(&self, find: &Regex, path: &str, text: &str) -> Vec<usize> {
        static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?ms)<!--.*?-->|^\s*/\*.*?\*/|^\s*(//|#)[^\n]*").expect("it is valid")
        });
        let whole = |it: &str| Vec::from_iter(find.is_match(it).then_some(0));
        match self.change {
            Change::Move(_) => whole(path),
            Change::Put(_) if self.everywhere || !find.is_match(text) => whole(text),
            Change::Put(_) => {
                let comments = Vec::from_iter(COMMENT.find_iter(text).map(|it| it.range()));
                let starts = find.find_iter(text).map(|it| it.start());
                starts.filter(|start| !comments.iter().any(|it| it.contains(start))).collect()
            }
        }
    }
}

/// The folder of a module, or that of a vendor's themes.
fn component_of(path: &str) -> &str {
    path.match_indices('/').nth(3).map_or(path, |(end, _)| &path[..end])
}

fn class_of(path: &str) -> String {
    let name = path.strip_prefix("app/code/").and_then(|it| it.strip_suffix(".php"));
    name.unwrap_or_default().replace('/', r"\")
}

fn last_entry(di_xml: &str) -> String {
    let openings = ["<type name=\"", "<virtualType name=\"", "<preference for=\""];
    let start = openings.iter().filter_map(|it| Some(di_xml.rfind(it)? + it.len())).max();
    let name = start.and_then(|start| di_xml[start..].split('"').next());
    name.unwrap_or_default().trim_start_matches('\\').to_owned()
}
