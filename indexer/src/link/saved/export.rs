//! The rows of an export of `core_config_data`, in whichever form it was saved.
//!
//! Masking changes the text in place, so every value knows its bytes, and what is not understood is
//! told apart from what is.

use std::ops::Range;

use magesnap_format::records::setting::ConfigScope;

#[derive(Default)]
pub struct Export {
    pub rows: Vec<Row>,
    /// Text that is no row. It might hold anything.
    pub other_text: Vec<OtherText>,
}

pub struct Row {
    pub scope: ConfigScope,
    pub scope_id: String,
    pub path: String,
    pub value: Option<String>,
    pub line: u32,
    /// The value and the cells of unknown columns, with their quotes.
    pub private: Vec<Range<usize>>,
}

pub struct OtherText {
    pub bytes: Range<usize>,
    /// Why it should have been a row. A title or a total has no fault.
    pub fault: Option<String>,
}

/// Why a whole file cannot be read. The cause never quotes the file.
pub struct Unreadable {
    pub line: u32,
    pub cause: String,
}

pub struct Cell {
    /// `None` stands for SQL's `NULL`.
    pub text: Option<String>,
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Scope,
    ScopeId,
    Path,
    Value,
    /// The row's id or date.
    Harmless,
    Unknown,
}

pub fn is_json(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".json")
}

impl Column {
    /// Takes `scope_id`, `Scope-ID`, `scopeId` and `c.scope_id` alike.
    pub fn named(heading: &str) -> Self {
        let name = heading.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        match name.replace(|c: char| !c.is_ascii_alphabetic(), "").as_str() {
            "scope" => Self::Scope,
            "scopeid" | "scopecode" => Self::ScopeId,
            "path" => Self::Path,
            "value" => Self::Value,
            "configid" | "id" | "updatedat" => Self::Harmless,
            _ => Self::Unknown,
        }
    }
}

impl Row {
    /// The error says what is wrong with the cells.
    pub fn new(cells: Vec<(Column, Cell)>, line: u32) -> Result<Self, &'static str> {
        let cell = |wanted| cells.iter().find(|(column, _)| *column == wanted).map(|(_, it)| it);
        let word = |wanted| cell(wanted).and_then(|cell| cell.text.as_deref()).map(str::trim);
        let path = word(Column::Path).filter(|path| is_path(path));
        let is_private = |column| matches!(column, Column::Value | Column::Unknown);
        Ok(Self {
            path: path.ok_or("has no path such as `web/secure/base_url`")?.to_owned(),
            scope: word(Column::Scope)
                .map_or(Some(ConfigScope::Default), scope)
                .ok_or("has a scope other than default, websites or stores")?,
            scope_id: word(Column::ScopeId).unwrap_or("0").trim_end_matches(".0").to_owned(),
            value: cell(Column::Value).ok_or("has no value")?.text.clone(),
            line,
            private: cells
                .iter()
                .filter(|it| is_private(it.0))
                .map(|it| it.1.bytes.clone())
                .collect(),
        })
    }
}

pub fn scope(word: &str) -> Option<ConfigScope> {
    let word = word.trim().to_ascii_lowercase();
    ConfigScope::parse(&word).or_else(|| ConfigScope::parse(&(word + "s")))
}

pub fn is_path(text: &str) -> bool {
    let is_step = |step: &str| {
        !step.is_empty() && step.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    text.contains('/') && text.split('/').all(is_step)
}
