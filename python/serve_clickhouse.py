"""Serves ClickHouse from the working folder, whose XML files configure it."""

import os

from chdb import _chdb

# The listener lives as long as this query does, so it never ends by itself.
SERVE: str = """
SYSTEM START LISTEN HTTP;
SELECT count() FROM system.numbers WHERE sleep(0.1) SETTINGS max_block_size = 1, max_threads = 1
"""

# The format becomes the HTTP default, which dbt's driver expects to be this one.
_chdb.query(SERVE, "TabSeparated", path=os.path.abspath("data"))
