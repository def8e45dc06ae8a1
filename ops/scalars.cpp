#include <ulpzero/ops/scalars.hpp>

#include <charconv>
#include <ostream>

#include <ulpzero/core/math/convert.hpp>

namespace ulpzero {
namespace detail {
namespace {

std::uint64_t rounded(double value, DType dtype) {
  switch (dtype) {
    case DType::float16: return math::encode<Float16>(value);
    case DType::bfloat16: return math::encode<BFloat16>(value);
    case DType::float32: return math::encode<float>(value);
    default: return math::encode<double>(value);
  }
}

}  // namespace

double value_of(DType dtype, std::uint64_t bits) {
  const auto word = static_cast<std::uint32_t>(bits);
  switch (dtype) {
    case DType::float16: return math::decode<Float16>(word);
    case DType::bfloat16: return math::decode<BFloat16>(word);
    case DType::float32: return math::decode<float>(word);
    case DType::float64: return math::decode<double>(bits);
    default: return static_cast<double>(static_cast<std::int64_t>(bits));
  }
}

IntegerRange range_of(DType dtype) {
  switch (dtype) {
    case DType::boolean: return {0, 1};
    case DType::uint8: return {0, UINT8_MAX};
    case DType::int32: return {INT32_MIN, INT32_MAX};
    default: return {INT64_MIN, INT64_MAX};
  }
}

std::uint64_t bits_as(const Call& call, const char* name, const Scalar& scalar, DType dtype) {
  std::uint64_t bits = scalar.bits();
  const auto integer = static_cast<std::int64_t>(bits);
  if (is_floating(dtype)) {
    in_standard_mode([&] {
      const bool twice = scalar.dtype() == DType::int64 && dtype != DType::float64;
      bits = rounded(
          twice ? math::to_double_for_narrowing(integer) : value_of(scalar.dtype(), bits), dtype);
    });
    return bits;
  }
  if (is_floating(scalar.dtype())) {
    call.fail(ErrorKind::type, name, " is the floating number ", scalar, " but must be ", dtype);
  }
  if (integer < range_of(dtype).lowest || integer > range_of(dtype).highest) {
    call.fail(ErrorKind::value, name, " is ", scalar, ", which is outside the range of ", dtype);
  }
  return dtype == DType::int32 ? static_cast<std::uint32_t>(bits) : bits;
}

}  // namespace detail

std::ostream& operator<<(std::ostream& stream, const Scalar& scalar) {
  if (scalar.dtype() == DType::int64) return stream << static_cast<std::int64_t>(scalar.bits());
  char text[32] = {};
  detail::in_standard_mode([&] {
    std::to_chars(std::begin(text), std::end(text),
                  detail::value_of(scalar.dtype(), scalar.bits()));
  });
  return stream << text;
}

}  // namespace ulpzero
