//! Finds the files that hold nothing new, as when a tester sends their log twice.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use twox_hash::XxHash64;

/// Files up to this size are read to see whether they are copies of each other.
const MAX_COMPARED_BYTES: u64 = 16 << 20;

/// Returns, for each file that is a copy of another file or of its first lines, that other file.
///
/// Among files with the same contents, the one with the shortest path is the original.
pub(crate) fn find_originals(paths: &[PathBuf]) -> HashMap<PathBuf, PathBuf> {
    // Going from the smallest file to the largest, each one needs to be read only once.
    let mut files: Vec<(u64, &PathBuf)> =
        paths.iter().filter_map(|path| Some((size_if_small(path)?, path))).collect();
    files.sort_by_key(|&(size, path)| (size, path.as_os_str().len()));

    let mut sizes_seen = HashSet::new();
    let mut paths_by_hash: HashMap<u64, &PathBuf> = HashMap::new();
    let mut originals = HashMap::new();
    for (_, path) in files {
        let Ok(contents) = fs::read(path) else { continue };
        let mut hasher = XxHash64::default();
        let mut size = 0;
        for line in contents.split_inclusive(|&byte| byte == b'\n') {
            if sizes_seen.contains(&size)
                && let Some(&shorter) = paths_by_hash.get(&hasher.finish())
            {
                originals.entry(shorter.clone()).or_insert_with(|| path.clone());
            }
            hasher.write(line);
            size += line.len();
        }
        sizes_seen.insert(size);
        let first = *paths_by_hash.entry(hasher.finish()).or_insert(path);
        if first != path {
            originals.insert(path.clone(), first.clone());
        }
    }
    originals
}

/// Returns true if one of two names looks like that of a copy of the other, or both look like
/// copies of a third. Copies get names such as `ada (1)`, `ada_backup` and `Copy of ada`.
pub(crate) fn are_named_like_copies(first: &str, second: &str) -> bool {
    // With a space on each side of every word, one text contains another only as whole words.
    let words = |name: &str| {
        let without_number = name.split('(').next().unwrap_or(name).trim().to_lowercase();
        format!(" {} ", without_number.replace(|each: char| !each.is_alphanumeric(), " "))
    };
    let first = words(first);
    let second = words(second);
    first.contains(&second) || second.contains(&first)
}

/// Returns a file's size, unless it is large, unreadable or not a regular file.
fn size_if_small(path: &Path) -> Option<u64> {
    let metadata = path.metadata().ok()?;
    (metadata.is_file() && metadata.len() <= MAX_COMPARED_BYTES).then_some(metadata.len())
}
