#include "results/storage/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cstring>
#include <system_error>

#include "base/error.h"
#include "base/files.h"
#include "model/bytes.h"
#include "proto/convert_results.h"

namespace muster {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{64} << 10;
/// Stands in place of a cell's number in a record of `Effort`.
constexpr std::uint32_t kEffort = UINT32_MAX;

struct Header {
  std::uint32_t bytes = 0;
  std::uint32_t cell = 0;
  std::uint32_t checksum = 0;
};

std::uint32_t checksum(std::uint32_t cell, std::string_view payload) {
  return static_cast<std::uint32_t>(Digest().add(cell).add_all(payload).value());
}

void require(bool success, const char* verb, const std::string& path) {
  if (!success) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("cannot {} {}", verb, path));
  }
}

bool only_reads(Journal::Access access) {
  return access == Journal::Access::kRead || access == Journal::Access::kPeek;
}

Descriptor open_locked(const std::string& path, Journal::Access access) {
  const bool reads = only_reads(access);
  const int creation = access == Journal::Access::kCreate ? O_CREAT | O_EXCL : O_CREAT;
  Descriptor file(open(path.c_str(), O_CLOEXEC | (reads ? O_RDONLY : O_RDWR | creation), 0666));
  if (file.get() < 0 && errno == EEXIST) {
    throw InputError(path + " exists already; add --resume to go on with it");
  }
  require(file.get() >= 0, "open", path);
  // Some cluster file systems have no locks, which is no reason to refuse.
  if (access != Journal::Access::kPeek &&
      flock(file.get(), LOCK_NB | (reads ? LOCK_SH : LOCK_EX)) != 0 && errno == EWOULDBLOCK) {
    throw InputError(path + " is in use by a command that is still running");
  }
  return file;
}

Descriptor open_temporary(std::string& pattern) {
  Descriptor file(mkostemp(pattern.data(), O_CLOEXEC));
  require(file.get() >= 0, "create", pattern);
  unlink(pattern.c_str());
  return file;
}

TrialResult parse_trial(std::string_view payload) {
  wire::TrialResult message;
  if (!message.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) {
    throw InputError("a journal holds a record that is no trial");
  }
  return from_wire(message);
}

}  // namespace

struct Journal::Cursor::Record {
  Header header;
  std::string_view payload;
};

std::optional<TrialResult> Journal::Cursor::next() {
  while (const std::optional<Record> record = next_record()) {
    if (record->header.cell == cell_) {
      return parse_trial(record->payload);
    }
  }
  return std::nullopt;
}

std::optional<Journal::Cursor::Record> Journal::Cursor::next_record() {
  if (!fill(sizeof(Header))) {
    return std::nullopt;
  }
  const auto header = ByteReader(std::string_view(buffer_).substr(used_)).get<Header>();
  const std::size_t bytes = sizeof header + header.bytes;
  if (!fill(bytes)) {
    return std::nullopt;
  }
  const Record record{header, {buffer_.data() + used_ + sizeof header, header.bytes}};
  used_ += bytes;
  offset_ += bytes;
  return record;
}

/// Makes the buffer hold the next `bytes`, unless they lie past the end.
bool Journal::Cursor::fill(std::size_t bytes) {
  if (bytes > end_ - offset_) {
    return false;
  }
  if (used_ + bytes > buffer_.size()) {
    buffer_.resize(std::min(std::max(bytes, kBlockBytes), end_ - offset_));
    used_ = 0;
    const ssize_t got =
        pread(journal_->file_.get(), buffer_.data(), buffer_.size(), static_cast<off_t>(offset_));
    require(got == std::ssize(buffer_), "read", journal_->path_);
  }
  return true;
}

Journal::Journal(std::string path, const std::string& title, Access access)
    : path_(std::move(path)), file_(open_locked(path_, access)) {
  const std::string line = title + '\n';
  std::string found(line.size(), '\0');
  const ssize_t got = pread(file_.get(), found.data(), found.size(), 0);
  require(got >= 0, "read", path_);
  found.resize(got);
  if (!line.starts_with(found)) {
    throw InputError(path_ + " belongs to another scenario or shard");
  }
  size_ = line.size();
  if (found == line) {
    scan();
  } else {
    unwritten_ = line;
  }
  if (!only_reads(access)) {
    require(ftruncate(file_.get(), static_cast<off_t>(size_ - unwritten_.size())) == 0, "write",
            path_);
  }
}

Journal::Journal()
    : path_(temporary_folder() + "/muster-trials-XXXXXX"),
      file_(open_temporary(path_)),
      buffer_limit_(kBlockBytes) {}

void Journal::scan() {
  Cursor cursor(*this, 0, size_, lseek(file_.get(), 0, SEEK_END));
  while (const auto record = cursor.next_record()) {
    const auto& [header, payload] = *record;
    if (header.checksum != checksum(header.cell, payload)) {
      break;
    }
    const std::uint64_t begin = std::exchange(size_, cursor.offset_);
    if (header.cell == kEffort) {
      effort_ += ByteReader(payload).get<Effort>();
    } else {
      const TrialResult result = parse_trial(payload);
      log_names_.add(result);
      note(header.cell, result.trial, begin);
    }
  }
}

void Journal::add(std::size_t cell, const TrialResult& result) {
  log_names_.add(result);
  const std::uint64_t begin = size_;
  append(static_cast<std::uint32_t>(cell), to_wire(result).SerializeAsString());
  note(cell, result.trial, begin);
}

void Journal::add(Effort effort) {
  std::string payload;
  put(payload, effort);
  append(kEffort, payload);
  flush();
  if (buffer_limit_ == 0) {
    sync_to_disk(file_.get(), path_);
  }
  effort_ += effort;
}

void Journal::note(std::size_t cell, std::uint64_t trial, std::uint64_t begin) {
  Extent& extent = cells_.try_emplace(cell, Extent{.begin = begin}).first->second;
  if (extent.trials.contains(trial)) {
    throw InputError(
        fmt::format("{} holds trial {} twice; did two commands write it at once?", path_, trial));
  }
  extent.end = size_;
  extent.trials.add(trial, trial + 1);
}

void Journal::append(std::uint32_t cell, std::string_view payload) {
  put(unwritten_,
      Header{static_cast<std::uint32_t>(payload.size()), cell, checksum(cell, payload)});
  unwritten_ += payload;
  size_ += sizeof(Header) + payload.size();
  if (unwritten_.size() > buffer_limit_) {
    flush();
  }
}

void Journal::flush() {
  while (!unwritten_.empty()) {
    const ssize_t written = pwrite(file_.get(), unwritten_.data(), unwritten_.size(),
                                   static_cast<off_t>(size_ - unwritten_.size()));
    require(written > 0, "write", path_);
    unwritten_.erase(0, written);
  }
}

TrialSet Journal::missing(std::size_t cell, const TrialSet& wanted) const {
  const auto extent = cells_.find(cell);
  if (extent == cells_.end()) {
    return wanted;
  }
  TrialSet rest;
  for (const auto& [first, end] : wanted.ranges()) {
    std::uint64_t begin = first;
    for (const auto& [held_begin, held_end] : extent->second.trials.ranges()) {
      rest.add(begin, std::min(held_begin, end));
      begin = std::max(begin, held_end);
    }
    rest.add(begin, end);
  }
  return rest;
}

Journal::Cursor Journal::read(std::size_t cell) const {
  const auto extent = cells_.find(cell);
  return extent == cells_.end() ? Cursor(*this, cell, 0, 0)
                                : Cursor(*this, cell, extent->second.begin, extent->second.end);
}

}  // namespace muster
