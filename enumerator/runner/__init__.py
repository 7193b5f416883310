"""Private. Shards on Ray, the Parquet store and the reducer. Knows no puzzle."""
