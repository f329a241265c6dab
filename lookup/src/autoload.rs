//! Where Composer's autoloader looks for a class, and which packages a shop lacks.

use magesnap_format::records::component::Components;
use magesnap_format::records::composer::Autoload;

#[derive(Clone, Copy)]
pub struct Autoloader<'a> {
    rules: &'a Autoload,
}

impl<'a> Autoloader<'a> {
    /// Nothing for a snapshot that did not record the rules.
    pub fn new(components: &'a Components) -> Option<Self> {
        Some(Self { rules: &components.packages.as_ref()?.autoload })
    }

    /// The files that are tried for `class`, in order. Mirrors `ClassLoader::findFileWithExtension`.
    pub fn candidates(&self, class: &str) -> Vec<String> {
        let class = class.trim_start_matches('\\');
        let path = class.replace('\\', "/");
        let mut files = Vec::new();
        for length in class.rmatch_indices('\\').map(|(at, _)| at + 1).chain([0]) {
            let folders = self.rules.psr4.get(&class[..length]).into_iter().flatten();
            files.extend(folders.map(|folder| php_file(folder, &path[length..])));
        }
        let (namespace, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let path = format!("{namespace}{}", name.replace('_', "/"));
        let prefixes =
            self.rules.psr0.iter().rev().filter(|(prefix, _)| class.starts_with(*prefix));
        files.extend(prefixes.flat_map(|(_, folders)| folders).map(|it| php_file(it, &path)));
        files
    }

    /// How early `file` comes among those that could give `class`, if it comes at all.
    pub fn rank(&self, class: &str, file: &str) -> Option<usize> {
        if self.is_listed(file) {
            return Some(0);
        }
        self.candidates(class).iter().position(|candidate| candidate == file).map(|at| at + 1)
    }

    /// Whether the rules prove that asking for `class` does not load `file`, which declares it.
    pub fn misses(&self, class: &str, file: &str) -> bool {
        let mut folders = self.rules.psr4.values().chain(self.rules.psr0.values()).flatten();
        !self.candidates(class).iter().any(|candidate| candidate == file)
            && !self.is_listed(file)
            && (self.rules.is_dumped || folders.any(|folder| holds(folder, file)))
    }

    /// Whether its classes are found whatever their names.
    fn is_listed(&self, file: &str) -> bool {
        // Every module lists a file, so these must be quick to pass over.
        self.rules.files.iter().any(|listed| listed == file)
            || self.rules.classmap.iter().any(|listed| holds(listed, file))
    }

    /// The class for which `file` is tried, by the rule with the innermost folder.
    pub fn class_in(&self, file: &str) -> Option<String> {
        let psr4 = self.rules.psr4.iter().map(|(prefix, folders)| (prefix.as_str(), folders));
        let rules = psr4.chain(self.rules.psr0.values().map(|folders| ("", folders)));
        let found = rules.flat_map(|(prefix, folders)| {
            folders
                .iter()
                .filter_map(move |it| Some((prefix, file.strip_prefix(it)?.strip_prefix('/')?)))
        });
        let (prefix, inner) = found.min_by_key(|(_, inner)| inner.len())?;
        Some(format!("{prefix}{}", inner.strip_suffix(".php")?.replace('/', "\\")))
    }

    /// Whether an installed package claims the namespace of `class`. A shop's own rule for all of
    /// `Magento\` does not count, since it also covers the modules of other editions.
    pub fn has_prefix_of(&self, class: &str) -> bool {
        let mut prefixes = class.match_indices('\\').map(|(at, _)| &class[..=at]);
        prefixes.any(|prefix| prefix != r"Magento\" && self.rules.psr4.contains_key(prefix))
    }

    /// Why [`Self::misses`] holds, in words.
    pub fn explain_miss(&self, class: &str) -> String {
        let candidates = self.candidates(class);
        match candidates.iter().find(|file| !file.starts_with("generated/")) {
            Some(file) => format!("Composer's autoloader looks for it in {file}"),
            None => "Composer's autoloader has no rule for its namespace".to_owned(),
        }
    }
}

fn php_file(folder: &str, path: &str) -> String {
    if folder.is_empty() { format!("{path}.php") } else { format!("{folder}/{path}.php") }
}

/// A class map may name its folders with `*`.
fn holds(listed: &str, file: &str) -> bool {
    let mut names = file.split('/');
    let mut wanted = listed.split('/').filter(|name| !name.is_empty());
    wanted.all(|wanted| names.next().is_some_and(|name| name == wanted || wanted.contains('*')))
}
