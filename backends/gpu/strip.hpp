// Strips on a GPU, real or emulated. In a packed Stretch a lane has packs of neighbouring
// iterations. In any other, neighbouring lanes have neighbouring iterations, so that stores fill
// whole sectors.
#pragma once

#include <cstdint>
#include <type_traits>

#include <ulpzero/backends/strip_coding.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

/// Replaces iterations by their offsets.
template <int count>
ULPZERO_KERNEL void locate(std::uint32_t (&places)[count], const Access& access) {
  std::uint32_t iterations[count];
  ULPZERO_UNROLL
  for (int i = 0; i < count; ++i) {
    iterations[i] = places[i];
    places[i] *= access.step;
  }
  ULPZERO_KEEP_LOOP
  for (int outer = 0; outer < access.levels; ++outer) {
    const Access::Level level = access.level[outer];
    ULPZERO_UNROLL
    for (int i = 0; i < count; ++i) places[i] += level.steps(iterations[i]) * level.jump;
  }
}

template <class T, class Shape>
class Strip {
 public:
  [[nodiscard]] ULPZERO_KERNEL bool in_packs() const { return at_.packed && access_.packs != 0; }

 protected:
  using W = Word<T>;
  static constexpr int pack = Shape::pack;

  /// A pack of S in the widest pieces that fit a word.
  template <class S>
  struct alignas(pack * sizeof(S)) Pack {
    static constexpr int bytes = sizeof(S);
    static constexpr int per_piece = lesser(pack, int{sizeof(W)} / bytes);
    using Piece = Unsigned<per_piece * sizeof(S)>;
    Piece piece[pack / per_piece];
  };

  ULPZERO_KERNEL Strip(const Access& access, const Stretch& at) : access_(access), at_(at) {}

  /// Calls f(k, offset) for each of a lane's packs.
  template <class F>
  ULPZERO_KERNEL void for_packs(int lane, const F& f) const {
    std::uint32_t places[Shape::slots];
    ULPZERO_UNROLL
    for (int k = 0; k < Shape::slots; ++k) places[k] = at_.first + (k * lane_count + lane) * pack;
    locate(places, access_);
    ULPZERO_UNROLL
    for (int k = 0; k < Shape::slots; ++k) f(k, static_cast<int>(places[k]));
  }

  /// Calls f(v, offset) for each of a lane's values. Past the end it repeats the last iteration,
  /// which keeps branches from between loads.
  template <class F>
  ULPZERO_KERNEL void for_singles(int lane, const F& f) const {
    const int start = at_.packed ? lane * pack : lane;
    const int hop = at_.packed ? 1 : lane_count;
    std::uint32_t places[Shape::values];
    ULPZERO_UNROLL
    for (int v = 0; v < Shape::values; ++v) {
      const int within = start + v / pack * pack * lane_count + v % pack * hop;
      places[v] = at_.first + lesser(within, at_.count - 1);
    }
    locate(places, access_);
    ULPZERO_UNROLL
    for (int v = 0; v < Shape::values; ++v) f(v, static_cast<int>(places[v]));
  }

  /// What starts at element `offset`, of those that are stored as S.
  template <class Moved, class S>
  [[nodiscard]] ULPZERO_KERNEL Moved& at(int offset) const {
    return *global_pointer<Moved>(access_.base + Index{offset} * Index{sizeof(S)});
  }

  const Access& access_;
  const Stretch& at_;
  Lanes<W> words_[Shape::values];
};

template <class T, class Shape>
class InStrip : public Strip<T, Shape> {
  using Base = Strip<T, Shape>;
  using Base::access_;
  using Base::pack;
  using Base::words_;
  using W = Word<T>;

 public:
  /// Nothing here uses what it loads, so the loads of all strips overlap.
  ULPZERO_KERNEL InStrip(const Access& access, const Stretch& at) : Base(access, at) {
    each_lane([&](int lane) {
      if constexpr (std::is_same_v<T, Position>) {
        number(lane);
      } else if (this->in_packs()) {
        with_storage<T>(access, [&](auto stored) { load_packs<decltype(stored)>(lane); });
      } else if (access.kind == OperandKind::constant) {
        ULPZERO_UNROLL
        for (int v = 0; v < Shape::values; ++v)
          set_lane(words_[v], lane, static_cast<W>(access.base));
      } else {
        with_storage<T>(access, [&](auto stored) { load_singles<decltype(stored)>(lane); });
      }
    });
  }

  ULPZERO_KERNEL void settle() {
    with_storage<T>(access_, [&](auto stored) {
      if constexpr (sizeof(stored) < sizeof(W)) {
        if (this->in_packs()) unpack<decltype(stored)>();
      }
    });
    if constexpr (std::is_same_v<T, float>) {
      with_format<T>(access_, [&](auto format) {
        ULPZERO_UNROLL
        for (auto& word : words_) word = reinterpret<W>(decode<decltype(format)>(word));
      });
    }
  }

  ULPZERO_KERNEL Lanes<ValueOf<T>> operator[](int v) const {
    return reinterpret<ValueOf<T>>(words_[v]);
  }

 private:
  ULPZERO_KERNEL void number(int lane) {
    const auto put = [&](int v, int offset) { set_lane(words_[v], lane, access_.base + offset); };
    if (!this->in_packs()) return this->for_singles(lane, put);
    this->for_packs(lane, [&](int k, int offset) {
      ULPZERO_UNROLL
      for (int i = 0; i < pack; ++i) put(k * pack + i, offset + i);
    });
  }

  template <class S>
  ULPZERO_KERNEL void load_packs(int lane) {
    using Pack = typename Base::template Pack<S>;
    this->for_packs(lane, [&](int k, int offset) {
      const Pack loaded = this->template at<const Pack, S>(offset);
      ULPZERO_UNROLL
      for (int i = 0; i < pack / Pack::per_piece; ++i) {
        set_lane(words_[k * pack + i], lane, loaded.piece[i]);
      }
    });
  }

  template <class S>
  ULPZERO_KERNEL void load_singles(int lane) {
    this->for_singles(lane, [&](int v, int offset) {
      set_lane(words_[v], lane, this->template at<const S, S>(offset));
    });
  }

  template <class S>
  ULPZERO_KERNEL void unpack() {
    constexpr int per_piece = Base::template Pack<S>::per_piece;
    constexpr int bits = 8 * sizeof(S);
    ULPZERO_UNROLL
    for (int v = Shape::values - 1; v >= 0; --v) {
      const int i = v % pack;
      words_[v] = (words_[v - i + i / per_piece] >> (i % per_piece * bits)) & ((W{1} << bits) - 1);
    }
  }
};

template <class T, class Shape>
class OutStrip : Strip<T, Shape> {
  using Base = Strip<T, Shape>;
  using Base::access_;
  using Base::at_;
  using Base::pack;
  using Base::words_;
  using W = Word<T>;

 public:
  ULPZERO_KERNEL OutStrip(const Access& access, const Stretch& at) : Base(access, at) {}

  ULPZERO_KERNEL void set(int v, const Lanes<ValueOf<T>>& value) {
    words_[v] = reinterpret<W>(value);
  }

  ULPZERO_KERNEL void store() {
    if constexpr (std::is_floating_point_v<T>) {
      with_format<T>(access_, [&](auto format) {
        ULPZERO_UNROLL
        for (auto& word : words_) word = encode<decltype(format)>(reinterpret<T>(word));
        store_as<Unsigned<sizeof(format)>>();
      });
    } else {
      with_storage<T>(access_, [&](auto stored) { store_as<decltype(stored)>(); });
    }
  }

 private:
  template <class S>
  ULPZERO_KERNEL void store_as() const {
    using Pack = typename Base::template Pack<S>;
    each_lane([&](int lane) {
      const auto stored = [&](int v) { return static_cast<S>(lane_of(words_[v], lane)); };
      if (!at_.packed) {
        return this->for_singles(lane, [&](int v, int offset) {
          if (v * lane_count + lane < at_.count) this->template at<S, S>(offset) = stored(v);
        });
      }
      this->for_packs(lane, [&](int k, int offset) {
        Pack packed = {};
        ULPZERO_UNROLL
        for (int i = 0; i < pack; ++i) {
          packed.piece[i / Pack::per_piece] |= W{stored(k * pack + i)}
                                               << (i % Pack::per_piece * 8 * sizeof(S));
        }
        this->template at<Pack, S>(offset) = packed;
      });
    });
  }
};

template <class T, class Shape, int run>
class RunStrip {
 public:
  template <class F>
  ULPZERO_KERNEL RunStrip(const InStrip<Position, Shape>& position, const F& f) {
    ULPZERO_UNROLL
    for (int v = 0; v < Shape::values; v += run) f(position[v], values_ + v);
  }

  ULPZERO_KERNEL Lanes<T> operator[](int v) const { return values_[v]; }

 private:
  Lanes<T> values_[Shape::values];
};

template <class F, class T, class Shape, class... In>
ULPZERO_KERNEL void for_values(const F& f, OutStrip<T, Shape>& out, const In&... in) {
  ULPZERO_UNROLL
  for (int v = 0; v < Shape::values; ++v) out.set(v, f(in[v]...));
}

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
