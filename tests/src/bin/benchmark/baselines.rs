//! The least that any tool must do, to set magesnap's times against.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tree_sitter::Parser;

/// Parses each PHP file, template and script, and drops the tree.
pub fn parse(files: &[PathBuf]) -> Result<()> {
    files.par_iter().try_for_each_init(Parser::new, |parser, path| {
        let language = match path.extension().and_then(|ending| ending.to_str()) {
            Some("php" | "phtml") => tree_sitter_php::LANGUAGE_PHP,
            Some("js") => tree_sitter_javascript::LANGUAGE,
            _ => return Ok(()),
        };
        parser.set_language(&language.into())?;
        parser.parse(fs::read(path)?, None);
        Ok(())
    })
}

/// Lists the folders that hold `files`, and asks for each file's metadata.
pub fn walk(files: &[PathBuf]) -> Result<()> {
    let mut folders: Vec<&Path> = files.iter().filter_map(|file| file.parent()).collect();
    folders.par_sort_unstable_by_key(|folder| folder.as_os_str());
    folders.dedup();
    folders.par_iter().try_for_each(|folder| {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_file() {
                entry.metadata()?;
            }
        }
        Ok(())
    })
}

/// Reads every blob, and computes the digest that names it.
pub fn hash(snapshot: &Path) -> Result<()> {
    let blobs = fs::read_dir(snapshot.join("blobs"))?.collect::<Result<Vec<_>, _>>()?;
    blobs.par_iter().try_for_each(|blob| {
        std::hint::black_box(Sha256::digest(fs::read(blob.path())?));
        Ok(())
    })
}
