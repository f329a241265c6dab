//! Composer patches and hotfixes that are missing, that fail, or that the files lack.

use magesnap_analysis::composer_patches::{self, Applier, State};
use magesnap_analysis::{Result, Shop, near};
use magesnap_format::records::finding::Severity;
use magesnap_format::{FileRef, Scope};

use crate::rule::{Judge, Report, Rule};

pub const MISSING: Rule = Rule {
    id: "missing-composer-patch",
    severity: Severity::Error,
    meaning: "A Composer patch, or a file that lists patches, is named but does not exist",
    explanation: "The next `composer install` stops at it, or with cweagans/composer-patches 1 \
        goes on without the fix. A path starts at the shop's root. With vaimo/composer-patches it \
        starts at the package that declares the patch.",
    examples: &[
        r#"
--- composer.json
{"extra": {"patches": {"kettle/module-checkout": {"Add a lid": "patches/«lids¦lid».patch"}}}}
--- vendor/kettle/module-checkout/lid.ini
fit = tight
--- patches/lid.patch
--- a/lid.ini
+++ b/lid.ini
@@ -1 +1 @@
-fit = loose
+fit = tight
"#,
        r#"
--- composer.json
{"extra": {"patches-file": "composer.patches.json"}}
--- composer.patches.json
«¦{"patches": {}}»
"#,
    ],
    judge: Judge::Shop(missing),
};

pub const FAILING: Rule = Rule {
    id: "failing-composer-patch",
    severity: Severity::Error,
    meaning: "A Composer patch or a hotfix no longer applies",
    explanation: "The package's files have neither the lines that the patch replaces nor those \
        that it writes, as after an upgrade. The next `composer install` or deployment stops at \
        it, or with cweagans/composer-patches 1 goes on without the fix. Make the patch again, or \
        remove it if the release has the fix.",
    examples: &[
        r#"
--- composer.json
{"extra": {"patches": {"kettle/module-checkout": {"Add a lid": "patches/lid.patch"}}}}
--- vendor/kettle/module-checkout/lid.ini
fit = «hinged¦tight»
--- patches/lid.patch
--- a/lid.ini
+++ b/lid.ini
@@ -1 +1 @@
-fit = loose
+fit = tight
"#,
        r"
--- vendor/kettle/module-checkout/lid.ini
fit = «hinged¦loose»
--- m2-hotfixes/lid.patch
--- a/vendor/kettle/module-checkout/lid.ini
+++ b/vendor/kettle/module-checkout/lid.ini
@@ -1 +1 @@
-fit = loose
+fit = tight
",
    ],
    judge: Judge::Shop(failing),
};

pub const UNAPPLIED: Rule = Rule {
    id: "unapplied-composer-patch",
    severity: Severity::Warning,
    meaning: "A Composer patch would apply, but the package's files do not have it",
    explanation: "The shop runs without the fix. Composer has not run since the patch was \
        declared, or its plugin for patches is not installed or not in `allow-plugins`. Hotfixes \
        are not reported, since only a deployment applies them.",
    examples: &[r#"
--- composer.json
{"extra": {"patches": {"kettle/module-checkout": {"Add a lid": "patches/lid.patch"}}}}
--- vendor/kettle/module-checkout/lid.ini
fit = «loose¦tight»
--- patches/lid.patch
--- a/lid.ini
+++ b/lid.ini
@@ -1 +1 @@
-fit = loose
+fit = tight
"#],
    judge: Judge::Shop(unapplied),
};

fn missing(shop: &Shop<'_>, _: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    for patch in composer_patches::all(shop)?.iter().filter(|it| it.state == State::Missing) {
        let (folder, name) = patch.source.rsplit_once('/').unwrap_or(("", &patch.source));
        let beside = shop.snapshot.files_under(&format!("{folder}/"), Scope::All)?;
        let meant = near::matches(name, beside.iter().map(|file| file.name())).into_iter().next();
        let message = format!("{} does not exist, so nothing is patched by it", patch.source);
        report.error(patch.place.clone(), message).with_correction(name, meant);
    }
    Ok(())
}

fn failing(shop: &Shop<'_>, _: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    for patch in composer_patches::all(shop)?.iter() {
        if let State::Failing(cause) = &patch.state {
            report.error(patch.place.clone(), format!("{} does not apply: {cause}", patch.source));
        }
    }
    Ok(())
}

fn unapplied(shop: &Shop<'_>, _: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    for patch in composer_patches::all(shop)?.iter() {
        if patch.state == State::Pending && patch.applier != Applier::CloudPatches {
            let package = patch.package.as_deref().unwrap_or("vendor/");
            let message = format!("{} is not applied to {package}", patch.source);
            let command = format!("run `{}`", patch.applier.command());
            report.warning(patch.place.clone(), message).with_fix(command, Vec::new());
        }
    }
    Ok(())
}
