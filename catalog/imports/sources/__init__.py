"""One reader for each outside source. None touches the database."""
