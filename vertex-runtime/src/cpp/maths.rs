//! The C library's functions of floats. They are computed as a Rust body's are, so twins and hosts agree.

use crate::numbers::transcendental;

type Function = fn(f32, f32) -> f32;

macro_rules! functions {
    ($($name:literal => $unary:path),*; $($binary_name:literal => $binary:path),*) => {
        /// Each function by the name of its form for doubles. One of one argument ignores the second.
        pub(super) const FUNCTIONS: &[(&str, Function)] = &[$(($name, |x, _| $unary(x)),)* $(($binary_name, $binary),)*];
    };
}

functions! {
    "exp" => transcendental::exp, "log" => transcendental::ln, "tanh" => transcendental::tanh, "exp2" => libm::exp2f, "expm1" => libm::expm1f,
    "log2" => libm::log2f, "log10" => libm::log10f, "log1p" => libm::log1pf, "sin" => libm::sinf, "cos" => libm::cosf,
    "tan" => libm::tanf, "asin" => libm::asinf, "acos" => libm::acosf, "atan" => libm::atanf, "sinh" => libm::sinhf,
    "cosh" => libm::coshf, "asinh" => libm::asinhf, "acosh" => libm::acoshf, "atanh" => libm::atanhf,
    "erf" => libm::erff, "erfc" => libm::erfcf, "cbrt" => libm::cbrtf, "tgamma" => libm::tgammaf,
    "lgamma" => libm::lgammaf;
    "pow" => libm::powf, "atan2" => libm::atan2f, "hypot" => libm::hypotf
}

pub(super) extern "C" fn evaluate(function: u32, x: f32, y: f32) -> f32 {
    FUNCTIONS[function as usize].1(x, y)
}
