//! How many of the shop's method calls have a known receiver.

use magesnap_format::Scope;
use magesnap_format::records::facts::CODE;
use magesnap_format::records::file::{Area, Language};
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;
use serde::Serialize;

use crate::files::each;
use crate::{Result, Shop};

/// The files are evenly spaced in the order of their paths, so a snapshot has one sample.
const SAMPLE_FILES: usize = 400;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Coverage {
    pub resolved: usize,
    pub calls: usize,
    pub sampled_files: usize,
    /// The PHP files outside tests.
    pub files: usize,
}

impl Coverage {
    pub fn new(shop: &Shop<'_>) -> Result<Self> {
        Ok(*shop.cached(|| Self::measure(shop))?)
    }

    fn measure(shop: &Shop<'_>) -> Result<Self> {
        let mut files = shop.snapshot.files(Scope::Production)?;
        files.retain(|file| file.class.language == Language::Php);
        let step = files.len().div_ceil(SAMPLE_FILES).max(1);
        let sample = Vec::from_iter(files.iter().copied().step_by(step));
        let receivers = Receivers::wired(shop.snapshot, &shop.types, Area::Global);
        let verdicts = each(&sample, |file| {
            let (code, mut verdicts) = (file.facts(&CODE)?, Vec::new());
            for body in &code.bodies {
                for call in body.calls.iter().filter(|call| call.is_method()) {
                    let objects = receivers.of_call(Context::new(&code, body), call)?;
                    verdicts.push(objects.first().map_or(Ok(false), |it| it.exists(&shop.types))?);
                }
            }
            Ok(verdicts)
        })?;
        let resolved = verdicts.iter().filter(|is_resolved| **is_resolved).count();
        Ok(Self {
            resolved,
            calls: verdicts.len(),
            sampled_files: sample.len(),
            files: files.len(),
        })
    }
}
