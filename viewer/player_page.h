#pragma once

#include "model/domain.h"
#include "model/trial.h"
#include "results/recordings/header.h"
#include "viewer/page.h"

namespace muster {

/// The page that plays frames, without any yet. An empty `script` draws them plainly.
Page player_page(const RecordingHeader& header, const std::string& script, const Scenery& scenery);

/// What the page shows of a trial that has ended.
Value describe_result(const TrialResult& result);
/// What a viewer should know of it before trusting the picture; often nothing.
std::string notice_of(const TrialResult& result);

}  // namespace muster
