//! Codelets as people port them: plain loops, one element at a time.

use std::hint::black_box;

use vertex_runtime::{prelude::*, tile::Argument};

use crate::ratios::Suite;

const ELEMENTS: usize = 4096;

#[vertex(name = "ports::Loop", instances([f32, Half, i32]))]
struct Loop<T: Number> {
    x: Input<[T]>,
    #[edge(layout = OnePtr, align = 4, len = x.len())]
    y: Output<[T]>,
    factor: T,
}

#[vertex]
impl<T: Number> Loop<T> {
    fn compute(&self) {
        for i in 0..self.x.len() {
            self.y[i] = self.x[i] * self.factor;
        }
    }
}

#[vertex(name = "ports::Blocks", instances([f32, Half, i32]))]
struct Blocks<T: Number> {
    x: Input<[T]>,
    #[edge(layout = OnePtr, align = 4, len = x.len())]
    y: Output<[T]>,
    factor: T,
}

#[vertex]
impl<T: Number> Blocks<T> {
    fn compute(&self, worker: usize) {
        for i in share(self.x.len(), worker) {
            self.y[i] = self.x[i] * self.factor;
        }
    }
}

/// Each worker takes every sixth word.
#[vertex(name = "ports::StrideOfSix", instances([f32, Half, i32]), requires(x.len() % 2 == 0))]
struct StrideOfSix<T: Number> {
    x: Input<[T]>,
    #[edge(layout = OnePtr, align = 4, len = x.len())]
    y: Output<[T]>,
    factor: T,
}

#[vertex]
impl<T: Number> StrideOfSix<T> {
    fn compute(&self, worker: usize) {
        let word = 4 / size_of::<T>();
        for first in (worker * word..self.x.len()).step_by(WORKERS * word) {
            for i in first..first + word {
                self.y[i] = self.x[i] * self.factor;
            }
        }
    }
}

/// The baseline is the same loop over slices, in the same order.
fn measure_type<T: Number>(suite: &mut Suite, x: Argument) {
    let (values, mut products) = (vec![T::ONE; ELEMENTS], vec![T::ZERO; ELEMENTS]);
    for family in ["Loop", "Blocks", "StrideOfSix"] {
        let name = format!("ports::{family}<{}>", T::TYPE);
        let group = format!("ports/{family}<{}>", T::TYPE);
        suite.time(&group, "slices", || {
            let (x, y, factor, word) =
                (black_box(&values[..]), black_box(&mut products[..]), black_box(T::ONE), 4 / size_of::<T>());
            if family != "StrideOfSix" {
                return y.iter_mut().zip(x).for_each(|(y, &x)| *y = x * factor);
            }
            for worker in 0..WORKERS {
                for first in (worker * word..x.len()).step_by(WORKERS * word) {
                    (first..first + word).for_each(|i| y[i] = x[i] * factor);
                }
            }
        });
        suite.time_both_modes(
            &group,
            &Binding::named(&name).expect("it is declared above").set("x", x.clone()).set("factor", 3),
        );
    }
}

pub fn measure(suite: &mut Suite) {
    measure_type::<f32>(suite, vec![1.5_f32; ELEMENTS].into());
    measure_type::<i32>(suite, vec![5_i32; ELEMENTS].into());
    measure_type::<Half>(suite, vec![Half::ONE; ELEMENTS].into());
}
