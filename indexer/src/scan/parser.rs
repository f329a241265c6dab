//! Runs tree-sitter for a bounded number of steps.

use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

pub fn new(language: &Language) -> Parser {
    let mut parser = Parser::new();
    parser.set_language(language).expect("the grammar is built for this tree-sitter");
    parser
}

/// Gives up after a number of steps, which unlike a time is the same on every machine. tree-sitter
/// reports every hundredth step, and sound code takes a few steps a byte at most.
pub fn parse(parser: &mut Parser, text: &str) -> Option<Tree> {
    let mut reports_left = 1000 + text.len() / 4;
    let mut progress = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    parser.reset();
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}
