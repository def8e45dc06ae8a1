#include <ulpzero/core/dtype.hpp>

#include <ostream>

namespace ulpzero {

std::ostream& operator<<(std::ostream& stream, DType type) { return stream << name_of(type); }

}  // namespace ulpzero
