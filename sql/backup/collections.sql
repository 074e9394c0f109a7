-- One row per collection that has a commit.
SELECT DISTINCT collection FROM commits
