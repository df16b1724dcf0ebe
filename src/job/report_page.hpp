// The page that ISOMER_REPORT names, for a job whose counts no oshrun maps. They go to rank 0
// through the launcher when the job finalises: see `diagnostics/statistics_packing.hpp`.
#pragma once

namespace isomer::job::report_page {

/// After `join`. Rank 0 fails if it cannot write the file.
void prepare();

/// Collective.
void save();

/// For a job that will never stop together: warns that there will be no page.
void give_up();

}  // namespace isomer::job::report_page
