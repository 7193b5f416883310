"""Folders and S3, records, tables, checksums and SQL. Knows no puzzle."""
