"""`python -m douse` is the `douse` command."""

import sys

from _douse import main

sys.exit(main())
