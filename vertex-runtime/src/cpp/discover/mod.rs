//! Finds the vertex classes of a file, in its debug information.

mod constraints;
mod types;

use std::{cell::OnceCell, collections::HashSet};

use constraints::Attribute;

use super::{
    abi,
    class::{Class, Compute, Skipped},
    ir::{Global, Instruction, Node, Uses},
    unit::Unit,
};
use crate::{
    descriptor::{Descriptor, FieldDescriptor, MAX_FIELDS, Role, VertexKind},
    finding::Levels,
};

/// A class and its bases are no more than this many.
const MAX_BASES: usize = 64;

/// The classes of the file at `position`, in order of name.
pub(super) fn classes(unit: &Unit, position: usize) -> Vec<Result<Class, Skipped>> {
    let finder =
        Finder { unit, position, attributes: constraints::attributes(&unit.preprocessed), changed: OnceCell::new() };
    let is_users_class = |node: &Node<'_>| {
        node.is("DICompositeType") && node.get("elements").is_some() && unit.source_of(*node).is_some()
    };
    let mut hierarchies: Vec<_> = unit.module.nodes().filter(is_users_class).map(hierarchy).collect();
    hierarchies.retain(|hierarchy| kind(hierarchy).is_some());
    hierarchies.sort_by_cached_key(|hierarchy| (hierarchy[0].class.qualified_name(), hierarchy[0].class.name()));
    let bases: Vec<_> = hierarchies.iter().flat_map(|hierarchy| &hierarchy[1..]).map(|base| base.class).collect();
    let vertices = hierarchies.iter().filter_map(|hierarchy| {
        let (class, (owner, method)) = (hierarchy[0].class, compute_of(hierarchy)?);
        // An instantiation that exists only as the base of another is not meant to be run.
        let is_only_base = class.get("templateParams").is_some() && bases.contains(&class);
        (!is_only_base).then(|| finder.class(hierarchy, owner, method))
    });
    vertices.collect()
}

/// A class, and its offset within the vertex.
#[derive(Clone, Copy)]
struct Part<'a> {
    class: Node<'a>,
    offset: u32,
}

impl<'a> Part<'a> {
    fn elements(self, tag: &'static str) -> impl Iterator<Item = Node<'a>> {
        self.class.children("elements").filter(move |element| element.tag() == tag)
    }

    fn short_name(self) -> String {
        self.class.qualified_name().rsplit(':').next().unwrap_or_default().to_owned()
    }
}

fn byte_offset(member: Node<'_>) -> u32 {
    member.number::<u32>("offset").unwrap_or(0) / 8
}

/// The class, and then its bases, nearest first.
fn hierarchy(class: Node<'_>) -> Vec<Part<'_>> {
    let (mut parts, mut done) = (vec![Part { class, offset: 0 }], 0);
    while let Some(&part) = parts.get(done).filter(|_| parts.len() < MAX_BASES) {
        let bases =
            part.elements("inheritance").filter_map(|it| Some((it.child("baseType")?, part.offset + byte_offset(it))));
        parts.extend(bases.map(|(class, offset)| Part { class: types::bare(class), offset }));
        done += 1;
    }
    parts
}

fn kind(hierarchy: &[Part<'_>]) -> Option<VertexKind> {
    let is_base =
        |kind: &VertexKind| hierarchy.iter().any(|part| part.class.qualified_name() == format!("poplar::{kind}"));
    [VertexKind::SupervisorVertex, VertexKind::MultiVertex, VertexKind::Vertex].into_iter().find(is_base)
}

/// The nearest `compute`. Of overloads, it is the one with the parameters that the kind of vertex calls for.
fn compute_of<'a>(hierarchy: &[Part<'a>]) -> Option<(Part<'a>, Node<'a>)> {
    let methods = hierarchy.iter().flat_map(|&part| part.elements("").map(move |method| (part, method)));
    let methods: Vec<_> = methods.filter(|(_, method)| method.name() == "compute").collect();
    methods.iter().find(|(_, method)| returns_bool(*method, kind(hierarchy)).is_some()).or(methods.first()).copied()
}

/// Whether `compute` returns `bool` and not `void`, if it has a signature that Poplar can call.
fn returns_bool(method: Node<'_>, kind: Option<VertexKind>) -> Option<bool> {
    let types: Vec<_> = method.child("type")?.items("types").map(|ty| ty.map(types::bare)).collect();
    let is_worker = |ty: &Option<Node<'_>>| ty.is_some_and(|ty| ty.name().ends_with("int"));
    let returns = match (&types[..], kind == Some(VertexKind::MultiVertex)) {
        ([returns, _this], false) => returns,
        ([returns, _this, worker], true) if is_worker(worker) => returns,
        _ => return None,
    };
    returns.map_or(Some(false), |ty| (ty.name() == "bool").then_some(true))
}

struct Finder<'a> {
    unit: &'a Unit,
    position: usize,
    attributes: Vec<Attribute>,
    /// The members that some function may change, each as the name of its class and its offset there.
    changed: OnceCell<HashSet<(String, i64)>>,
}

impl Finder<'_> {
    fn class(&self, hierarchy: &[Part<'_>], owner: Part<'_>, method: Node<'_>) -> Result<Class, Skipped> {
        let class = hierarchy[0].class;
        let (family, location) = (class.qualified_name(), self.unit.declared_at(class));
        let skip = |why: String| {
            let arguments = class.name().find('<').map_or(String::new(), |start| class.name().split_off(start));
            Skipped { name: family.clone() + &arguments.replace("__fp16", "half"), location, why }
        };
        let parameters = types::parameters(class);
        let arguments = parameters.iter().map(|&parameter| {
            types::argument(parameter)
                .ok_or_else(|| skip(format!("its argument `{}` has no name on a tile", parameter.name())))
        });
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let kind = kind(hierarchy).expect("it is a vertex");
        let parameter = if kind == VertexKind::MultiVertex { "unsigned worker" } else { "" };
        let returns_bool = returns_bool(method, Some(kind))
            .ok_or_else(|| skip(format!("a {kind} has `void compute({parameter})`, or the same with `bool`")))?;
        let symbol = format!("@{}", method.string("linkageName").unwrap_or_default());
        let definition = match self.unit.module.global(&symbol) {
            Some(Ok(Global::Function(function))) => function.subprogram.and_then(|it| self.unit.module.node(it)),
            _ => None,
        };

        let mut members: Vec<_> =
            hierarchy.iter().flat_map(|&part| part.elements("member").map(move |it| (part, it))).collect();
        members.retain(|(_, member)| !member.has_flag("StaticMember"));
        members.sort_by_key(|&(part, member)| part.offset + byte_offset(member));
        let fields = members.iter().map(|&(part, member)| self.field(part, member, definition.is_some()).map_err(skip));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        let bytes = class.number::<u32>("size").map_or(u32::MAX, |bits| bits / 8);
        if fields.len() > MAX_FIELDS || bytes > abi::PRIVATE_BYTES {
            return Err(skip(format!("a vertex has at most {MAX_FIELDS} fields, and fits in a tile's memory")));
        }

        let texts = hierarchy.iter().flat_map(|&part| self.constraints_on(part));
        let constraints: Vec<_> = texts.filter_map(|text| constraints::constraint(text, &fields)).collect();
        let mut elements = hierarchy.iter().flat_map(|part| part.class.children("elements"));
        let is_external = elements.find(|element| element.name() == "isExternalCodelet");
        let descriptor = Descriptor {
            family: family.leak(),
            arguments: arguments.leak(),
            doc: "",
            location,
            fields: fields.leak(),
            requirements: &[],
            constraints: constraints.leak(),
            cycles: None,
            tolerance: 0.0,
            assembly: is_external.and_then(|flag| flag.number::<i8>("extraData")).is_some_and(|value| value != 0),
            levels: Levels::DEFAULT,
        };
        let location = self.unit.declared_at(definition.unwrap_or(method));
        Ok(Class {
            descriptor: Box::leak(Box::new(descriptor)),
            kind,
            unit: self.position,
            parameters: parameters.into_iter().map(Node::name).collect(),
            hierarchy: hierarchy.iter().map(|part| part.short_name()).collect(),
            bytes,
            offsets: members.iter().map(|&(part, member)| part.offset + byte_offset(member)).collect(),
            compute: Compute { symbol, this_offset: owner.offset, returns_bool, location },
        })
    }

    fn field(&self, owner: Part<'_>, member: Node<'_>, has_body: bool) -> Result<FieldDescriptor, String> {
        let (name, ty) = (member.name(), member.child("baseType").filter(|_| !member.has_flag("BitField")));
        let mut written = ty.and_then(types::field).ok_or(format!("`{name}` does not have the type of a field"))?;
        if let Some(mistake) = written.outer_alignment_mistake().or(written.row_alignment_mistake()) {
            return Err(format!("of `{name}`, {mistake}"));
        }
        // Codelets seldom say `const`, so state that nothing can change is taken to be constant.
        let (_, role, form) = &mut written.kind;
        if form.is_inline() && *role == Role::State && has_body {
            let changed = self.changed.get_or_init(|| changed_members(self.unit));
            if !changed.contains(&(owner.short_name(), byte_offset(member).into())) {
                *role = Role::Constant;
            }
        }
        let location = self.unit.declared_at(member);
        Ok(written.describe(name.leak(), "", location, 0, Levels::DEFAULT, None))
    }

    /// An instantiation is placed where it is instantiated, but its members are where they are written.
    fn constraints_on(&self, part: Part<'_>) -> impl Iterator<Item = &String> {
        let member = part.class.children("elements").find(|it| it.get("line").is_some()).unwrap_or(part.class);
        let (name, file, line) = (part.short_name(), member.file(), member.number("line").unwrap_or(0));
        let is_on_it =
            move |it: &&Attribute| it.class == name && Some(&it.file) == file.as_ref() && it.lines.contains(&line);
        self.attributes.iter().filter(is_on_it).flat_map(|attribute| &attribute.texts)
    }
}

fn changed_members(unit: &Unit) -> HashSet<(String, i64)> {
    let mut changed = HashSet::new();
    for function in unit.module.functions_where(|subprogram| unit.source_of(subprogram).is_some()) {
        let uses = Uses::new(&function);
        for statement in function.statements() {
            if let (Ok(Instruction::ElementPointer { offset, .. }), Some(result)) =
                (&statement.instruction, statement.result)
                && let Some(class) = &offset.class
                && !uses.only_reads(result)
            {
                changed.insert((class.clone(), offset.bytes));
            }
        }
    }
    changed
}
