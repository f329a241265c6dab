//! Tells of the code that a snapshot lacks, since any answer may rest on it.

use std::sync::Arc;

use itertools::Itertools;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::finding::Finding;
use serde_json::{Value, json};

const MAX_NAMED: usize = 3;

pub(super) struct Gaps(Vec<Finding>);

impl Gaps {
    pub fn read(shop: &Shop<'_>) -> Result<Arc<Self>> {
        shop.cached(|| Ok(Self(shop.snapshot.gaps()?)))
    }

    pub fn warning(&self) -> Option<String> {
        let named = self.0.iter().take(MAX_NAMED).map(|gap| &gap.message).join("; ");
        let more =
            if self.0.len() > MAX_NAMED { "; and more, which `magesnap check` lists" } else { "" };
        (!self.0.is_empty())
            .then(|| format!("Warning: this answer may be incomplete: {named}{more}."))
    }

    pub fn mark_json(&self, answer: &mut Value) {
        if let Some(fields) = answer.as_object_mut().filter(|_| !self.0.is_empty()) {
            fields.insert("incomplete".to_owned(), json!(self.0));
        }
    }
}
