//! Tells a mistyped name from the name of something that the shop merely lacks.
//!
//! Modules and themes name much that is optional, so an unknown name alone proves nothing.

use magesnap_analysis::near;
use magesnap_format::records::component::Components;
use magesnap_format::records::file::Area;

/// Whether `written` differs from `proper` by case, by separators or by a typo in one short run of
/// words. Another number makes another name, as in `Magento_Elasticsearch8`.
pub(crate) fn is_slip(written: &str, proper: &str) -> bool {
    if written == proper || written.len().abs_diff(proper.len()) > 2 {
        return false;
    }
    let words = |name| Vec::from_iter(str::split(name, |c: char| !c.is_alphanumeric()));
    let (mut a, mut b) = (&words(written)[..], &words(proper)[..]);
    while let ([first, rest @ ..], [other, others @ ..]) = (a, b)
        && first.eq_ignore_ascii_case(other)
    {
        (a, b) = (rest, others);
    }
    while let ([rest @ .., last], [others @ .., other]) = (a, b)
        && last.eq_ignore_ascii_case(other)
    {
        (a, b) = (rest, others);
    }
    let (a, b) = (a.concat(), b.concat());
    let letters = |word: &str| word.replace(|c: char| c.is_ascii_digit(), "").to_lowercase();
    a.eq_ignore_ascii_case(&b) || letters(&a) != letters(&b) && near::closest(&b, [&a]).is_some()
}

pub(crate) fn is_or_slip(written: &str, proper: &str) -> bool {
    written == proper || is_slip(written, proper)
}

/// The one of `known` that `written` is a slip for.
pub(crate) fn meant<S: AsRef<str>>(
    written: &str,
    known: impl IntoIterator<Item = S>,
) -> Option<String> {
    let slips = Vec::from_iter(known.into_iter().filter(|it| is_slip(written, it.as_ref())));
    let first = slips.first()?.as_ref().to_owned();
    near::closest(written, slips).or(Some(first))
}

/// The installed module that was meant, if `written` itself is none.
pub(crate) fn module(components: &Components, written: &str) -> Option<String> {
    components.named(written).is_none().then_some(())?;
    let is_package = |package: &&str| package.eq_ignore_ascii_case(written);
    let packaged =
        components.modules().find(|it| it.package.as_deref().filter(is_package).is_some());
    let by_name = || meant(written, components.modules().map(|module| &module.name));
    packaged.map(|module| module.name.clone()).or_else(by_name)
}

/// The area that a folder is, or is meant to be.
pub(crate) fn area(folder: &str) -> Option<Area> {
    match folder.to_ascii_lowercase().as_str() {
        "admin" | "backend" => Some(Area::Adminhtml),
        "front" | "storefront" => Some(Area::Frontend),
        "cron" => Some(Area::Crontab),
        "webapi" | "rest" => Some(Area::WebapiRest),
        "soap" => Some(Area::WebapiSoap),
        _ => Area::ALL.iter().copied().find(|area| is_or_slip(folder, area.as_str())),
    }
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn a_typo_is_a_slip_and_a_sibling_is_not() {
        assert!(is_slip("Magento_Chekout", "Magento_Checkout"));
        assert!(is_slip(r"Magento\Catalog", "Magento_Catalog"));
        assert!(is_slip("db-schema.xml", "db_schema.xml"));
        assert!(is_slip("2column-left", "2columns-left"));
        assert!(!is_slip("Magento_Rma", "Magento_Rss"));
        assert!(!is_slip("et_schema.xml", "db_schema.xml"));
        assert!(!is_slip("Magento_Elasticsearch8", "Magento_Elasticsearch7"));
    }
}
