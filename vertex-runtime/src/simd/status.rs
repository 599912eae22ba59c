//! The host's own record of floating-point exceptions, which it keeps at no cost.
//!
//! The compiler does not know of the record. It is good only for work that is done in a call which cannot be inlined.
#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "Rust has no safe way to read the status register"))]

/// The sticky flags for a subnormal operand and an overflow.
#[cfg(target_arch = "x86_64")]
const WATCHED: u32 = 0b1010;

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn register() -> u32 {
    let mut register = 0;
    // SAFETY: it stores four bytes to the local, and changes nothing else.
    unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut register, options(nostack, preserves_flags)) };
    register
}

/// Whether this thread has had a subnormal operand or an overflow since [`clear`].
#[inline(always)]
pub fn is_raised() -> bool {
    #[cfg(target_arch = "x86_64")]
    return register() & WATCHED != 0;
    #[cfg(not(target_arch = "x86_64"))]
    true
}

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
        let is_kept = [(f32::from_bits(1), 1e-9), (f32::MAX, 0.5)].into_iter().all(raises);
        clear();
        is_kept
    });
    *IS_KEPT
}
