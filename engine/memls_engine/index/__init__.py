"""The SQLite cache of what the files say. The only package that speaks SQL."""
