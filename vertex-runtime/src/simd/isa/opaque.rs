//! Keeps the compiler from seeing where some bits came from.
#![expect(unsafe_code, reason = "only inline assembly hides a value without storing it to memory")]

/// The same bits, which the compiler must hold in a general register.
#[inline(always)]
pub fn in_register(bits: u16) -> u32 {
    let mut bits = u32::from(bits);
    // SAFETY: there is no instruction, and the register keeps its value.
    unsafe { std::arch::asm!("/* {0:e} */", inout(reg) bits, options(pure, nomem, nostack, preserves_flags)) };
    bits
}
