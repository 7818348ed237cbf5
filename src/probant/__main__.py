"""`python -m probant` is the `probant` command."""

from probant.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
