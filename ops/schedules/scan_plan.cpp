#include <ulpzero/ops/schedules/scan_plan.hpp>

#include <cstdlib>
#include <optional>

#include <ulpzero/ops/schedules/estimate.hpp>
#include <ulpzero/ops/schedules/scan_cost.hpp>
#include <ulpzero/ops/schedules/streaming.hpp>

namespace ulpzero::detail {
namespace {

/// A cut other than the usual one.
struct ScanChoice {
  int span;
  int train;
  bool chained;
};

class Planner {
 public:
  Planner(const Call& call, const ScanProblem& problem, const ScanTraits& traits,
          std::optional<ScanChoice> choice = {})
      : call_(call),
        traits_(traits),
        along_(problem.along),
        kept_(problem.kept),
        lanes_(call.limits().lanes),
        rows_(kept_.iterations()),
        groups_(call.usual_groups(traits.groups)) {
    kept_.sort_by_stride(band_output);
    kept_.merge();
    Loops all = kept_;
    all.push(along_);
    streams_ = streams_out(call, all, band_output, problem.out, problem.in, traits.out_bytes);
    span_ = choice ? choice->span : traits.any_span ? choose_any_span() : choose_end_span();
    sets_ = choose_sets();
    if (traits.layered && tiles() == 1) deal_layers();
    if (choice) {
      follow(*choice);
    } else {
      stream();
      if (worth_chaining() || !fit_scratch()) chain_as_usual();
    }
  }

  [[nodiscard]] bool fits() const { return team_scratch() <= call_.limits().team_scratch; }

  [[nodiscard]] double cycles() const {
    return scan_cycles(call_, traits_,
                       {.along = along_,
                        .lanes = kept_.innermost(),
                        .rows = rows_,
                        .span = span_,
                        .depth = depth_,
                        .train = train_,
                        .groups = groups_,
                        .steps = lesser(steps_, row_steps()),
                        .blocks = blocks(),
                        .chunks = chunks()});
  }

  [[nodiscard]] ScanPlan plan(bool exclusive) const {
    const bool chained = chunks() > 1;
    const int log_tile = log2_up(tile_length());
    return {.geometry = {.band = band_layout(),
                         .board = board(),
                         .blocks = Divider(blocks()),
                         .steps = steps_,
                         .log_step = log_tile + log2_up(train_),
                         .log_train = log2_up(train_),
                         .log_sets = log2_up(sets_),
                         .log_team_rows = log2_up(team_rows()),
                         .stack_width = stack_width(),
                         .chained = chained,
                         .exclusive = exclusive,
                         .round = (call_.busy_groups() / blocks() * steps_) << log_tile},
            .work = {"scan", blocks() * chunks(), groups_, team_scratch(), elements()}};
  }

 private:
  [[nodiscard]] Index elements() const { return rows_ * along_.extent; }
  [[nodiscard]] int tile_rows() const { return lanes_ / span_; }
  [[nodiscard]] Index tile_length() const { return Index{depth_} * span_ * traits_.pack; }
  [[nodiscard]] Index tiles() const { return shift_up(along_.extent, tile_length()); }
  [[nodiscard]] Index row_steps() const { return shift_up(tiles(), train_); }
  [[nodiscard]] Index chunks() const {
    return steps_ >= row_steps() ? 1 : shift_up(row_steps(), steps_);
  }
  [[nodiscard]] int team_rows() const { return groups_ / train_ * sets_ * tile_rows(); }
  [[nodiscard]] Index blocks() const { return shift_up(kept_.iterations(), team_rows()); }

  /// Whether an operand's neighbouring rows are closer together than the elements of a row.
  [[nodiscard]] bool lies_across(int operand) const {
    const Index between = std::abs(kept_.innermost().stride[operand]);
    return between != 0 && between < std::abs(along_.stride[operand]);
  }

  [[nodiscard]] int choose_any_span() const {
    const Index widest = power_of_two_up(shift_up(along_.extent, traits_.pack));
    Index tile_rows = 1;
    if (lies_across(band_output)) {
      tile_rows = lesser<Index>(power_of_two_up(kept_.innermost().extent), lanes_);
      while (tile_rows > 16 && 4 * rows_ < 3 * round_up(rows_, tile_rows)) tile_rows /= 2;
      // Where the two lie differently, the stores get whole sectors and the loads what is left.
      if (!lies_across(band_input)) tile_rows = lesser<Index>(tile_rows, 8);
    } else if (lies_across(band_input)) {
      tile_rows = lesser<Index>(power_of_two_up(kept_.innermost().extent), lanes_ / 8);
    }
    return static_cast<int>(lesser(lanes_ / tile_rows, widest));
  }

  /// One lane for each row, or all of them.
  [[nodiscard]] int choose_end_span() const {
    const bool across = lies_across(band_output) && kept_.innermost().extent >= lanes_;
    const bool short_rows = along_.extent <= call_.tuning().short_row && rows_ > 1;
    return across || short_rows ? 1 : lanes_;
  }

  /// Rows that share cache lines are gone through together, as are those too short for a task.
  [[nodiscard]] int choose_sets() const {
    if (tiles() == 1) return traits_.sets;
    if (!lies_across(band_input) && !lies_across(band_output)) return 1;
    const Index sets = power_of_two_up(shift_up(kept_.innermost().extent, tile_rows()));
    return static_cast<int>(lesser<Index>(sets, traits_.sets));
  }

  /// Gives the slots that a row does not need to other rows, by cutting one of the kept loops into
  /// a piece for each layer.
  void deal_layers() {
    const Index slots = shift_up(along_.extent, Index{span_} * traits_.pack);
    depth_ = static_cast<int>(power_of_two_up(slots));
    Loop* best = nullptr;
    Index best_piece = 1;
    Index best_layers = 1;
    for (Loop& loop : kept_) {
      // Pieces of the innermost loop must keep its neighbours together, and aligned.
      const Index unit = &loop == kept_.end() - 1 ? lanes_ : 1;
      const Index piece = round_up(shift_up(loop.extent, traits_.slots / depth_), unit);
      const Index layers = divide_up(loop.extent, piece);
      if (layers <= best_layers) continue;
      best = &loop;
      best_piece = piece;
      best_layers = layers;
    }
    if (best == nullptr) return;
    whole_ = *best;
    piece_ = best->extent = best_piece;
    best->stride[band_counter] = 1;
  }

  /// Each task takes whole rows. A train is only as long as the device needs to be filled, since
  /// it waits for its slowest group at every step.
  void stream() {
    const Index bands = shift_up(kept_.iterations(), Index{sets_} * tile_rows());
    const Index wanted = call_.busy_groups() * call_.tuning().waves;
    while (train_ < groups_ && train_ < tiles() && bands * train_ < wanted) train_ *= 2;
    steps_ = row_steps();
  }

  /// Whether whole rows would leave much of the device idle for long.
  [[nodiscard]] bool worth_chaining() const {
    if (steps_ * sets_ <= call_.tuning().serial_tiles || steps_ == 1) return false;
    if (elements() < call_.tuning().thread_grain) return false;
    const Index groups = blocks() * groups_;
    return 4 * groups < 3 * round_up(groups, call_.busy_groups());
  }

  [[nodiscard]] int largest_team() const {
    return static_cast<int>(power_of_two_down(call_.max_groups(traits_.groups)));
  }

  void follow(const ScanChoice& choice) {
    train_ = lesser(choice.train, largest_team());
    if (choice.chained && row_steps() > 1) return chain();
    train_ = static_cast<int>(lesser<Index>(train_, power_of_two_up(tiles())));
    groups_ = greater(greater(groups_ / 2, 1), train_);
    steps_ = row_steps();
  }

  void chain_as_usual() {
    // A team of twice the usual size has half as many links before it.
    train_ = lesser(2 * groups_, largest_team());
    // With half the rows, a team has threads enough to await all their siblings at once.
    if (traits_.any_span) span_ = greater(span_, 2);
    chain();
  }

  void chain() {
    groups_ = train_;
    const Index steps = traits_.in_registers ? 1 : call_.tuning().serial_tiles / sets_;
    steps_ = power_of_two_down(steps);
    // A board past the bound on scratch first loses its padding, and then chunks grow.
    const Index allowed_bytes = elements() / 100 * traits_.in_bytes + (1 << 20);
    while (chunks() > 1 && board().size() > allowed_bytes / Index{sizeof(std::uint64_t)}) {
      if (entry_unit_ > 1) {
        entry_unit_ /= 2;
      } else if (!traits_.in_registers) {
        steps_ *= 2;
      } else if (span_ < lanes_) {
        span_ *= 2;
      } else {
        break;
      }
    }
    fit_scratch();
  }

  [[nodiscard]] Board board() const {
    const Index words = lesser<Index>(rows_, team_rows()) * (traits_.total_bytes / 4);
    const Index width = shift_up(words, entry_unit_) * entry_unit_;
    return {nullptr, chunks(), log2_up(chunks()), static_cast<int>(width), blocks() * width};
  }

  [[nodiscard]] Index ahead() const {
    if (!traits_.in_registers) {
      if (span_ > 1) return 2048 / traits_.in_bytes;
      return tiles() > 1 ? tile_length() : 0;
    }
    // Other groups hide a GPU's waits, but a chained chunk that is late holds up all those after
    // it. Each is therefore sent for a third of a device-full of tasks early.
    if (chunks() == 1) return 0;
    return call_.busy_groups() / groups_ / 3 / blocks() * train_ * tile_length();
  }

  /// The groups of a chained team share one stack. Otherwise each has its own.
  [[nodiscard]] int stack_width() const {
    return (chunks() > 1 ? 1 : groups_) * sets_ * tile_rows();
  }

  [[nodiscard]] int team_scratch() const {
    if (tiles() == 1 && train_ == 1) return 0;
    const int height = 1 + log2_up(chunks()) + log2_up(steps_);
    const int totals = groups_ * tile_rows() + height * stack_width();
    return ScanPlan::ticket_bytes + totals * traits_.total_bytes;
  }

  bool fit_scratch() {
    while (sets_ > 1 && !fits()) sets_ /= 2;
    return fits();
  }

  [[nodiscard]] BandLayout band_layout() const {
    const auto first_slots = [&](Index layers) {
      unsigned bits = 0;
      for (int slot = 0; slot < lesser<Index>(layers * depth_, traits_.slots); slot += depth_) {
        bits |= 1U << slot;
      }
      return bits;
    };
    BandLayout layout{.walk = Walk<3>(kept_),
                      .rows = kept_.iterations(),
                      .length = along_.extent,
                      .step = {along_.stride[band_input], along_.stride[band_output]},
                      .hop = {},
                      .ahead = ahead(),
                      .log_span = log2_up(span_),
                      .log_depth = log2_up(depth_),
                      .layers = first_slots(whole_.extent / piece_),
                      .fuller_layers = first_slots(whole_.extent / piece_ + 1),
                      .fuller_rows = whole_.extent % piece_,
                      .streams = streams_};
    for (const int operand : {band_input, band_output}) {
      // Unsigned, since a hop that is never taken may overflow.
      using Bytes = std::uint64_t;
      const auto size = Bytes(operand == band_input ? traits_.in_bytes : traits_.out_bytes);
      const Bytes slot = Bytes(along_.stride[operand]) * Bytes(span_ * traits_.pack) * size;
      const Bytes layer = Bytes(whole_.stride[operand]) * Bytes(piece_) * size;
      for (int zeros = 0; zeros < BandLayout::max_log_slots; ++zeros) {
        const Bytes hop = zeros < layout.log_depth ? slot : layer - slot * Bytes(depth_ - 1);
        layout.hop[operand][zeros] = static_cast<Index>(hop);
      }
    }
    return layout;
  }

  const Call& call_;
  const ScanTraits& traits_;
  Loop along_;
  Loops kept_;  // Of the first layer.
  int lanes_;
  Index rows_;
  int groups_;
  bool streams_ = false;
  int span_ = 1;
  int sets_ = 1;
  int depth_ = traits_.slots;
  int train_ = 1;
  Index steps_ = 1;
  // Teams that poll a cache line slow down those that post to it, so entries start on their own.
  int entry_unit_ = Board::line;
  Loop whole_;       // The loop that layers share out, before it was cut,
  Index piece_ = 1;  // and the iterations of each layer.
};

std::optional<ScanChoice> cheapest(const Call& call, const ScanProblem& problem,
                                   const ScanTraits& traits, double usual_cycles) {
  Contest<ScanChoice> contest(usual_cycles);
  const auto enter = [&](const ScanChoice& choice) {
    const Planner planner(call, problem, traits, choice);
    if (planner.fits()) contest.enter(choice, planner.cycles());
  };
  const int usual_groups = call.usual_groups(traits.groups);
  for (int span = call.limits().lanes; span > 0 && contest.open(); span /= 2) {
    const Index tiles = shift_up(problem.along.extent, Index{span} * traits.slots * traits.pack);
    for (int train = 1; train <= 2 * usual_groups && train < 2 * tiles; train *= 2) {
      enter({span, train, false});
      if (train >= usual_groups && train < tiles) enter({span, train, true});
    }
  }
  return contest.winner();
}

}  // namespace

bool scans_in_packs(const ScanProblem& problem, int pack, int in_bytes, int out_bytes) {
  const auto fits = [&](int operand, const void* data, Index bytes) {
    const Index step = problem.along.stride[operand];
    // A row that runs backward starts on the last element of a pack.
    const auto edge = reinterpret_cast<std::uintptr_t>(data) + (step < 0 ? bytes : 0);
    return std::abs(step) == 1 && edge % (pack * bytes) == 0 && problem.kept.aligned(operand, pack);
  };
  return problem.along.extent % pack == 0 && fits(band_input, problem.in, in_bytes) &&
         fits(band_output, problem.out, out_bytes);
}

ScanPlan plan_scan(const Call& call, const ScanProblem& problem, const ScanTraits& traits) {
  const Planner usual(call, problem, traits);
  if (!traits.any_span || problem.kept.iterations() * problem.along.extent <= too_few_to_search) {
    return usual.plan(problem.exclusive);
  }
  SearchKey key(call);
  key.add(problem.kept);
  key.add({problem.along.extent, problem.along.stride[band_input],
           problem.along.stride[band_output], traits.slots, traits.pack, traits.groups,
           traits.in_bytes, traits.out_bytes, traits.total_bytes});
  const std::optional<ScanChoice> choice =
      remembered(key, [&] { return cheapest(call, problem, traits, usual.cycles()); });
  return (choice ? Planner(call, problem, traits, choice) : usual).plan(problem.exclusive);
}

}  // namespace ulpzero::detail
