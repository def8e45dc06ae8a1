// The multiplier of products.hpp on a GPU, real or emulated. Sums stay in registers. While one
// stage in scratch is multiplied, the next is on its way to the other.
#pragma once

#include <cstddef>
#include <type_traits>

#include <ulpzero/backends/gpu/product_feed.hpp>
#include <ulpzero/backends/gpu/thread_products.hpp>
#include <ulpzero/backends/product_tables.hpp>

namespace ulpzero::inline ULPZERO_PRIVATE::kernel {

namespace shapes {

template <int rows_, int columns_, int depth_, int threads_, int across_, int teams_>
struct Product {
  static constexpr int rows = rows_;
  static constexpr int columns = columns_;
  static constexpr int depth = depth_;
  static constexpr int threads = threads_;
  static constexpr int across = across_;  ///< See thread_products.hpp.
  static constexpr int teams = teams_;
  static constexpr int lead = 2 * depth;
  /// A step is too short to wait for memory, so a direct feed prefetches this many stages further.
  static constexpr int foresight = 6;
  static constexpr int page = 128;
  /// Whether tables are filled to their ends, an entry to a thread.
  static constexpr bool whole_tables = true;

  static constexpr TileKind kind{.rows = rows,
                                 .columns = columns,
                                 .row_unit = rows,
                                 .column_unit = columns,
                                 .teams = teams,
                                 .line_cost = 16,
                                 .sum_cost = 16,
                                 .wait_cost = rows * columns * 5 / 4 + 40000 / depth,
                                 .launch_cost = 600000,
                                 .total_cost = 64,
                                 .element_cost = 8,
                                 .depth = depth,
                                 .shallow_sums = rows * columns,
                                 .most_skip = 1};
};

/// For sums of this many bytes. The last fits every limits profile.
template <int bytes>
using Products =
    std::conditional_t<bytes == 4,
                       ShapeList<Product<128, 128, 8, 128, 16, 2>, Product<64, 128, 8, 128, 16, 3>,
                                 Product<32, 64, 16, 128, 16, 4>>,
                       ShapeList<Product<128, 128, 8, 256, 16, 1>, Product<64, 64, 8, 128, 8, 2>,
                                 Product<32, 64, 8, 128, 8, 3>>>;

/// Fewer rows or columns, or terms, are left to other forms.
inline constexpr int least_product_lines = 17;
inline constexpr int least_product_terms = 9;
/// But an image with long sums is tiled for so few rows.
inline constexpr int least_image_lines = 7;

}  // namespace shapes

template <class T, class Shape>
class Multiplier {
  using C = Compute<T>;
  using Product = ThreadProduct<C, Shape>;
  static constexpr int run = Product::run;
  static constexpr int depth = Shape::depth;
  static constexpr bool direct = Feed<T, Shape::rows, Shape>::direct;
  /// Sums leave through scratch, a run of rows from each thread at a time.
  static constexpr int slab_rows = Product::down * run;

  struct Scratch {
    ProductTables<Shape> tables;
    union {
      typename Product::Stage stages[2];
      C slab[slab_rows][Shape::columns + run];
    };
  };

 public:
  static constexpr int groups = Shape::threads / lane_count;
  static constexpr int team_scratch = sizeof(Scratch);

  /// The memory that a multiplier needs to keep so many levels.
  static Index memory_bytes(int rows, int columns, int levels) {
    return Index{levels} * rows * columns * Index{sizeof(C)};
  }

  ULPZERO_KERNEL Multiplier(Team& team, const Factor& a, const Factor& b, std::byte* memory)
      : scratch_(*reinterpret_cast<Scratch*>(team.scratch)),
        a_(a),
        b_(b),
        kept_(reinterpret_cast<PackOf<C, run>*>(memory)) {}

  ULPZERO_KERNEL ProductTables<Shape>& tables() { return scratch_.tables; }

  /// Whether `multiply` will read a page from whose start so many terms remain.
  [[nodiscard]] ULPZERO_KERNEL bool reads_page(int left) const {
    return !a_.even || !b_.even || left < Shape::page;
  }

  ULPZERO_KERNEL void start(Team& team, int /*rows*/, int /*columns*/) {
    each(team, [&](int thread, Own& own) {
      own.a.sit(thread, a_);
      own.b.sit(thread, b_);
      ULPZERO_KEEP_LOOP
      for (int k = 0; k < Shape::lead; k += depth) {
        aim(thread, own, k, true);
        if constexpr (direct) {
          send(own, scratch_.stages[k / depth]);
        } else {
          if (k > 0) put(own, scratch_.stages[0]);
          fetch(own);
        }
      }
      if constexpr (direct) await_scratch();
    });
    team.barrier();
    each(team,
         [&](int thread, Own& own) { own.next = Product::read(scratch_.stages[0], 0, thread); });
  }

  ULPZERO_KERNEL void clear(Team& team) {
    each(team,
         [&](int /*thread*/, Own& own) { for_sums([&](int i, int j) { own.sums[i][j] = 0; }); });
  }

  /// Fragments are read one ahead, so that there is one to multiply as soon as the barrier opens.
  ULPZERO_KERNEL void multiply(Team& team, int first, int end, int left) {
    const int last_whole = left - Shape::lead - depth;  // Later steps fetch past the end.
    const int last_unaimed = a_.even && b_.even ? last_whole : -1;
    ULPZERO_KEEP_LOOP
    for (int k = first; k < end; k += depth) {
      const int now = (k & depth) != 0 ? 1 : 0;
      each(team, [&](int thread, Own& own) {
        const auto aim_ahead = [&] {
          if (k > last_unaimed)
            aim(thread, own, (k + Shape::lead) & (Shape::page - 1), k > last_whole);
        };
        if constexpr (!direct) aim_ahead();
        ULPZERO_UNROLL
        for (int term = Product::terms; term < depth; term += Product::terms) {
          const auto later = Product::read(scratch_.stages[now], term, thread);
          if (!direct && term == Product::terms) {
            put(own, scratch_.stages[now ^ 1]);
            fetch(own);
          }
          Product::multiply(own.sums, own.next);
          own.next = later;
        }
        if constexpr (direct) {
          if (k + Shape::foresight * depth <= last_unaimed) {
            own.a.foresee(thread, a_, Shape::foresight);
            own.b.foresee(thread, b_, Shape::foresight);
          }
          // Without this branch before it, the wait is moved up to the start of the step.
          aim_ahead();
          await_scratch();
        }
      });
      team.barrier();
      each(team, [&](int thread, Own& own) {
        const auto later = Product::read(scratch_.stages[now ^ 1], 0, thread);
        if constexpr (direct) send(own, scratch_.stages[now]);
        Product::multiply(own.sums, own.next);
        own.next = later;
      });
    }
  }

  ULPZERO_KERNEL void add(Team& team, int level) {
    each(team, [&](int thread, Own& own) {
      PackOf<C, run> pack;
      for_sums([&](int i, int j) {
        if (j % run == 0) pack = kept(thread, level, i, j);
        own.sums[i][j] += pack.value[j % run];
      });
    });
  }

  ULPZERO_KERNEL void keep(Team& team, int level) {
    each(team, [&](int thread, Own& own) {
      for_sums([&](int i, int j) {
        if (j % run == 0) kept(thread, level, i, j) = pack_of(own, i, j);
      });
    });
  }

  template <class Output>
  ULPZERO_KERNEL void drain(Team& team, int rows, int columns, bool by_rows, const Output& output) {
    if constexpr (direct) await_scratch();  // The slab takes the stages' place.
    ULPZERO_KEEP_LOOP
    for (int top = 0; top < rows; top += slab_rows) {
      team.barrier();
      each(team, [&](int thread, Own& own) {
        for_sums([&](int i, int j) {
          if (i / run * slab_rows != top || j % run != 0) return;
          C& to = scratch_.slab[Product::first_row(thread) + i % run][Product::column(thread, j)];
          reinterpret_cast<PackOf<C, run>&>(to) = pack_of(own, i, j);
        });
      });
      team.barrier();
      each(team, [&](int thread, Own& /*own*/) {
        drain_slab(thread, top, lesser(rows - top, int{slab_rows}), columns, by_rows, output);
      });
    }
    team.barrier();
  }

 private:
  struct Own {
    C sums[Product::rows][Product::columns];
    typename Product::Fragment next;
    Feed<T, Shape::rows, Shape> a;
    Feed<T, Shape::columns, Shape> b;
  };

  template <class F>
  ULPZERO_KERNEL void each(Team& team, const F& f) {
    team.each([&](int group) {
      each_lane([&](int lane) {
        f((group * lane_count + lane) & (Shape::threads - 1), own_[group][lane]);
      });
    });
  }

  template <class F>
  ULPZERO_KERNEL static void for_sums(const F& f) {
    ULPZERO_UNROLL
    for (int i = 0; i < Product::rows; ++i) {
      ULPZERO_UNROLL
      for (int j = 0; j < Product::columns; ++j) f(i, j);
    }
  }

  ULPZERO_KERNEL static PackOf<C, run> pack_of(const Own& own, int i, int j) {
    PackOf<C, run> pack;
    ULPZERO_UNROLL
    for (int v = 0; v < run; ++v) pack.value[v] = own.sums[i][j + v];
    return pack;
  }

  ULPZERO_KERNEL PackOf<C, run>& kept(int thread, int level, int i, int j) {
    PackOf<C, run>* const first = kept_ + (level * (Shape::rows * Shape::columns / run) + thread);
    return first[(i * Product::columns + j) / run * Shape::threads];
  }

  ULPZERO_KERNEL void aim(int thread, Own& own, int entry, bool always) {
    const ProductTables<Shape>& in = scratch_.tables;
    if (always || !a_.even) own.a.aim(thread, a_, in.rows, in.a_terms + entry, true);
    if (always || !b_.even) own.b.aim(thread, b_, in.columns, in.b_terms + entry, false);
  }
  ULPZERO_KERNEL void send(Own& own, typename Product::Stage& stage) {
    own.a.send(a_, stage.a);
    own.b.send(b_, stage.b);
  }
  ULPZERO_KERNEL void fetch(Own& own) {
    own.a.fetch(a_);
    own.b.fetch(b_);
  }
  ULPZERO_KERNEL void put(const Own& own, typename Product::Stage& stage) {
    own.a.put(a_, stage.a);
    own.b.put(b_, stage.b);
  }

  /// A thread stays in one row or one column, and goes through those of the other kind.
  template <class Output>
  ULPZERO_KERNEL void drain_slab(int thread, int top, int rows, int columns, bool by_rows,
                                 const Output& output) const {
    constexpr int batch = 4;  // Biases are all read before the first store, which they might alias.
    constexpr int pitch = Shape::columns + run;
    const int own = by_rows ? thread % slab_rows : thread % Shape::columns;
    if (own >= (by_rows ? rows : columns)) return;
    const int spacing = Shape::threads / (by_rows ? slab_rows : Shape::columns);
    const int count = by_rows ? columns : rows;
    const Target* const row_targets = scratch_.tables.row_targets + top;
    const Target* const others = by_rows ? scratch_.tables.column_targets : row_targets;
    const Target base = (by_rows ? row_targets : scratch_.tables.column_targets)[own];
    const C* const sums =
        reinterpret_cast<const C*>(scratch_.slab) + (by_rows ? own * pitch : own ^ Product::twist);
    ULPZERO_KEEP_LOOP
    for (int first = by_rows ? thread / slab_rows : thread / Shape::columns; first < count;
         first += batch * spacing) {
      C results[batch];
      Index at[batch];
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int other = first + i * spacing;
        const Target target = others[other];
        at[i] = base.out + target.out;
        results[i] = output.biased(sums[by_rows ? other ^ Product::twist : other * pitch],
                                   base.bias + target.bias);
      }
      ULPZERO_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (first + i * spacing < count) output.store(at[i], results[i]);
      }
    }
  }

  Scratch& scratch_;
  const Factor& a_;
  const Factor& b_;
  PackOf<C, run>* kept_;
  PerGroup<PerLane<Own>> own_;
};

}  // namespace ulpzero::inline ULPZERO_PRIVATE::kernel
