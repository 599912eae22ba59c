//! Asking a value of any type whether it is a given primitive.
#![expect(unsafe_code, reason = "`Any` needs `'static`, and an operand may be a reference")]

/// `value`, if it is a `T` or a reference to one.
#[inline(always)]
pub(super) fn as_primitive<T: Copy + 'static, V>(value: &V) -> Option<T> {
    // `typeid` ignores lifetimes. `T` has none, and the reference is read at once.
    if const { size_of::<V>() == size_of::<T>() } && typeid::of::<V>() == const { std::any::TypeId::of::<T>() } {
        // SAFETY: `V` is `T`.
        Some(unsafe { *std::ptr::from_ref(value).cast::<T>() })
    } else if const { may_be_reference::<V>() } && typeid::of::<V>() == const { std::any::TypeId::of::<&T>() } {
        // SAFETY: `V` is `&T`, with a lifetime that is at least that of `value`.
        Some(unsafe { **std::ptr::from_ref(value).cast::<&T>() })
    } else {
        None
    }
}

/// A reference is one word, and has a niche.
const fn may_be_reference<V>() -> bool {
    size_of::<V>() == size_of::<usize>() && size_of::<Option<V>>() == size_of::<usize>()
}

/// False for most types that are not a `T` or a reference to one. It spares the compiler their checks.
pub(super) const fn may_be<T, V>() -> bool {
    may_be_reference::<V>() || size_of::<V>() == size_of::<T>() && size_of::<Option<V>>() > size_of::<V>()
}

/// Evaluates `$then` and returns it, with `$value` as the first of the types that it is.
macro_rules! downcast {
    ($value:ident: $of:ty as $($primitive:ty),* => $then:expr) => {$(
        if const { $crate::instrument::types::may_be::<$primitive, $of>() }
            && let Some($value) = $crate::instrument::types::as_primitive::<$primitive, $of>($value)
        {
            return $then;
        }
    )*};
}
pub(super) use downcast;

/// Brings `value` into 32 bits, if it is a `usize` or an `isize`. Unless it `saturates`, it keeps its low bits.
#[inline(always)]
pub(super) fn narrow<T>(value: &mut T, saturates: bool) {
    let place = std::ptr::from_mut(value);
    if typeid::of::<T>() == const { std::any::TypeId::of::<usize>() } {
        // SAFETY: `T` is `usize`.
        let value = unsafe { &mut *place.cast::<usize>() };
        *value = if saturates { (*value).min(u32::MAX as usize) } else { *value as u32 as usize };
    } else if typeid::of::<T>() == const { std::any::TypeId::of::<isize>() } {
        // SAFETY: `T` is `isize`.
        let value = unsafe { &mut *place.cast::<isize>() };
        *value = if saturates { (*value).clamp(i32::MIN as isize, i32::MAX as isize) } else { *value as i32 as isize };
    }
}
