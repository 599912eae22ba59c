//! A module of the runtime uses only those of lower layers, as the architecture page lists them.

use std::{collections::BTreeMap, fs, path::Path};

use syn::visit::{self, Visit};

const PAGE: &str = include_str!("../../docs/architecture.md");

/// The layer of each module, from the page's table, whose rows start with a layer's number and a module's name.
fn layers() -> BTreeMap<&'static str, u32> {
    let row = |line: &'static str| {
        let mut cells = line.split('|').skip(1).map(str::trim);
        let layer = cells.next()?.parse().ok()?;
        Some((cells.next()?.trim_matches('`'), layer))
    };
    PAGE.lines().filter_map(row).collect()
}

/// The modules that a file names after `crate::`, outside its comments.
#[derive(Default)]
struct Imports(Vec<String>);

impl Imports {
    fn add_heads(&mut self, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(syn::UsePath { ident, .. }) | syn::UseTree::Name(syn::UseName { ident }) => {
                self.0.push(ident.to_string())
            }
            syn::UseTree::Group(group) => group.items.iter().for_each(|item| self.add_heads(item)),
            _ => {}
        }
    }
}

impl Visit<'_> for Imports {
    fn visit_use_path(&mut self, path: &syn::UsePath) {
        if path.ident == "crate" {
            self.add_heads(&path.tree);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 && path.segments[0].ident == "crate" {
            self.0.push(path.segments[1].ident.to_string());
        }
        visit::visit_path(self, path);
    }
}

/// The imports in `source`, a file of `module`, that are not from a lower layer.
fn violations(module: &str, source: &str) -> Vec<String> {
    let (layers, mut imports) = (layers(), Imports::default());
    imports.visit_file(&syn::parse_file(source).unwrap());
    let layer = |module: &str| {
        *layers.get(module).unwrap_or_else(|| panic!("the architecture page has no layer for `{module}`"))
    };
    imports.0.into_iter().filter(|used| used != module && layer(used) >= layer(module)).collect()
}

fn check(module: &str, path: &Path) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| check(module, &entry.unwrap().path()));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        assert_eq!(violations(module, &fs::read_to_string(path).unwrap()), [""; 0], "{} reaches up", path.display());
    }
}

#[test]
fn no_module_imports_from_its_own_layer_or_a_higher_one() {
    for entry in fs::read_dir("../vertex-runtime/src").unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        // These three only re-export the others.
        if !["lib", "prelude", "private"].contains(&module) {
            check(module, &path);
        }
    }
}

#[test]
fn an_import_from_above_is_found_in_any_form() {
    let source = "use crate::{simd::LANES, tile::Tile}; fn f() { crate::graph::g(); crate::numbers::h() }";
    assert_eq!(violations("numbers", source), ["tile", "graph"]);
}
