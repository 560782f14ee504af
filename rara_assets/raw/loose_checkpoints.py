from rara_assets.raw import checkpoints

advance, mend = checkpoints.advance_standalone, checkpoints.repair_file
is_damaged, problem = checkpoints.file_is_damaged, checkpoints.file_problem
