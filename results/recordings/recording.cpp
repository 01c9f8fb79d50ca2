#include "results/recordings/recording.h"

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "proto/convert_results.h"
#include "proto/recording.pb.h"
#include "results/recordings/compression.h"
#include "results/recordings/recorder.h"

namespace muster {
namespace {

namespace fs = std::filesystem;
namespace io = google::protobuf::io;

std::vector<std::string> all_recordings(const std::string& folder) {
  std::vector<std::string> paths;
  const std::string inner = recordings_folder(folder);
  for (const fs::path& file : fs::directory_iterator(fs::is_directory(inner) ? inner : folder)) {
    if (file.filename().string().starts_with("trial-") && file.string().ends_with(".pb.zst")) {
      paths.push_back(file);
    }
  }
  std::ranges::sort(paths, [](const std::string& a, const std::string& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  });
  return paths;
}

std::optional<std::uint64_t> trial_in_name(const fs::path& file) {
  const std::string name = file.filename();
  std::uint64_t trial = 0;
  std::from_chars(name.data() + name.find('-') + 1, name.data() + name.size(), trial);
  return name == fs::path(recording_path("", trial)).filename() ? std::optional(trial)
                                                                : std::nullopt;
}

}  // namespace

std::vector<std::string> find_recordings(const std::string& path,
                                         const std::vector<std::uint64_t>& trials) {
  if (!fs::exists(path)) {
    throw InputError(fmt::format("there is no folder or file {}", path));
  }
  if (!fs::is_directory(path)) {
    if (!trials.empty()) {
      throw InputError(fmt::format("{} is one trial; --trial picks from a folder", path));
    }
    return {path};
  }
  std::vector<std::string> paths = all_recordings(path);
  if (paths.empty()) {
    throw InputError(
        fmt::format("{} holds no recordings; `muster run --out DIR --record N` makes them", path));
  }
  if (trials.empty()) {
    return paths;
  }
  std::vector<std::string> chosen;
  for (const std::uint64_t trial : trials) {
    const auto found = std::ranges::find(paths, fs::path(recording_path(path, trial)).filename(),
                                         [](const fs::path& file) { return file.filename(); });
    if (found == paths.end()) {
      throw InputError(fmt::format("{} holds no recording of trial {}", path, trial));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

/// The top-level fields of a wire::Recording, which are all messages.
class Recording::Fields : public io::CopyingInputStream {
 public:
  explicit Fields(const std::string& path) : file_(path), stream_(this) {}

  /// Reads on to the next field of this number. False if the file ends before that field does.
  bool next(int number, google::protobuf::MessageLite& message) {
    constexpr std::uint32_t kLengthDelimited = 2;
    io::CodedInputStream input(&stream_);
    std::string bytes;
    for (std::uint32_t tag = 0; std::cmp_not_equal(tag >> 3, number);) {
      int size = 0;
      if (!input.ReadVarint32(&tag)) {
        return false;
      }
      // Fields that a later release adds come after the header.
      const bool may_skip = number != wire::Recording::kHeaderFieldNumber;
      if ((tag & 7) != kLengthDelimited || (std::cmp_not_equal(tag >> 3, number) && !may_skip)) {
        refuse("is damaged, or is no recording");
      }
      if (!input.ReadVarintSizeAsInt(&size) || !input.ReadString(&bytes, size)) {
        return false;
      }
    }
    if (!message.ParseFromString(bytes)) {
      refuse("is damaged, or is no recording");
    }
    return true;
  }

  const std::string& path() const { return file_.path(); }

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("{} {}", file_.path(), why));
  }

 private:
  int Read(void* buffer, int size) override {
    return static_cast<int>(
        file_.read({static_cast<char*>(buffer), static_cast<std::size_t>(size)}));
  }

  CompressedFile file_;
  io::CopyingInputStreamAdaptor stream_;
};

Recording::Recording(const std::string& path)
    : fields_(std::make_unique<Fields>(path)), named_trial_(trial_in_name(path)) {
  wire::RecordingHeader header;
  if (!fields_->next(wire::Recording::kHeaderFieldNumber, header)) {
    return;
  }
  if (header.format() == 0 || header.format() > kRecordingFormat) {
    fields_->refuse(fmt::format("has format {}, from Muster {}; this release reads up to format {}",
                                header.format(), header.muster_version(), kRecordingFormat));
  }
  try {
    header_ = from_wire(header);
  } catch (const std::exception& error) {
    fields_->refuse(fmt::format("holds a damaged scenario: {}", error.what()));
  }
}

Recording::~Recording() = default;

const std::string& Recording::path() const { return fields_->path(); }

std::optional<TickRecord> Recording::next() {
  wire::TickRecord tick;
  if (!header_ || !fields_->next(wire::Recording::kTicksFieldNumber, tick)) {
    return std::nullopt;
  }
  if (named_trial_ && tick.trial() != *named_trial_) {
    fields_->refuse(fmt::format("holds trial {}, not the one in its name", tick.trial()));
  }
  try {
    return from_wire(tick);
  } catch (const InputError&) {
    fields_->refuse(fmt::format("is damaged at tick {}", tick.tick()));
  }
}

}  // namespace muster
