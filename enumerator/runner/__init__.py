"""Plans, runs and merges a job. Knows no puzzle."""
