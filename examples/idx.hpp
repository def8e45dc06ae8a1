// Reads the IDX files of MNIST and its kin, gzipped or plain.
#pragma once

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

/// An array of bytes whose first axis counts items.
class IdxFile {
 public:
  /// Reads `path`, or else `path`.gz, whose items must have the extents `item`.
  IdxFile(const std::string& path, const std::vector<std::int64_t>& item)
      : path_(std::filesystem::exists(path) ? path : path + ".gz") {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path_.c_str(), "rb"), gzclose);
    if (!file) throw std::runtime_error(path + "[.gz]: " + std::strerror(errno));

    constexpr std::int64_t of_bytes = 0x800;
    if (read_number(file.get()) != of_bytes + 1 + std::ssize(item))
      fail("is not an IDX file of bytes in " + std::to_string(1 + item.size()) + " dimensions");
    std::int64_t size = count = read_number(file.get());
    if (count == 0) fail("is empty");
    for (const std::int64_t extent : item) {
      if (const std::int64_t found = read_number(file.get()); found != extent)
        fail("has an extent of " + std::to_string(found) + ", not " + std::to_string(extent));
      size *= extent;
    }

    // In pieces, so that a wrong count cannot ask for more memory than the file fills.
    while (std::ssize(bytes) < size) {
      const auto piece =
          static_cast<int>(std::min<std::int64_t>(size - std::ssize(bytes), 1 << 20));
      bytes.resize(bytes.size() + static_cast<std::size_t>(piece));
      if (!read(file.get(), &*(bytes.end() - piece), piece)) fail("is truncated");
    }
    // Reading on has zlib check its checksum.
    if (std::uint8_t more = 0; read(file.get(), &more, 1)) fail("is longer than its header says");
  }

  [[noreturn]] void fail(const std::string& fault) const {
    throw std::runtime_error(path_ + " " + fault);
  }

  std::int64_t count = 0;
  std::vector<std::uint8_t> bytes;

 private:
  bool read(gzFile file, std::uint8_t* to, int size) const {
    const int got = gzread(file, to, static_cast<unsigned>(size));
    int status = Z_OK;
    gzerror(file, &status);
    if (status == Z_ERRNO) fail(std::string("cannot be read: ") + std::strerror(errno));
    if (status != Z_OK) fail(status == Z_BUF_ERROR ? "is truncated" : "is corrupt");
    return got == size;
  }

  std::int64_t read_number(gzFile file) const {
    std::array<std::uint8_t, 4> digits{};
    if (!read(file, digits.data(), 4)) fail("is truncated");
    std::int64_t number = 0;
    for (const std::uint8_t digit : digits) number = 256 * number + digit;
    return number;
  }

  std::string path_;
};
