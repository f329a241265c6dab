//! Tells the indexer's build script where this crate's source is, which its fingerprints cover.

fn main() {
    let folder = std::env::var("CARGO_MANIFEST_DIR").expect("cargo names the package's folder");
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=source={folder}/src");
}
