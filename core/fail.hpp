#pragma once

#include <sstream>
#include <string_view>

#include <ulpzero/core/error.hpp>

namespace ulpzero::detail {

/// Throws "ulpzero::<op>: <parts...>".
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(ErrorKind kind, std::string_view op,
                                                 const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  message << "ulpzero::" << op << ": ";
  (message << ... << parts);
  throw Error(kind, message.str());
}

}  // namespace ulpzero::detail
