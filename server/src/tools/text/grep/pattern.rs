//! A regular expression, with the literals that any match must hold.

use magesnap_format::text::{Block, Needle};
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::answer::clip;
use magesnap_analysis::{Error, Result};

/// A run of lines ends with the first line that passes this size.
const RUN_BYTES: usize = 16 << 10;

pub struct Pattern {
    regex: Regex,
    needs: Need,
    /// Whether a line can match only if its run of lines does, which `\A` and `\z` would make untrue.
    can_test_runs: bool,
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
            needs: Need::from_hir(&hir),
            can_test_runs: !hir.properties().look_set().contains_anchor_haystack(),
        })
    }

    pub fn may_match(&self, block: &Block<'_>) -> bool {
        self.needs.holds(&|needle| block.may_hold(needle))
    }

    /// Counted from 1. As in ripgrep, a match never spans lines. `check_time` is asked between
    /// runs of lines, since a slow pattern takes seconds on one large file.
    pub fn matching_lines(
        &self,
        text: &str,
        check_time: impl Fn() -> Result<()>,
    ) -> Result<Vec<u32>> {
        let (mut found, mut rest) = (Vec::new(), text);
        // The line that starts at the byte `counted`. Most files have no match, and need no count.
        let (mut line, mut counted) = (1, 0);
        while !rest.is_empty() {
            check_time()?;
            let start = text.len() - rest.len();
            let line_end = rest.bytes().skip(RUN_BYTES).position(|byte| byte == b'\n');
            let run;
            (run, rest) = rest.split_at(line_end.map_or(rest.len(), |end| RUN_BYTES + end + 1));
            if !self.can_test_runs || self.regex.is_match(run) {
                line += text[counted..start].matches('\n').count() as u32;
                counted = start;
                let lines = (line..).zip(run.split_terminator('\n'));
                found.extend(lines.filter(|(_, it)| self.regex.is_match(it)).map(|(at, _)| at));
            }
        }
        Ok(found)
    }

    /// The byte at which the first match starts, or 0.
    pub fn first_match(&self, line: &str) -> usize {
        self.regex.find(line).map_or(0, |found| found.start())
    }
}

impl Need {
    /// The parser has bounded the depth of `hir`.
    fn from_hir(hir: &Hir) -> Self {
        match hir.kind() {
            HirKind::Capture(capture) => Self::from_hir(&capture.sub),
            HirKind::Repetition(repetition) if repetition.min > 0 => {
                Self::from_hir(&repetition.sub)
            }
            HirKind::Alternation(choices) => {
                Self::Any(choices.iter().map(Self::from_hir).collect())
            }
            HirKind::Concat(parts) => Self::from_sequence(parts),
            HirKind::Literal(_) => Self::from_sequence(std::slice::from_ref(hir)),
            _ => Self::All(Vec::new()),
        }
    }

    fn from_sequence(parts: &[Hir]) -> Self {
        let (mut needs, mut run) = (Vec::new(), Vec::new());
        for part in parts {
            match (part.kind(), letter_in_any_case(part)) {
                (HirKind::Literal(literal), _) => run.extend(&literal.0),
                (_, Some(letter)) => run.push(letter),
                _ => {
                    needs.extend(Needle::new(&std::mem::take(&mut run)).map(Self::Literal));
                    needs.push(Self::from_hir(part));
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
