//! The doc blocks from which the web API learns its types.

mod reflection;
mod tags;

use std::collections::BTreeMap;

use foldhash::HashSet;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::facts::{SYMBOLS, XML};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::spelling::NameKind;
use magesnap_format::records::webapi::API_ROUTES;
use magesnap_format::{FileRef, Scope};

use self::reflection::Reflection;
use crate::requests::Suspects;
use crate::rule::{Judge, Report, Rule};

pub const API_DOC_BLOCK: Rule = Rule {
    id: "api-doc-block",
    severity: Severity::Error,
    meaning: "A web API service or its data lacks the doc block that Magento reads its types from",
    explanation: "Magento converts JSON by doc blocks, and not by declared return types. Every \
        public method of a service, and of each type that it takes or returns, needs one with \
        `@return`, or all calls fail. A getter's class must be written in full, and an array \
        parameter needs the type of its items, such as `string[]`. What REST tolerates but breaks \
        the SOAP and Swagger schemas of the whole shop is a warning.",
    examples: &[
        r#"
--- Lab_One/Api/TeasInterface.php
interface TeasInterface
{
    «¦/** @return string */»
    public function best(): string;
}
--- Lab_One/Teas.php
class Teas implements Api\TeasInterface { public function best(): string { return 'Sencha'; } }
--- Lab_One/etc/di.xml
<preference for="Lab\One\Api\TeasInterface" type="Lab\One\Teas"/>
--- Lab_One/etc/webapi.xml
<?xml version="1.0"?>
<routes><route url="/V1/teas/best" method="GET">
    <service class="Lab\One\Api\TeasInterface" method="best"/>
    <resources><resource ref="anonymous"/></resources>
</route></routes>
"#,
        r#"
--- Lab_One/Api/Teas.php
class Teas
{
    /** @return \Lab\One\Api\Tea[] */
    public function all() { return []; }
}
--- Lab_One/Api/Tea.php
class Tea
{
    /** @return «¦\Lab\One\Api\»Tea|null */
    public function getBlend() { return null; }
}
--- Lab_One/etc/webapi.xml
<?xml version="1.0"?>
<routes><route url="/V1/teas" method="GET">
    <service class="Lab\One\Api\Teas" method="all"/>
    <resources><resource ref="anonymous"/></resources>
</route></routes>
"#,
        r#"
--- Lab_One/Api/Teas.php
class Teas
{
    /**
     * @param «array¦string[]» $names
     * @return void
     */
    public function add(array $names) {}
}
--- Lab_One/etc/webapi.xml
<?xml version="1.0"?>
<routes><route url="/V1/teas" method="POST">
    <service class="Lab\One\Api\Teas" method="add"/>
    <resources><resource ref="anonymous"/></resources>
</route></routes>
"#,
        r#"
--- Lab_One/Api/Teas.php
class Teas
{
    /** @return «\Lab\One\Api\Tea¦string» */
    public function best() {}
}
--- Lab_One/Api/Tea.php
interface Tea {}
--- Lab_One/Api/Origin.php
class Origin { public function getGarden() {} }
--- Lab_One/etc/extension_attributes.xml
<extension_attributes for="Lab\One\Api\Tea"><attribute code="origin" type="Lab\One\Api\Origin"/></extension_attributes>
--- Lab_One/etc/webapi.xml
<?xml version="1.0"?>
<routes><route url="/V1/teas/best" method="GET">
    <service class="Lab\One\Api\Teas" method="best"/>
    <resources><resource ref="anonymous"/></resources>
</route></routes>
"#,
    ],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let suspects = Suspects::new(shop, selected)?;
    let mut services: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for route in shop.snapshot.scan(&API_ROUTES, "")?.into_iter().flatten() {
        services.entry(route.class).or_default().push(route.method);
    }
    let mut reflection = Reflection::new(shop, &suspects, report);
    for (service, routed) in &services {
        reflection.methods(service, Some(routed))?;
    }
    for file in suspects.named("extension_attributes.xml") {
        for extended in file.facts(&XML)?.iter().flat_map(|root| &root.children) {
            let Some(class) = extended.attribute("for") else { continue };
            if is_served(shop, &services, class.trim_start_matches('\\'))? {
                let types = extended.children.iter().filter_map(|it| it.attribute("type"));
                reflection.returned.extend(types.map(|it| it.trim_end_matches("[]").to_owned()));
            }
        }
    }
    let mut seen = HashSet::default();
    while let Some(name) = reflection.next_data() {
        if seen.insert(name.clone()) {
            reflection.methods(&name, None)?;
        }
    }
    Ok(())
}

/// Whether a routed service names the type, or names a type of an `Api` folder that leads to it.
fn is_served(
    shop: &Shop<'_>,
    services: &BTreeMap<String, Vec<String>>,
    class: &str,
) -> Result<bool> {
    let (mut pending, mut seen) = (vec![class.to_owned()], HashSet::default());
    while let Some(class) = pending.pop() {
        if services.contains_key(&class) {
            return Ok(true);
        }
        for file in shop.snapshot.files_spelling(NameKind::Class, &class, Scope::Production)? {
            if file.path.contains("/Api/") && seen.insert(&file.file.path) {
                pending.extend(file.facts(&SYMBOLS)?.types.into_iter().map(|it| it.name));
            }
        }
    }
    Ok(false)
}
