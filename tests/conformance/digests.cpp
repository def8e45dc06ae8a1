#include <ulpzero/tests/conformance/digests.hpp>

#include <sstream>
#include <stdexcept>

namespace ulpzero::conformance {

const Digests& stored_digests() {
  static const Digests digests = parse_digests(
#include <ulpzero/digests.inc>
  );
  return digests;
}

Digests parse_digests(const std::string& text) {
  Digests digests;
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.empty() || line.front() == '#') continue;
    std::istringstream fields(line);
    std::string name;
    std::string digest;
    if (!(fields >> name >> digest) || digest.size() != 16) {
      throw std::invalid_argument("line " + std::to_string(number) +
                                  " of the digests is not a case's name and its digest");
    }
    digests[name] = digest;
  }
  return digests;
}

std::string format_digests(const Digests& digests) {
  std::ostringstream text;
  text << "# Written by `ulpzero conform --write-digests`. See docs/conformance.md.\n";
  for (const auto& [name, digest] : digests) text << name << '\t' << digest << '\n';
  return text.str();
}

}  // namespace ulpzero::conformance
