#include "viewer/blob.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <stdexcept>

namespace muster {
namespace {

namespace io = google::protobuf::io;

io::GzipOutputStream::Options quick_gzip() {
  io::GzipOutputStream::Options options;
  options.compression_level = 3;
  return options;
}

}  // namespace

struct Blob::Packer {
  std::string packed;
  io::StringOutputStream target{&packed};
  io::GzipOutputStream gzip{&target, quick_gzip()};
};

Blob::Blob() : packer_(std::make_unique<Packer>()) {}

Blob::~Blob() = default;

void Blob::add(std::string_view bytes) {
  io::CodedOutputStream(&packer_->gzip).WriteRaw(bytes.data(), static_cast<int>(bytes.size()));
  unpacked_bytes_ += bytes.size();
}

std::string Blob::finish() {
  if (!packer_->gzip.Close()) {
    throw std::runtime_error("cannot compress the page's data");
  }
  return std::move(packer_->packed);
}

}  // namespace muster
