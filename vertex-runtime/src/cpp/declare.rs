//! Writes the Rust declarations of C++ classes.

use std::{collections::HashSet, fmt::Write};

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::{class::Class, sources::Sources};
use crate::{
    descriptor::{Descriptor, FieldDescriptor, Form, LayoutKind, Placement, Role, TemplateArgument},
    numbers::ElementType,
    vertex::declaring::TABLE_ALIGN,
};

/// The words that cannot name a field.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return row self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield";
/// The types that a declaration's own names would hide.
const TAKEN: &str = "Input Output InOut Rows State Half Quarter Element Self Span OnePtr";

/// Declarations of `classes`, which are in order of name. Instantiations share one wherever generics can say it all.
pub(super) fn declarations(classes: &[&Class], sources: &Sources) -> String {
    let mut groups: Vec<Vec<&Class>> = Vec::new();
    for &class in classes {
        let mut kin = groups.iter_mut().rev().take_while(|group| group[0].descriptor.family == class.descriptor.family);
        match kin.find(|group| share_a_declaration(&[&group[..], &[class]].concat())) {
            Some(group) => group.push(class),
            None => groups.push(vec![class]),
        }
    }
    let mut names = Names::new(TAKEN);
    let declarations = groups.iter().map(|group| format!("\n{}", declaration(group, sources, &mut names)));
    "use vertex_runtime::prelude::*;\n".to_owned() + &declarations.collect::<String>()
}

/// Hands out names that differ from each other.
struct Names(HashSet<String>);

impl Names {
    fn new(reserved: &str) -> Self {
        Self(reserved.split(' ').map(str::to_owned).collect())
    }

    fn fresh(&mut self, wanted: &str, otherwise: &str) -> String {
        let wanted =
            if wanted.starts_with(char::is_alphabetic) { wanted.to_owned() } else { format!("{otherwise}{wanted}") };
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let suffixed = wanted.starts_with(char::is_lowercase).then(|| format!("{wanted}_"));
        let mut candidates = [wanted.clone()].into_iter().chain(suffixed).chain(numbered);
        candidates.find(|name| self.0.insert(name.clone())).expect("there is no end to the numbers")
    }
}

/// The positions of the arguments that differ within a group.
fn varying(group: &[&Class]) -> Vec<usize> {
    let first = group[0].descriptor.arguments;
    (0..first.len())
        .filter(|&at| group.iter().any(|class| class.descriptor.arguments.get(at) != first.get(at)))
        .collect()
}

/// The argument that gives the field at `position` its element type throughout the group.
fn parameter_of(group: &[&Class], position: usize) -> Option<usize> {
    let gives = |it: &Descriptor, at: usize| it.arguments[at] == TemplateArgument::Type(it.fields[position].element);
    varying(group).into_iter().find(|&at| group.iter().all(|class| gives(class.descriptor, at)))
}

fn share_a_declaration(group: &[&Class]) -> bool {
    let first = group[0].descriptor;
    // All of a declaration but its element types and alignments, and the arguments that generics can stand for.
    let outline = |it: &Descriptor| {
        let arguments = it.arguments.iter().map(|argument| match argument {
            TemplateArgument::Variant { .. } => argument.to_string(),
            _ => parameter_type(argument).to_owned(),
        });
        let level = |level: Placement| (level.layout, level.interleaved);
        let fields = it.fields.iter().map(|it| (it.name, it.role, it.form, level(it.outer), it.rows.map(level)));
        (arguments.collect::<Vec<_>>(), fields.collect::<Vec<_>>(), constraints(it, |at| at.to_string()), it.assembly)
    };
    let is_fixed =
        |at: usize| group.iter().all(|class| class.descriptor.fields[at].element == first.fields[at].element);
    let is_aligned_alike = |at: usize| {
        let all = |levels: Vec<Level>| {
            levels.iter().all(|it| it.placement.align == levels[0].placement.align)
                || levels.iter().all(Level::has_default_align)
        };
        all(levels(group, at, Level::outer)) && all(levels(group, at, Level::data))
    };
    outline(first) == outline(group[group.len() - 1].descriptor)
        && (0..first.fields.len()).all(|at| (is_fixed(at) || parameter_of(group, at).is_some()) && is_aligned_alike(at))
}

/// A field or its rows, with what a declaration that says nothing would give it.
struct Level {
    placement: Placement,
    default_layout: LayoutKind,
    natural_align: usize,
}

impl Level {
    fn data(field: &FieldDescriptor) -> Self {
        let default_layout = if field.form.fixed_len().is_some() { LayoutKind::OnePtr } else { LayoutKind::Span };
        Self { placement: *field.data(), default_layout, natural_align: field.element.bytes() }
    }

    fn outer(field: &FieldDescriptor) -> Self {
        let table = Self { placement: field.outer, default_layout: LayoutKind::Span, natural_align: TABLE_ALIGN };
        if field.form.is_nested() { table } else { Self::data(field) }
    }

    fn has_default_align(&self) -> bool {
        self.placement.align == self.natural_align.max(self.placement.layout.least_align())
    }
}

/// One level of the field at `position`, in each class of the group.
fn levels(group: &[&Class], position: usize, level: fn(&FieldDescriptor) -> Level) -> Vec<Level> {
    group.iter().map(|class| level(&class.descriptor.fields[position])).collect()
}

fn parameter_type(argument: &TemplateArgument) -> &'static str {
    match *argument {
        TemplateArgument::Bool(_) => "bool",
        TemplateArgument::Integer(value) if i64::try_from(value).is_ok() => "i64",
        TemplateArgument::Integer(_) => "u64",
        TemplateArgument::Type(_) | TemplateArgument::Variant { .. } => "Element",
    }
}

fn rust_type(element: ElementType) -> String {
    let name = format!("{element:?}");
    if matches!(element, ElementType::Half | ElementType::Quarter) { name } else { name.to_lowercase() }
}

fn declaration(group: &[&Class], sources: &Sources, struct_names: &mut Names) -> String {
    let (class, first, varying) = (group[0], group[0].descriptor, varying(group));
    if first.arguments.iter().any(|argument| matches!(argument, TemplateArgument::Variant { of: "", .. })) {
        return format!(
            "// `{}` has a class outside any namespace as an argument, which `name` cannot spell.\n",
            first.name()
        );
    }
    let (mut arguments, mut generics): (Vec<_>, _) =
        (first.arguments.iter().map(ToString::to_string).collect(), Vec::new());
    let mut names = Names::new(TAKEN);
    for &at in &varying {
        let (written, ty) = (&class.parameters[at], parameter_type(&first.arguments[at]));
        let (keyword, name) = if ty == "Element" {
            ("", written.to_upper_camel_case())
        } else {
            ("const ", written.to_shouty_snake_case())
        };
        arguments[at] = names.fresh(&name, "T");
        generics.push(format!("{keyword}{}: {ty}", arguments[at]));
    }
    let in_angles = |items: &[String]| if items.is_empty() { String::new() } else { format!("<{}>", items.join(", ")) };

    let mut names = Names::new(RESERVED);
    let idents: Vec<_> = first.fields.iter().map(|field| names.fresh(&field.name.to_snake_case(), "field")).collect();
    let mut options = vec![format!("name = \"{}{}\"", first.family, in_angles(&arguments))];
    for class in group.iter().filter(|_| !varying.is_empty()) {
        let argument = |&at: &usize| match class.descriptor.arguments[at] {
            TemplateArgument::Type(element) => rust_type(element),
            other => other.to_string(),
        };
        options.push(format!("instances({})", varying.iter().map(argument).collect::<Vec<_>>().join(", ")));
    }
    let constraints = constraints(first, |at| idents[at].clone());
    options.extend((!constraints.is_empty()).then(|| format!("constraints({})", constraints.join(", "))));
    options.extend(first.assembly.then(|| "assembly".to_owned()));
    options.push(format!("cpp = {:?}", sources.files[class.unit].to_string_lossy()));
    let flags: Vec<_> = sources.flags_for(class.unit).iter().map(|flag| format!("{flag:?}")).collect();
    options.extend((!flags.is_empty()).then(|| format!("cpp_flags({})", flags.join(", "))));

    let one_line = format!("#[vertex({})]\n", options.join(", "));
    let mut text =
        if one_line.len() <= 100 { one_line } else { format!("#[vertex(\n    {}\n)]\n", options.join(",\n    ")) };
    let variants = first.arguments.iter().filter_map(|argument| match argument {
        TemplateArgument::Variant { name, .. } => Some(name.to_upper_camel_case()),
        _ => None,
    });
    let wanted = first.family.rsplit(':').next().unwrap_or_default().to_owned();
    let wanted = if wanted.contains('_') || wanted.starts_with(char::is_lowercase) {
        wanted.to_upper_camel_case()
    } else {
        wanted
    };
    let name = struct_names.fresh(&(wanted + &variants.collect::<String>()), "Vertex");
    let _ = writeln!(text, "pub struct {name}{} {{", in_angles(&generics));
    for (position, (field, ident)) in first.fields.iter().zip(&idents).enumerate() {
        let element = parameter_of(group, position).map_or(rust_type(field.element), |at| arguments[at].clone());
        text += &field_text(group, position, ident, &element);
    }
    text + "}\n"
}

fn constraints(descriptor: &Descriptor, name_of: impl Fn(usize) -> String) -> Vec<String> {
    let texts =
        descriptor.constraints().map(|it| it.fields.map(|at| format!("{}({})", it.separation.name(), name_of(at))));
    texts.map(|sides| sides.join(" != ")).collect()
}

/// The options that say what is not the default.
fn placement_options(levels: &[Level]) -> Vec<String> {
    let Level { placement: level, default_layout, .. } = levels[0];
    let options = [
        (level.layout != default_layout).then(|| format!("layout = {:?}", level.layout)),
        (!levels.iter().all(Level::has_default_align)).then(|| format!("align = {}", level.align)),
        level.interleaved.then(|| "interleaved".to_owned()),
    ];
    options.into_iter().flatten().collect()
}

fn field_text(group: &[&Class], position: usize, ident: &str, element: &str) -> String {
    let field = &group[0].descriptor.fields[position];
    let mut outer = placement_options(&levels(group, position, Level::outer));
    let rows =
        if field.form.is_nested() { placement_options(&levels(group, position, Level::data)) } else { Vec::new() };
    if ident.to_lower_camel_case() != field.name {
        outer.push(format!("name = \"{}\"", field.name));
    }
    let attribute = |name, options: Vec<String>| {
        if options.is_empty() { String::new() } else { format!("    #[{name}({})]\n", options.join(", ")) }
    };
    let role = field.role;
    let ty = match field.form {
        Form::Array(len) => format!("[{element}; {len}]"),
        Form::Value if role == Role::Constant => element.to_owned(),
        Form::Value | Form::Scalar => format!("{role}<{element}>"),
        Form::Vector => format!("{role}<[{element}]>"),
        Form::ScalarRows => format!("Rows<{role}<{element}>>"),
        Form::Rows => format!("Rows<{role}<[{element}]>>"),
    };
    let outer = attribute(if role.is_state() { "state" } else { "edge" }, outer);
    format!("{outer}{}    {ident}: {ty},\n", attribute("rows", rows))
}
