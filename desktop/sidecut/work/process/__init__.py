"""Child processes, the background pipeline, progress reports and the folder watcher."""
