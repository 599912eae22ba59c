//! What a model of a vertex reads and writes.

use crate::{
    binding::Argument,
    descriptor::{Descriptor, FieldDescriptor, FieldRow},
    numbers::{Element, ElementType, HostElement, Precision, Value, Values},
    text::counted,
};

/// One input, for a closure that says what the vertex should make of it.
///
/// The closure reads fields as they are before the launch, and says what it [expects](Self::expect) of those that the
/// vertex writes. Only those are compared, so it can decline an input by expecting nothing. A field may be read as any
/// type that holds its values, so a model in `f32` serves halves too.
///
/// ```
/// # use vertex_runtime::sweep::Model;
/// fn scale(model: &mut Model) {
///     let factor: f32 = model.value("factor");
///     let products: Vec<f32> = model.vector::<f32>("x").iter().map(|x| x * factor).collect();
///     model.expect("y", products);
/// }
/// ```
///
/// # Panics
/// Each method panics if the vertex has no such field, or if the field does not suit. The sweep reports that.
#[derive(Debug)]
pub struct Model {
    descriptor: &'static Descriptor,
    given: Vec<Vec<Values>>,
    pub(super) expected: Vec<Vec<Values>>,
}

impl Model {
    pub(super) fn new(descriptor: &'static Descriptor, given: Vec<Vec<Values>>) -> Self {
        Self { descriptor, expected: vec![Vec::new(); given.len()], given }
    }

    /// The declaration of the instantiation, for a model that serves several.
    pub fn descriptor(&self) -> &'static Descriptor {
        self.descriptor
    }

    /// The length of a field, or its number of rows.
    pub fn len(&self, field: &str) -> usize {
        let (field, rows) = self.field(field);
        if field.form.is_nested() { rows.len() } else { rows[0].len() }
    }

    /// Scalar state, or an edge of one value. A `usize` is read as a `u32`.
    pub fn value<T: HostElement>(&self, field: &str) -> T {
        match self.vector(field)[..] {
            [value] => value,
            ref values => panic!("`{field}` has {} elements, and not one value", values.len()),
        }
    }

    /// The elements of a field. Those of its rows are end to end.
    pub fn vector<T: HostElement>(&self, field: &str) -> Vec<T> {
        self.rows(field).concat()
    }

    /// The elements of each row of a field.
    pub fn rows<T: HostElement>(&self, field: &str) -> Vec<Vec<T>> {
        let element = T::Element::TYPE;
        let read = |row: &Values| {
            row.to_vec().unwrap_or_else(|| match Values::convert(row.iter(), element, Precision::Exact) {
                Ok(converted) => converted.to_vec().expect("they have just been given this type"),
                Err((_, value)) => panic!("`{field}` cannot be read as {element}, since it holds {value}"),
            })
        };
        self.field(field).1.iter().map(read).collect()
    }

    /// Says what a field should hold after the launch: a number, a vector or rows. Floats round to the field's type.
    pub fn expect(&mut self, field: &str, argument: impl Into<Argument>) {
        let position = self.position(field);
        let (field, given) = (&self.descriptor.fields[position], &self.given[position]);
        assert!(field.role.is_writable(), "`{}` is not a field that the vertex writes", field.name);
        let rows: Vec<Values> = match argument.into() {
            Argument::Rows(rows) => rows.into_iter().map(|row| converted(field, row)).collect(),
            flat if field.form.is_nested() => {
                let singles = converted(field, flat);
                let single = |bytes: &[u8]| Values::from_bytes(field.element, bytes.to_vec());
                singles.bytes().chunks(field.element.bytes()).map(single).collect()
            }
            flat => vec![converted(field, flat)],
        };
        assert!(
            rows.len() == given.len(),
            "`{}` has {}, and not {}",
            field.name,
            counted(given.len(), "row"),
            rows.len()
        );
        for (row, (expected, given)) in rows.iter().zip(given).enumerate() {
            let (name, len) = (FieldRow(field, row), given.len());
            assert!(expected.len() == len, "`{name}` has {}, and not {}", counted(len, "element"), expected.len());
        }
        self.expected[position] = rows;
    }

    fn position(&self, name: &str) -> usize {
        self.descriptor.field_position(name).unwrap_or_else(|| panic!("the vertex has no field `{name}`"))
    }

    fn field(&self, name: &str) -> (&'static FieldDescriptor, &[Values]) {
        let position = self.position(name);
        (&self.descriptor.fields[position], &self.given[position])
    }
}

fn converted(field: &FieldDescriptor, argument: Argument) -> Values {
    let numbers = match argument {
        Argument::Values(values) if values.element() == field.element => return values,
        Argument::Values(values) => values.iter().collect(),
        Argument::Numbers(numbers) => numbers,
        Argument::Number(number) => vec![number],
        _ => panic!("what is expected of `{}` must be numbers, or one level of rows", field.name),
    };
    Values::convert(
        numbers.into_iter().map(|number| saturated(number, field.element)),
        field.element,
        Precision::Rounded,
    )
    .unwrap_or_else(|(_, value)| panic!("{value} is expected of `{}`, which is {}", field.name, field.element))
}

/// A float that is too big for `element` becomes what the tile makes of it by default.
fn saturated(number: Value, element: ElementType) -> Value {
    match (number, element) {
        (Value::Float(number), ElementType::Half) if number.is_finite() => {
            Value::Float(number.clamp(-65504.0, 65504.0))
        }
        (Value::Float(number), ElementType::F32) => Value::Float((number as f32).into()),
        _ => number,
    }
}
