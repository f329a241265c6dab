//! The files that a question reads: found by a name, put in order, and read in parallel.

use foldhash::HashSet;
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::{Area, File};
use magesnap_format::{FileRef, Scope};
use rayon::prelude::*;

use crate::{Result, Shop};

/// The files outside tests that hold `name` in the way that `index` stands for.
pub fn holding<'a>(shop: &Shop<'a>, index: Index, name: &str) -> Result<Vec<FileRef<'a>>> {
    Ok(shop.snapshot.files_with(index, name, Scope::Production)?)
}

pub fn declaring<'a>(shop: &Shop<'a>, class: &str) -> Result<Option<FileRef<'a>>> {
    let Some(entry) = shop.types.entry(class)? else { return Ok(None) };
    Ok(shop.snapshot.file(&entry.file)?)
}

/// Each file once, in the order given.
pub fn distinct<'a>(files: impl IntoIterator<Item = FileRef<'a>>) -> Vec<FileRef<'a>> {
    // A snapshot has one record for each file, and its address is quicker to hash than its path.
    let mut seen = HashSet::default();
    files.into_iter().filter(|file| seen.insert(std::ptr::from_ref(file.file))).collect()
}

/// Each file once, the shop's own first and then by path.
pub fn own_first(mut files: Vec<FileRef<'_>>) -> Vec<FileRef<'_>> {
    files.sort_by_key(|file| (!file.class.own, &file.file.path));
    files.dedup_by_key(|file| &file.file.path);
    files
}

/// Reads the files in parallel, and joins what they give in their order.
pub fn each<'a, T: Send, I: IntoIterator<Item = T>>(
    files: &[FileRef<'a>],
    read: impl Fn(FileRef<'a>) -> Result<I> + Sync,
) -> Result<Vec<T>> {
    let parts = files.par_iter().map(|file| Ok(Vec::from_iter(read(*file)?)));
    Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The module, theme or library that the file at `path` belongs to.
pub fn component_of(shop: &Shop<'_>, path: &str) -> Result<Option<String>> {
    Ok(shop.snapshot.file(path)?.and_then(|file| file.class.component.clone()))
}

pub fn area_of(shop: &Shop<'_>, path: &str) -> Result<Option<Area>> {
    Ok(shop.snapshot.file(path)?.and_then(|file| file.class.area))
}

/// Whether the file at `path` belongs to a module that is switched off.
pub fn is_off(shop: &Shop<'_>, path: &str) -> Result<bool> {
    shop.snapshot.file(path)?.map_or(Ok(false), |file| is_file_off(shop, &file))
}

pub fn is_file_off(shop: &Shop<'_>, file: &File) -> Result<bool> {
    Ok(shop.snapshot.components()?.of_file(file).is_some_and(|component| !component.enabled))
}
