#pragma once

namespace muster {

/// A peer's broken text would otherwise reach our standard error once for each frame.
void silence_protobuf_log();

}  // namespace muster
