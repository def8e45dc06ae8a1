// The library's messages in Fortran's terms: shapes in its order, and everything counted from 1.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <ulpzero/core/portable.hpp>

namespace ulpzero::fortran {

/// What the translation has to know about a call.
class ULPZERO_API Wording {
 public:
  bool reversed = true;
  std::pair<std::string_view, std::string_view> exchanged;
  std::optional<std::int64_t> below_one;  ///< What the operator was given for an index below 1.

  /// Told of every array, it finds the one whose axes the operator's messages number.
  void note(std::string_view name, int rank);

  /// `about_index` says that the message quotes the value of an index.
  [[nodiscard]] std::string translate(std::string_view message, bool about_index) const;

 private:
  int rank_ = 0;
  int claim_ = 0;
};

}  // namespace ulpzero::fortran
