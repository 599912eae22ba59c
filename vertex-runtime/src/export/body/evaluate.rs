//! Works out the values of simple constant expressions: lengths, arguments and conditions.

use super::{
    check::Record,
    items::Items,
    layout::Layout,
    tree::{Class, Expr, Kind, Operator, Value},
    types::{Head, Ty},
};
use crate::numbers::Half;

/// No array that is longer fits a tile.
const MAX_LEN: i128 = 1 << 20;

/// The value of `expr`, if it is a simple constant whose value is the same on a tile and on the host.
pub(super) fn evaluate<'a>(items: &'a Items<'a>, expr: &Expr) -> Option<Value> {
    use Value::{Float, Integer, List};
    let (ty, head, of) = (&expr.ty, expr.ty.head()?, |expr: &Expr| evaluate(items, expr));
    let value = match &*expr.kind {
        Kind::Literal(text) => parse_number(text, ty)?,
        Kind::Value(value) | Kind::Constant(_, value) => value.clone(),
        Kind::ValueOf(argument) => Integer(argument.value()?),
        Kind::SizeOf(of) => Integer(Layout::on_host(items, of)?.size as i128),
        Kind::Variant(variant, _) if Record::of(items, ty)?.ok()?.is_plain_enum() => Integer(*variant as i128),
        Kind::Aggregate(members) if matches!(head, Head::Array | Head::Tuple | Head::Item(_) | Head::Range) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(at, _)| at);
            List(members.into_iter().map(|(_, member)| of(member)).collect::<Option<_>>()?)
        }
        Kind::Repeat(value) => List(vec![of(value)?; ty.argument(1).value().filter(|&len| len < MAX_LEN)? as usize]),
        Kind::Borrow(inner) | Kind::AsSlice(inner, _) | Kind::Deref(inner) => of(inner)?,
        Kind::Block { statements, tail: Some(tail), .. } if statements.is_empty() => of(tail)?,
        Kind::If(condition, yes, Some(no)) => of(if of(condition)? == Integer(1) { yes } else { no })?,
        Kind::Index(base, index) if let (List(list), Integer(at)) = (of(base)?, of(index)?) => {
            list.get(at as usize)?.clone()
        }
        Kind::Negate(inner) => match (&*inner.kind, of(inner)) {
            // The least integer is the negation of a literal that is out of range.
            (Kind::Literal(text), None) if let Some(Integer(value)) = parse_number(text, ty) => Integer(-value),
            (_, Some(Integer(value))) => Integer(-value),
            (_, Some(Float(value))) => Float(-value),
            _ => return None,
        },
        Kind::Not(inner) if let Integer(value) = of(inner)? => Integer(if head == Head::Bool {
            1 - value
        } else {
            ty.int().filter(|int| !int.is_pointer_sized())?.wrap(!value)
        }),
        Kind::Binary(left, operator, right)
            if left.ty.is_scalar() || is_derived_equality(items, &left.ty, *operator) =>
        {
            operate(of(left)?, *operator, of(right)?, ty)?
        }
        Kind::Cast(inner, _) => match (of(inner)?, head) {
            (Integer(value), Head::Int(int)) => {
                let record = Record::of(items, &inner.ty).transpose().ok()?;
                let value = record.map_or(value - i128::from(inner.ty.is(Head::Ordering)), |it| {
                    it.variants[value as usize].discriminant
                });
                Integer(if int.is_pointer_sized() { value } else { int.wrap(value) })
            }
            (Integer(value), Head::F32) => Float((value as f32).into()),
            (Integer(value), Head::F64) => Float(value as f64),
            (Float(value), Head::Int(int)) if !int.is_pointer_sized() => {
                Integer((value as i128).clamp(int.min(), int.max()))
            }
            (Float(value), Head::Int(_)) => Integer(value as i128),
            (Float(value), _) => Float(rounded(value, head)),
            _ => return None,
        },
        Kind::Builtin(entry, operands, _)
            if entry.name == "len" && operands[0].ty.is(Head::Array) && operands[0].is_place() =>
        {
            Integer(operands[0].ty.argument(1).value()?)
        }
        Kind::Builtin(entry, operands, _) => {
            match (entry.name, &operands.iter().map(of).collect::<Option<Vec<_>>>()?[..]) {
                ("from_f32", [Float(value)]) => Float(rounded(*value, head)),
                ("len", [List(list)]) if operands[0].ty.is(Head::Slice) => Integer(list.len() as i128),
                ("pow", [Integer(base), Integer(exponent)]) => Integer(base.checked_pow(*exponent as u32)?),
                ("div_ceil", [Integer(a), Integer(b)]) => Integer((a + b - 1).checked_div(*b)?),
                ("ilog2", [Integer(value)]) => Integer(value.checked_ilog2()?.into()),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(value).filter(|value| matches!(value, List(_)) || fits(value, ty))
}

fn is_derived_equality<'a>(items: &'a Items<'a>, ty: &Ty, operator: Operator) -> bool {
    matches!(operator.symbol, "==" | "!=")
        && matches!(Record::of(items, ty), Some(Ok(record)) if record.derives("PartialEq"))
}

fn operate(left: Value, operator: Operator, right: Value, ty: &Ty) -> Option<Value> {
    let order = match (&left, &right) {
        (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b)?,
        _ => return None,
    };
    if operator.class == Class::Comparison {
        let sign = ["<", "=", ">"][(order as i8 + 1) as usize];
        let holds = if operator.symbol == "!=" { order.is_ne() } else { operator.symbol.contains(sign) };
        return Some(Value::Integer(holds.into()));
    }
    Some(match (left, right) {
        (Value::Integer(a), Value::Integer(b)) => Value::Integer(match operator.symbol {
            "+" => a + b,
            "-" => a - b,
            "*" => a.checked_mul(b)?,
            "/" => a.checked_div(b)?,
            "%" => a.checked_rem(b)?,
            "&" | "&&" => a & b,
            "|" | "||" => a | b,
            "^" => a ^ b,
            _ if !(0..ty.int()?.bits.into()).contains(&b) => return None,
            "<<" if ty.int()?.is_pointer_sized() => a << b,
            "<<" => ty.int()?.wrap(a << b),
            _ => a >> b,
        }),
        // A double has over twice a float's precision, so rounding by way of it loses nothing.
        (Value::Float(a), Value::Float(b)) => Value::Float(rounded(
            match operator.symbol {
                "+" => a + b,
                "-" => a - b,
                "*" => a * b,
                "/" => a / b,
                _ => a % b,
            },
            ty.head()?,
        )),
        _ => return None,
    })
}

pub(super) fn fits(value: &Value, ty: &Ty) -> bool {
    match value {
        Value::Integer(value) => ty.int().is_none_or(|int| int.holds(*value)),
        Value::Float(_) => true,
        Value::List(list) => list
            .iter()
            .enumerate()
            .all(|(at, value)| fits(value, &ty.argument(if ty.is(Head::Tuple) { at } else { 0 }))),
    }
}

pub(super) fn parse_number(text: &str, ty: &Ty) -> Option<Value> {
    Some(match (ty.head()?, text.strip_prefix("0x")) {
        (Head::Bool, _) => Value::Integer((text == "true").into()),
        (Head::Int(_), Some(digits)) => Value::Integer(i128::from_str_radix(digits, 16).ok()?),
        (Head::Int(_), None) => Value::Integer(text.parse().ok()?),
        (Head::F32 | Head::Half, _) => Value::Float(text.parse::<f32>().ok()?.into()),
        (Head::F64, _) => Value::Float(text.parse().ok()?),
        _ => return None,
    })
}

pub(super) fn rounded(value: f64, head: Head) -> f64 {
    match head {
        Head::F32 => (value as f32).into(),
        Head::Half => Half::from_f32(value as f32).to_f32().into(),
        _ => value,
    }
}
