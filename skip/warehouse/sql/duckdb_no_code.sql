-- DuckDB before 1.1 has no query(), and no triggers either.
select '' as schema_name, '' as table_name, 'answered' as kind, '' as mark, '' as definition where version() < 'v2'
