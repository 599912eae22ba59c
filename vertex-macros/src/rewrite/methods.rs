//! What the name of a method says about its receiver. A wrong guess is a compile error, and never another meaning.

/// Whether it is known not to change its receiver, which so need not be borrowed mutably.
pub fn is_read_only(method: &str) -> bool {
    let of_numbers = ["abs", "cast", "exp", "is_nan", "ln", "max", "min", "narrow", "powf", "powi", "sqrt", "widen"];
    of_numbers.contains(&method) || ["clone", "cmp", "get", "is_empty", "iter", "len"].contains(&method)
}

/// Whether it is known to change its receiver.
pub fn is_changing(method: &str) -> bool {
    let of_slices = ["copy_from_slice", "copy_within", "fill", "reverse", "swap"];
    let of_vectors = ["clear", "insert", "pop", "push", "push_str", "remove", "retain", "truncate"];
    of_slices.contains(&method)
        || of_vectors.contains(&method)
        || ["sort", "extend"].iter().any(|start| method.starts_with(start))
        || ["_mut", "_assign"].iter().any(|end| method.ends_with(end))
}
