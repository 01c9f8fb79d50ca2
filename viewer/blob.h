#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace muster {

/// Bulk data for a page, gzipped as it comes, since every browser unpacks that.
class Blob {
 public:
  Blob();
  ~Blob();

  void add(std::string_view bytes);
  std::size_t unpacked_bytes() const { return unpacked_bytes_; }
  /// Nothing may be added afterwards.
  std::string finish();

 private:
  struct Packer;

  std::unique_ptr<Packer> packer_;
  std::size_t unpacked_bytes_ = 0;
};

}  // namespace muster
