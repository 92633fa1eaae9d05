"""One module a command, each with `add_arguments(parser)` and `run(args)`.

A module's docstring is its help. All are imported at start-up, so each imports the library
inside `run`.
"""
