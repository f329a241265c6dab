//! Tells of the code that a snapshot lacks, since any answer may rest on it.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_analysis::Result;
use magesnap_format::records::finding::Finding;
use serde_json::Value;

use crate::answer::json::ToJson;
use crate::tool::Call;

const MAX_NAMED: usize = 3;

pub(super) struct Gaps {
    unread: Arc<Unread>,
    outdated: Option<String>,
}

struct Unread(Vec<Finding>);

impl Gaps {
    pub fn read(shop: &Call<'_>) -> Result<Self> {
        let unread = shop.cached(|| Ok(Unread(shop.snapshot.gaps()?)))?;
        Ok(Self { unread, outdated: shop.served.outdated()? })
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let unread = &self.unread.0;
        let named = unread.iter().take(MAX_NAMED).map(|gap| &gap.message).join("; ");
        let more =
            if unread.len() > MAX_NAMED { "; and more, which `magesnap check` lists" } else { "" };
        let incomplete = (!unread.is_empty()).then(|| format!("incomplete: {named}{more}"));
        let outdated = self.outdated.iter().map(|why| format!("outdated: {why}"));
        let all = incomplete.into_iter().chain(outdated);
        all.map(|what| format!("Warning: this answer may be {}.", what.lines().join(" ")))
    }

    pub fn mark_json(&self, answer: &mut Value) {
        let Some(fields) = answer.as_object_mut() else { return };
        if !self.unread.0.is_empty() {
            fields.insert("incomplete".to_owned(), self.unread.0.to_json());
        }
        fields.extend(self.outdated.iter().map(|why| ("outdated".to_owned(), why.to_json())));
    }
}
