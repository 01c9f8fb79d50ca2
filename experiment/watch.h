#pragma once

#include "model/job.h"
#include "world/server/serve.h"

// With `Job::watch_port`, these print an address where a browser sees the job's first trial. The
// pace is then the page's to change, and ends with that trial. Without it they only run the job.
namespace muster {

RunNotes serve_and_show(const Job& job, ServeOptions options);
RunNotes run_in_process_and_show(const Job& job);

}  // namespace muster
