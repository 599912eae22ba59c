//! The methods of options, ranges, iterators, arrays and edges.

use std::{iter, mem};

use vertex_runtime::prelude::*;

/// A number that depends on each item and on their order.
#[vertex]
fn hash(items: impl Iterator<Item = u32>) -> u32 {
    items.fold(17, |hash, item| hash.wrapping_mul(31) ^ item)
}

#[vertex]
fn pair((a, b): (usize, u32)) -> u32 {
    (a as u32).wrapping_mul(1000) ^ b
}

#[vertex(name = "table::OfOption")]
struct OfOption {
    a: u8,
    b: u8,
    #[edge(len = 27)]
    out: Output<[u32]>,
}

#[vertex]
impl OfOption {
    fn compute(&self) {
        let (a, b) = (u32::from(self.a), u32::from(self.b));
        let (even, small) = ((a % 2 == 0).then_some(a), (b < 8).then(|| b + 1));
        let (mut taken, mut replaced, mut inserted, narrow) = (even, even, small, i8::try_from(a * 16));
        *inserted.get_or_insert(40) += 1;
        let (mut x, mut y) = (a, b);
        mem::swap(&mut x, &mut y);
        let results = [
            u32::from(even.is_some()) + 2 * u32::from(small.is_none()),
            u32::from(narrow.is_ok()) + 2 * u32::from(narrow.is_err()),
            even.unwrap_or(3) + small.unwrap_or_default(),
            even.unwrap_or_else(|| b + 2),
            even.map(|it| it + b).unwrap_or(0),
            even.map_or_else(|| b, |it| it * 3),
            even.and_then(|it| it.checked_sub(b)).map_or(99, |it| it),
            even.filter(|it| *it > 4).map_or(99, |it| it),
            u32::from(even.is_some_and(|it| it > 4)) + 2 * u32::from(even.is_none_or(|it| it > 4)),
            even.or(small).or(Some(5)).unwrap(),
            even.or_else(|| Some(b)).expect("there is one"),
            even.zip(small).map_or(0, |(a, b)| 256 * a + b),
            taken.take().unwrap_or(1) + taken.unwrap_or(1000),
            replaced.replace(b).unwrap_or(1) + 256 * replaced.unwrap(),
            inserted.unwrap(),
            [a, b].get(a as usize % 3).copied().unwrap_or(77) + [a].first().cloned().unwrap(),
            u32::from((2..b).contains(&a)) + 2 * u32::from((2..=b).contains(&a)) + 4 * u32::from((a..b).is_empty()),
            u32::from((0.5..7.0).contains(&(a as f32))),
            u32::from(even == small) + 2 * u32::from(even < small) + 4 * u32::from(even >= small),
            u32::from((a % 2, b) > (b % 2, a))
                + 2 * u32::from([a, b] == [b, a])
                + 4 * u32::from((1, a, b) <= (1, b, a)),
            mem::replace(&mut x, 7) + x,
            mem::take(&mut y) + y,
            (a % 2, b).cmp(&(b % 2, a)) as u32,
            (a % 2).cmp(&(b % 2)).then_with(|| b.cmp(&a)) as u32,
            (a % 2, b).min((b % 2, a)).1 + 256 * (a % 2, b).max((b % 2, a)).1,
            inserted.as_mut().map_or(0, |it| mem::replace(it, 3)) + inserted.unwrap(),
            hash((0..128).map(|byte: u8| {
                let letters = [byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_alphabetic()];
                let others = [byte.is_ascii_digit(), byte.is_ascii_alphanumeric(), byte.is_ascii_whitespace()];
                let cases = u32::from(byte.to_ascii_lowercase()) + 256 * u32::from(byte.to_ascii_uppercase());
                hash(letters.into_iter().chain(others).map(u32::from)) ^ cases
            })),
        ];
        for (at, result) in results.iter().enumerate() {
            self.out[at] = *result;
        }
    }
}

#[vertex(name = "table::OfIterator", requires(x.len() < 40))]
struct OfIterator {
    x: Input<[u8]>,
    #[state(values = 0..6)]
    n: usize,
    #[edge(len = 64)]
    out: InOut<[u32]>,
}

#[vertex]
impl OfIterator {
    fn compute(&self) {
        let (n, mut at) = (self.n, 0);
        let all = || self.x.iter().map(u32::from);
        let mut put = |value: u32| {
            self.out[at] = value;
            at += 1;
        };
        put(hash(all().rev()));
        put(hash(all().cycle().take(50)));
        put(hash(all().step_by(n + 1)));
        put(hash(all().step_by(n + 1).rev()));
        put(hash(all().take(n)) ^ hash(all().take(n).rev()));
        put(hash(all().skip(n)) ^ hash(all().skip(n).rev().step_by(2)));
        put(hash(all().enumerate().map(pair)) ^ hash(all().enumerate().skip(1).rev().map(pair)));
        put(hash((n..20).zip(all()).map(pair)) ^ hash((n..20).zip(all()).rev().map(pair)));
        put(hash(iter::zip(n.., all()).map(pair)));
        put(hash(all().chain(3..=n as u32)) ^ hash(all().chain(iter::once(9)).rev()));
        put(hash(all().filter(|&it| it % 2 == 0)) ^ hash(all().filter(|it| *it > 3).rev()));
        put(hash(all().take_while(|&it| it < 12)) ^ hash(all().skip_while(|&it| it < 6)));
        put(hash(all().filter_map(|it| it.checked_sub(5))) ^ hash(all().map_while(|it| it.checked_sub(2))));
        put(hash(all().flat_map(|it| (0..it % 4).map(move |k| it + k))));
        put(hash((0..3).flat_map(|it| [it, 7])));
        put(hash(all().map(|it| it.checked_sub(5)).flatten()) ^ hash(iter::repeat_n(4, n)));
        put(u32::from(all().is_sorted())
            + 2 * u32::from(all().eq(all().rev()))
            + 4 * u32::from(all().eq(all().take(n))));
        put(hash(all().scan(0, |total, it| {
            *total += it;
            (*total < 70).then_some(*total)
        })));
        put(hash(iter::repeat(3).take(n)) ^ hash(iter::successors(Some(1_u32), |it| it.checked_mul(7))));
        put(hash((250..=255_u8).map(u32::from)) ^ hash((-3..=n as i8).rev().step_by(2).map(|it| it as u32)));
        put(all().sum::<u32>() + all().take(3).product::<u32>() + all().filter(|it| *it > 2).count() as u32);
        put(all().map(|it| it as f32 * 0.1).sum::<f32>().to_bits());
        put(all().map(|it| Half::from_f32(it as f32 * -0.1)).sum::<Half>().to_bits().into());
        put(all().reduce(|a, b| a * 3 % 1000 + b).unwrap_or(1) + 4096 * all().last().unwrap_or(1));
        put(all().min().unwrap_or(1) + 256 * all().max().unwrap_or(1));
        put(all().enumerate().min_by_key(|&(_, it)| it % 4).map_or(0, pair));
        put(all().enumerate().max_by_key(|(_, it)| (it % 2, it % 3)).map_or(0, pair));
        put(all().enumerate().min_by(|a, b| (a.1 % 4).cmp(&(b.1 % 4))).map_or(0, pair));
        put(all().enumerate().max_by(|a, b| (a.1 % 4).cmp(&(b.1 % 4))).map_or(0, pair));
        put(all().rposition(|it| it % 5 == 0).unwrap_or(99) as u32);

        // Each of these goes on from where the last stopped.
        let mut rest = all().into_iter().peekable();
        put(rest.peek().map_or(1, |it| *it) + 256 * rest.next_if(|it| it % 2 == 0).unwrap_or(1));
        put(rest.next().unwrap_or(1) + 256 * rest.next_back().unwrap_or(1));
        put(rest.nth(n % 3).unwrap_or(1) + 256 * rest.len() as u32);
        put(rest.find(|it| it % 3 == 0).unwrap_or(1));
        put(rest.find_map(|it| it.checked_sub(4)).unwrap_or(1));
        put(rest.position(|it| it % 2 == 0).unwrap_or(99) as u32);
        put(u32::from(rest.any(|it| it > 5)) + 2 * u32::from(rest.all(|it| it < 9)));
        put(hash(rest.by_ref().take(2)));
        put(hash((&mut rest).take(1)));
        rest.take(8).for_each(|it| put(it));
    }
}

#[vertex(name = "table::OfSlice")]
struct OfSlice {
    #[edge(len = 7)]
    x: Input<[u8]>,
    #[state(values = 1..5)]
    n: usize,
    table: [i16; 3],
    #[edge(len = 32)]
    out: InOut<[u32]>,
}

#[vertex]
impl OfSlice {
    fn compute(&self) {
        let (n, mut at) = (self.n, 0);
        let mut a: [u32; 7] = std::array::from_fn(|at| self.x[at].into());
        let mut put = |values: &[u32]| {
            self.out[at] = hash(values.iter().copied());
            at += 1;
        };
        put(&[a.len() as u32, a[n..].len() as u32, a[..n - 1].is_empty().into(), a.contains(&3).into()]);
        put(&self.table.map(|it| it as u32));
        put(&[*a[..n].last().unwrap(), *a.as_slice().first().unwrap(), hash(a[1..=n].iter().cloned())]);
        put(&[hash(a.windows(n).map(|it| it[0] + 2 * it[n - 1])), hash(a.chunks(n).map(|it| it.iter().sum()))]);
        put(&[hash(a.chunks_exact(n).rev().map(|it| it[n - 1])), hash(a.into_iter())]);
        put(a.split_at(n).1);
        put(&match &a[..n] {
            [only] => [*only, 0],
            &[first, 0..8] => [first, 1],
            [first, .., before, last] => [first + before, *last],
            _ => [9, 9],
        });
        a.iter_mut().zip(1..).for_each(|(it, more)| *it += more);
        if let Some(it) = a.get_mut(2 * n) {
            *it = 5;
        }
        a.swap(0, n);
        *a.first_mut().unwrap() += 2;
        *a[..n].last_mut().unwrap() += 3;
        put(&a);
        a.chunks_mut(n).for_each(|it| it.reverse());
        a.chunks_exact_mut(n).for_each(|it| it[0] += 1);
        put(&a);
        a.rotate_left(n);
        a[1..].rotate_right(n);
        put(&a);
        a.sort_by(|a, b| (b % 3).cmp(&(a % 3)));
        put(&a);
        a.sort_by_key(|it| it % 2);
        put(&a);
        a[..n].sort_unstable();
        put(&a);
        a.sort_unstable_by(|a, b| b.cmp(a));
        put(&a);
        a.sort();
        put(&[a.partition_point(|&it| it < 9) as u32]);
        a.copy_within(1..4, n - 1);
        put(&a);
        let (low, high) = a.split_at_mut(3);
        low.copy_from_slice(&high[1..]);
        high[..n].fill(8);
        put(&a);
    }
}

#[vertex(name = "table::OfEdge", instances([u8, i32]), requires(x.len() >= 4))]
struct OfEdge<T: Integer> {
    #[edge(align = 4)]
    x: InOut<[T]>,
    rows: Rows<Input<[T]>>,
    singles: Rows<InOut<T>>,
    one: InOut<T>,
    #[edge(align = 8)]
    far: Input<T>,
    calls: State<u32>,
    #[state(len = 4)]
    history: State<[u16]>,
    #[edge(len = x.len())]
    filled: Output<[T]>,
    #[edge(len = 6)]
    out: Output<[u32]>,
}

#[vertex]
impl<T: Integer> OfEdge<T> {
    fn compute(&self) {
        self.x.swap(0, 3);
        self.x.as_output().set(1, self.x.as_input().get(2).wrapping_add(T::ONE));
        self.filled.fill(self.one.as_input().get());
        self.one.as_output().set(self.far.get());
        self.calls.set(self.calls.get().wrapping_add(1));
        self.history[1] = self.history[0];
        self.out[0] =
            hash(self.x.slice(1..3).iter().chain(self.x.skip(3).into_iter()).chain(self.x[..2]).map(|it| it.cast()));
        self.out[1] = hash(self.rows.iter().map(|row| row.len() as u32 + u32::from(row.is_empty())));
        self.out[2] = self.rows.len() as u32 + 2 * u32::from(self.rows.is_empty());
        self.out[3] = self.x.cast::<u16>()[1].into();
        self.out[4] = u32::from(self.x.skip(1).is_aligned(2));
        self.out[5] = hash((0..4).map(|at| self.x.padded::<3, 4>()[at].cast()));
        for at in 0..self.singles.len() {
            self.singles[at] = self.singles[at].wrapping_mul(self.x[0]).max(T::ZERO);
        }
    }
}
