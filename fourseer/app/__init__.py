"""The computer as host: the loop, threads, the window, the voice and the HTTP server."""
