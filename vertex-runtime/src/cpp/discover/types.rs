//! Reads the types of fields, and template arguments, from debug information.

use crate::{
    cpp::ir::Node,
    descriptor::{Form, LayoutKind, Role, TemplateArgument},
    numbers::ElementType,
    vertex::declaring::{Given, TABLE_ALIGN, Written},
};

/// In the order of the stand-in header's `VectorLayout`, and of its `VectorListLayout`.
const VECTOR_LAYOUTS: &[LayoutKind] = {
    use LayoutKind::*;
    &[Span, ShortSpan, OnePtr, ScaledPtr32, ScaledPtr64, ScaledPtr128, CompactPtr]
};
const LIST_LAYOUTS: &[LayoutKind] = &[LayoutKind::DeltaN, LayoutKind::DeltaNElements, LayoutKind::CompactDeltaN];

const NOTHING: Given = Given { layout: None, align: None, interleaved: false, len: None };

fn is_sugar(ty: &Node<'_>) -> bool {
    matches!(ty.tag(), "typedef" | "const_type" | "volatile_type" | "template_alias")
}

/// `ty` without aliases and qualifiers.
pub(super) fn bare(ty: Node<'_>) -> Node<'_> {
    ty.chain("baseType").find(|ty| !is_sugar(ty)).unwrap_or(ty)
}

/// The template parameters of a class, with any pack spread out.
pub(super) fn parameters(class: Node<'_>) -> Vec<Node<'_>> {
    let spread = |parameter| match Node::tag(parameter) {
        "GNU_template_parameter_pack" => parameter.children("value").collect(),
        _ => vec![parameter],
    };
    class.children("templateParams").flat_map(spread).collect()
}

fn element(ty: Node<'_>) -> Option<ElementType> {
    let ty = bare(ty);
    if ty.tag() == "enumeration_type" {
        return basic_element(bare(ty.child("baseType")?));
    }
    basic_element(ty)
}

fn basic_element(ty: Node<'_>) -> Option<ElementType> {
    use ElementType::*;
    let Some(encoding) = ty.get("encoding") else {
        return (ty.qualified_name() == "poplar::quarter").then_some(Quarter);
    };
    Some(match (encoding.trim_start_matches("DW_ATE_").trim_end_matches("_char"), ty.number("size")?) {
        ("boolean", 8) => Bool,
        ("unsigned", 8) => U8,
        ("signed", 8) => I8,
        ("unsigned", 16) => U16,
        ("signed", 16) => I16,
        ("unsigned", 32) => U32,
        ("signed", 32) => I32,
        ("unsigned", 64) => U64,
        ("signed", 64) => I64,
        ("float", 16) => Half,
        ("float", 32) => F32,
        _ => return None,
    })
}

pub(super) fn argument(parameter: Node<'_>) -> Option<TemplateArgument> {
    let ty = bare(parameter.child("type")?);
    if parameter.is("DITemplateTypeParameter") {
        // A class that stands for an operation is named just as an enum's variant is.
        return basic_element(ty).map(TemplateArgument::Type).or_else(|| {
            let name =
                &*Some(ty.qualified_name()).filter(|_| !ty.name().is_empty() && !ty.name().contains('<'))?.leak();
            let (of, name) = name.rsplit_once("::").unwrap_or(("", name));
            Some(TemplateArgument::Variant { of, name })
        });
    }
    let (value, element) = (parameter.number::<i128>("value")?, element(ty)?);
    // The IR writes every integer as if it were signed.
    let modulus = 1 << (8 * element.bytes());
    let value = if element.integer_range()?.0 == 0 { value.rem_euclid(modulus) } else { value };
    let variant = ty.children("elements").find(|variant| variant.number("value") == Some(value));
    Some(match variant {
        Some(variant) => TemplateArgument::Variant { of: ty.qualified_name().leak(), name: variant.name().leak() },
        None if element == ElementType::Bool => TemplateArgument::Bool(value != 0),
        None => TemplateArgument::Integer(value),
    })
}

/// The first argument of one of Poplar's templates, if `ty` is that template.
fn inside<'a>(ty: Node<'a>, template: &str) -> Option<Node<'a>> {
    let ty = Some(bare(ty)).filter(|ty| ty.qualified_name().strip_prefix("poplar::") == Some(template))?;
    parameters(ty).first()?.child("type")
}

fn edge(ty: Node<'_>) -> Option<(Role, Node<'_>)> {
    [Role::Input, Role::Output, Role::InOut].into_iter().find_map(|role| Some((role, inside(ty, &role.to_string())?)))
}

/// What a `Vector` or a `VectorList` holds, and how it is placed.
fn sequence<'a>(ty: Node<'a>, template: &str, layouts: &[LayoutKind]) -> Option<(Node<'a>, Given)> {
    let of = inside(ty, template)?;
    let numbers: Vec<usize> = parameters(bare(ty)).iter().filter_map(|it| it.number("value")).collect();
    let &[layout, align, interleaved] = &numbers[..] else { return None };
    let layout = layouts.get(layout).copied();
    Some((of, Given { layout, align: Some(align), interleaved: interleaved != 0, ..NOTHING }))
}

/// Poplar takes an alignment as a minimum, and raises it to what the elements and the layout need.
fn raised(given: Given, natural: usize) -> Given {
    let least = given.layout.map_or(1, LayoutKind::least_align).max(natural);
    Given { align: given.align.filter(|&align| align > least), ..given }
}

/// The number of elements in an array, a `std::array` or a vector type, and their type.
fn array(ty: Node<'_>) -> Option<(usize, Node<'_>)> {
    let ty = bare(ty);
    if ty.qualified_name() == "std::array" {
        let [of, len] = parameters(ty)[..] else { return None };
        return Some((len.number("value")?, of.child("type")?));
    }
    let lens = Some(ty).filter(|ty| ty.tag() == "array_type")?.children("elements");
    Some((lens.map(|range| range.number::<usize>("count")).product::<Option<_>>()?, ty.child("baseType")?))
}

/// The field that a member of this type is.
pub(super) fn field(ty: Node<'_>) -> Option<Written> {
    let vector = |ty| sequence(ty, "Vector", VECTOR_LAYOUTS);
    let data = |ty| {
        let (of, given) = vector(ty).map_or((ty, None), |(of, given)| (of, Some(given)));
        element(of).map(|element| (element, given.map(|given| raised(given, element.bytes()))))
    };
    let written = |kind, outer, rows| Some(Written { kind, outer, rows });

    if let Some((role, of)) = edge(ty) {
        if let Some((of, list)) = sequence(of, "VectorList", LIST_LAYOUTS) {
            let (element, table) = (element(of)?, Given { layout: list.layout, ..NOTHING });
            return written(
                (element, role, Form::Rows),
                table,
                raised(Given { layout: None, ..list }, element.bytes()),
            );
        }
        let (element, given) = data(of)?;
        return written(
            (element, role, given.map_or(Form::Scalar, |_| Form::Vector)),
            given.unwrap_or(NOTHING),
            NOTHING,
        );
    }
    if let Some(((role, row), table)) = vector(ty).and_then(|(of, table)| Some((edge(of)?, table))) {
        let (element, given) = data(row)?;
        let form = given.map_or(Form::ScalarRows, |_| Form::Rows);
        return written((element, role, form), raised(table, TABLE_ALIGN), given.unwrap_or(NOTHING));
    }
    if let Some((element, Some(given))) = data(ty) {
        return written((element, Role::State, Form::Vector), given, NOTHING);
    }
    let (form, of) = array(ty).map_or((Form::Value, ty), |(len, of)| (Form::Array(len), of));
    let is_const = |ty: Node<'_>| ty.chain("baseType").take_while(is_sugar).any(|ty| ty.tag() == "const_type");
    let role = if is_const(ty) || is_const(of) { Role::Constant } else { Role::State };
    written((element(of)?, role, form), NOTHING, NOTHING)
}
