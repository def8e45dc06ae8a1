// The multiplier of products.hpp on the CPU. A step packs a block of a, which stays in the second
// level of cache, and then a few panels of b at a time. A panel stays in the first level while a
// register tile goes down the rows.
#pragma once

#include <algorithm>
#include <cstddef>

#include <ulpzero/backends/cpu/panels.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

/// For sums of this many bytes.
template <int bytes>
struct Product {
  /// The register tile is up to three units of rows by this many registers.
  static constexpr int registers = register_bytes == 32 ? 2 : 4;
  static constexpr int row_unit = 2;
  static constexpr int panel = registers * register_bytes / bytes;
  /// The last panel of a tile may be only so wide.
  static constexpr int column_unit = register_bytes == 64 ? panel / 2 : panel;
  static constexpr int packed_columns = 256 / bytes;

  static constexpr int rows = register_bytes == 64 ? 384 : 288;
  static constexpr int columns = (register_bytes == 64 ? 4096 : 2048) / bytes;
  static constexpr int depth = 256;
  static constexpr int lead = 0;
  static constexpr int page = depth;
  static constexpr bool whole_tables = false;

  static constexpr TileKind kind{.rows = rows,
                                 .columns = columns,
                                 .row_unit = row_unit,
                                 .column_unit = column_unit,
                                 .teams = 1,
                                 .line_cost = lane_count,
                                 .sum_cost = 2 * lane_count,
                                 .wait_cost = 0,
                                 .launch_cost = 20000 * lane_count,
                                 .total_cost = 4 * lane_count,
                                 .element_cost = 8,
                                 .depth = depth,
                                 .shallow_sums = (128 << 10) / bytes,
                                 .most_skip = 64};
};

template <int bytes>
using Products = ShapeList<Product<bytes>>;

inline constexpr int least_product_lines = 6;
inline constexpr int least_product_terms = 4;
inline constexpr int least_image_lines = 2;

}  // namespace shapes

/// Adds `depth` terms to `rows` rows of a panel of sums, or to +0 if they are `fresh`. Of the
/// `pitch` registers in a row it takes the first.
template <class C, int rows, int a_pitch, int registers, int pitch>
ULPZERO_FN void multiply_rows(const C* a, const Register<C>* b, Register<C>* sums, int depth,
                              bool fresh) {
  Register<C> tile[rows][registers];
  ULPZERO_UNROLL
  for (int i = 0; i < rows; ++i) {
    ULPZERO_UNROLL
    for (int j = 0; j < registers; ++j) {
      tile[i][j] = fresh ? Register<C>{} : sums[i * pitch + j];
    }
    prefetch(sums, (rows + i) * pitch, registers);
  }
  _Pragma("GCC unroll 2") for (int k = 0; k < depth; ++k, ++a, b += pitch) {
    ULPZERO_UNROLL
    for (int i = 0; i < rows; ++i) {
      const Register<C> factor = a[i * a_pitch] - Register<C>{};  // Adding 0 would lose a -0.
      ULPZERO_UNROLL
      for (int j = 0; j < registers; ++j) tile[i][j] = fma_register<C>(factor, b[j], tile[i][j]);
    }
  }
  ULPZERO_UNROLL
  for (int i = 0; i < rows; ++i) {
    ULPZERO_UNROLL
    for (int j = 0; j < registers; ++j) sums[i * pitch + j] = tile[i][j];
  }
}

/// The same for any multiple of a unit of rows.
template <class C, class Shape, int a_pitch, int columns>
ULPZERO_APART void multiply_panel(const C* a, const C* b, C* sums, int rows, int depth,
                                  bool fresh) {
  constexpr int unit = Shape::row_unit;
  for (Index row = 0; row < rows;) {
    const auto take = [&]<int count>() {
      multiply_rows<C, count, a_pitch, columns / Simd<C>::width, Shape::registers>(
          a + row * a_pitch, reinterpret_cast<const Register<C>*>(b),
          reinterpret_cast<Register<C>*>(sums + row * Shape::panel), depth, fresh);
      return count;
    };
    // One unit alone has too few chains to hide the latency of an FMA.
    const Index units = (rows - row) / unit;
    if (units == 1) {
      row += take.template operator()<unit>();
    } else if (units == 2 || units == 4) {
      row += take.template operator()<2 * unit>();
    } else {
      row += take.template operator()<3 * unit>();
    }
  }
}

template <class T, class Shape>
class Multiplier {
  using C = Compute<T>;
  using Block = Panels<C, Shape::panel>;
  static constexpr int panel = Shape::panel;
  static constexpr int depth = Shape::depth;
  // A line more than a power of two, so that rows and panels fall in different sets of the cache.
  static constexpr int a_pitch = depth + 64 / sizeof(C);
  static constexpr Index b_panel = Index{depth + 1} * panel;
  static constexpr Index b_values = b_panel * (Shape::packed_columns / panel);

 public:
  static constexpr int groups = 1;
  static constexpr int team_scratch = 0;

  static Index memory_bytes(int rows, int columns, int levels) {
    const Index values =
        b_values + padded(rows) * (a_pitch + Index{levels + 1} * round_up(columns, panel));
    return round_up(values * Index{sizeof(C)}, 4096);
  }

  ULPZERO_FN Multiplier(Team& /*team*/, const Factor& a, const Factor& b, std::byte* memory)
      : a_(a), b_(b), packed_b_(reinterpret_cast<C*>(memory)) {}

  ULPZERO_FN ProductTables<Shape>& tables() { return tables_; }
  static constexpr bool reads_page(int /*left*/) { return true; }

  ULPZERO_FN void start(Team& /*team*/, int rows, int columns) {
    rows_ = rows;
    columns_ = columns;
    sums_ = {packed_b_ + b_values + padded(rows) * a_pitch, panel, padded(rows) * panel};
    level_values_ = padded(rows) * round_up(columns, panel);
  }

  ULPZERO_FN void clear(Team& /*team*/) { fresh_ = true; }

  ULPZERO_FN void multiply(Team& /*team*/, int first_term, int end, int /*left*/) {
    const int terms = end - first_term;
    const auto rows = static_cast<int>(round_up(rows_, Shape::row_unit));
    const Block a{packed_b_ + b_values, a_pitch, panel};
    pack(a_, {tables_.rows, rows_, rows}, {tables_.a_terms, terms, terms}, !a_.by_terms, a);
    for (int first = 0; first < columns_; first += Shape::packed_columns) {
      const int count = lesser(columns_ - first, int{Shape::packed_columns});
      const auto width = static_cast<int>(round_up(count, Shape::column_unit));
      pack(b_, {tables_.columns + first, count, width}, {tables_.b_terms, terms, terms},
           b_.by_terms, {packed_b_, panel, b_panel});
      for (int i = 0; i * panel < width; ++i) {
        const auto kernel = width - i * panel < panel
                                ? multiply_panel<C, Shape, a_pitch, Shape::column_unit>
                                : multiply_panel<C, Shape, a_pitch, panel>;
        kernel(a.data, packed_b_ + i * b_panel, sums_.data + (first / panel + i) * sums_.panel,
               rows, terms, fresh_);
      }
    }
    fresh_ = false;
  }

  ULPZERO_FN void add(Team& /*team*/, int level) {
    const C* const kept = sums_.data + (level + 1) * level_values_;
    for (Index i = 0; i < level_values_; ++i) sums_.data[i] += kept[i];
  }

  ULPZERO_FN void keep(Team& /*team*/, int level) {
    std::copy_n(sums_.data, level_values_, sums_.data + (level + 1) * level_values_);
  }

  template <class Output>
  ULPZERO_FN void drain(Team& /*team*/, int rows, int columns, bool by_rows, const Output output) {
    const Target* const along = by_rows ? tables_.row_targets : tables_.column_targets;
    const Target* const across = by_rows ? tables_.column_targets : tables_.row_targets;
    const int length = by_rows ? rows : columns;
    const int breadth = by_rows ? columns : rows;
    const Block sums = sums_;
    // For each register's worth, the step of the bias if they move as one.
    int steps[greater(Shape::rows, Shape::columns) / lane_count];
    for (int first = 0; first < length; first += lane_count) {
      steps[first / lane_count] = first + lane_count <= length ? bias_step(along + first) : -1;
    }
    for (int top = 0; top < breadth; top += lane_count) {
      const int lines = lesser(breadth - top, int{lane_count});
      for (int first = 0; first < length; first += lane_count) {
        const C* from = by_rows ? sums.at(first, top) : sums.at(top, first);
        C turned[lane_count * panel];
        if (by_rows) {
          Square<C> square;
          ULPZERO_UNROLL
          for (int i = 0; i < lane_count; ++i) square[i] = load_values(from + i * panel);
          transpose(square);
          ULPZERO_UNROLL
          for (int i = 0; i < lane_count; ++i) store_values(turned + i * panel, square[i]);
          from = turned;
        }
        const int step = steps[first / lane_count];
        if (step >= 0) {
          const Target own = along[first];
          for (int i = 0; i < lines; ++i) {
            const Target& other = across[top + i];
            output.template finish<lane_count>(own.out + other.out, load_values(from + i * panel),
                                               own.bias + other.bias, step);
          }
          continue;
        }
        const int lanes = lesser(length - first, int{lane_count});
        for (int lane = 0; lane < lanes; ++lane) {
          const Target own = along[first + lane];
          ULPZERO_KEEP_LOOP
          for (int i = 0; i < lines; ++i) {
            const Target& other = across[top + i];
            output.store(own.out + other.out,
                         output.biased(from[i * panel + lane], own.bias + other.bias));
          }
        }
      }
    }
  }

 private:
  /// Whole squares are read and written.
  static constexpr Index padded(int rows) { return round_up(rows, lane_count); }

  ULPZERO_FN static void pack(const Factor& factor, const TableSpan& lines, const TableSpan& terms,
                              bool turned, const Block& to) {
    const bool by_terms = factor.by_terms;
    Packer<T, panel>{factor, by_terms ? terms : lines, by_terms ? lines : terms, turned, to}.pack();
  }

  /// 0 or 1 if the outputs are consecutive and their biases that far apart, and otherwise -1.
  ULPZERO_FN static int bias_step(const Target* targets) {
    const int step = targets[1].bias == targets[0].bias ? 0 : 1;
    for (int i = 1; i < lane_count; ++i) {
      const Target& before = targets[i - 1];
      if (targets[i].out != before.out + 1 || targets[i].bias != before.bias + step) return -1;
    }
    return step;
  }

  ProductTables<Shape> tables_;
  const Factor& a_;
  const Factor& b_;
  C* packed_b_;  // The block of a follows it, then the sums and each level.
  Block sums_{};
  Index level_values_ = 0;
  int rows_ = 0;
  int columns_ = 0;
  bool fresh_ = true;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
