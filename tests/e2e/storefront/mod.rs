//! The tools for themes, layout, scripts, phrases and emails.

mod emails;
mod layout;
mod scripts;
mod templates;
mod translations;
mod ui_components;
