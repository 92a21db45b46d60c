"""Models as files: our own, and the exports."""
