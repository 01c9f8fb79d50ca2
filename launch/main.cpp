#include "base/error.h"
#include "base/log.h"
#include "launch/command.h"
#include "launch/muster.h"

int main(int argc, char** argv) {
  try {
    return muster::main(argc, argv, muster::builtin_registry());
  } catch (const muster::InputError& error) {
    muster::log("muster", std::string("error: ") + error.what());
    return muster::kExitBadInput;
  }
}
