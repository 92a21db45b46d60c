"""What the engine runs on: errors, arrays, compiled loops and threads. It knows nothing of SVMs."""
