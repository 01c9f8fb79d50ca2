// `muster` with the toy domain added, as an outside program would add its own.
#include "launch/muster.h"
#include "tests/support/scenarios.h"

int main(int argc, char** argv) { return muster::main(argc, argv, muster::test::registry()); }
