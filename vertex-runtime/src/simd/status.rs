//! The host's own record of floating-point exceptions, which it keeps at no cost.
//!
//! The compiler does not know of the record. It is good only for work that is done in a call which cannot be inlined.
#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "Rust has no safe way to read the status register"))]

/// The sticky flags for an invalid operation, a subnormal operand, a division by zero and an overflow.
#[cfg(target_arch = "x86_64")]
const WATCHED: u32 = 0b1111;

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn register() -> u32 {
    let mut register = 0;
    // SAFETY: it stores four bytes to the local, and changes nothing else.
    unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut register, options(nostack, preserves_flags)) };
    register
}

/// Whether this thread has raised any of those since [`clear`].
#[inline(always)]
pub fn is_raised() -> bool {
    #[cfg(target_arch = "x86_64")]
    return register() & WATCHED != 0;
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// Raises a flag if either float is NaN or subnormal.
///
/// The compiler must also compute them, and so raise whatever that does, even if nothing else uses them.
#[inline(always)]
pub fn watch(a: f32, b: f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: only a screening copy calls this, on a host that has AVX. It changes one register and exception flags.
    unsafe {
        std::arch::asm!("vcmpltss {}, {}, {}", lateout(xmm_reg) _, in(xmm_reg) a, in(xmm_reg) b, options(nomem, nostack, preserves_flags));
    }
    _ = (a, b);
}

/// Raises a flag if the float is infinite, NaN or subnormal.
#[inline(always)]
pub fn watch_finite(float: f32) {
    #[expect(clippy::eq_op, reason = "an infinity makes the difference NaN")]
    watch(float - float, float);
}

/// Lowers the flags, for the next screening copy to start without them.
pub fn clear() {
    #[cfg(target_arch = "x86_64")]
    if is_raised() {
        let register = register() & !WATCHED;
        // SAFETY: only exception flags change, on which no Rust code may rely.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const register, options(nostack, readonly)) };
    }
}

/// Whether the record is kept. An emulator of the host, such as Valgrind, may not keep it.
pub fn is_kept() -> bool {
    use std::{hint::black_box, sync::LazyLock};

    static IS_KEPT: LazyLock<bool> = LazyLock::new(|| {
        let raises = |(a, b): (f32, f32)| {
            clear();
            let was_clear = !is_raised();
            black_box(black_box(a) / black_box(b));
            was_clear && is_raised()
        };
        let is_kept = [(f32::from_bits(1), 1e-9), (0.0, 0.0), (1.0, 0.0), (f32::MAX, 0.5)].into_iter().all(raises);
        clear();
        is_kept
    });
    *IS_KEPT
}
