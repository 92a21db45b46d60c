"""The kernel trick, as a lift into three dimensions."""
