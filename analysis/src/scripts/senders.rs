//! From a REST route to the scripts that call it.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::USES;
use magesnap_format::records::place::Place;
use magesnap_format::records::requirejs::URL_FILES;

use super::browser::Browser;
use crate::{Result, Shop};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sender {
    /// The script's id, or the path of a template.
    pub id: String,
    /// Such as `POST /V1/orders`.
    pub route: String,
    /// The function of another script that builds the URL.
    pub through: Option<String>,
    /// Where the URL is spelled.
    pub place: Place,
}

struct AllSenders(Vec<Sender>);

/// The scripts of the shop's storefront and admin themes that call `route`, given with its verb.
pub fn senders_of(shop: &Shop<'_>, route: &str) -> Result<Vec<Sender>> {
    let all = shop.cached(|| in_shop_themes(shop))?;
    Ok(all.0.iter().filter(|sender| sender.route == route).cloned().collect())
}

fn in_shop_themes<'a>(shop: &'a Shop<'a>) -> Result<AllSenders> {
    let mut all = Vec::new();
    for browser in Browser::all(shop, None, None)? {
        all.extend(browser.senders()?);
    }
    Ok(AllSenders(all.into_iter().unique().collect()))
}

impl<'a> Browser<'a> {
    pub fn senders_to(&self, routes: &[String]) -> Result<Vec<Sender>> {
        Ok(self.senders()?.into_iter().filter(|sender| routes.contains(&sender.route)).collect())
    }

    fn senders(&self) -> Result<Vec<Sender>> {
        let mut senders = Vec::new();
        for file in self.near_urls()? {
            let id = self.id_of(file)?.unwrap_or_else(|| file.path.clone());
            for request in self.requests(file, &file.facts(&USES)?, &id)? {
                let Some(verb) = request.verb else { continue };
                senders.push(Sender {
                    id: id.clone(),
                    route: format!("{verb} {}", request.url),
                    through: request.through,
                    place: request.place,
                });
            }
        }
        // A script that builds a URL for others does not send it.
        let built = senders.iter().filter(|it| it.through.is_some());
        let built = built.map(|it| it.place.clone()).collect_vec();
        senders.retain(|it| it.through.is_some() || !built.contains(&it.place));
        Ok(senders)
    }

    /// The files in use that spell a URL, and those that load one of them.
    fn near_urls(&self) -> Result<Vec<FileRef<'a>>> {
        let (snapshot, mut files) = (self.design.snapshot, Vec::new());
        for path in snapshot.only(&URL_FILES)? {
            let Some(file) = snapshot.file(&path)? else { continue };
            files.push(file);
            if let Some(id) = self.id_of(file)? {
                files.extend(self.namings(&id)?.into_iter().map(|(_, loader)| loader));
            }
        }
        let mut used = Vec::new();
        for file in files.into_iter().unique_by(|file| &file.file.path) {
            let winner = self.id_of(file)?.map(|id| self.file(&id, None)).transpose()?.flatten();
            if self.design.draws_on(file)? && winner.is_none_or(|it| it.path == file.path) {
                used.push(file);
            }
        }
        Ok(used)
    }
}
