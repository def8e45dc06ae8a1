// The stored digests, which tie machines, compilers and releases together.
#pragma once

#include <map>
#include <string>

namespace ulpzero::conformance {

/// By the name of the case.
using Digests = std::map<std::string, std::string>;

/// Those of tests/conformance/digests.tsv when this program was built.
const Digests& stored_digests();

/// Reads lines of a name, a tab and a digest. Throws std::invalid_argument on any other.
Digests parse_digests(const std::string& text);
std::string format_digests(const Digests& digests);

}  // namespace ulpzero::conformance
