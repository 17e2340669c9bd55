"""What is on disk: settings, stores, projects, which files count, watching and Git."""
