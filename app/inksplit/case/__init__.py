"""The frozen case, its edits and its file. docs/cases.md describes each field."""
