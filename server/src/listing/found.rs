//! What a lookup gathers on its way to a [`Listing`].

use magesnap_analysis::layout::Remark;
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::{Error, Result, Shop, config, near};
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;

use super::{Entry, Hit, Listing, Note};
use crate::answer::{Paging, clip};

const DEFAULT_LIMIT: usize = 40;
/// After an exact name, further matches are only a hint.
const DEFAULT_LIMIT_AFTER_EXACT: usize = 8;

/// What a lookup found, before it is sorted and paged.
#[derive(Default)]
pub struct Found {
    hits: Vec<Hit>,
    /// Declarations of the name that take no effect.
    pub ineffective: Vec<Ineffective>,
    /// Files that the answer would rest on, had Magento not rejected them.
    pub warnings: Vec<Finding>,
    /// Sentences that explain the answer, such as why it is empty.
    pub notes: Vec<String>,
    /// The same, each with a place.
    pub remarks: Vec<Remark>,
    /// The names that did not fit, from which near matches come.
    missed: Vec<String>,
}

impl Found {
    pub fn with_warnings(warnings: Vec<Finding>) -> Self {
        Self { warnings, ..Self::default() }
    }

    /// Starts with the rejected files of `subject`, and the declarations of `name` that are off.
    pub fn about(shop: &Shop<'_>, subject: Subject, name: &str) -> Result<Self> {
        let ineffective = config::switched_off(shop, subject, name)?;
        Ok(Self {
            ineffective,
            ..Self::with_warnings(config::rejected_files(shop, subject, None)?)
        })
    }

    pub fn add(&mut self, fit: Fit, entry: impl Entry) {
        self.hits.push(Hit { fit, config_type: None, entry: Box::new(entry) });
    }

    /// Adds an entry for each of `fitting`. `make` is told whether it will be shown in detail, as
    /// an exact or a lone match is, so that the others can be spared costly work.
    pub fn add_all<T, E: Entry>(
        &mut self,
        fitting: Vec<(Fit, T)>,
        mut make: impl FnMut(T, bool) -> Result<E>,
    ) -> Result<()> {
        let is_alone = fitting.len() == 1;
        for (fit, item) in fitting {
            self.add(fit, make(item, is_alone || fit == Fit::Exact)?);
        }
        Ok(())
    }

    /// Adds `entry` if its name or its other `texts` fit.
    pub fn offer<E: Entry>(
        &mut self,
        query: &Query,
        name: &str,
        texts: &[&str],
        entry: impl FnOnce() -> E,
    ) {
        if let Some(fit) = self.weigh(query, name, texts) {
            self.add(fit, entry());
        }
    }

    /// How well a name or its other `texts` fit. One that does not fit is noted as missed.
    pub fn weigh<S: AsRef<str>>(
        &mut self,
        query: &Query,
        name: &str,
        texts: impl IntoIterator<Item = S>,
    ) -> Option<Fit> {
        let fit = query.fit_with(name, texts);
        if fit.is_none() {
            self.miss(name);
        }
        fit
    }

    pub fn miss(&mut self, name: &str) {
        self.missed.push(name.to_owned());
    }

    pub fn miss_all(&mut self, names: impl IntoIterator<Item = impl ToString>) {
        self.missed.extend(names.into_iter().map(|name| name.to_string()));
    }

    /// Those of `names` that fit. The others are noted as missed.
    pub fn fitting<'n>(&mut self, query: &Query, names: Vec<&'n str>) -> Vec<(Fit, &'n str)> {
        let fit = |name| Some((self.weigh(query, name, [""; 0])?, name));
        names.into_iter().filter_map(fit).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    /// Takes in what the lookup of one type of configuration found.
    pub fn absorb(&mut self, other: Self, config_type: &'static str) {
        let config_type = Some(config_type);
        self.hits.extend(other.hits.into_iter().map(|hit| Hit { config_type, ..hit }));
        self.ineffective.extend(other.ineffective);
        self.warnings.extend(other.warnings);
        self.notes.extend(other.notes);
        self.remarks.extend(other.remarks);
        self.missed.extend(other.missed);
    }

    /// The answer, or the error for an unknown `kind` of thing if there is nothing at all to say.
    pub fn into_listing(
        mut self,
        kind: &'static str,
        query: &Query,
        paging: Paging,
    ) -> Result<Listing> {
        let near =
            if self.is_empty() { near::matches(&query.text, &self.missed) } else { Vec::new() };
        let name = clip(&query.text, 200).into_owned();
        let opening = match &mut self.hits[..] {
            [] if self.ineffective.is_empty()
                && self.warnings.is_empty()
                && self.notes.is_empty() =>
            {
                return Err(Error::Unknown { kind, name, near });
            }
            [] => Some(format!("No {kind} `{name}` is in effect.")),
            [only] => {
                only.fit = Fit::Exact;
                None
            }
            hits if hits.iter().any(|hit| hit.fit == Fit::Exact) => None,
            hits if query.fits_everything() => {
                Some(format!("{} in all; an exact name gives detail.", hits.len()))
            }
            hits => Some(format!("{} match `{name}`; an exact name gives detail.", hits.len())),
        };
        Ok(Listing { opening, near, ..self.into_parts(paging) })
    }

    /// The answer as the parts of something that the caller describes itself.
    pub fn into_parts(self, paging: Paging) -> Listing {
        let Self { mut hits, ineffective, mut warnings, notes, remarks, .. } = self;
        let remarks = remarks.into_iter().map(|it| Note(it.what, Some(it.place)));
        let notes = remarks.chain(notes.into_iter().map(|it| Note(it, None))).collect();
        hits.sort_by_key(|hit| hit.fit);
        warnings.sort();
        warnings.dedup();
        let limit = match hits.partition_point(|hit| hit.fit == Fit::Exact) {
            0 => DEFAULT_LIMIT,
            exact => exact.min(DEFAULT_LIMIT) + DEFAULT_LIMIT_AFTER_EXACT,
        };
        let has_types = hits.windows(2).any(|pair| pair[0].config_type != pair[1].config_type);
        let page = paging.page(hits, limit);
        Listing { page, ineffective, warnings, notes, near: Vec::new(), opening: None, has_types }
    }
}
