//! What rewritten code asks of the emulator besides memory: exceptions, the control register and random bits.

use super::{
    abi::{Operation, Service},
    session::Session,
};
use crate::{
    execution::{self, Host, Incident, Site},
    numbers::{
        FloatEnvironment, Half, Overflow, Rounding, Traps, control,
        float_check::{self, Outcome},
        rounding,
    },
    simd::kernels::operation::{EQUAL, LESS},
};

/// The bits of the floating-point control register: the three traps, stochastic rounding, and NaN on overflow.
const CONTROL_BITS: [u32; 5] = [0, 1, 2, 19, 20];

impl Session<'_> {
    pub fn incident(&self, site: Site, reason: u32) -> Incident {
        let reason = &self.library.reasons[reason as usize];
        let (message, hint) = reason.explain();
        Incident::new(reason.kind(), site, message, "gets here").with_hint(hint)
    }

    pub fn report(&self, site: Site, reason: u32) {
        execution::report(self.library.reasons[reason as usize].kind(), site, || self.incident(site, reason));
    }

    /// Raises what the first `lanes` of the context's results call for, and rounds them if they are to be halves.
    pub fn judge(&self, site: Site, operation: Operation, lanes: usize, to_half: bool) {
        let ([left, right], results) = (&self.context.operands, &self.context.results);
        for (lane, result) in results[..lanes].iter().enumerate() {
            let operands = [left[lane].get(), right[lane].get()];
            let at_pole = match operation {
                Operation::Divide => operands[1] == 0.0,
                Operation::Function => operands[0] == 0.0,
                Operation::Other => false,
            };
            if to_half {
                result.set(rounding::scalar_half(result.get(), at_pole, site).to_f32());
            } else {
                Outcome { result: result.get(), operands, at_pole, is_simple: false }.check::<Host>(site);
            }
        }
    }

    pub fn follow(&self, environment: FloatEnvironment) {
        control::set_environment(environment);
        let is_default = environment == FloatEnvironment::DEFAULT;
        self.context.plain_half.set(if is_default { Half::OVERFLOW_THRESHOLD } else { 0.0 });
    }

    pub fn serve(&self, site: Site, service: Service, argument: u64) -> u64 {
        match service {
            Service::Adopt => return self.adopt(argument as u32),
            Service::RandomBits => {
                let cell = &self.launch.generators()[self.context.worker.get() as usize];
                let mut generator = cell.get();
                let bits = generator.bits();
                cell.set(generator);
                return bits;
            }
            Service::FloatControl => {
                let FloatEnvironment { overflow, rounding, traps } = control::environment();
                let Traps { invalid, division_by_zero, overflow: traps_overflow } = traps;
                let flags = [
                    invalid,
                    division_by_zero,
                    traps_overflow,
                    rounding == Rounding::Stochastic,
                    overflow == Overflow::Nan,
                ];
                return flags.into_iter().zip(CONTROL_BITS).map(|(flag, bit)| u64::from(flag) << bit).sum();
            }
            Service::SetFloatControl => {
                let [invalid, division_by_zero, overflow, draws, gives_nan] =
                    CONTROL_BITS.map(|bit| argument >> bit & 1 == 1);
                self.follow(FloatEnvironment {
                    overflow: if gives_nan { Overflow::Nan } else { Overflow::Saturate },
                    rounding: if draws { Rounding::Stochastic } else { Rounding::Nearest },
                    traps: Traps { invalid, division_by_zero, overflow },
                });
            }
            Service::OrderedNan => float_check::compared_nan(LESS, site, None),
            Service::EquatedNan => float_check::compared_nan(EQUAL, site, None),
        }
        0
    }
}
