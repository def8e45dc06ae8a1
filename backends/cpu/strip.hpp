// Strips on the CPU. A strip is the tensor's own memory where that is contiguous and of the right
// type, and otherwise a buffer that stays in the first level of cache.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <ulpzero/backends/cpu/staging.hpp>
#include <ulpzero/backends/strip_coding.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// What a loop needs of an input, small enough to stay in registers.
template <class T>
struct StripReader {
  const Word<T>* words;
  Index stride;

  ULPZERO_FN Lanes<T> operator[](int v) const {
    // The hardware alone does not keep enough of a stream in flight.
    prefetch(words, v * stride + Index{2048 / sizeof(T)}, lane_count);
    return reinterpret<T>(load_lanes(words + v * stride));
  }
};

template <class T, class Shape>
class Strip {
 public:
  Strip(const Strip&) = delete;
  Strip& operator=(const Strip&) = delete;

  [[nodiscard]] ULPZERO_FN bool in_packs() const { return access_.packs != 0; }
  [[nodiscard]] ULPZERO_FN int values() const { return (at_.count + lane_count - 1) / lane_count; }

 protected:
  using W = Word<T>;

  ULPZERO_FN Strip(const Access& access, const Stretch& at) : access_(access), at_(at) {
    if (access.kind == OperandKind::memory && access.bytes == sizeof(W) && access.step == 1 &&
        at.count % lane_count == 0 && in_one_line(access, at)) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      words_ = reinterpret_cast<W*>(access.base) + offset_at(access, at.first);
    }
  }
  ~Strip() = default;

  [[nodiscard]] ULPZERO_FN bool staged() const { return words_ == buffer_; }

  /// As `gather` and `scatter` take it. They convert the 16-bit types to and from floats.
  [[nodiscard]] ULPZERO_FN auto* stage() {
    return reinterpret_cast<std::conditional_t<std::is_same_v<T, float>, float, W>*>(buffer_);
  }

  const Access& access_;
  const Stretch& at_;
  W* words_ = buffer_;
  alignas(64) W buffer_[Shape::values * lane_count];
};

template <class T, class Shape>
class InStrip : public Strip<T, Shape> {
  using Base = Strip<T, Shape>;
  using Base::buffer_;
  using W = Word<T>;

 public:
  ULPZERO_FN InStrip(const Access& access, const Stretch& at) : Base(access, at) {
    if (!this->staged()) return;
    if (access.step == 0 && in_one_line(access, at)) {
      buffer_[0] = static_cast<W>(access.base);
      if (access.kind != OperandKind::constant || access.bytes == 2)
        gather(this->stage(), access, {at.first, 1, false});
      store_lanes(buffer_, Lanes<W>(buffer_[0]));
      stride_ = 0;
    } else {
      store_lanes(buffer_ + (this->values() - 1) * lane_count, Lanes<W>(0));
      gather(this->stage(), access, at);
    }
  }

  static void settle() {}

  [[nodiscard]] ULPZERO_FN StripReader<ValueOf<T>> reader() const {
    return {this->words_, stride_};
  }

 private:
  Index stride_ = lane_count;
};

template <class T, class Shape>
class OutStrip : Strip<T, Shape> {
  using Base = Strip<T, Shape>;

 public:
  ULPZERO_FN OutStrip(const Access& access, const Stretch& at) : Base(access, at) {}

  template <class F, class... Readers>
  ULPZERO_FN void compute(const F& f, Readers... in) {
    Word<T>* const words = this->words_;
    const int count = this->values();
    const bool streams = this->access_.streams && !this->staged() && streams_at(words);
    for (int v = 0; v < count; ++v) {
      const Lanes<Word<T>> stored = words_of(f(in[v]...));
      Word<T>* const to = words + Index{v} * lane_count;
      streams ? stream_lanes(to, stored) : store_lanes(to, stored);
    }
  }

  ULPZERO_FN void store() {
    if (this->staged()) scatter(this->stage(), this->access_, this->at_);
  }

 private:
  ULPZERO_FN static Lanes<Word<T>> words_of(const Lanes<ValueOf<T>>& values) {
    if constexpr (std::is_floating_point_v<T>) {
      return encode<T>(values);
    } else {
      return reinterpret<Word<T>>(values);
    }
  }
};

template <class T, class Shape, int run>
class RunStrip {
 public:
  template <class F>
  ULPZERO_FN RunStrip(const InStrip<Position, Shape>& position, const F& f) {
    const StripReader<std::uint64_t> positions = position.reader();
    const int count = position.values();
    for (int v = 0; v < count; v += run) {
      std::uint64_t firsts[lane_count];
      for (int lane = 0; lane < lane_count; ++lane) {
        const int i = lane * run;
        firsts[lane] =
            positions
                .words[lesser(v + i / lane_count, count - 1) * positions.stride + i % lane_count];
      }
      Lanes<T> values[run];
      f(load_lanes(firsts), values);
      Word<T> words[run][lane_count];
      for (int i = 0; i < run; ++i) store_lanes(words[i], reinterpret<Word<T>>(values[i]));
      for (int lane = 0; lane < lane_count; ++lane) {
        for (int i = 0; i < run; ++i) buffer_[v * lane_count + lane * run + i] = words[i][lane];
      }
    }
  }

  [[nodiscard]] ULPZERO_FN StripReader<T> reader() const { return {buffer_, lane_count}; }

 private:
  alignas(64) Word<T> buffer_[Shape::values * lane_count];
};

template <class F, class T, class Shape, class... In>
ULPZERO_FN void for_values(const F& f, OutStrip<T, Shape>& out, const In&... in) {
  out.compute(f, in.reader()...);
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
