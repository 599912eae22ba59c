//! Which of the host's instruction sets a launch uses.

use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tier {
    Portable,
    Avx2,
    Avx512,
}

impl Tier {
    const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    fn on_this_host(self) -> Option<InstructionSet> {
        let available = match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => fearless_simd::Level::new().as_avx2().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => fearless_simd::Level::new().as_avx512().is_some(),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 | Self::Avx512 => false,
        };
        available.then_some(InstructionSet(self))
    }
}

/// An instruction set that this host has: `portable`, `avx2` or `avx512`. All give the same bits, up to NaN payload.
///
/// There is no way to make one that the processor lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstructionSet(Tier);

impl InstructionSet {
    /// What every host of the architecture has: SSE2 on x86-64, NEON on Arm.
    pub const PORTABLE: Self = Self(Tier::Portable);

    /// Those that this host has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Tier::ALL.into_iter().filter_map(Tier::on_this_host)
    }

    #[inline]
    pub(crate) fn tier(self) -> Tier {
        self.0
    }
}

impl Default for InstructionSet {
    /// The fastest that this host has.
    fn default() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl FromStr for InstructionSet {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let tier = Tier::ALL.into_iter().find(|tier| tier.name().eq_ignore_ascii_case(name));
        let tier = tier.ok_or_else(|| format!("no instruction set is named `{name}`: use portable, avx2 or avx512"))?;
        tier.on_this_host().ok_or_else(|| format!("this processor does not have {name}"))
    }
}
