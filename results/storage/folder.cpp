#include "results/storage/folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "results/storage/cell_folder.h"
#include "results/storage/finished.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

constexpr std::array kOwnNames{"scenario.toml", "files",      "trials.csv", "cells.csv",
                               "curve.csv",     "recordings", "cells",      "faults.log"};

/// Makes the folder, and keeps other commands from claiming it for as long as the result lives.
Descriptor enter(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error || access(path.c_str(), X_OK) != 0) {
    throw InputError(fmt::format("cannot use \"{}\" as a folder: {}", path,
                                 error ? error.message() : std::strerror(errno)));
  }
  Descriptor folder(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  flock(folder.get(), LOCK_EX);
  return folder;
}

/// Leaves whatever else the user keeps there.
void remove_journals(const std::string& folder) {
  std::error_code ignored;
  for (const auto& file : fs::directory_iterator(folder + "/journal", ignored)) {
    const std::string name = file.path().filename();
    if (name == "plan.json" || name == "trials.bin" ||
        (name.starts_with("shard-") && name.ends_with(".bin"))) {
      fs::remove(file, ignored);
    }
  }
  fs::remove(folder + "/journal", ignored);
}

Summary read_finished(const std::string& path, const Plan& plan, bool resume) {
  if (!resume) {
    throw InputError(path + " holds results already, and they are never overwritten");
  }
  Summary summary = read_summary(path);
  for (const auto& [name, hash] : plan.head.files) {
    const std::string* then = find_named(summary.files, name);
    if (summary.identity != plan.identity() && then != nullptr && *then != hash) {
      throw InputError(fmt::format("{} holds the results of another scenario: {} has changed since",
                                   path, name));
    }
  }
  if (summary.identity != plan.identity()) {
    throw InputError(
        fmt::format("{0} holds the results of another scenario; see {0}/scenario.toml", path));
  }
  check_finished(path, summary);
  return summary;
}

void check_unfinished(const std::string& path, const Plan& plan, bool resume) {
  const Plan there = read_plan(plan_path(path));
  if (const std::string change = difference(there, plan); !change.empty()) {
    throw InputError(fmt::format("{} belongs to another scenario: {}", path, change));
  }
  if (!resume && plan.shards == 0) {
    throw InputError(
        fmt::format("{} holds a {} that is unfinished or still running; add --resume to finish it",
                    path, plan.kind));
  }
}

}  // namespace

Folder::Folder(std::string path, const Plan& plan, const Snapshot& snapshot, bool resume)
    : path_(std::move(path)) {
  const Descriptor lock = enter(path_);
  if (fs::exists(path_ + "/summary.json")) {
    finished_ = read_finished(path_, plan, resume);
    return;
  }
  if (fs::exists(plan_path(path_))) {
    check_unfinished(path_, plan, resume);
  } else {
    refuse_foreign_files();
    fs::create_directory(path_ + "/journal");
    write_file(plan_path(path_), encode(plan));
    is_new_ = plan.shards == 0;
  }
  if (!fs::exists(path_ + "/scenario.toml")) {
    snapshot.write(path_);
  }
}

void Folder::refuse_foreign_files() const {
  for (const char* name : kOwnNames) {
    // The lock does not reach a shard on another host, which may have begun just now.
    if (fs::exists(fs::path(path_) / name) && !fs::exists(plan_path(path_))) {
      throw InputError(fmt::format("{}/{} exists, and is never overwritten; choose another folder",
                                   path_, name));
    }
  }
  if (access(path_.c_str(), W_OK) != 0) {
    throw InputError(fmt::format("cannot write in {}: {}", path_, std::strerror(errno)));
  }
}

void Folder::give_up(const Journal& journal) const {
  std::error_code ignored;
  fs::remove(path_ + "/recordings", ignored);
  const bool recorded =
      fs::exists(path_ + "/recordings", ignored) || fs::exists(cells_folder(path_), ignored);
  if (is_new_ && journal.empty() && !recorded) {
    for (const char* name : kOwnNames) {
      fs::remove_all(fs::path(path_) / name, ignored);
    }
    remove_journals(path_);
    fs::remove(path_, ignored);
  } else {
    log("muster", fmt::format("the finished trials are safe in {}; add --resume to go on", path_));
  }
}

bool belongs_to_results(const std::string& folder, const std::string& path) {
  const auto whole = [](const std::string& name) {
    return fs::weakly_canonical(fs::absolute(name));
  };
  const fs::path inside = whole(path).lexically_relative(whole(folder));
  const std::string first = inside.empty() ? "" : inside.begin()->string();
  return first == "." || first == "summary.json" || first == "journal" ||
         std::ranges::count(kOwnNames, first) > 0;
}

std::string plan_path(const std::string& folder) { return folder + "/journal/plan.json"; }

std::string journal_path(const std::string& folder, const Plan& plan, std::size_t shard) {
  return plan.shards == 0 ? folder + "/journal/trials.bin"
                          : fmt::format("{}/journal/shard-{}.bin", folder, shard);
}

Journal open_journal(const std::string& folder, const Plan& plan, std::size_t shard,
                     Journal::Access access) {
  return {journal_path(folder, plan, shard),
          fmt::format("muster journal {} {} {}/{}", kResultsFormat, plan.identity(), shard,
                      plan.shards),
          access};
}

std::uint64_t trials_left(const Plan& plan, std::size_t shard, const Journal& journal) {
  std::uint64_t left = 0;
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    left += journal.missing(cell, plan.share(cell, shard)).size();
  }
  return left;
}

void finish_folder(const std::string& folder, const Summary& summary) {
  // The journal must outlive a crash that loses the names of the other files.
  const Descriptor names(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  sync_to_disk(names.get(), folder);
  write_file(folder + "/summary.json", to_json(to_value(summary), 2) + '\n');
  sync_to_disk(names.get(), folder);
  remove_journals(folder);
}

}  // namespace muster
