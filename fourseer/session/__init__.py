"""One table: its record, its guides and what to show. It runs under any host."""
