import sys

from llmp.cli.main import main

sys.exit(main())
