// Lane loops and teams.
#pragma once

#include "lanes.hpp"

namespace vx {

//: VX_LOOP
#define VX_LOOP __attribute__((flatten)) VX_INLINE

//: whole_groups
// Runs `body` for `groups` groups of four indices. The count of the inner loop is seen to fit the tile's `rpt`.
template <class Body> VX_LOOP void whole_groups(unsigned group, unsigned step, unsigned groups, Body &body) {
#ifdef __IPU__
  constexpr unsigned most = CSR_W_REPEAT_COUNT__VALUE__MASK;
#else
  constexpr unsigned most = ~0U;
#endif
  while (groups != 0) {
    const unsigned turns = (groups < most ? groups : most) & most;
    for (unsigned turn = 0; turn != turns; ++turn) {
      body(LaneIndex::four(4 * (group + turn * step)));
    }
    group += turns * step;
    groups -= turns;
  }
}

//: single_indices
template <class Body> VX_LOOP void single_indices(unsigned start, unsigned end, Body &body) {
#pragma clang loop unroll(disable) vectorize(disable)
  for (unsigned at = start; at < end; ++at) {
    body(LaneIndex::one(at));
  }
}

//: LaneLoop
struct LaneLoop {
  unsigned start, end;
  bool is_one_by_one;
};

//: lanes
VX_INLINE LaneLoop lanes(unsigned count) { return {0, count, false}; }

//: lanes with Range
VX_INLINE LaneLoop lanes(Range<unsigned> range) { return {range.start, range.start + range.len(), false}; }

//: one_by_one
template <class Loop> VX_INLINE Loop one_by_one(Loop loop) {
  loop.is_one_by_one = true;
  return loop;
}

//: each
// Groups start at multiples of four. The indices before and after them go one at a time.
template <class Body> VX_LOOP void each(LaneLoop loop, Body body) {
  const unsigned lead = -loop.start % 4;
  if (loop.is_one_by_one || loop.end - loop.start < lead) {
    return single_indices(loop.start, loop.end, body);
  }
  const unsigned first = loop.start + lead;
  if (lead != 0) {
    single_indices(loop.start, first, body);
  }
  whole_groups(first / 4, 1, loop.end / 4 - first / 4, body);
  single_indices(loop.end - loop.end % 4, loop.end, body);
}

//: fill
template <class T> VX_INLINE void fill(View<T> edge, T value) {
  each(lanes(edge.len), [&](LaneIndex at) { edge.set(at, splat(value)); });
}

//: Order
// Whether a closure has effects, so that it must take the indices in order.
enum class Order : bool { Any, Kept };

//: accumulate
// Carries the emulator's accumulators through a loop, so that a sum has the same bits. They take the 4 * Groups indices
// from `first`, and as many again every `Stride`. Where the order is free, each four make a pass of their own in
// registers.
template <Order TheOrder, unsigned Stride, class T, unsigned Groups, class Step>
VX_LOOP void accumulate(Array<Lanes<T>, Groups> &all, LaneLoop loop, unsigned first, Step &step) {
  const unsigned len = loop.end - loop.start;
  const unsigned whole = loop.is_one_by_one || loop.start % 4 != 0 ? 0 : len - len % 4;
  if constexpr (TheOrder == Order::Any) {
#pragma clang loop unroll(disable)
    for (unsigned group = 0, position = first; group != Groups && position < whole; ++group, position += 4) {
      Lanes<T> kept = all[group];
      auto body = [&](LaneIndex index) __attribute__((always_inline, flatten)) { kept = step(kept, index); };
      whole_groups((loop.start + position) / 4, Stride / 4, (whole - position - 1) / Stride + 1, body);
      all[group] = kept;
    }
  }
  const unsigned rest = TheOrder == Order::Any ? whole : 0;
  for (unsigned block = rest - rest % Stride + first; block < len; block += Stride) {
    for (unsigned position = block < rest ? rest : block; position < len && position - block < 4 * Groups;) {
      Lanes<T> &kept = all[(position - block) / 4];
      if (TheOrder == Order::Kept && position < whole) {
        kept = step(kept, LaneIndex::four(4 * ((loop.start + position) / 4)));
        position += 4;
      } else {
        const LaneIndex index = LaneIndex::one(loop.start + position);
        const T result = step(splat(kept[position % 4]), index)[index.own_lane];
        kept = VX_EACH_LANE(pick(lane == position % 4, result, kept[lane]));
        ++position;
      }
    }
  }
}

//: pair_up
// Combines neighbours, and then neighbouring pairs and so on, until `left` values are left.
template <class T, unsigned Groups, class Combine>
VX_INLINE Array<T, 4 * Groups> pair_up(const Array<Lanes<T>, Groups> &all, unsigned left, Combine combine) {
  auto kept = bit_cast<Array<T, 4 * Groups>>(all);
#pragma clang loop unroll(disable)
  for (unsigned len = 2 * Groups; len >= left; len /= 2) {
#pragma clang loop unroll(disable)
    for (unsigned at = 0; at != len; ++at) {
      kept[at] = combine(kept[2 * at], kept[2 * at + 1]);
    }
  }
  return kept;
}

//: Folded
template <class T> using Folded = Array<Lanes<T>, 8>;

//: fold_of
template <Order TheOrder, class T, class Step> VX_LOOP Folded<T> fold_of(LaneLoop loop, Lanes<T> initial, Step step) {
  Folded<T> all = filled<8>(initial);
  accumulate<TheOrder, 32>(all, loop, 0, step);
  return all;
}

//: reduce_lanes
template <class T, class Combine> VX_INLINE T reduce_lanes(const Folded<T> &all, Combine combine) {
  return pair_up(all, 1, [&](T a, T b) { return combine(splat(a), splat(b))[0]; })[0];
}

//: sum_lanes
template <class T> VX_INLINE T sum_lanes(const Folded<T> &all) {
  return pair_up(all, 1, [](T a, T b) { return wrapping_add(a, b); })[0];
}

//: adding
template <class Term> VX_INLINE auto adding(Term &term) {
  return [&](auto kept, LaneIndex index)
             __attribute__((always_inline, flatten)) { return add_lanes(kept, term(index)); };
}

//: sum_of
template <Order TheOrder, class Term> VX_INLINE auto sum_of(LaneLoop loop, Term term) {
  using T = decltype(term(LaneIndex{})[0]);
  return sum_lanes(fold_of<TheOrder>(loop, splat(T(0)), adding(term)));
}

//: extreme_of
template <Order TheOrder, bool IsGreatest, class Term> VX_INLINE auto extreme_of(LaneLoop loop, Term &term) {
  using T = decltype(term(LaneIndex{})[0]);
  const auto choose = [](auto a, auto b) { return IsGreatest ? max(a, b) : min(a, b); };
  T identity;
  if constexpr (std::is_integral_v<T>) {
    identity = IsGreatest ? LEAST<T> : GREATEST<T>;
  } else {
    identity = pick(IsGreatest, T(-__builtin_inff()), T(__builtin_inff()));
  }
  const auto step = [&](Lanes<T> kept, LaneIndex index)
                        __attribute__((always_inline, flatten)) { return choose(kept, term(index)); };
  return reduce_lanes(fold_of<TheOrder>(loop, splat(identity), step), choose);
}

//: min_of
template <Order TheOrder, class Term> VX_INLINE auto min_of(LaneLoop loop, Term term) {
  return extreme_of<TheOrder, false>(loop, term);
}

//: max_of
template <Order TheOrder, class Term> VX_INLINE auto max_of(LaneLoop loop, Term term) {
  return extreme_of<TheOrder, true>(loop, term);
}

//: dot_products
template <class T> float dot_product(View<T> left, View<T> right, unsigned len) {
  return sum_of<Order::Any>(lanes(len), [&](LaneIndex at) { return mul_lanes(widen(left[at]), widen(right[at])); });
}
template <unsigned N, class T>
Array<Lanes<float>, N> dot_products(View<T> left, View<T> right, unsigned len, LaneIndex index) {
  return from_fn<N>([&](unsigned row) {
    const auto product_with = [&](unsigned other) {
      return len != 0 && (row + 1) * len <= left.len ? dot_product(from(left, row * len), from(right, other * len), len)
                                                     : 0.0F;
    };
    return index.is_whole ? VX_EACH_LANE(product_with(index.start + lane)) : splat(product_with(index.start));
  });
}

//: share
// One block for each of the six workers, in multiples of four.
VX_INLINE Range<unsigned> share(unsigned count, unsigned worker) {
  const unsigned block = div_ceil(count, 24U) * 4;
  return {min(worker * block, count), min((worker + 1) * block, count)};
}

//: Team
struct Team {
  unsigned worker;
  // Whether worker 0 takes all of every loop.
  bool is_alone = false;
  bool is_one_by_one = false;
};

//: word_safe_for
template <class T> VX_INLINE Team word_safe_for(Team team, View<T> edge) {
  return {team.worker, team.is_alone || !is_aligned(edge, 4)};
}

//: each_worker
template <class Body> VX_INLINE void each_worker(Team team, Body body) { body(team.worker); }

//: leader
template <class Body> VX_INLINE void leader(Team team, Body body) {
  if (team.worker == 0) {
    body();
  }
}

//: split
// A worker with no share has an empty loop from a multiple of four, so that the compiler sees where every share starts.
template <class Indices> VX_INLINE LaneLoop split(Team team, Indices indices) {
  const LaneLoop all = lanes(indices);
  const unsigned len = all.end - all.start;
  const unsigned block = 4 * div_ceil(len, team.is_alone ? 4U : 24U);
  const unsigned before = team.worker * block;
  const unsigned own = before < len ? min(block, len - before) : 0;
  return {all.start + before, all.start + before + own, false};
}

//: interleaved
struct Interleaved {
  LaneLoop all;
  unsigned grain, worker, workers;
  bool is_one_by_one;
};
template <class Indices> VX_INLINE Interleaved interleaved(Team team, Indices indices, unsigned grain) {
  const bool is_idle = team.is_alone && team.worker != 0;
  LaneLoop all = lanes(indices);
  all.end = is_idle ? all.start : all.end;
  return {all, grain, team.worker, team.is_alone ? 1U : 6U, false};
}
template <class Body> VX_LOOP void each(Interleaved loop, Body body) {
  const unsigned start = loop.all.start, len = loop.all.end - start;
  if (loop.grain == 4 && start % 4 == 0 && !loop.is_one_by_one) {
    const unsigned groups = len / 4 > loop.worker ? (len / 4 - loop.worker - 1) / loop.workers + 1 : 0;
    whole_groups(start / 4 + loop.worker, loop.workers, groups, body);
    if (len % 4 != 0 && len / 4 % loop.workers == loop.worker) {
      single_indices(start + len - len % 4, start + len, body);
    }
    return;
  }
  for (unsigned turn = loop.worker; turn < div_ceil(len, loop.grain); turn += loop.workers) {
    const unsigned before = turn * loop.grain;
    each(LaneLoop{start + before, start + before + min(loop.grain, len - before), loop.is_one_by_one}, body);
  }
}

//: WorkerSums
// This worker's four partial sums.
template <class T> struct WorkerSums {
  Team team;
  Lanes<T> parts;
};

//: team_sum
// The workers take 16 indices at a time, in turn. One that is alone takes each of their parts, and adds them up.
template <Order TheOrder, class Indices, class Term> VX_INLINE auto team_sum(Team team, Indices indices, Term term) {
  using T = decltype(term(LaneIndex{})[0]);
  LaneLoop loop = lanes(indices);
  loop.is_one_by_one = team.is_one_by_one;
  auto step = adding(term);
  WorkerSums<T> sums{team, splat(T(0))};
  const unsigned end = !team.is_alone ? team.worker + 1 : team.worker == 0 ? 6 : 0;
  for (unsigned worker = team.worker; worker < end; ++worker) {
    auto all = filled<4>(splat(T(0)));
    accumulate<TheOrder, 96>(all, loop, 16 * worker, step);
    const auto parts = pair_up(all, 4, [](T a, T b) { return wrapping_add(a, b); });
    sums.parts = add_lanes(sums.parts, VX_EACH_LANE(parts[lane]));
  }
  return sums;
}

//: partial_sums
template <class T> VX_INLINE Array<T, 4> partial_sums(Lanes<T> parts, unsigned left) {
  return pair_up(Array<Lanes<T>, 1>{{parts}}, left, [](T a, T b) { return wrapping_add(a, b); });
}

//: own_sum
template <class T> VX_INLINE T own_sum(WorkerSums<T> sums, unsigned /*worker*/) {
  return partial_sums(sums.parts, 1)[0];
}

//: store_sums
template <unsigned Parts, class T> VX_INLINE void store_sums(WorkerSums<T> sums, View<T> edge) {
  const Team team = sums.team;
  const Array<T, 4> parts = partial_sums(sums.parts, Parts);
  const unsigned len = !team.is_alone ? Parts : team.worker == 0 ? 6 * Parts : 0;
  for (unsigned at = 0; at != len; ++at) {
    edge[Parts * team.worker + at] = pick(at < Parts, parts[at % Parts], T(0));
  }
}

} // namespace vx
