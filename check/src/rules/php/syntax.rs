//! Files that PHP cannot compile.

use magesnap_analysis::{Result, Shop, clip};
use magesnap_format::records::finding::Severity;

use super::source::{is_parsed, is_php, syntax_error};
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const PHP_SYNTAX: Rule = Rule {
    id: "php-syntax",
    severity: Severity::Error,
    meaning: "A PHP file or a template has a syntax error",
    explanation: "PHP stops with a parse error when it includes the file. `setup:di:compile` \
        includes every class of a module; a template fails when its block is drawn. The place is \
        where the parser gave up, so the slip may lie a little before it.",
    examples: &[
        r"
--- Lab_One/Pot.php
class Pot
{
    public function size()
    {
        return 6«¦;»
    }
}
",
        r"
--- Lab_One/view/frontend/templates/feed.phtml
<?xml version='1.0'?>
<?php foreach ([1, 2] as $size): ?><size><?= $size ?></size><?php «endif¦endforeach» ?>
",
    ],
    judge: Judge::File(syntax),
};

pub const PHP_COMPILE_ERROR: Rule = Rule {
    id: "php-compile-error",
    severity: Severity::Error,
    meaning: "PHP refuses a declaration or a statement as it compiles the file",
    explanation: "These are the faults that `php -l` reports beyond syntax: a member, parameter or \
        import that is there twice, keywords that do not go together, a `return` or a default \
        that goes against its type, output before `namespace`. PHP's warnings and deprecations \
        count too, since Magento's error handler turns them into exceptions.",
    examples: &[
        r"
--- Lab_One/Pot.php
class Pot
{
    public function fill(): «void¦bool»
    {
        return true;
    }
}
",
        "\n--- Lab_One/Pot.php\nclass Pot {}\n--- app/code/Lab/One/Lid.php\n«\u{feff}¦»<?php\nnamespace Lab\\One;\nclass Lid {}\n",
        r#"
--- Lab_One/view/frontend/templates/pot.phtml
<?php if ($size)«¦:» ?><?= "[{$size}]{$unit}({$rest}" ?><?php endif ?>
"#,
    ],
    judge: Judge::File(compilation),
};

fn syntax(_: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let Some(fault) = syntax_error(file).filter(|_| is_php(file)) else { return Ok(()) };
    let found = fault.span.unwrap_or_default().text(file.text()?).lines().next();
    let message = match found {
        Some(found) => {
            format!("PHP cannot parse the file: a syntax error at `{}`", clip(found, 40))
        }
        None => {
            "PHP cannot parse the file: something is missing here, such as `;` or `}`".to_owned()
        }
    };
    report.error(file.place(fault.line).with_span(fault.span), message);
    Ok(())
}

fn compilation(_: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if !is_parsed(file) {
        return Ok(());
    }
    for fault in &file.symbols()?.faults {
        let place = file.place(fault.line).with_span(fault.span);
        report.error(place, format!("the file fails to load: {}", fault.message));
    }
    Ok(())
}
