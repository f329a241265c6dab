//! What the scan counted in each PHP file.

use magesnap_format::records::file::Language;
use magesnap_format::records::measure::{MEASURES, Measure};
use magesnap_format::{FileRef, Role, Scope};

use crate::{Error, Result, Shop, clip, paths};

/// The PHP files and templates at `path`, or all of them, outside tests. The shop's own come first.
pub fn measured<'a>(shop: &Shop<'a>, path: Option<&str>) -> Result<Vec<(FileRef<'a>, Measure)>> {
    let place = paths::normalized(path.unwrap_or_default())?;
    let files = shop.snapshot.gather(Scope::Production, |segment| {
        let measures = segment.blob(Role::FACTS)?.only(&MEASURES)?;
        Ok(segment.files()?.zip(measures).filter(|(file, _)| {
            matches!(file.class.language, Language::Php | Language::Template)
                && paths::is_within(&file.path, &place)
        }))
    })?;
    if files.is_empty() && !place.is_empty() {
        return Err(Error::invalid(format!(
            "No PHP outside tests is indexed at `{}`; magento_list_files shows what is.",
            clip(&place, 200)
        )));
    }
    Ok(files)
}

/// Those of them that have some of what `count` counts, and the sum.
pub fn having<'a>(
    shop: &Shop<'a>,
    path: Option<&str>,
    count: fn(&Measure) -> u32,
) -> Result<(Vec<FileRef<'a>>, usize)> {
    let mut files = measured(shop, path)?;
    files.retain(|(_, measure)| count(measure) > 0);
    let total = files.iter().map(|(_, measure)| count(measure) as usize).sum();
    Ok((files.into_iter().map(|(file, _)| file).collect(), total))
}
