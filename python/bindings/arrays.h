#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>

#include "model/percepts.h"
#include "model/spaces.h"

namespace muster::python {

namespace nb = nanobind;

inline std::size_t element_count(const std::vector<std::size_t>& shape) {
  return std::reduce(shape.begin(), shape.end(), 1UL, std::multiplies());
}

/// A new NumPy array, not yet filled.
template <class Number>
class Array {
 public:
  Array() = default;
  explicit Array(const std::vector<std::size_t>& shape) : data_(new Number[element_count(shape)]) {
    const nb::capsule owner(data_,
                            [](void* data) noexcept { delete[] static_cast<Number*>(data); });
    object_ = nb::ndarray<nb::numpy, Number>(data_, shape.size(), shape.data(), owner).cast();
  }

  /// Needs no GIL.
  Number* data() const { return data_; }
  const nb::object& object() const { return object_; }

 private:
  Number* data_ = nullptr;
  nb::object object_;
};

template <class Number>
Array<Number> to_array(std::span<const Number> numbers) {
  Array<Number> array({numbers.size()});
  std::ranges::copy(numbers, array.data());
  return array;
}

/// For so few floats, a call to memcpy takes longer than the copy.
inline void copy_few(const void* from, std::size_t floats, float* to) {
  const auto* bytes = static_cast<const char*>(from);
  std::size_t done = 0;
  for (; done + 4 <= floats; done += 4) {
    std::memcpy(to + done, bytes + done * sizeof(float), 4 * sizeof(float));
  }
  for (std::size_t rest = 0; rest < 3 && done < floats; ++rest, ++done) {
    std::memcpy(to + done, bytes + done * sizeof(float), sizeof(float));
  }
}

template <class Number>
using Input = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;

/// How percepts of any length become arrays of one shape, and choices become actions.
struct Format {
  /// From the `Format` of muster/_format.py, which must outlive it.
  static Format of(nb::handle format);

  void decode(std::span<const float> observation, float choice, std::span<float> action) const {
    const bool cut = observation_size != 0 && observation_size < observation.size();
    spaces->decode(cut ? observation.first(observation_size) : observation,
                   static_cast<std::size_t>(choice), action);
  }

  std::size_t observation_size = 0;  ///< Shorter rows are padded with -1, longer ones are cut.
  std::size_t message_size = 0;      ///< In floats; 0 for no inbox.
  std::size_t inbox_size = 0;
  bool shows_round = false;
  bool discrete = false;
  const Spaces* spaces = nullptr;  ///< If it is discrete.
};

/// Percepts as the environments and the policies both see them.
class PerceptArrays {
 public:
  /// `axes` come first in each array's shape.
  PerceptArrays(const std::vector<std::size_t>& axes, const Format& format);

  /// `place` counts through the axes. Threads without the GIL may write different places at once.
  void write(std::size_t place, const Percept& percept) const {
    const std::size_t width = format_.observation_size;
    float* row = observation_.data() + place * width;
    const std::size_t known = std::min(width, percept.observation.size());
    copy_few(percept.observation.data(), known, row);
    std::fill(row + known, row + width, -1);
    rewards_.data()[place] = percept.reward;
    if (format_.message_size > 0) {
      write_inbox(place, percept);
    }
  }

  /// Fills the inboxes of places in a row, message by message.
  class Inboxes {
   public:
    /// They start empty. `sizes` has a 0 for each, and counts its messages.
    Inboxes(const PerceptArrays& arrays, std::size_t first, std::span<std::uint32_t> sizes,
            std::uint32_t tick, std::uint32_t round);
    /// Receivers count from the first place.
    void add(const Message& message, std::span<const std::uint32_t> receivers) const;

   private:
    const PerceptArrays& arrays_;
    std::size_t first_;
    std::span<std::uint32_t> sizes_;
    std::uint32_t tick_;
  };

  /// Those of `count` places.
  std::span<float> observations(std::size_t first, std::size_t count) const {
    const std::size_t width = format_.observation_size;
    return {observation_.data() + first * width, count * width};
  }
  std::span<float> rewards(std::size_t first, std::size_t count) const {
    return {rewards_.data() + first, count};
  }

  /// `observation`; with an inbox `messages`, `mask`, `sender` and `age`; and perhaps `round`.
  nb::dict observations() const;
  const nb::object& rewards() const { return rewards_.object(); }

 private:
  void write_inbox(std::size_t place, const Percept& percept) const;

  Format format_;
  Array<float> observation_;
  Array<float> rewards_;
  Array<float> messages_;
  Array<std::int8_t> mask_;
  Array<std::int32_t> sender_;
  Array<std::int32_t> age_;
  Array<std::int32_t> round_;
};

}  // namespace muster::python
