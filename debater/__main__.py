"""`python -m debater`."""

from debater.cli.app import main

if __name__ == "__main__":
    main()
