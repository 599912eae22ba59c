//! The items of the embedded files, and which of them a path names.
//!
//! rustc has accepted the program, so a name has just one meaning and this need only find it. A name that leads out of
//! the embedded files is kept as a path, which the caller either knows or refuses.

use std::collections::HashMap;

use syn::{
    Item, UseTree, Visibility,
    visit::{self, Visit},
};

use super::files::{Checked, File, check_attributes, name_of};
use crate::{export::embedded::EmbeddedFile, finding::Location};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ItemId(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Namespace {
    Types,
    Values,
}

/// An item, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub item: &'a Item,
    pub file: &'a File,
    pub scope: ScopeId,
}

impl Definition<'_> {
    /// Refuses any attribute that might remove or rewrite it. If it has registered itself, a `cfg` has left it in.
    pub fn check(self, attributes: &[syn::Attribute]) -> Checked<()> {
        let mut attributes = attributes.iter().filter(|it| self.mark().is_none() || !it.path().is_ident("cfg"));
        attributes.try_for_each(|attribute| check_attributes(std::slice::from_ref(attribute)))
    }

    /// What it has registered, if it is marked.
    pub fn mark(self) -> Option<&'static EmbeddedFile> {
        match self.item {
            Item::Impl(block) => self.file.mark_at(block.impl_token.span),
            Item::Fn(function) => self.file.mark_at(function.sig.ident.span()),
            Item::Struct(syn::ItemStruct { ident, .. }) | Item::Enum(syn::ItemEnum { ident, .. }) => {
                self.file.mark_at(ident.span())
            }
            _ => None,
        }
    }
}

/// What a path names.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Target {
    Item(ItemId),
    /// Something of a struct, an enum or an alias.
    Member(ItemId, String),
    /// A module, or anything outside the embedded files. A name from a prelude is one word.
    Path(Vec<String>),
    /// A name that has several definitions under `cfg`, or that any of several globs might give.
    Unclear,
}

/// A module or a block.
struct Scope {
    /// The scope around a block.
    parent: Option<ScopeId>,
    module: Vec<String>,
    items: Vec<ItemId>,
    imports: Vec<Import>,
}

struct Import {
    /// A glob has none.
    name: Option<String>,
    path: Vec<String>,
    is_public: bool,
    is_conditional: bool,
}

/// Imports may form cycles, and no real chain is longer than this.
const MAX_IMPORT_DEPTH: usize = 8;
pub(super) const RUNTIME: &str = "vertex_runtime";

#[derive(Default)]
pub(super) struct Items<'a> {
    definitions: Vec<Definition<'a>>,
    scopes: Vec<Scope>,
    modules: HashMap<Vec<String>, ScopeId>,
    /// The blocks that have items, by the scope around them and their opening brace.
    blocks: HashMap<(ScopeId, Location), ScopeId>,
    /// What the files call the runtime.
    runtime_names: Vec<&'static str>,
}

impl<'a> Items<'a> {
    pub fn new(files: &'a [File]) -> Self {
        let mut items = Self { runtime_names: vec![RUNTIME], ..Self::default() };
        for file in files {
            items.runtime_names.extend(file.marked.iter().map(|mark| mark.runtime));
            let mut roots: Vec<_> = file.marked.iter().map(|mark| root_module(file, mark)).collect();
            roots.sort();
            roots.dedup();
            for root in roots {
                let scope = items.module(root);
                Collector { items: &mut items, file, scope }.visit_file(&file.syntax);
            }
        }
        items
    }

    pub fn get(&self, id: ItemId) -> Definition<'a> {
        self.definitions[id.0]
    }

    pub fn all(&self) -> impl Iterator<Item = (ItemId, Definition<'a>)> {
        self.definitions.iter().enumerate().map(|(id, &definition)| (ItemId(id), definition))
    }

    /// The scope inside `block`, which is that around it unless it has items.
    pub fn inside(&self, block: &syn::Block, file: &File, outer: ScopeId) -> ScopeId {
        self.blocks.get(&(outer, file.location(block.brace_token.span.open()))).copied().unwrap_or(outer)
    }

    fn module(&mut self, path: Vec<String>) -> ScopeId {
        self.modules.get(&path).copied().unwrap_or_else(|| {
            let scope = self.add_scope(None, path.clone());
            *self.modules.entry(path).or_insert(scope)
        })
    }

    fn add_scope(&mut self, parent: Option<ScopeId>, module: Vec<String>) -> ScopeId {
        self.scopes.push(Scope { parent, module, items: Vec::new(), imports: Vec::new() });
        ScopeId(self.scopes.len() - 1)
    }

    pub fn resolve(&self, scope: ScopeId, path: &[String], namespace: Namespace) -> Target {
        self.follow(scope, path, namespace, 0)
    }

    /// Whether `scope`, or a block around it inside the same function, itself declares or imports `name`.
    pub fn is_local(&self, scope: ScopeId, name: &str, function_scope: ScopeId) -> bool {
        let scopes = std::iter::successors(Some(scope), |scope| self.scopes[scope.0].parent);
        let module = &self.scopes[scope.0].module;
        let mut inner = scopes.take_while(|&scope| scope != function_scope);
        inner.any(|scope| self.find(scope, name, Namespace::Values, module, 0).is_some())
    }

    fn follow(&self, scope: ScopeId, path: &[String], namespace: Namespace, depth: usize) -> Target {
        let namespace_at = |at: usize| if at + 1 == path.len() { namespace } else { Namespace::Types };
        let module = &self.scopes[scope.0].module;
        let mut target = match path[0].as_str() {
            "crate" => Target::Path(module[..1].to_vec()),
            "self" | "super" => Target::Path(module.clone()),
            name => self.look_up(scope, name, namespace_at(0), depth),
        };
        for (at, name) in path.iter().enumerate().skip(usize::from(path[0] != "super")) {
            target = match target {
                Target::Path(outer) if name == "super" => Target::Path(outer[..outer.len().max(2) - 1].to_vec()),
                Target::Path(outer) => {
                    let inner = self.modules.get(&outer);
                    let found = inner.and_then(|&inner| self.find(inner, name, namespace_at(at), module, depth));
                    found.unwrap_or_else(|| Target::Path([&outer[..], std::slice::from_ref(name)].concat()))
                }
                Target::Item(id) => Target::Member(id, name.clone()),
                Target::Member(..) | Target::Unclear => Target::Unclear,
            };
        }
        target
    }

    /// The first word of a path.
    fn look_up(&self, scope: ScopeId, name: &str, namespace: Namespace, depth: usize) -> Target {
        let (module, mut may_be_hidden) = (&self.scopes[scope.0].module, false);
        for scope in std::iter::successors(Some(scope), |scope| self.scopes[scope.0].parent) {
            if let Some(target) = self.find(scope, name, namespace, module, depth) {
                return if may_be_hidden { Target::Unclear } else { target };
            }
            may_be_hidden |= depth == 0 && self.has_unknown_glob(scope);
        }
        Target::Path(vec![if self.runtime_names.contains(&name) { RUNTIME } else { name }.to_owned()])
    }

    /// Whether `scope` imports all of something whose names are not known.
    fn has_unknown_glob(&self, scope: ScopeId) -> bool {
        let mut globs = self.scopes[scope.0].imports.iter().filter(|import| import.name.is_none());
        globs.any(|glob| match self.follow(scope, &glob.path, Namespace::Types, 1) {
            Target::Path(path) => {
                path[0] != RUNTIME && !self.modules.contains_key(&path) && standard_glob(&path).is_none()
            }
            target => !matches!(target, Target::Item(_)),
        })
    }

    /// What `name` is in one scope, for code in the module `viewer`.
    fn find(&self, at: ScopeId, name: &str, namespace: Namespace, viewer: &[String], depth: usize) -> Option<Target> {
        let scope = &self.scopes[at.0];
        let sees = |is_public: bool| is_public || viewer.starts_with(&scope.module);
        let is_named = |&&id: &&ItemId| {
            declared(self.get(id).item, namespace)
                .is_some_and(|(ident, vis)| name_of(ident) == name && sees(is_public(vis)))
        };
        match scope.items.iter().filter(is_named).collect::<Vec<_>>()[..] {
            [&id] if matches!(self.get(id).item, Item::Mod(_)) => {
                return Some(Target::Path([&scope.module[..], &[name.to_owned()]].concat()));
            }
            [&id] => return Some(Target::Item(id)),
            [_, _, ..] => return Some(Target::Unclear),
            [] if depth == MAX_IMPORT_DEPTH => return None,
            [] => {}
        }
        let imports = || scope.imports.iter().filter(|import| sees(import.is_public));
        let is_crate = |import: &&Import| import.path.len() == 1 && import.path[0] == name;
        if let Some(import) = imports().find(|import| import.name.as_deref() == Some(name) && !is_crate(import)) {
            let target = || self.follow(at, &import.path, namespace, depth + 1);
            return Some(if import.is_conditional { Target::Unclear } else { target() });
        }
        // A glob's own first word does not come from itself.
        imports().filter(|import| import.name.is_none() && import.path[0] != name).find_map(|glob| {
            let found = match self.follow(at, &glob.path, Namespace::Types, depth + 1) {
                Target::Path(path) if path[0] == RUNTIME => {
                    is_of_runtime(name).then(|| Target::Path(vec![RUNTIME.to_owned(), name.to_owned()]))
                }
                Target::Path(path) if let Some(names) = standard_glob(&path) => names
                    .split_whitespace()
                    .any(|it| it == name)
                    .then(|| Target::Path([&path[..], &[name.to_owned()]].concat())),
                Target::Path(path) => self.find(*self.modules.get(&path)?, name, namespace, &scope.module, depth + 1),
                Target::Item(id) => match self.get(id).item {
                    Item::Enum(item) if item.variants.iter().any(|it| it.ident == name) => {
                        Some(Target::Member(id, name.to_owned()))
                    }
                    _ => None,
                },
                _ => None,
            };
            found.map(|target| if glob.is_conditional { Target::Unclear } else { target })
        })
    }
}

/// The name that the table has for a path of Rust's own or of the runtime: `f32::MAX`, `cmp::min` or `Lanes::splat`.
pub(super) fn library_name(path: &[String]) -> Option<String> {
    let from = |start: usize| Some(path[start..].join("::"));
    let first_type = path.iter().position(|word| word.starts_with(char::is_uppercase));
    match path[0].as_str() {
        RUNTIME => from(first_type.unwrap_or(path.len() - 1)),
        "std" | "core" if path.len() > 2 && path[1] == "primitive" => from(2),
        "std" | "core"
            if path.len() > 2 && path[1].starts_with(['f', 'i', 'u']) && path[1].ends_with(char::is_numeric) =>
        {
            from(1)
        }
        "std" | "core" if path.len() > 1 => from(first_type.unwrap_or(1)),
        word if PRELUDE.split(' ').any(|known| known == word) => from(0),
        _ => None,
    }
}

const PRELUDE: &str = "bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize Clone Copy Default DoubleEndedIterator Eq \
                       Err ExactSizeIterator Fn FnMut FnOnce From Into IntoIterator Iterator None Ok Option Ord \
                       PartialEq PartialOrd Send Sized Some Sync size_of";

/// The names that a glob of the standard library gives, for those that bodies use.
fn standard_glob(path: &[String]) -> Option<&'static str> {
    match library_name(path)?.as_str() {
        "Ordering" => Some("Less Equal Greater"),
        "f32::consts" | "f64::consts" => Some(
            "E EULER_GAMMA FRAC_1_PI FRAC_1_SQRT_2 FRAC_2_PI FRAC_2_SQRT_PI FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8 \
             GOLDEN_RATIO LN_10 LN_2 LOG10_2 LOG10_E LOG2_10 LOG2_E PI SQRT_2 TAU",
        ),
        _ => None,
    }
}

fn is_of_runtime(name: &str) -> bool {
    const NAMES: &str = "Convert Element Float Float2 Float4 Half Half2 Half4 InOut InOutIf Input Integer LaneIndex Lanes \
                         Mask Number Ordered Output Packed Padded Plain Quarter QuarterMetadata Rows State Strided Supervisor \
                         Team WORKERS WorkerSums lanes share";
    NAMES.split(' ').any(|known| known == name)
}

fn is_public(visibility: &Visibility) -> bool {
    !matches!(visibility, Visibility::Inherited)
}

fn declared(item: &Item, namespace: Namespace) -> Option<(&syn::Ident, &Visibility)> {
    Some(match (item, namespace) {
        (Item::Const(item), Namespace::Values) => (&item.ident, &item.vis),
        (Item::Static(item), Namespace::Values) => (&item.ident, &item.vis),
        (Item::Fn(item), Namespace::Values) => (&item.sig.ident, &item.vis),
        (Item::Struct(item), _) if namespace == Namespace::Types || !matches!(item.fields, syn::Fields::Named(_)) => {
            (&item.ident, &item.vis)
        }
        (Item::Enum(item), Namespace::Types) => (&item.ident, &item.vis),
        (Item::Union(item), Namespace::Types) => (&item.ident, &item.vis),
        (Item::Type(item), Namespace::Types) => (&item.ident, &item.vis),
        (Item::Trait(item), Namespace::Types) => (&item.ident, &item.vis),
        (Item::Mod(item), Namespace::Types) => (&item.ident, &item.vis),
        _ => return None,
    })
}

/// The module that the file itself is: that of a marked item, less the `mod` blocks around the item.
fn root_module(file: &File, mark: &EmbeddedFile) -> Vec<String> {
    struct Depth(usize, (usize, usize));

    impl Visit<'_> for Depth {
        fn visit_item_mod(&mut self, module: &syn::ItemMod) {
            if let Some((braces, _)) = &module.content {
                let [open, close] =
                    [braces.span.open(), braces.span.close()].map(|it| (it.start().line, it.start().column));
                self.0 += usize::from((open..=close).contains(&self.1));
            }
            visit::visit_item_mod(self, module);
        }
    }

    let mut depth = Depth(0, (mark.item.line as usize, mark.item.column as usize));
    depth.visit_file(&file.syntax);
    let mut words: Vec<_> = mark.module.split("::").map(|word| word.trim_start_matches("r#").to_owned()).collect();
    // A package's program and its library are two crates of one name.
    words[0].extend(mark.is_program.then_some('!'));
    words[..words.len().saturating_sub(depth.0).max(1)].to_vec()
}

struct Collector<'i, 'a> {
    items: &'i mut Items<'a>,
    file: &'a File,
    scope: ScopeId,
}

impl Collector<'_, '_> {
    fn within(&mut self, scope: ScopeId, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        visit(self);
        self.scope = outer;
    }

    fn import(&mut self, item: &syn::ItemUse, tree: &UseTree, mut path: Vec<String>) {
        let (source, name) = match tree {
            UseTree::Path(inner) => {
                path.push(name_of(&inner.ident));
                return self.import(item, &inner.tree, path);
            }
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(item, tree, path.clone())),
            UseTree::Name(name) => (Some(&name.ident), None),
            UseTree::Rename(rename) => (Some(&rename.ident), Some(name_of(&rename.rename))),
            UseTree::Glob(_) => (None, None),
        };
        path.extend(source.filter(|&source| source != "self" || path.is_empty()).map(name_of));
        if let Some(last) = path.last() {
            let name = source.map(|_| name.unwrap_or_else(|| last.clone()));
            let is_conditional = item.attrs.iter().any(|attribute| attribute.path().is_ident("cfg"));
            let import = Import { name, path, is_public: is_public(&item.vis), is_conditional };
            self.items.scopes[self.scope.0].imports.push(import);
        }
    }
}

impl<'a> Visit<'a> for Collector<'_, 'a> {
    fn visit_item(&mut self, item: &'a Item) {
        self.items.scopes[self.scope.0].items.push(ItemId(self.items.definitions.len()));
        self.items.definitions.push(Definition { item, file: self.file, scope: self.scope });
        match item {
            Item::Use(import) => self.import(import, &import.tree, Vec::new()),
            Item::Mod(syn::ItemMod { ident, content: Some(_), .. }) => {
                let path = [&self.items.scopes[self.scope.0].module[..], &[name_of(ident)]].concat();
                let module = self.items.module(path);
                self.within(module, |this| visit::visit_item(this, item));
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_block(&mut self, block: &'a syn::Block) {
        let mut scope = self.scope;
        if block.stmts.iter().any(|statement| matches!(statement, syn::Stmt::Item(_))) {
            scope = self.items.add_scope(Some(self.scope), self.items.scopes[self.scope.0].module.clone());
            self.items.blocks.insert((self.scope, self.file.location(block.brace_token.span.open())), scope);
        }
        self.within(scope, |this| visit::visit_block(this, block));
    }
}
