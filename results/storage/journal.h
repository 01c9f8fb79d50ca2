#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "model/job.h"
#include "results/statistics/columns.h"
#include "results/storage/summary.h"

namespace muster {

/// Finished trials of any cells, appended to one file as they come. Each record has a checksum, so
/// whatever cuts the file short loses only the record that it cut. Calls must not overlap.
class Journal {
 public:
  /// `kPeek` reads what is there so far, even if another command is writing.
  enum class Access : std::uint8_t { kCreate, kContinue, kRead, kPeek };

  /// Reads records from one offset to another.
  class Cursor {
   public:
    /// The cell's next trial, in the order of arrival.
    std::optional<TrialResult> next();

   private:
    friend class Journal;
    struct Record;

    Cursor(const Journal& journal, std::size_t cell, std::uint64_t begin, std::uint64_t end)
        : journal_(&journal), cell_(cell), offset_(begin), end_(end) {}
    std::optional<Record> next_record();
    bool fill(std::size_t bytes);

    const Journal* journal_;
    std::size_t cell_;
    std::uint64_t offset_;  ///< In the file, of the first unread byte.
    std::uint64_t end_;
    std::string buffer_;
    std::size_t used_ = 0;
  };

  /// Opens and locks the file, whose first line is `title`. Throws InputError if another process
  /// writes it, if it has another title, or if it should be new and is not.
  Journal(std::string path, const std::string& title, Access access);
  /// A journal in a temporary file without a name.
  Journal();

  void add(std::size_t cell, const TrialResult& result);
  /// Ends a stretch of work. A journal with a name is then on the disk.
  void add(Effort effort);

  bool empty() const { return cells_.empty(); }
  const Effort& effort() const { return effort_; }
  const LogNames& log_names() const { return log_names_; }
  /// Those of `wanted` that the journal does not hold.
  TrialSet missing(std::size_t cell, const TrialSet& wanted) const;
  /// Adding `Effort` must come first, as it writes what is buffered.
  Cursor read(std::size_t cell) const;

 private:
  /// Only the few cells that run at once have overlapping extents.
  struct Extent {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    TrialSet trials;
  };

  void scan();
  void note(std::size_t cell, std::uint64_t trial, std::uint64_t begin);
  void append(std::uint32_t cell, std::string_view payload);
  void flush();

  std::string path_;
  Descriptor file_;
  std::size_t buffer_limit_ = 0;  ///< Only a temporary journal has a buffer.
  std::string unwritten_;
  std::uint64_t size_ = 0;  ///< With what is unwritten.
  std::map<std::size_t, Extent> cells_;
  Effort effort_;
  LogNames log_names_;
};

}  // namespace muster
