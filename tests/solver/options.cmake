# The oracle does enough work to repay being optimized.
set_source_files_properties(solver/plain_mdp.cpp PROPERTIES COMPILE_OPTIONS -O2
                            SKIP_PRECOMPILE_HEADERS ON)
