"""Commands. Each module gives its own as COMMANDS; so may a kind or a panel."""
