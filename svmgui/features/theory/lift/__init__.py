"""The kernel trick as a lift into three dimensions: `numbers` finds it, and `view` draws it."""
