#include "results/storage/cell_folder.h"

#include <filesystem>

namespace muster {

namespace fs = std::filesystem;

std::string cells_folder(const std::string& sweep) { return fs::path(sweep) / "cells"; }

std::string cell_folder(const std::string& sweep, std::size_t cell) {
  return fs::path(cells_folder(sweep)) / std::to_string(cell);
}

std::optional<CellPlace> place_of_cell(const std::string& path) {
  const fs::path folder = fs::weakly_canonical(path);
  const fs::path sweep = folder.parent_path().parent_path();
  if (folder.parent_path() != cells_folder(sweep) || !fs::exists(sweep / "summary.json")) {
    return std::nullopt;
  }
  return CellPlace{sweep, folder.filename()};
}

}  // namespace muster
