#pragma once

#include <filesystem>
#include <string>

namespace ulpzero::cli {

/// A file that readers see either as it was or complete.
class AtomicFile {
 public:
  /// Throws std::invalid_argument if the file could not be written. Changes nothing.
  explicit AtomicFile(const std::string& path);

  /// Empty if there is no such file yet.
  [[nodiscard]] std::string read() const;
  void write(const std::string& text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace ulpzero::cli
