//! `magesnap embed`: the vector of a text.

use std::process::ExitCode;

use anyhow::Result;

use super::print;
use magesnap_indexer::embed::{Embedder, ModelOptions};

#[derive(clap::Args)]
pub struct Embed {
    #[arg(required = true)]
    text: Vec<String>,

    #[command(flatten)]
    model: ModelOptions,
}

impl Embed {
    pub fn run(self) -> Result<ExitCode> {
        let embedder = Embedder::prepare(&self.model)?;
        let text = format!("{}{}", embedder.query_prefix(), self.text.join(" "));
        print(serde_json::to_string(&embedder.embed(&[&text])?.concat())?)
    }
}
