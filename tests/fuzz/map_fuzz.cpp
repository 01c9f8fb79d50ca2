// The map reader must make a city or name a fault, whatever the bytes.
#include "base/error.h"
#include "model/fire/city.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string text(bytes, bytes + size);
  // The headers let the fuzzer reach the rows at once.
  for (const char* start : {"", "type octile\nheight ", "type octile\nheight 3\nwidth 4\nmap\n"}) {
    try {
      muster::fire::City::parse(start + text, "fuzz.map");
    } catch (const muster::InputError&) {
      continue;
    }
  }
  return 0;
}
