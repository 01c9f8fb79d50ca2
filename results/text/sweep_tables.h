#pragma once

#include <string>

#include "results/storage/summary.h"

// The tables of a sweep's summary, for the terminal.
namespace muster {

std::string cells_table(const Summary& summary);
/// With their headings and footnotes. Empty if nothing is compared.
std::string differences_tables(const Summary& summary);
std::string ranking_table(const Summary& summary, const Benchmark& benchmark);

}  // namespace muster
