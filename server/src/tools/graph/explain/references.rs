//! The part "Where it is named".

use magesnap_analysis::uses::{self, Uses, scripts};
use magesnap_analysis::{Result, Shop};

use crate::answer::{Group, Groups, Paging, Reference};

/// Every reference to `name`, whatever it stands for, by the kind of file that holds it. The start of
/// a path stands for the paths below it too.
pub fn find(shop: &Shop<'_>, name: &str, paging: Paging) -> Result<Groups> {
    const CODE: Group = Group::new(0, "code", "Named in PHP").listing(12);
    const XML: Group = Group::new(1, "xml", "Named in XML").listing(12);
    const SCRIPTS: Group = Group::new(2, "script", "Quoted in scripts and HTML");
    const HOLDERS: Group = Group::new(3, "declaration", "Held by");

    let mut all = Vec::new();
    for path in [name].into_iter().chain(uses::paths_below(shop, name)?.iter().map(String::as_str))
    {
        let uses = Uses::read(shop, path, |site| Ok(Reference::from(site)))?;
        let found = (uses.php.into_iter().map(|found| (CODE, found)))
            .chain(uses.xml.iter().map(|found| (XML, found.into())))
            .chain(scripts::quoting(shop, path)?.into_iter().map(|found| (SCRIPTS, found.into())))
            .chain(uses.declarations.iter().map(|found| (HOLDERS, found.into())));
        let mark = if path == name { String::new() } else { format!(" ({path})") };
        all.extend(found.map(|(group, it)| (group, Reference { usage: it.usage + &mark, ..it })));
    }
    let mut groups = Groups::new(shop, all, paging)?;
    groups.is_supplement = true;
    Ok(groups)
}
