// Runs and times a twin, on data from the benchmark.
//
// Standard input has, for each field, its number of rows and then each row: its number of bytes, and the bytes. Numbers
// have 32 bits. Standard output gets the bytes of every row after one launch, and then the seconds that a launch
// takes, as a `double`.

#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <new>
#include <poplar/Vertex.hpp>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace driver {

// Bytes that start on a cache line, as the emulator's edges do.
class Buffer {
public:
  explicit Buffer(std::size_t bytes = 0) : lines(bytes / sizeof(Line) + 1), bytes(bytes) {}

  template <typename T> T *as() { return reinterpret_cast<T *>(lines.data()); }
  std::size_t size() const { return bytes; }

private:
  struct alignas(64) Line {};
  std::vector<Line> lines;
  std::size_t bytes;
};

inline void receive(void *to, std::size_t bytes) {
  if (std::fread(to, 1, bytes, stdin) != bytes) {
    throw std::runtime_error("the input ends too soon");
  }
}

inline std::uint32_t receiveNumber() {
  std::uint32_t number = 0;
  receive(&number, sizeof number);
  return number;
}

inline void send(const void *from, std::size_t bytes) {
  if (std::fwrite(from, 1, bytes, stdout) != bytes) {
    throw std::runtime_error("the results cannot be written");
  }
}

// The data of one field. It converts to whatever type the codelet gives that field.
class Field {
public:
  Field() {
    for (std::uint32_t left = receiveNumber(); left > 0; --left) {
      Buffer &row = rows.emplace_back(receiveNumber());
      receive(row.as<char>(), row.size());
    }
  }

  template <typename T> operator T() {
    T member{};
    connect(member, rows.front());
    return member;
  }

  void sendRows() {
    for (Buffer &row : rows) {
      send(row.as<char>(), row.size());
    }
  }

private:
  template <typename T> void connect(T &state, Buffer &data) { std::memcpy(&state, data.as<char>(), sizeof state); }

  template <typename T> void connect(poplar::Scalar<T> &edge, Buffer &data) { edge = {data.as<T>()}; }

  template <typename T, poplar::VectorLayout Layout, unsigned Align>
  void connect(poplar::Vector<T, Layout, Align> &edge, Buffer &data) {
    if constexpr (std::is_class_v<T>) {
      table = Buffer(rows.size() * sizeof(T));
      edge = {table.as<T>(), rows.size()};
      for (std::size_t row = 0; row < rows.size(); ++row) {
        connect(*new (&edge[row]) T{}, rows[row]);
      }
    } else {
      edge = {data.as<T>(), data.size() / sizeof(T)};
    }
  }

  std::vector<Buffer> rows;
  Buffer table;
};

// The workers take turns on one thread. Each is called through a pointer that the compiler cannot follow, so it can
// neither merge them nor drop a repeated launch.
template <typename Codelet> void launch(Codelet &vertex) {
  const volatile auto compute = &Codelet::compute;
  if constexpr (std::is_base_of_v<poplar::MultiVertex, Codelet>) {
    for (unsigned worker = 0; worker < Codelet::numWorkers(); ++worker) {
      (vertex.*compute)(worker);
    }
  } else {
    (vertex.*compute)();
  }
}

// The method is that of `best_time` in `timing.rs`, which supplies the two durations in seconds.
template <typename Codelet> double bestTime(Codelet &vertex, double batch, double total) {
  double best = std::numeric_limits<double>::infinity();
  std::uint64_t repeats = 1;
  for (double spent = 0; spent < total;) {
    const auto start = std::chrono::steady_clock::now();
    for (std::uint64_t done = 0; done < repeats; ++done) {
      launch(vertex);
    }
    const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    spent += elapsed;
    if (elapsed < batch) {
      repeats *= 2;
    } else {
      best = std::min(best, elapsed / static_cast<double>(repeats));
    }
  }
  return best;
}

template <typename Codelet, std::size_t... Position>
void measure(std::index_sequence<Position...> /*positions*/, double batch, double total) {
  std::array<Field, sizeof...(Position)> fields;
  // A codelet is an aggregate of its base class and its fields.
  Codelet vertex{{}, fields[Position]...};
  launch(vertex);
  for (Field &field : fields) {
    field.sendRows();
  }
  const double seconds = bestTime(vertex, batch, total);
  send(&seconds, sizeof seconds);
}

} // namespace driver
