#!/usr/bin/env python
from crazy8site.cli import main

if __name__ == "__main__":
    main()
