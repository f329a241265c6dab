//! Where in a shop its snapshot may lie.

use std::fs;

use anyhow::{Result, bail};
use magesnap_format::files;
use magesnap_format::manifest::BLOBS_DIR;
use magesnap_format::records::file::Language;

use super::BuildOptions;
use crate::walk;

impl BuildOptions {
    /// Fails if the way to the snapshot's folder leads through a link of the shop, or if the folder
    /// holds a part of the shop, which the walk would leave out.
    pub fn check_output(&self) -> Result<()> {
        files::refuse_links_in(&self.root, &self.output)?;
        let (Ok(root), Ok(output)) = (self.root.canonicalize(), self.output.canonicalize()) else {
            return Ok(());
        };
        if !output.starts_with(root) {
            return Ok(());
        }
        let is_of_the_shop = |entry: &fs::DirEntry| {
            let name = entry.file_name();
            let is_passed_over = name == BLOBS_DIR || name.as_encoded_bytes().starts_with(b".");
            !is_passed_over
                && (entry.path().is_dir()
                    || walk::language(&name.to_string_lossy()) != Language::Text)
        };
        if let Some(entry) =
            fs::read_dir(&output).into_iter().flatten().flatten().find(is_of_the_shop)
        {
            bail!(
                "{} holds {}, which would drop out of the index; give the snapshot a folder of its own",
                self.output.display(),
                entry.file_name().display()
            );
        }
        Ok(())
    }
}
