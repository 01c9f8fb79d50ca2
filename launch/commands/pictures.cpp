#include "launch/commands/pictures.h"

#include <fmt/format.h>

#include <filesystem>
#include <limits>

#include "base/error.h"
#include "base/files.h"
#include "base/limits.h"
#include "experiment/recorded_cell.h"
#include "experiment/replay/replay_page.h"
#include "experiment/replay/verify.h"
#include "launch/commands/summary.h"
#include "results/storage/cell_folder.h"
#include "results/storage/finished.h"
#include "viewer/report_page.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

Option page_option() {
  return {.name = "--out", .value = "FILE", .help = "Write the page here, not into DIR"};
}

/// Where the page goes. Only a page may be written over, so a slip cannot cost results.
std::string page_path(const Arguments& arguments, const fs::path& source, const std::string& name) {
  const fs::path usual = (fs::is_regular_file(source) ? source.parent_path() : source) / name;
  const fs::path path = arguments.text("--out", usual);
  if (path.extension() != ".html") {
    throw InputError(fmt::format("--out {}: the page's name must end in .html", path.string()));
  }
  if (arguments.has("--out") && !fs::is_directory(fs::absolute(path).parent_path())) {
    throw InputError(fmt::format("--out {}: there is no such folder", path.string()));
  }
  return path;
}

ExitCode publish(const Arguments& arguments, const std::string& path, const std::string& html) {
  write_file(path, html);
  fmt::print("{}\n", arguments.has("--json") ? to_json(Value::Table{{"page", path}}) : path);
  return kExitDone;
}

ExitCode report(const Registry& registry, const Arguments& arguments) {
  const std::string path = page_path(arguments, arguments.text("folder"), "report.html");
  return publish(arguments, path, report_page(registry, arguments.text("folder")));
}

std::vector<std::uint64_t> chosen_trials(const Arguments& arguments) {
  std::vector<std::uint64_t> trials;
  for (const std::string& word : arguments.texts("--trial")) {
    trials.push_back(Arguments({{"--trial", {word}}}).count("--trial", 0, 0, limits::kTrials));
  }
  return trials;
}

ExitCode verify(const Registry& registry, const Arguments& arguments, const std::string& source) {
  if (arguments.has("--out") || arguments.has("--from")) {
    throw InputError("--verify writes no page, so it takes neither --out nor --from");
  }
  const Verification summary = verify_recordings(registry, source, chosen_trials(arguments));
  // Recordings cover few of the trials, so they may verify in a folder that is damaged.
  const std::optional<CellPlace> place = place_of_cell(source);
  const std::string results = place ? place->sweep : source;
  if (summary.ok && fs::exists(results + "/summary.json")) {
    check_finished(results, read_summary(results));
  }
  print_summary(arguments, summary, verification_text);
  return summary.ok ? kExitDone : kExitFailed;
}

ExitCode replay(const Registry& registry, const Arguments& arguments) {
  const std::string source = recorded_folder(arguments.text("folder"), arguments.text("--cell"));
  if (arguments.has("--verify")) {
    return verify(registry, arguments, source);
  }
  const std::string path = page_path(arguments, source, "replay.html");
  const ReplayChoice choice{.trials = chosen_trials(arguments),
                            .first_tick = static_cast<std::uint32_t>(arguments.count(
                                "--from", 0, 0, std::numeric_limits<std::uint32_t>::max()))};
  return publish(arguments, path, replay_page(registry, source, choice));
}

}  // namespace

std::vector<Command> picture_commands() {
  return {{"report",
           "Write report.html, with charts of a run, a sweep or a reproduction",
           {{.name = "folder", .value = "DIR", .help = "What --out named", .required = true},
            page_option(),
            json_option()},
           report},
          {"replay",
           "Write replay.html, which plays recorded trials, or verify them",
           {{.name = "folder",
             .value = "DIR",
             .help = "The folder of a run or a sweep with --record, or one recording",
             .required = true},
            {.name = "--verify",
             .help = "Recompute the trials and check every delivery; write nothing"},
            {.name = "--cell",
             .value = "KEY=VALUE,...",
             .help = "The cell of a sweep, by its keys or its number"},
            {.name = "--trial",
             .value = "N",
             .help = "Take this trial; may be given again",
             .repeated = true},
            {.name = "--from", .value = "TICK", .help = "Start the page at this tick"},
            page_option(),
            json_option()},
           replay}};
}

}  // namespace muster
