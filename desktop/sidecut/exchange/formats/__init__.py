"""One module a playlist format. `exchange.reading` chooses among them by what a file holds."""
