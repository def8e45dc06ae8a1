// take, its gradient and index_add, from their declarations in ops/index/take.hpp. They see a
// tensor as (outer, middle, inner), where the middle is the table's axis or the flattened indices.
#include <ulpzero/tests/conformance/reference.hpp>

#include <algorithm>
#include <map>

#include <ulpzero/tests/conformance/index/index.hpp>

namespace ulpzero::conformance {
namespace {

struct Extents {
  Extents(const Dims& shape, int axis) : length(shape[axis]) {
    for (int a = 0; a < axis; ++a) outer *= shape[a];
    for (int a = axis + 1; a < shape.size(); ++a) inner *= shape[a];
  }
  std::int64_t outer = 1;
  std::int64_t length;
  std::int64_t inner = 1;
};

template <class C>
Result<C> fold_floating(DType type, ScatterReduction reduce, std::span<const Bits> terms,
                        std::optional<Bits> old) {
  thread_local std::vector<C> x;
  x.clear();
  for (const Bits term : terms) x.push_back(decode<C>(type, term));
  if (reduce == ScatterReduction::min || reduce == ScatterReduction::max) {
    if (old) x.push_back(decode<C>(type, *old));
    const C best = extreme<C>(x, reduce == ScatterReduction::max ? 1 : -1);
    return {best, best, 0};
  }
  Result<C> total = sum_of<C>(x);
  if (old) {
    const C first = decode<C>(type, *old);
    const Wide<C> precise = first + total.precise;
    total = {first + total.value, precise,
             total.error + error_of<C>(1, std::abs(precise) + total.error)};
  }
  if (reduce == ScatterReduction::sum) return total;
  const auto n = static_cast<Wide<C>>(terms.size() + (old ? 1 : 0));
  return {total.value / static_cast<C>(n), total.precise / n,
          total.error / n + error_of<C>(2, std::abs(total.precise / n), 1)};
}

Bits fold_integers(DType type, ScatterReduction reduce, std::span<const Bits> terms,
                   std::optional<Bits> old) {
  Bits result = old.value_or(reduce == ScatterReduction::sum ? 0 : terms[0]);
  for (const Bits term : terms) {
    const bool below = decode<std::int64_t>(type, term) < decode<std::int64_t>(type, result);
    if (reduce == ScatterReduction::sum) {
      result += term;
    } else if (below == (reduce == ScatterReduction::min)) {
      result = term;
    }
  }
  return result;
}

}  // namespace

std::int64_t row_at(const Elements& indices, DType type, std::int64_t i, std::int64_t length) {
  const auto index = decode<std::int64_t>(type, indices.load(i));
  return index < 0 ? index + length : index;
}

void copy_into(Answer& answer, const Tensor& old) {
  const Elements from(old);
  for_each_position(answer, [&](std::int64_t i) { answer.set_bits(i, from.load(i)); });
}

void set_fold(Answer& answer, std::int64_t position, ScatterReduction reduce,
              std::span<const Bits> terms, std::optional<Bits> old) {
  const DType type = answer.buffer().tensor().dtype;
  if (type == DType::float64) {
    answer.set(position, fold_floating<double>(type, reduce, terms, old));
  } else if (is_floating(type)) {
    answer.set(position, fold_floating<float>(type, reduce, terms, old));
  } else {
    answer.set_bits(position, fold_integers(type, reduce, terms, old));
  }
}

void take_reference(const Tensor& table, const Tensor& indices, int axis, Answer& answer) {
  const Extents shape(table.shape, axis);
  const Elements from(table);
  const Elements index(indices);
  const std::int64_t count = indices.size();
  for (std::int64_t a = 0; a < shape.outer; ++a) {
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t row = row_at(index, indices.dtype, i, shape.length);
      for (std::int64_t b = 0; b < shape.inner; ++b) {
        answer.set_bits((a * count + i) * shape.inner + b,
                        from.load((a * shape.length + row) * shape.inner + b));
      }
    }
  }
}

void sum_reference(const Tensor& source, const Tensor& indices, const Tensor* keys,
                   const Tensor* old, int axis, Answer& answer) {
  const Tensor& out = answer.buffer().tensor();
  const Extents table(out.shape, axis);
  const Elements from(source);
  const Elements index(indices);
  const std::int64_t count = indices.size();
  std::map<std::int64_t, std::vector<std::int64_t>> sources;
  for (std::int64_t i = 0; i < count; ++i) {
    sources[row_at(index, indices.dtype, i, table.length)].push_back(i);
  }
  old != nullptr ? copy_into(answer, *old) : fill(Executor::host(), out, constant(0));

  const Elements before(out);
  std::vector<Bits> terms;
  for (auto& [row, positions] : sources) {
    if (keys != nullptr) {
      const auto key = [keys, all = Elements(*keys)](std::int64_t i) {
        return std::pair(decode<std::int64_t>(keys->dtype, all.load(i)), i);
      };
      std::sort(positions.begin(), positions.end(),
                [&](std::int64_t i, std::int64_t j) { return key(i) < key(j); });
    }
    for (std::int64_t a = 0; a < table.outer; ++a) {
      for (std::int64_t b = 0; b < table.inner; ++b) {
        terms.clear();
        for (const std::int64_t i : positions) {
          terms.push_back(from.load((a * count + i) * table.inner + b));
        }
        const std::int64_t at = (a * table.length + row) * table.inner + b;
        set_fold(answer, at, ScatterReduction::sum, terms,
                 old != nullptr ? std::optional(before.load(at)) : std::nullopt);
      }
    }
  }
}

}  // namespace ulpzero::conformance
