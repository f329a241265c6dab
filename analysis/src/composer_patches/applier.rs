//! The programs that apply patches, and how they differ.

use magesnap_format::Snapshot;
use serde_json::Value;

use super::hunks::MAX_FUZZ;
use crate::Result;

const CWEAGANS: &str = "cweagans/composer-patches";
const VAIMO: &str = "vaimo/composer-patches";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Applier {
    Cweagans1,
    Cweagans2,
    Vaimo,
    /// `magento/magento-cloud-patches`, which applies `m2-hotfixes` as it deploys.
    CloudPatches,
}

impl Applier {
    /// The Composer plugin that the shop's `composer.json` requires, or that a package brings in.
    pub(super) fn of_shop(snapshot: &Snapshot, root: &Value) -> Result<Option<Self>> {
        let required = |name: &str| root["require"].get(name).or(root["require-dev"].get(name));
        let has = |name: &str, file: &str| snapshot.file(&format!("vendor/{name}/{file}"));
        Ok(if required(VAIMO).is_some() || has(VAIMO, "composer.json")?.is_some() {
            Some(Self::Vaimo)
        } else if has(CWEAGANS, "composer.json")?.is_some() {
            let is_first = has(CWEAGANS, "src/Patches.php")?.is_some();
            Some(if is_first { Self::Cweagans1 } else { Self::Cweagans2 })
        } else {
            required(CWEAGANS).and_then(Value::as_str).map(|constraint| {
                let major = constraint.chars().find(char::is_ascii_digit);
                if major == Some('2') { Self::Cweagans2 } else { Self::Cweagans1 }
            })
        })
    }

    /// The values of `patch -p` that it tries for a package, given the shop's `extra`.
    pub(super) fn levels(self, extra: &Value, package: &str) -> Vec<usize> {
        let second = &extra["composer-patches"];
        let (configured, default): (_, &[usize]) = match self {
            Self::Cweagans1 => (&extra["patchLevel"][package], &[1, 0, 2, 4]),
            Self::Cweagans2 => (
                second["package-depths"].get(package).unwrap_or(&second["default-patch-depth"]),
                &[1],
            ),
            Self::Vaimo => (&extra["patcher"]["levels"], &[0, 1, 2]),
            Self::CloudPatches => (&Value::Null, &[1]),
        };
        let configured = Vec::from_iter(one_or_many(configured).iter().filter_map(level));
        if configured.is_empty() { default.to_vec() } else { configured }
    }

    /// Some run `patch`, which lets context differ. The others run `git apply`, which does not.
    pub(super) fn max_fuzz(self) -> usize {
        if matches!(self, Self::Cweagans1 | Self::Vaimo) { MAX_FUZZ } else { 0 }
    }

    /// What applies a patch that is declared.
    pub fn command(self) -> &'static str {
        match self {
            Self::Cweagans1 => "composer install",
            Self::Cweagans2 => "composer patches-relock && composer patches-repatch",
            Self::Vaimo => "composer patch:apply",
            Self::CloudPatches => "vendor/bin/ece-patches apply",
        }
    }
}

/// Written as `2`, `"2"` or `"-p2"`.
pub(super) fn level(written: &Value) -> Option<usize> {
    match written {
        Value::String(text) => text.trim_start_matches("-p").parse().ok(),
        number => number.as_u64()?.try_into().ok(),
    }
}

pub(super) fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
