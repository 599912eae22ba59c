//! Index expressions keep their meaning on all that is not an edge.

use std::{
    cell::Cell,
    collections::{HashMap, VecDeque},
};

use vertex_runtime::prelude::*;

/// Compiles each body as it is and through `#[vertex]`, and asserts that both give the same.
macro_rules! same_meaning {
    ($($name:ident $body:block)*) => {$(
        #[test]
        fn $name() {
            #[vertex]
            fn rewritten() -> impl std::fmt::Debug $body
            fn plain() -> impl std::fmt::Debug $body
            assert_eq!(format!("{:?}", rewritten()), format!("{:?}", plain()));
        }
    )*};
}

/// Hides from the macro what `value` is.
const fn opaque<T>(value: T) -> T {
    value
}

#[derive(Debug, Default)]
struct Grid {
    rows: [Vec<u32>; 2],
    names: [String; 2],
}

same_meaning! {
    arrays {
        let mut a = opaque([[1, 2], [3, 4]]);
        a[0][1] = a[1][0] + 1;
        a[1][opaque(1)] <<= 2;
        (a[0][0], a[1][0]) = (a[1][0], a[0][0]);
        a[1].swap(0, 1);
        a
    }
    slices {
        let mut all = opaque(vec![5, 3, 1, 4, 2]);
        all[1..4].sort_unstable();
        let tail = &mut all[2..];
        tail[0] -= tail[1];
        tail[1..].reverse();
        let head = &all[..2];
        (head[1], all[..].len(), all[3..].to_vec())
    }
    an_index_that_reads_its_own_vector {
        let mut all = opaque(vec![1, 2, 0]);
        let last = all.len() - 1;
        all[last] = all[0];
        let mut array = opaque([1, 2, 0]);
        array[array[0]] += array[array.len() - 2];
        (all, array)
    }
    maps_and_queues {
        let map = HashMap::from([("a", vec![1, 2]), ("b", vec![3])]);
        let mut queue = VecDeque::from([1, 2]);
        queue[1] += map["a"][1] + map["b"].iter().sum::<i32>();
        (queue, map["a"].len(), map["a"].contains(&2))
    }
    a_map_that_is_mutable {
        let mut map = HashMap::new();
        map.extend([(1, String::from("one"))]);
        (map[&1].to_uppercase(), map[&1].starts_with('o'))
    }
    strings {
        let mut text = String::from("vertex");
        text[..1].make_ascii_uppercase();
        (text[1..3].to_owned(), &text[..1] == "V", text[2..] == *"rtex")
    }
    methods_that_change_an_element_of_a_field {
        let mut grid = Grid::default();
        grid.rows[1].push(7);
        grid.rows[1][0] += 1;
        grid.names[0] += "a";
        let borrowed = &mut grid;
        borrowed.names[1].push('b');
        grid
    }
    methods_that_change_an_element_in_a_closure {
        let mut lists = opaque([Vec::new(), Vec::new()]);
        (0..4).for_each(|i| lists[i % 2].push(i));
        lists
    }
    patterns_borrow_an_element {
        let mut names: [_; 2] = opaque([Some(String::from("a")), None]);
        if let Some(ref mut name) = names[0] {
            name.push('b');
        }
        let len = match names[0] {
            Some(ref name) if name.len() > 1 => name.len(),
            _ => 0,
        };
        (names, len)
    }
    references_outlive_the_statement {
        let names = opaque([String::from("a"), String::from("b")]);
        let (first, chosen) = (&names[0], &[1, 2][1]);
        (first.clone(), *chosen)
    }
    operands_are_evaluated_in_order {
        let (order, mut all) = (Cell::new(0), opaque([0; 4]));
        let next = || order.replace(order.get() + 1);
        all[next()] = next();
        all[next()] += next();
        all
    }
    an_assigned_value_is_coerced {
        let mut all: [&[u8]; 2] = opaque([&[], &[]]);
        all[0] = &[1, 2];
        let mut other = opaque(all);
        other[1] = &[3];
        other
    }
    constants_and_types {
        const SIZES: [usize; 2] = [1, 2];
        let all: [u8; SIZES[1]] = [7; SIZES[1]];
        (all, const { SIZES[0] }, SIZES[1].pow(2))
    }
    macros_of_the_standard_library {
        let all = opaque([1, 2]);
        assert_eq!(all[0], 1, "{}", all[1]);
        (format!("{first} {}", all[1], first = all[0]), vec![all[0]; all[1]], matches!(all[0], 0 | 1))
    }
}

#[vertex]
struct Rowwise {
    rows: Rows<InOut<[u32]>>,
    scalars: Rows<InOut<u32>>,
    weights: [u32; 2],
}

#[vertex]
impl Rowwise {
    fn compute(&self) {
        let (first, both) = (self.rows[0], [self.rows[0], self.rows[1]]);
        assert!(first[0] < self.rows[1][0], "{} is too big", first[0]);
        assert_eq!(first[..1].len(), 1);
        first[0] += self.weights[1];
        both[1][0] = both[0][0] * 10;
        both[1][1] += first[0].pow(2);
        let last = &self.rows[1];
        last[last[2] as usize] = self.scalars[0];
        self.scalars[1] ^= 1;
        self.rows[0].set(1, self.rows.get(1).get(0));
    }
}

#[test]
fn rows_work_in_locals_in_arrays_and_in_assertions() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Rowwise::binding().rows([vec![1, 0], vec![2, 1, 2]]).scalars([8, 4]).weights([0, 3]))?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    assert_eq!([tile.read(launch.rows[0]), tile.read(launch.rows[1])], [vec![4, 40], vec![40, 17, 8]]);
    assert_eq!(tile.read(launch.scalars[1]), [5]);
    Ok(())
}

#[vertex]
fn loop_over_everything(borrowed: &mut [u32], owned: Vec<Vec<u32>>, pair: (Vec<u32>, std::ops::Range<u32>)) -> u32 {
    let mut total = 0;
    for value in borrowed {
        *value += 1;
    }
    'rows: for row in owned {
        for value in row {
            if value == 0 {
                continue 'rows;
            }
            total += value;
        }
    }
    for value in pair.0 {
        total += value;
    }
    for value in pair.1 {
        total += value;
    }
    total
}

#[test]
fn a_for_loop_still_moves_and_borrows() {
    let mut borrowed = [1, 2];
    assert_eq!(loop_over_everything(&mut borrowed, vec![vec![1, 0, 50], vec![2]], (vec![10], 100..101)), 113);
    assert_eq!(borrowed, [2, 3]);
}
