//! Scripts, and the JSON that starts them, which the browser cannot parse.

use std::sync::LazyLock;

use magesnap_analysis::{Result, Shop};
use magesnap_format::records::file::Language;
use magesnap_format::records::finding::Severity;
use magesnap_lookup::design::ViewId;
use regex::{Captures, Regex};
use serde::de::IgnoredAny;

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const SCRIPT: Rule = Rule {
    id: "invalid-script",
    severity: Severity::Warning,
    meaning: "A script under `web/` has a syntax error",
    explanation: "The browser runs none of the file, and whatever depends on it never starts.",
    examples: &[
        "--- Lab_One/view/frontend/web/js/cup.js\ndefine([], function () { return {a: 1«¦,» b: 2}; });",
    ],
    judge: Judge::File(judge_script),
};

pub const INIT: Rule = Rule {
    id: "invalid-mage-init",
    severity: Severity::Error,
    meaning: "An `x-magento-init` or `data-mage-init` is not JSON",
    explanation: "`mage/apply` passes it to `JSON.parse`, which throws on a trailing comma, a \
        comment or single quotes. The components after it on the page are then not started either.",
    examples: &[
        r#"
--- Lab_One/view/frontend/templates/cup.phtml
<script type="text/x-magento-init">
{"*": {"Kettle_Checkout/js/quantity": {"url": "<?= $block->getUrl("cup") ?>", "max": 9«,¦»}}}
</script>
"#,
        r#"
--- Lab_One/view/frontend/templates/cup.phtml
<div data-mage-init='{"Kettle_Checkout/js/quantity": {«max¦"max"»: 9}}'></div>
"#,
    ],
    judge: Judge::File(judge_init),
};

fn judge_script(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.class.language == Language::JavaScript
        && let Some(fault) = file.diagnostics.first()
        && ViewId::of_file(shop.snapshot.components()?, file).is_some()
        // The grammar takes `using` for a keyword even where it is a variable, as in jQuery UI.
        && !file.text()?.contains("using =")
    {
        let message = "this is a JavaScript syntax error, so the browser runs none of the file";
        report.warning(file.place(fault.line).with_span(fault.span), message);
    }
    Ok(())
}

static UNSENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)<\?.*?(?:\?>|\z)|<!--.*?-->").expect("the pattern is valid"));
static INITS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)text/x-magento-init["']\s*>(.*?)</script|data-mage-init\s*=\s*'([^']*)'"#)
        .expect("the pattern is valid")
});

fn judge_init(_: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.class.language != Language::Template {
        return Ok(());
    }
    let text = file.text()?;
    if !text.contains("mage-init") && !text.contains("magento-init") {
        return Ok(());
    }
    // What PHP prints becomes a number of the same length, which is also fine inside a string.
    let sent =
        UNSENT.replace_all(text, |it: &Captures<'_>| "1".to_owned() + &" ".repeat(it[0].len() - 1));
    for json in INITS.captures_iter(&sent).filter_map(|it| it.get(1).or(it.get(2))) {
        let source = &text[json.range()];
        let has_logic =
            source.split("<?php").skip(1).any(|it| !it.trim_start().starts_with("echo"));
        if source.trim().is_empty() || has_logic || source.contains("&quot;") {
            continue;
        }
        let Err(error) = serde_json::from_str::<IgnoredAny>(json.as_str()) else { continue };
        let lines: usize =
            json.as_str().split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
        let offset = (lines + error.column()).saturating_sub(1);
        let (before, after) = source.split_at(source.floor_char_boundary(offset));
        // Beside PHP, what it prints may well complete the JSON.
        let is_unclosed = after.trim().is_empty() && source.contains("<?");
        if before.trim_end().ends_with("?>") || after.starts_with("<?") || is_unclosed {
            continue;
        }
        let start = json.start() + before.len();
        let line = text[..start].matches('\n').count() as u32 + 1;
        let span = start..text.ceil_char_boundary(start + 1);
        let message = "this is not JSON, so the browser throws and starts no further component";
        report.error(file.place(line).with_span(Some(span.into())), message);
    }
    Ok(())
}
