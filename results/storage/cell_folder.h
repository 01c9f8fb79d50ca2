#pragma once

#include <optional>
#include <string>

// Each recorded cell of a sweep has a folder, which holds recordings as that of a run does.
namespace muster {

/// The folder that holds them all.
std::string cells_folder(const std::string& sweep);
std::string cell_folder(const std::string& sweep, std::size_t cell);

struct CellPlace {
  std::string sweep;
  std::string cell;  ///< Its number.
};

/// Nothing unless the path is the folder of a cell of a finished sweep.
std::optional<CellPlace> place_of_cell(const std::string& path);

}  // namespace muster
