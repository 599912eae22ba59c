//! Every instantiation that is linked into the program or registered at run time, and look-up by name.

use std::{
    collections::{HashMap, HashSet},
    fmt::Write,
    ptr,
    sync::{LazyLock, PoisonError, RwLock},
};

use crate::{
    descriptor::{TemplateArgument, closest, fold_spelling},
    finding::Location,
    numbers::ElementType,
    vertex::Instance,
};

/// What `#[vertex]` submits for each instantiation.
#[doc(hidden)]
#[derive(Debug)]
pub struct Registration(pub &'static Instance);

inventory::collect!(Registration);

/// The linker drops a crate that nothing names, and its vertices with it, so a missing name may be one of those.
const UNLINKED: &str = "if it is in another crate, that is only linked if it is named: add `use my_codelets as _;`";

/// A name that does not pick out one instantiation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum LookupError {
    /// No vertex is registered.
    #[error("no vertex is registered: a crate is only linked if it is named, so add `use my_codelets as _;`")]
    Empty,
    /// No family has the name.
    #[error("no vertex is named `{name}`{}\n{UNLINKED}", listed("; did you mean:", .near))]
    Unknown { name: String, near: Vec<String> },
    /// The family exists, but not with these arguments.
    #[error("`{name}` is not instantiated as written{}\n{UNLINKED}", listed("; these are:", .instances))]
    NotInstantiated { name: String, instances: Vec<String> },
    /// The family is a template, and the name has no arguments.
    #[error("`{name}` needs arguments{}", listed("; write one of:", .instances))]
    NeedsArguments { name: String, instances: Vec<String> },
    /// The name is in more than one namespace.
    #[error("`{name}` is ambiguous{}", listed("; write one of:", .candidates))]
    Ambiguous { name: String, candidates: Vec<String> },
    /// Two declarations have one name.
    #[error("`{name}` is declared twice, at {first} and at {second}: give one another `name`")]
    Duplicate { name: String, first: Location, second: Location },
}

pub(crate) fn listed(heading: &str, names: &[String]) -> String {
    const MOST: usize = 40;
    let mut text = if names.is_empty() { String::new() } else { heading.to_owned() };
    text.extend(names.iter().take(MOST).map(|name| format!("\n  {name}")));
    if names.len() > MOST {
        let _ = write!(text, "\n  and {} more", names.len() - MOST);
    }
    text
}

/// The instantiations that [`register`] has added.
static ADDED: RwLock<Vec<&'static Instance>> = RwLock::new(Vec::new());

pub(crate) fn linked() -> impl Iterator<Item = &'static Instance> {
    inventory::iter::<Registration>().map(|registration| registration.0)
}

fn added() -> impl Iterator<Item = &'static Instance> {
    ADDED.read().unwrap_or_else(PoisonError::into_inner).clone().into_iter()
}

pub(crate) fn registered() -> impl Iterator<Item = &'static Instance> {
    let added: Vec<_> = added().collect();
    let hidden: HashSet<_> = added.iter().map(|instance| ptr::from_ref(instance.descriptor())).collect();
    linked().filter(move |instance| !hidden.contains(&ptr::from_ref(instance.descriptor()))).chain(added)
}

/// Adds instantiations in place of any that have been added under their names. One that has the very descriptor of a
/// linked instantiation hides that.
#[cfg(feature = "cpp")]
pub(crate) fn supersede(instances: &[&'static Instance]) {
    let names: HashSet<_> = instances.iter().map(|instance| instance.name()).collect();
    let mut added = ADDED.write().unwrap_or_else(PoisonError::into_inner);
    added.retain(|old| !names.contains(&old.name()));
    added.extend(instances);
}

/// Adds an instantiation for as long as the program runs. It is then found, bound and run like any other.
///
/// # Errors
/// [`LookupError::Duplicate`] if its name is taken.
pub fn register(instance: Instance) -> Result<&'static Instance, LookupError> {
    let (mut added, name) = (ADDED.write().unwrap_or_else(PoisonError::into_inner), instance.name());
    let is_namesake =
        |other: &&Instance| other.descriptor().family == instance.descriptor().family && other.name() == name;
    if let Some(other) = linked().chain(added.iter().copied()).find(is_namesake) {
        return Err(duplicate(other, &instance));
    }
    Ok(*added.push_mut(Box::leak(Box::new(instance))))
}

/// Every instantiation, in order of name.
///
/// # Errors
/// If two have one name, or there are none.
pub fn all() -> Result<Vec<&'static Instance>, LookupError> {
    let mut named: Vec<_> = registered().map(|instance| (instance.name(), instance)).collect();
    named.sort_by(|a, b| a.0.cmp(&b.0));
    match named.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(duplicate(pair[0].1, pair[1].1)),
        None if named.is_empty() => Err(LookupError::Empty),
        None => Ok(named.into_iter().map(|(_, instance)| instance).collect()),
    }
}

/// The instantiations whose names contain `pattern`, ignoring case and spacing, with `*` for any text.
/// A pattern that [`find`] takes as a name matches that one.
///
/// # Errors
/// If nothing matches, or two instantiations have one name.
pub fn matching(pattern: &str) -> Result<Vec<&'static Instance>, LookupError> {
    let (named, mut instances) = (find(pattern).ok(), all()?);
    instances
        .retain(|&instance| is_match(pattern, &instance.name()) || named.is_some_and(|named| ptr::eq(named, instance)));
    if instances.is_empty() { Err(miss(pattern, split(pattern).1)) } else { Ok(instances) }
}

/// Whether `name` contains `pattern`, ignoring case and spacing, with `*` for any text.
pub(crate) fn is_match(pattern: &str, name: &str) -> bool {
    let squeeze = |text: &str| fold_spelling(text).filter(|letter| !letter.is_whitespace()).collect::<String>();
    let name = squeeze(name);
    squeeze(pattern).split('*').try_fold(name.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

/// The instantiation with this name.
///
/// It takes Poplar's name in any spacing, Rust's spellings of the arguments (`u8`, `f16`, `Half`, `Add`), the name
/// without its namespace if that is unique, and the mangled symbol.
///
/// # Errors
/// If the name fits no instantiation, or more than one. The error lists what might have been meant.
pub fn find(name: &str) -> Result<&'static Instance, LookupError> {
    type Index = HashMap<String, Vec<&'static Instance>>;
    fn index_by(key: fn(&Instance) -> String) -> Index {
        let mut index = Index::new();
        linked().for_each(|instance| index.entry(key(instance)).or_default().push(instance));
        index
    }
    static BY_KEY: LazyLock<Index> = LazyLock::new(|| index_by(key_of));
    static BY_SYMBOL: LazyLock<Index> = LazyLock::new(|| index_by(|instance| instance.descriptor().symbol()));

    let (path, family, arguments) = split(name);
    let arguments = arguments.into_iter().flat_map(|list| list.split(','));
    let in_namespace = |instance: &&'static Instance| {
        let outer = instance.descriptor().family.strip_suffix(&path);
        outer.is_some_and(|outer| outer.is_empty() || outer.ends_with("::"))
    };
    let key = key(family, arguments);
    let named =
        BY_KEY.get(&key).into_iter().flatten().copied().chain(added().filter(|instance| key_of(instance) == key));
    let mut found: Vec<_> = named.filter(in_namespace).collect();
    if found.iter().any(|instance| instance.descriptor().family == path) {
        found.retain(|instance| instance.descriptor().family == path);
    } else if found.is_empty() {
        let symbol = format!("__runCodelet_{}", name.trim().trim_start_matches("__runCodelet_"));
        found = BY_SYMBOL.get(&symbol).cloned().unwrap_or_default();
        found.extend(added().filter(|instance| instance.descriptor().symbol() == symbol));
    }
    // What has been added comes last, and hides a linked instantiation whose descriptor it has.
    if let Some(&last) = found.last() {
        found.retain(|&other| ptr::eq(other, last) || !ptr::eq(other.descriptor(), last.descriptor()));
    }
    match found[..] {
        [] => Err(miss(name, family)),
        [only] => Ok(only),
        [first, second, ..] if first.name() == second.name() => Err(duplicate(first, second)),
        _ => Err(LookupError::Ambiguous { name: name.to_owned(), candidates: sorted_names(found.into_iter()) }),
    }
}

/// The qualified family without spaces, its last part, and what is between the angle brackets, if they hold anything.
fn split(name: &str) -> (String, &str, Option<&str>) {
    let (path, rest) = name.split_once('<').unwrap_or((name, ">"));
    let path = path.trim().trim_matches(':');
    // An unclosed bracket gives the argument `<`, which matches no instantiation.
    let arguments = rest.trim_end().strip_suffix('>').unwrap_or("<");
    (path.split_whitespace().collect(), last_part(path), Some(arguments).filter(|list| !list.trim().is_empty()))
}

fn last_part(path: &str) -> &str {
    path.rsplit(':').next().unwrap_or(path).trim()
}

/// A form of a name that is the same for all its spellings and namespaces.
fn key<S: AsRef<str>>(family: &str, arguments: impl Iterator<Item = S>) -> String {
    let mut key = String::with_capacity(family.len() + 64);
    key.push_str(family);
    for argument in arguments {
        let text = last_part(argument.as_ref());
        let respaced = text.contains(char::is_whitespace).then(|| Vec::from_iter(text.split_whitespace()).join(" "));
        let spelling = respaced.as_deref().unwrap_or(text);
        let element = ElementType::ALL.into_iter().find(|element| element.spellings().contains(&spelling));
        key.push(',');
        key.extend(fold_spelling(element.map_or(text, |element| element.name())));
    }
    key
}

fn key_of(instance: &Instance) -> String {
    let descriptor = instance.descriptor();
    key(last_part(descriptor.family), descriptor.arguments.iter().map(TemplateArgument::to_string))
}

fn sorted_names(instances: impl Iterator<Item = &'static Instance>) -> Vec<String> {
    let mut names: Vec<_> = instances.map(Instance::name).collect();
    names.sort();
    names
}

fn duplicate(a: &Instance, b: &Instance) -> LookupError {
    let mut places = [a, b].map(|instance| instance.descriptor().location);
    places.sort_by_key(|place| (place.file, place.line));
    LookupError::Duplicate { name: a.name(), first: places[0], second: places[1] }
}

/// The error for a `name` that matches nothing. `family` is its last part, without arguments.
fn miss(name: &str, family: &str) -> LookupError {
    let families = || registered().map(|instance| instance.descriptor().family);
    let instances = sorted_names(registered().filter(|instance| last_part(instance.descriptor().family) == family));
    if families().next().is_none() {
        LookupError::Empty
    } else if instances.is_empty() {
        let near = closest(family, families().map(last_part)).into_iter();
        let near = near.filter_map(|near| families().find(|family| last_part(family) == near));
        LookupError::Unknown { name: name.to_owned(), near: near.map(str::to_owned).collect() }
    } else if split(name).2.is_none() && instances.iter().all(|instance| instance.contains('<')) {
        LookupError::NeedsArguments { name: name.to_owned(), instances }
    } else {
        LookupError::NotInstantiated { name: name.to_owned(), instances }
    }
}
