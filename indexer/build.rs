//! Fingerprints the code of each stage, so that a build never reuses what other code produced and
//! nobody has to remember to raise a version number.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let format = env::var("DEP_MAGESNAP_FORMAT_SOURCE").map_err(io::Error::other)?;
    let models = env::var("DEP_MAGESNAP_MODELS_SOURCE").map_err(io::Error::other)?;
    let lookup = env::var("DEP_MAGESNAP_LOOKUP_SOURCE").map_err(io::Error::other)?;
    let stages: [(&str, &[&str]); 3] = [
        ("SCANNER", &["src/scan", &format!("{format}/records")]),
        (
            "DOCUMENTS",
            &[
                "src/search",
                "src/embed",
                "src/build/segment.rs",
                "src/build/content.rs",
                &format,
                &models,
            ],
        ),
        ("LINKER", &["src/link", &format, &lookup]),
    ];
    for (name, paths) in stages {
        let mut source = env!("CARGO_PKG_VERSION").as_bytes().to_vec();
        for path in paths {
            println!("cargo::rerun-if-changed={path}");
            gather(Path::new(path), &mut source)?;
        }
        println!("cargo::rustc-env=MAGESNAP_{name}={:016x}", fnv(&source));
    }
    Ok(())
}

fn gather(path: &Path, source: &mut Vec<u8>) -> io::Result<()> {
    if path.is_file() {
        // A checkout on Windows has other line ends, but the same code.
        source.extend(fs::read(path)?.into_iter().filter(|&byte| byte != b'\r'));
        return Ok(());
    }
    let mut paths =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| gather(path, source))
}

/// The standard library's hash may change with the compiler.
fn fnv(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
