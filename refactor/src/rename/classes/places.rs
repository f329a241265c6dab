//! Where the file of a class lies, by its name.

use itertools::Itertools;
use magesnap_analysis::paths::is_within;
use magesnap_format::records::component::Components;
use magesnap_format::records::php::short_name;
use magesnap_lookup::autoload::Autoloader;

use super::Declared;
use super::mapping::inside;
use crate::rename::draft::Draft;
use crate::{Cause, Result};

pub fn move_files(draft: &mut Draft<'_>, declared: &[Declared<'_>]) -> Result<()> {
    for class in declared {
        let to = destination(draft.shop.snapshot.components()?, class)?;
        draft.move_to_free(&class.file.path, &to)?;
    }
    Ok(())
}

/// The whole folder moves, with what else it holds, unless it must merge with another.
pub fn move_namespace(
    draft: &mut Draft<'_>,
    old: &str,
    new: &str,
    declared: &[Declared<'_>],
) -> Result<()> {
    let (components, mut folders) = (draft.shop.snapshot.components()?, Vec::new());
    for class in declared {
        let inner = inside(&class.old, old).unwrap_or_default().replace('\\', "/") + ".php";
        let to = destination(components, class)?;
        let both = class.file.path.strip_suffix(&inner).zip(to.strip_suffix(&inner));
        folders.push(both.map(|(from, to)| (from.to_owned(), to.to_owned())));
    }
    let is_nested = inside(old, new).or(inside(new, old)).is_some_and(|rest| !rest.is_empty());
    match folders.into_iter().all_equal_value() {
        Ok(Some((from, to)))
            if !is_nested && (from.eq_ignore_ascii_case(&to) || !draft.exists(&to)) =>
        {
            draft.move_to(&from, &to);
            Ok(())
        }
        _ => move_files(draft, declared),
    }
}

fn destination(
    components: &Components,
    Declared { file, old, new }: &Declared<'_>,
) -> Result<String> {
    if file.name() != format!("{}.php", short_name(old)) {
        return Ok(file.path.clone());
    }
    let folders = components.by_folder();
    let is_in_own = |path: &String| folders.holding(path).is_some_and(|it| it.own);
    let (folder, namespace) = shared_root(file.path.trim_end_matches(".php"), old);
    let beside = format!("\\{new}").strip_prefix(&format!("{namespace}\\")).map(|inner| {
        format!("{folder}/{}.php", inner.replace('\\', "/")).trim_start_matches('/').to_owned()
    });
    let loaded = Autoloader::new(components).map(|it| it.candidates(new)).unwrap_or_default();
    let is_free = !is_in_own(&file.path);
    match beside.into_iter().chain(loaded).find(|path| is_free || is_in_own(path)) {
        Some(path) => Ok(path),
        None => Cause::Convention.refuse(format!("{new} would lie in no module of the shop's own")),
    }
}

/// What is left of a path and a name without the parts in which both end. Each of the name's parts
/// has a backslash before it.
fn shared_root(path: &str, name: &str) -> (String, String) {
    let (folders, parts) = (path.split('/').collect_vec(), name.split('\\').collect_vec());
    let shared = folders.iter().rev().zip(parts.iter().rev()).take_while(|(a, b)| a == b).count();
    let namespace = parts[..parts.len() - shared].iter().map(|part| format!("\\{part}")).join("");
    (folders[..folders.len() - shared].join("/"), namespace)
}

/// The name that the class or namespace `name` has once it is moved. Paths come without `.php`.
pub fn name_at(components: &Components, name: &str, from: &str, to: &str) -> Option<String> {
    let (folder, namespace) = shared_root(from, name);
    let inner = to.get(folder.len()..).filter(|_| is_within(to, &folder));
    let beside = inner.map(|inner| format!("{namespace}\\{}", inner.trim_start_matches('/')));
    let beside = beside.map(|name| name.replace('/', "\\").trim_start_matches('\\').to_owned());
    beside.or_else(|| Autoloader::new(components)?.class_in(&format!("{to}.php")))
}
