"""The command line: parse, call, show. Commands import their work late, to start fast."""
