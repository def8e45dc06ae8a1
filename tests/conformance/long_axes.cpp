// Every operator with each axis in turn longer than 65,535, the most blocks that a grid has along
// its second and third dimensions.
#include <map>
#include <set>

#include <ulpzero/tests/conformance/table.hpp>

namespace ulpzero::conformance {
namespace {

/// The first of float32, int32 and bool that each operator has a case in.
std::map<std::string, DType> usual_types(const Table& table) {
  std::map<std::string, DType> types;
  for (const DType type : {DType::float32, DType::int32, DType::boolean}) {
    for (const Case& c : table) {
      if (c.dtype == type) types.try_emplace(c.op, type);
    }
  }
  return types;
}

}  // namespace

void add_long_axes(Table& table) {
  // Padding keeps the axes from merging, and the short ones put the cases in the large tier.
  const Layout apart{.pad = 1};
  const std::map<std::string, DType> types = usual_types(table);
  std::set<std::string> names;
  for (const Family& family : families()) {
    const Axes axis = family.kind == Family::Kind::along_axis ? Axes(1) : Axes();
    for (const std::string& op : family.operators) {
      const Dims short_shape = op.contains("2d") ? Dims{4, 4, 4, 4} : Dims{7, 7, 7};
      for (int long_axis = 0; long_axis < short_shape.size(); ++long_axis) {
        Dims shape = short_shape;
        shape[long_axis] = 65537;
        Case c = family.plain({op, types.at(op), shape, axis, apart, varied(), apart}, 5);
        if (names.insert(c.tag("long_axis").name).second) table.push_back(c);
      }
    }
  }
}

}  // namespace ulpzero::conformance
