import sys

from inksplit.cli import main

sys.exit(main())
