"""`python -m memls_cli`, for an environment whose scripts are not on the PATH."""

import sys

from memls_cli.main import main

# Worker processes import this module too, and must not run the command again.
if __name__ == "__main__":
    sys.exit(main())
