//! The helpers through which a body reaches the fields of its vertex.
//!
//! `this` is a constant, so once they are inlined the optimiser resolves each to one field. An edge's region is then
//! known, and its bounds and the vertex's constants stay in registers.

use std::{fmt::Write, mem::offset_of};

use super::support::{DATA, FIELD, TABLE};
use crate::{
    cpp::{
        abi::{self, Region, pointer},
        class::Class,
    },
    descriptor::{FieldDescriptor, Form, Role},
};

/// Defines `@member`, `@region`, and `@member.iN` for each width. `fields` are as the vertex is declared.
pub(super) fn helpers(class: &Class, fields: &[FieldDescriptor]) -> String {
    let helper = |heading: &str, chosen: &dyn Fn(&FieldDescriptor) -> bool, found: &str, otherwise: &str| {
        let (mut cases, mut blocks, mut numbers) = (String::new(), String::new(), String::new());
        for ((number, field), offset) in (abi::FIRST_FIELD..).zip(fields).zip(&class.offsets) {
            if chosen(field) {
                let member = pointer(abi::OBJECT, abi::OBJECT_ADDRESS + offset);
                let _ = write!(cases, " i64 {member}, label %field{number}");
                let _ = writeln!(blocks, "field{number}:\n  br label %found");
                let _ = write!(numbers, ", [{number}, %field{number}]");
            }
        }
        format!(
            "define internal {heading} alwaysinline {{
  %of = call i32 @number_of(i64 %pointer)
  %is_object = icmp eq i32 %of, {object}
  br i1 %is_object, label %object, label %otherwise
object:
  switch i64 %pointer, label %otherwise [{cases} ]
{blocks}never:
  br label %found
found:
  %number = phi i32 [0, %never]{numbers}
  {found}
otherwise:
  {otherwise}
}}
",
            object = abi::OBJECT
        )
    };
    let load = |ty: &str, width: usize, pointer: &str, tag: &str| {
        format!(
            "%host = call ptr @read(ptr %cx, i32 %site, i64 {pointer}, i32 {width}, i32 1, i32 0)
  %loaded = load {ty}, ptr %host, align 1, !tbaa {tag}
  ret {ty} %loaded"
        )
    };

    // State lives in tile memory, so a pointer to it in the object is moved to the field's own region.
    let mut text = helper(
        "i64 @member(ptr %cx, i64 %pointer)",
        &|field| field.form.is_inline(),
        "%moved = call i64 @begin(ptr %cx, i32 %number)\n  ret i64 %moved",
        "ret i64 %pointer",
    );
    text += &helper(
        "i32 @region(ptr %cx, i32 %site, i64 %pointer)",
        &|field| !field.form.is_inline(),
        "ret i32 %number",
        &load("i32", 4, "%pointer", FIELD),
    );
    for width in [1, 2, 4, 8] {
        let (ty, value) = (format!("i{}", 8 * width), offset_of!(Region, value));
        text += &helper(
            &format!("{ty} @member.{ty}(ptr %cx, i32 %site, i64 %pointer)"),
            &|field| (field.role, field.form, field.element.bytes()) == (Role::Constant, Form::Value, width),
            &format!(
                "%at = call ptr @entry(ptr %cx, i32 %number, i64 {value})
  %value = load {ty}, ptr %at, !tbaa {TABLE}
  ret {ty} %value"
            ),
            &format!("%moved = call i64 @member(ptr %cx, i64 %pointer)\n  {}", load(&ty, width, "%moved", DATA)),
        );
    }
    text
}
