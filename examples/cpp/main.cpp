#include "downwind.h"
#include "launch/muster.h"
#include "loyal.h"

int main(int argc, char** argv) {
  muster::Registry registry = muster::builtin_registry();
  registry.add(muster::loyal_policy());
  registry.add(muster::downwind_radio());
  return muster::main(argc, argv, registry);
}
