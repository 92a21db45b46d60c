import sys

from svmgui.cli import main

sys.exit(main())
