#include <ulpzero/bindings/fortran/wording.hpp>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <initializer_list>
#include <optional>
#include <vector>

namespace ulpzero::fortran {
namespace {

constexpr std::pair<std::string_view, std::string_view> phrases[] = {
    {"axis", "dimension"},           {"an axis", "a dimension"},
    {"axes", "dimensions"},          {"bool", "logical"},
    {"float32", "real32"},           {"float64", "real64"},
    {"last extent", "first extent"}, {"[0,", "[1,"},
    {"astype", "ulpzero_astype"}};

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// These take what they find from the front of `text`.
bool take(std::string_view& text, std::string_view words) {
  if (words.empty() || !text.starts_with(words)) return false;
  if (text.size() > words.size() && in_word(words.back()) && in_word(text[words.size()])) {
    return false;
  }
  text.remove_prefix(words.size());
  return true;
}

std::optional<std::int64_t> take_number(std::string_view& text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

std::optional<std::vector<std::int64_t>> take_tuple(std::string_view& text) {
  std::string_view rest = text;
  if (!take(rest, "(")) return std::nullopt;
  std::vector<std::int64_t> numbers;
  while (const auto number = take_number(rest)) {
    numbers.push_back(*number);
    take(rest, ", ");
  }
  if (!take(rest, ")")) return std::nullopt;
  text = rest;
  return numbers;
}

std::string plus_one(std::int64_t number) {
  return std::to_string(static_cast<std::int64_t>(static_cast<std::uint64_t>(number) + 1));
}

}  // namespace

void Wording::note(std::string_view name, int rank) {
  const bool main = name == "x" || name == "table" || name == "a" || name == "b";
  const int claim = main ? 3 : name == "out" ? 2 : 1;
  if (std::pair(claim, rank) <= std::pair(claim_, rank_)) return;
  claim_ = claim;
  rank_ = rank;
}

std::string Wording::translate(std::string_view message, bool about_index) const {
  std::string said;
  const auto after = [&](std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(), [&](auto word) { return said.ends_with(word); });
  };
  const auto dimension = [&](std::int64_t axis) {
    return std::to_string(axis < 0 ? -axis : rank_ - axis);
  };
  const auto say_tuple = [&](std::vector<std::int64_t> numbers) {
    const bool axes = after({"repeated in "});
    const bool place = after({"outside window "});
    if (reversed && !axes) std::reverse(numbers.begin(), numbers.end());
    std::string list;
    for (const std::int64_t number : numbers) {
      list += list.empty() ? "" : ", ";
      list += axes ? dimension(number) : place ? plus_one(number) : std::to_string(number);
    }
    return "(" + list + ")";
  };
  const auto say_next = [&]() -> std::string {
    if (const auto numbers = take_tuple(message)) return say_tuple(*numbers);
    const bool axis = after({"dimension "});
    const bool place = after({"position ", "part ", "row ", "class "});
    const bool index = about_index && after({"index ", "label ", "column ", "offset ", "x has ",
                                             "[1, ", "before it, "});
    if (const auto number = axis || place || index ? take_number(message) : std::nullopt) {
      if (index && *number == below_one) return "below 1";
      return axis ? dimension(*number) : plus_one(*number);
    }
    for (const auto& [ours, theirs] : phrases) {
      if (take(message, ours)) return std::string(theirs);
    }
    const auto length = std::find_if_not(message.begin(), message.end(), in_word) - message.begin();
    const auto word = message.substr(0, std::max<std::size_t>(static_cast<std::size_t>(length), 1));
    message.remove_prefix(word.size());
    const auto verb = [&](std::string_view is) { return message.starts_with(is); };
    if (verb(" has ") || verb(" is ") || verb(" at ")) {
      if (word == exchanged.first) return std::string(exchanged.second);
      if (word == exchanged.second) return std::string(exchanged.first);
    }
    return std::string(word);
  };
  while (!message.empty()) said += say_next();
  return said;
}

}  // namespace ulpzero::fortran
