//! The faults of this subject that the indexer meets as it merges.

use crate::rule::{Judge, Rule};
use magesnap_format::records::finding::Severity;

pub const MISSING_SCRIPT: Rule = Rule {
    id: "missing-script",
    severity: Severity::Error,
    meaning: "A component, dependency or mixin leads to no file",
    explanation: "RequireJS gets a 404 and reports a \"Script error\", and nothing that waits for \
        the script runs. An id is `Vendor_Module/` and the path below `web/`, without `.js`.",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?>
<page><body><referenceBlock name="cart.summary"><arguments><argument name="jsLayout">
<item name="component">Kettle_Checkout/js/«amount¦quantity»</item>
</argument></arguments></referenceBlock></body></page>
"#,
        r"
--- Lab_One/view/frontend/requirejs-config.js
var config = {config: {mixins: {'Kettle_Checkout/js/quantity': {'Lab_One/js/gone': «true¦false»}}}};
",
        r#"
--- Lab_One/view/base/web/js/a.js
define(['./«c¦b»', 'Lab_One/js/chart.min', 'Lab_One/js/inline', 'https://pay.example/sdk'], function () {});
--- Lab_One/view/adminhtml/web/js/b.js
define([], {});
--- Lab_One/view/base/templates/inline.phtml
<script>define('Lab_One/js/inline', function () {});</script>
<!-- <div data-mage-init='{"Lab_One/js/retired": {}}'></div> -->
--- Lab_One/view/base/web/js/bundle.js
if (define.amd) { define(['./part', 'tiny-emitter'], function () {}); }
"#,
        r"
--- lib/web/requirejs/require.js
var require;
--- Lab_One/view/frontend/templates/wall.phtml
<script>require([«¦'Lab_One/js/bricks.min'»], function () { require(['mortar/mortar']); });</script>
",
    ],
    judge: Judge::Indexer,
};

pub const MISSING_KNOCKOUT_TEMPLATE: Rule = Rule {
    id: "missing-knockout-template",
    severity: Severity::Warning,
    meaning: "A Knockout template does not exist",
    explanation: "The loader logs \"Failed to load the template\", and the component draws \
        nothing. `Vendor_Module/box` is the file `web/template/box.html`, with `template` in the \
        singular.",
    examples: &[r"
--- Lab_One/view/frontend/web/js/a.js
define([], {template: 'Lab_One/«panel¦box»'});
--- Lab_One/view/frontend/web/template/box.html
<p></p>
"],
    judge: Judge::Indexer,
};

pub const MIXIN_NEVER_APPLIED: Rule = Rule {
    id: "mixin-never-applied",
    severity: Severity::Warning,
    meaning: "A mixin's target is an alias, or does not exist",
    explanation: "`mage/requirejs/mixins` finds mixins by the path of the script that was loaded, \
        so one for an alias or for a misspelt path is never asked for.",
    examples: &[r"
--- Lab_One/view/frontend/requirejs-config.js
var config = {
    map: {'*': {quantity: 'Kettle_Checkout/js/quantity'}},
    config: {mixins: {'«quantity¦Kettle_Checkout/js/quantity»': {'Lab_One/js/a': true}, 'Lab_Absent/js/x': {'Lab_One/js/a': true}}}
};
--- Lab_One/view/frontend/web/js/a.js
define([], function () {});
"],
    judge: Judge::Indexer,
};

pub const INVALID_REQUIREJS_CONFIG: Rule = Rule {
    id: "invalid-requirejs-config",
    severity: Severity::Error,
    meaning: "A `requirejs-config.js` has a syntax error, or no `config`",
    explanation: "Magento joins all these files into one, so a syntax error in any leaves every \
        page without its RequireJS configuration. Each must define a variable `config`.",
    examples: &[r"
--- Lab_One/view/frontend/requirejs-config.js
var config = {paths: {a: 'b'«¦,» c: 'd'}};
"],
    judge: Judge::Indexer,
};

pub const COMPUTED_REQUIREJS_CONFIG: Rule = Rule {
    id: "computed-requirejs-config",
    severity: Severity::Warning,
    meaning: "Only the browser knows a part of a `requirejs-config.js`",
    explanation: "The shop may work well. But magesnap runs no JavaScript, so its answers and \
        findings about this part may be wrong. Write the value out if you can.",
    examples: &[r"
--- Lab_One/view/frontend/requirejs-config.js
var base = «window.CDN¦'https://cdn.example'», config = {paths: {maps: base + '/maps'}};
"],
    judge: Judge::Indexer,
};

pub const MISSING_EMAIL_TEMPLATE: Rule = Rule {
    id: "missing-email-template",
    severity: Severity::Error,
    meaning: "The file of a declared email template does not exist",
    explanation: "Magento throws when it loads the template, so the email is never sent. The file \
        lies in `view/AREA/email/` of the module that the declaration names.",
    examples: &[r#"
--- Lab_One/etc/email_templates.xml
<template id="lab_note" label="Note" file="«memo¦note».html" type="html" module="Lab_One" area="frontend"/>
--- Lab_One/view/frontend/email/note.html
<p></p>
"#],
    judge: Judge::Indexer,
};
