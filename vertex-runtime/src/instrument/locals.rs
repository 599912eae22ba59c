//! What a body keeps in its locals: large arrays, the heap, and the state of a loop.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Probe, types::downcast};
use crate::{
    execution::{Engine, Incident, Site, doubt, progress, report, stack},
    finding::Kind,
    numbers::{Half, SITE_OF_SUM},
};

/// Smaller locals are not counted against the stack. Lanes, which a tile would not hold whole, are smaller.
const LEAST_COUNTED: usize = 512;

/// Counts a local against the workers' stacks until the end of its scope.
#[derive(Debug)]
pub struct StackGuard(usize);

impl Drop for StackGuard {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0 != 0 {
            stack::pop(self.0);
        }
    }
}

impl<M: Engine> Probe<M> {
    /// Takes a local that has just been declared.
    #[inline(always)]
    #[track_caller]
    pub fn local<T>(self, _: &T) -> StackGuard {
        const {
            assert!(
                size_of::<T>() <= stack::HOST_BYTES,
                "this local variable is bigger than the memory of any tile: keep the data in an edge"
            );
        };
        if const { Self::CAN_CHECK && std::mem::needs_drop::<T>() } && Self::is_on() {
            report_heap(std::any::type_name::<T>(), Site::caller());
        }
        if const { Self::CAN_CHECK && size_of::<T>() >= LEAST_COUNTED } && Self::is_on() {
            stack::push(size_of::<T>(), Site::caller());
            return StackGuard(size_of::<T>());
        }
        StackGuard(0)
    }

    /// Takes a value that may be on the heap, such as the result of `vec!` or `collect`.
    #[inline(always)]
    #[track_caller]
    pub fn value<T>(self, value: T) -> T {
        if const { Self::CAN_CHECK && std::mem::needs_drop::<T>() } && Self::is_on() {
            report_heap(std::any::type_name::<T>(), Site::caller());
        }
        value
    }

    /// Comes before a use of an atomic, a lock or a thread-local in code that only some of a team run.
    #[inline(always)]
    #[track_caller]
    pub fn shared_in_team(self) {
        if Self::is_on() {
            let message = "workers pass a value through the host's memory, where each would have its own";
            Incident::new(Kind::TeamMisuse, Site::caller(), message, "does it here").stop();
        }
    }

    /// Comes before printing, or anything else that should not happen twice, as it would if a screening copy did it.
    #[inline(always)]
    pub fn effect(self) {
        // A destructor that runs while the body is being stopped cannot stop it again.
        if M::is_screening() && !std::thread::panicking() {
            doubt();
        }
    }

    /// Starts a function that calls others, and so may be part of a recursion.
    #[inline(always)]
    #[track_caller]
    pub fn enter(self) {
        if Self::is_on() {
            stack::check_depth(Site::caller());
        }
    }

    /// Takes the iterator of a `for` loop, which is certain to end, and counts its steps.
    #[inline(always)]
    #[track_caller]
    pub fn bounded<I: Iterator>(self, iterator: I) -> I {
        // Counting the steps of a very short loop would cost as much as taking them.
        if Self::is_on() && (!M::SCREENS || iterator.size_hint().0 > 8) {
            progress::charge_steps(iterator.size_hint().0 as u64, Site::caller());
        }
        iterator
    }

    /// Takes the iterator of `.sum()` or, with `PRODUCT`, of `.product()`, and checks each step that it will make.
    #[inline(always)]
    #[track_caller]
    pub fn terms<const PRODUCT: bool, I: Iterator>(self, terms: I) -> impl Iterator<Item = I::Item> {
        let (site, mut total) = (Site::caller(), Total::default());
        if const { Self::CAN_CHECK && size_of::<I::Item>() == size_of::<Half>() } && Self::is_on() {
            SITE_OF_SUM.set(Some(site));
        }
        terms.inspect(
            #[inline(always)]
            move |term| {
                if const { Self::CAN_CHECK } && Self::is_on() {
                    total.add::<M, PRODUCT, _>(term, site);
                }
            },
        )
    }
}

/// The running result of a sum or a product, in whichever of its fields suits the terms.
#[derive(Default)]
struct Total {
    integer: Option<i128>,
    float: Option<f32>,
}

impl Total {
    #[inline]
    fn add<M: Engine, const PRODUCT: bool, T>(&mut self, term: &T, site: Site) {
        use crate::{
            numbers::{float_check::Outcome, integer_check},
            simd::kernels::operation::{ADD, MULTIPLY},
        };

        downcast!(term: T as f32 => {
            let before = self.float.unwrap_or(if PRODUCT { 1.0 } else { 0.0 });
            let after = *self.float.insert(if PRODUCT { before * term } else { before + term });
            Outcome::of_operator(ADD, after, before, term).check::<M>(site);
        });
        downcast!(term: T as f64 => { _ = term; super::operators::double_precision(site) });
        downcast!(term: T as usize, isize, u32, i32, u64, i64, u16, i16, u8, i8 => {
            let before = same_type(term, self.integer.unwrap_or(PRODUCT.into()));
            if PRODUCT { integer_check::check::<MULTIPLY, _>(before, term, site) } else { integer_check::check::<ADD, _>(before, term, site) };
            self.integer = Some(if PRODUCT { before * term } else { before + term } as i128);
        });
    }
}

#[inline(always)]
fn same_type<T: TryFrom<i128>>(like: T, value: i128) -> T {
    T::try_from(value).unwrap_or(like)
}

#[inline(never)]
fn report_heap(name: &'static str, site: Site) {
    if ["alloc::", "std::collections::"].iter().any(|path| name.contains(path)) {
        let short = name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(name);
        let describe =
            || Incident::new(Kind::HeapAllocation, site, format!("a `{short}` keeps its data on the heap"), "makes it");
        report(Kind::HeapAllocation, site, describe);
    }
}

/// Hashes a local in the condition of a loop, to see whether the loop is getting anywhere.
#[derive(Debug)]
pub struct Fingerprint<'a, T: ?Sized>(pub &'a T);

impl<T: Hash + Copy> Fingerprint<'_, T> {
    /// It takes a copy, so that the local itself can stay in a register.
    #[inline(always)]
    pub fn __hash(self) -> u64 {
        #[inline(never)]
        fn hash<T: Hash>(value: T) -> u64 {
            let mut hasher = DefaultHasher::new();
            value.hash(&mut hasher);
            hasher.finish()
        }

        hash(*self.0)
    }
}

/// The hash of a local that is not `Hash` and `Copy`: its bits if it is a float, and otherwise nothing.
pub trait NoFingerprint {
    /// The hash.
    fn __hash(self) -> u64;
}

impl<T> NoFingerprint for Fingerprint<'_, T> {
    #[inline(always)]
    fn __hash(self) -> u64 {
        let value = self.0;
        downcast!(value: T as f32 => value.to_bits().into());
        0
    }
}
