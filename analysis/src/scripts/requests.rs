//! The REST routes that a script calls.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::{OUTLINE, USES};
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_format::records::script::{Use, UseKind};
use magesnap_lookup::requirejs;

use super::browser::Browser;
use crate::config::Implementation;
use crate::{Result, Shop, routing};

/// Its methods are named after the HTTP methods that they use.
const STORAGE: &str = "mage/storage";
const VERSION: &str = "/V1";

pub struct RestCall {
    /// The route as it is declared, or the URL as it is written if no route fits.
    pub url: String,
    pub verb: Option<String>,
    /// `Class::method`.
    pub service: Option<String>,
    pub implementation: Option<Implementation>,
    /// The function of another script that builds the URL.
    pub through: Option<String>,
    pub place: Place,
}

struct Url {
    path: String,
    through: Option<String>,
    place: Place,
}

impl Browser<'_> {
    /// A script often has its URL built by one dependency and sent by another, so the functions
    /// that it calls in those count too.
    pub fn requests(&self, file: FileRef<'_>, uses: &[Use], id: &str) -> Result<Vec<RestCall>> {
        let (mut found, mut further_verbs) = (urls(file, uses, None), Vec::new());
        let calls = uses.iter().filter(|it| it.kind == UseKind::Call && it.name != STORAGE);
        for call in calls.unique_by(|call| (&call.name, &call.member)) {
            let called_id = requirejs::asked_id(call, Some(id));
            let Some(called) = self.file(&called_id, Some(id))? else { continue };
            let mut inside = called.facts(&USES)?;
            let Some(member) = &call.member else {
                further_verbs.extend(verbs(&inside));
                continue;
            };
            let function = called.facts(&OUTLINE)?.into_iter().find(|it| it.name == *member);
            inside
                .retain(|it| function.as_ref().is_some_and(|named| named.lines.contains(it.line)));
            found.extend(urls(called, &inside, Some(member)));
            further_verbs.extend(verbs(&inside));
        }
        let verbs = Some(verbs(uses)).filter(|own| !own.is_empty()).unwrap_or(further_verbs);
        let mut requests = Vec::new();
        for url in found.into_iter().unique_by(|url| url.path.clone()) {
            requests.extend(self.routed(url, &verbs)?);
        }
        Ok(requests)
    }

    /// Without a known verb, every route of the URL is given.
    fn routed(&self, Url { path, through, place }: Url, verbs: &[String]) -> Result<Vec<RestCall>> {
        let has_version = path.starts_with(VERSION);
        let url = if has_version { path } else { format!("{VERSION}{path}") };
        let mut routes = routing::api_routes(self.shop, &url, None)?;
        if routes.iter().any(|route| verbs.contains(&route.verb)) {
            routes.retain(|route| verbs.contains(&route.verb));
        }
        // A lone `/word` without a route is some other string.
        if routes.is_empty() && (has_version || url.matches('/').count() > 2) {
            let (verb, service, implementation) = (None, None, None);
            return Ok(vec![RestCall { url, verb, service, implementation, through, place }]);
        }
        let requests = routes.into_iter().map(|route| {
            let (class, method) = (&route.class, &route.method);
            Ok(RestCall {
                service: Some(format!("{class}::{method}")),
                implementation: Implementation::find(self.shop, class, method, Area::WebapiRest)?,
                url: route.url,
                verb: Some(route.verb),
                through: through.clone(),
                place: place.clone(),
            })
        });
        requests.collect()
    }
}

fn urls(file: FileRef<'_>, uses: &[Use], through: Option<&str>) -> Vec<Url> {
    let urls = uses.iter().filter(|found| found.kind == UseKind::Url).map(|found| Url {
        path: found.name.clone(),
        through: through.map(str::to_owned),
        place: file.place(found.line),
    });
    urls.collect()
}

fn verbs(uses: &[Use]) -> Vec<String> {
    let verb = |found: &Use| match found.kind {
        UseKind::Verb => Some(found.name.clone()),
        UseKind::Call if found.name == STORAGE => Some(found.member.as_ref()?.to_ascii_uppercase()),
        _ => None,
    };
    uses.iter().filter_map(verb).collect()
}

/// The REST routes of a URL, which scripts mostly spell without its version.
pub fn routes_at(shop: &Shop<'_>, request: &str) -> Result<Vec<String>> {
    let (verb, url) = routing::split_verb(request);
    if !url.contains('/') {
        return Ok(Vec::new());
    }
    let mut routes = routing::api_routes(shop, url, verb)?;
    if routes.is_empty() && url.starts_with('/') {
        routes = routing::api_routes(shop, &format!("/V1{url}"), verb)?;
    }
    Ok(routes.iter().map(|route| route.name()).collect())
}
