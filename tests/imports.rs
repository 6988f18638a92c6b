//! No imports run in a circle, between files or between the top-level modules, and the command
//! uses only the public API.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// What `crate::` means to the copy of the command below.
use douse::*;

/// It hides the module of the same name, which is no part of the API.
mod internals {}

/// The command, compiled outside the library. It fails to build if it uses anything private.
#[cfg(feature = "cli")]
#[allow(unused)]
#[path = "../src/cli/mod.rs"]
mod cli;

/// The path of a module or of an item, from the crate's root.
type Name = Vec<String>;
type Graph = BTreeMap<Name, BTreeSet<Name>>;

/// The source of each module, without its comments and unit tests.
fn sources(folder: &Path, prefix: &Name, found: &mut BTreeMap<Name, String>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let mut name = prefix.clone();
        if !["mod", "lib"].contains(&stem) {
            name.push(stem.into());
        }
        if path.is_dir() {
            sources(&path, &name, found);
        } else if !["main", "tests"].contains(&stem) {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            found.insert(name, lines.map(|line| line.split("//").next().unwrap()).collect());
        }
    }
}

/// Each path at the start of `text`, with its braces multiplied out.
fn paths(text: &str) -> Vec<Name> {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(text.len());
    let stem: Name = text[..end].split(':').filter(|s| !s.is_empty()).map(String::from).collect();
    if !text[end..].starts_with('{') || !text[..end].ends_with(':') {
        return vec![stem];
    }
    let leaves = text[end + 1..].split('}').next().unwrap().split(',').map(str::trim);
    let leaves = leaves.filter(|leaf| !leaf.is_empty());
    leaves.map(|leaf| [stem.clone(), paths(leaf).remove(0)].concat()).collect()
}

/// A path that is written in `module`, from the root.
fn absolute(module: &Name, path: &Name) -> Name {
    let mut name = module.clone();
    for segment in path {
        match segment.as_str() {
            "crate" => name.clear(),
            "super" => drop(name.pop()),
            "self" => {}
            _ => name.push(segment.clone()),
        }
    }
    name
}

/// The module that defines an item, through any re-exports.
fn home(sources: &BTreeMap<Name, String>, item: &Name) -> Name {
    let depth = (0..=item.len()).rfind(|&len| sources.contains_key(&item[..len])).unwrap();
    let module = item[..depth].to_vec();
    let exports = ["pub use ", "pub(crate) use ", "pub(super) use "]
        .into_iter()
        .flat_map(|keyword| sources[&module].split(keyword).skip(1).flat_map(paths));
    match exports.filter(|path| path.len() > 1).find(|path| path.last() == item.get(depth)) {
        Some(path) => home(sources, &absolute(&module, &path)),
        None => module,
    }
}

/// What is left after removing, again and again, whatever imports nothing or is not imported.
fn circles(mut graph: Graph) -> Vec<String> {
    loop {
        let old = graph.clone();
        graph.retain(|name, imports| {
            imports.iter().any(|other| other != name && old.contains_key(other))
                && old.iter().any(|(other, imports)| other != name && imports.contains(name))
        });
        if graph.len() == old.len() {
            return graph.into_keys().map(|name| name.join("::")).collect();
        }
    }
}

#[test]
fn no_imports_run_in_a_circle() {
    let mut all = BTreeMap::new();
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut all);
    let (mut files, mut tops) = (Graph::new(), Graph::new());
    for (module, text) in all.iter().filter(|(module, _)| !module.is_empty()) {
        let starts = ["crate::", "super::", "self::"].map(|root| text.match_indices(root));
        for path in starts.into_iter().flatten().flat_map(|(at, _)| paths(&text[at..])) {
            let imported = home(&all, &absolute(module, &path));
            // `pub(in crate::minimise)` names a module around this one, and imports nothing.
            if module.starts_with(&imported) && absolute(module, &path) == imported {
                continue;
            }
            assert!(!imported.is_empty(), "{path:?} in {module:?} leads nowhere");
            tops.entry(module[..1].into()).or_default().insert(imported[..1].into());
            files.entry(module.clone()).or_default().insert(imported);
        }
    }
    assert_eq!(circles(files), [""; 0]);
    assert_eq!(circles(tops.clone()), [""; 0]);

    let imports =
        |name: &str| tops[&vec![name.to_owned()]].iter().flatten().cloned().collect::<Vec<_>>();
    assert_eq!(imports("model"), ["model"]);
    assert_eq!(imports("naive"), ["model"]);
}
