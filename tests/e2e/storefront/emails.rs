//! Email templates, through `find_config`.

use serde_json::json;

use crate::support::assert_holds;
use crate::support::sketch::serve;

const SKETCH: &str = r#"--- Lab_One/etc/email_templates.xml
<template id="tea_mail_ready" label="Tea Is Ready" file="old.html" type="html" module="Lab_One" area="frontend"/>
--- Lab_One/etc/config.xml
<default><tea><mail><ready>tea_mail_ready</ready></mail></tea></default>
--- Lab_One/Model/Identity.php
class Identity
{
    const PATH = 'tea/mail/ready';
    public function template() { return $this->config->getValue(self::PATH); }
}
--- Lab_One/Model/Notifier.php
class Notifier
{
    public function __construct(private Identity $identity, private $builder) {}
    public function send() { $this->builder->setTemplateIdentifier($this->identity->template()); }
}
--- Lab_One/Model/Bystander.php
class Bystander { public function __construct(Identity $identity) {} }
--- Lab_Two/etc/email_templates.xml
<template id="tea_mail_ready" label="Tea Is Ready" file="ready.html" type="html" module="Lab_Two" area="frontend"/>
--- Lab_Two/view/frontend/email/ready.html
{{var plain}}
--- app/design/frontend/Teahouse/green/Lab_Two/email/ready.html
<!--@subject {{trans "Tea for %name" name=$guest.name}} @-->
<!--@vars {"var unused": "{{var unused}}"} @-->
{{template config_path="design/email/header_template"}}
{{depend cups}}{{var cups|raw}}{{/depend}}"#;

#[test]
fn an_email_is_joined_to_its_setting_its_file_and_its_sender() {
    let server = serve(SKETCH);
    for query in ["tea_mail_ready", "tea/mail/ready", "Tea Is Ready", "ready.html"] {
        let text = server.text("find_config", json!({"query": query, "configType": "email"}));
        let parts = [
            "Lab_Two::ready.html",
            "file @ app/design/frontend/Teahouse/green/Lab_Two/email/ready.html:1",
            "subject: {{trans \"Tea for %name\"",
            "{{template config_path=\"design/email/header_template\"}} @ line 3",
            "variables: guest.name, cups\n",
            "default of tea/mail/ready",
            "Identity::template reads tea/mail/ready",
            "Notifier gets it from Identity::template",
            "old.html (overridden)",
            "(shadowed)",
            "Override at app/design/frontend/Teahouse/green/Lab_Two/email/ready.html",
        ];
        assert_holds(&text, &parts);
        assert!(!text.contains("Bystander"), "{text}");
    }
    for query in ["tea_mail_ready", "tea/mail/ready", "Tea Is Ready"] {
        let text = server.text("find_template", json!({"query": query}));
        let parts =
            ["Lab_Two::ready.html", "green/Lab_Two/email/ready.html", "email_templates.xml:3"];
        assert_holds(&text, &parts);
    }
    let in_base = json!({"query": "tea_mail_ready", "configType": "email", "theme": "Kettle/base"});
    assert_eq!(server.json("find_config", in_base)["results"][0]["variables"], json!(["plain"]));
}
