"""What a program can tell about a claim, one subject a file."""
