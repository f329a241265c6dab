//! A regular expression, with the literals that any match must hold.

use magesnap_format::text::{Block, Needle};
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::answer::clip;
use magesnap_analysis::{Error, Result};

pub struct Pattern {
    regex: Regex,
    needs: Need,
    /// Whether a line can match only if its file does, which `\A` and `\z` would make untrue.
    can_test_files: bool,
}

/// A condition on a block's text that every match implies.
#[derive(Debug)]
enum Need {
    Literal(Needle),
    /// With no members it always holds.
    All(Vec<Need>),
    Any(Vec<Need>),
}

impl Pattern {
    pub fn new(pattern: &str, ignore_case: bool) -> Result<Self> {
        let invalid = |error: String| {
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let cause = clip(cause.trim_end_matches('.'), 300);
            Error::invalid(format!(
                "Bad pattern: {cause}. Write \\\\ for a backslash, and \\( \\$ \\[ for those signs."
            ))
        };
        let mut parser = regex_syntax::ParserBuilder::new()
            .multi_line(true)
            .case_insensitive(ignore_case)
            .build();
        let hir = parser.parse(pattern).map_err(|error| invalid(error.to_string()))?;
        let regex =
            RegexBuilder::new(pattern).multi_line(true).case_insensitive(ignore_case).build();
        Ok(Self {
            regex: regex.map_err(|error| invalid(error.to_string()))?,
            needs: Need::of(&hir),
            can_test_files: !hir.properties().look_set().contains_anchor_haystack(),
        })
    }

    pub fn may_match(&self, block: &Block<'_>) -> bool {
        self.needs.holds(&|needle| block.may_hold(needle))
    }

    /// Counted from 1. As in ripgrep, a match never spans lines.
    pub fn matching_lines(&self, text: &str) -> Vec<u32> {
        if self.can_test_files && !self.regex.is_match(text) {
            return Vec::new();
        }
        let lines = (1..).zip(text.split_terminator('\n'));
        lines.filter(|(_, line)| self.regex.is_match(line)).map(|(number, _)| number).collect()
    }

    /// The byte at which the first match starts, or 0.
    pub fn first_match(&self, line: &str) -> usize {
        self.regex.find(line).map_or(0, |found| found.start())
    }
}

impl Need {
    /// The parser has bounded the depth of `hir`.
    fn of(hir: &Hir) -> Self {
        match hir.kind() {
            HirKind::Capture(capture) => Self::of(&capture.sub),
            HirKind::Repetition(repetition) if repetition.min > 0 => Self::of(&repetition.sub),
            HirKind::Alternation(choices) => Self::Any(choices.iter().map(Self::of).collect()),
            HirKind::Concat(parts) => Self::of_sequence(parts),
            HirKind::Literal(_) => Self::of_sequence(std::slice::from_ref(hir)),
            _ => Self::All(Vec::new()),
        }
    }

    fn of_sequence(parts: &[Hir]) -> Self {
        let (mut needs, mut run) = (Vec::new(), Vec::new());
        for part in parts {
            match (part.kind(), letter_in_any_case(part)) {
                (HirKind::Literal(literal), _) => run.extend(&literal.0),
                (_, Some(letter)) => run.push(letter),
                _ => {
                    needs.extend(Needle::new(&std::mem::take(&mut run)).map(Self::Literal));
                    needs.push(Self::of(part));
                }
            }
        }
        needs.extend(Needle::new(&run).map(Self::Literal));
        Self::All(needs)
    }

    fn holds(&self, may_hold: &impl Fn(&Needle) -> bool) -> bool {
        match self {
            Self::Literal(needle) => may_hold(needle),
            Self::All(needs) => needs.iter().all(|need| need.holds(may_hold)),
            Self::Any(needs) => needs.iter().any(|need| need.holds(may_hold)),
        }
    }
}

/// The ASCII letter of which a class holds only the cases, which a block's filter ignores.
fn letter_in_any_case(hir: &Hir) -> Option<u8> {
    let HirKind::Class(class @ Class::Unicode(members)) = hir.kind() else { return None };
    let letter =
        u8::try_from(members.ranges().first()?.start()).ok().filter(u8::is_ascii_uppercase)?;
    let range = regex_syntax::hir::ClassUnicodeRange::new(letter.into(), letter.into());
    let mut cases = Class::Unicode(regex_syntax::hir::ClassUnicode::new([range]));
    cases.try_case_fold_simple().ok()?;
    (cases == *class).then_some(letter)
}
