"""How the window shows each kind of analysis: a module of the same name, which gives a VIEW."""
