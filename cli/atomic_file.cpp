#include <ulpzero/cli/atomic_file.hpp>

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace ulpzero::cli {
namespace {

namespace fs = std::filesystem;

fs::path draft_of(const fs::path& path) { return path.string() + "." + std::to_string(getpid()); }

std::error_code write_new(const fs::path& path, const std::string& text) {
  std::FILE* const file = std::fopen(path.c_str(), "w");
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  const bool closed = std::fclose(file) == 0;
  return {written && closed ? 0 : errno, std::generic_category()};
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path) {
  const auto refuse = [&](const std::string& why) {
    throw std::invalid_argument("cannot write '" + path + "': " + why);
  };
  std::error_code error;
  // Renaming over a link or a device would replace it.
  path_ = fs::weakly_canonical(path, error);
  if (error) refuse(error.message());
  if (fs::exists(path_)) {
    if (!fs::is_regular_file(path_)) refuse("it is not a regular file");
    if (access(path_.c_str(), W_OK) != 0) refuse(std::generic_category().message(errno));
  }
  error = write_new(draft_of(path_), "");
  if (error) refuse(error.message());
  fs::remove(draft_of(path_));
}

std::string AtomicFile::read() const {
  std::ostringstream text;
  text << std::ifstream(path_).rdbuf();
  return text.str();
}

void AtomicFile::write(const std::string& text) const {
  const fs::path draft = draft_of(path_);
  std::error_code error = write_new(draft, text);
  if (!error) fs::rename(draft, path_, error);
  if (!error) return;
  fs::remove(draft);
  throw std::system_error(error, "cannot write '" + path_.string() + "'");
}

}  // namespace ulpzero::cli
